import { isObject } from '../json.js'

/** The keywords of JSON Schema that the loop understands. Others are passed on and not checked. */
export interface Schema {
  $ref?: string
  type?: string | string[]
  description?: string
  enum?: unknown[]
  const?: unknown
  anyOf?: unknown[]
  oneOf?: unknown[]
  allOf?: unknown[]
  properties?: Record<string, unknown>
  required?: unknown
  additionalProperties?: unknown
  items?: unknown
  pattern?: string
  [keyword: string]: unknown
}

/** How each bound reads in a sentence. */
export const bounds = {
  minimum: 'at least #',
  maximum: 'at most #',
  exclusiveMinimum: 'more than #',
  exclusiveMaximum: 'less than #',
  minLength: 'at least # characters',
  maxLength: 'at most # characters',
  minItems: 'at least # items',
  maxItems: 'at most # items',
}
export type Bound = keyof typeof bounds

export function phrase(bound: Bound, limit: number): string {
  return bounds[bound].replace('#', String(limit))
}

function lookUp(reference: string, root: unknown): unknown {
  return reference
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce((node, key) => (isObject(node) ? node[key] : undefined), root)
}

/** One level of a schema, with `$ref` and `allOf` merged in, `const` as `enum` and `oneOf` as `anyOf`. */
export function flatten(node: unknown, root: unknown): Schema {
  if (!isObject(node)) return {}
  if (!(node.$ref || node.allOf || node.oneOf || 'const' in node)) return node
  const { $ref, allOf = [], oneOf, const: only, ...own }: Schema = node
  if (oneOf) own.anyOf = oneOf
  if (only !== undefined) own.enum = [only]
  const parts = [...($ref ? [lookUp($ref, root)] : []), ...allOf].map((part) => flatten(part, root))
  return parts.reduce((merged, part) => {
    const both = { ...part, ...merged }
    if (part.properties) both.properties = { ...part.properties, ...merged.properties }
    if (part.required) both.required = [...requiredOf(part), ...requiredOf(merged)]
    return both
  }, own)
}

export function requiredOf(schema: Schema): string[] {
  return Array.isArray(schema.required) ? schema.required : []
}
