import type { JsonObject } from '@inkwarden/protocol/run'
import { bounds, flatten, phrase, type Bound, type Schema } from '../calls/schema.js'
import { isObject } from '../json.js'

/** llama.cpp unrolls a bound into its grammar, and refuses the whole request when the grammar grows too large. */
const largestBound = 1_000
const unsent = new Set(['$schema', '$defs', 'definitions', 'pattern', 'format', 'default'])

/**
 * A schema in the subset that local servers pass to the model and can make a grammar of. What they would drop or
 * refuse goes into the description. Calls are still checked against the original.
 * `strict` is the narrower subset of Anthropic's constrained output: no bounds, and every object closed.
 */
export function plainSchema(root: JsonObject, strict = false): JsonObject {
  const open = new Set<unknown>()

  function simplify(node: unknown): Schema {
    // A schema that contains itself is unrolled once.
    if (open.has(node)) return {}
    open.add(node)
    const simple: Schema = {}
    const notes: string[] = []
    for (const [keyword, value] of Object.entries(flatten(node, root))) {
      if (keyword in bounds && typeof value === 'number') {
        if (Math.abs(value) < Number.MAX_SAFE_INTEGER && value !== 0)
          notes.push(phrase(keyword as Bound, value))
        if (!strict && Math.abs(value) <= largestBound) simple[keyword] = value
      } else if (unsent.has(keyword)) {
        const shown =
          keyword === 'format' || keyword === 'default' || (keyword === 'pattern' && `${value}`.length <= 60)
        if (shown) notes.push(`${keyword} ${JSON.stringify(value)}`)
      } else if (keyword === 'properties' && isObject(value)) {
        simple.properties = Object.fromEntries(
          Object.entries(value).map(([key, one]) => [key, simplify(one)]),
        )
      } else if (keyword === 'anyOf' && Array.isArray(value)) {
        simple.anyOf = value.map(simplify)
      } else if (keyword === 'items' || (keyword === 'additionalProperties' && isObject(value))) {
        simple[keyword] = simplify(value)
      } else if (keyword !== 'required' || Array.isArray(value)) {
        simple[keyword] = value
      }
    }
    if (notes.length > 0) simple.description = `${simple.description ?? ''} (${notes.join(', ')})`.trim()
    if (strict && simple.type === 'object') simple.additionalProperties = false
    open.delete(node)
    return simple
  }

  return simplify(root)
}
