import type { JsonObject } from '@inkwarden/protocol/run'
import { isObject } from '../json.js'
import { parseLoosely } from './loose-json.js'
import { flatten, phrase, requiredOf, type Bound, type Schema } from './schema.js'

export interface Conformed {
  value: unknown
  /** What is still wrong, each in words that a model can act on. */
  problems: string[]
}

interface Walk {
  root: JsonObject
  coerce: boolean
  problems: string[]
}

/** Checks a value against a JSON Schema, after converting what converts without loss, such as "3" to 3. */
export function conform(value: unknown, schema: JsonObject): Conformed {
  const walk: Walk = { root: schema, coerce: true, problems: [] }
  return { value: visit(value, schema, '', walk), problems: walk.problems }
}

function hasType(value: unknown, type: string): boolean {
  if (type === 'integer') return Number.isInteger(value)
  if (type === 'array') return Array.isArray(value)
  if (type === 'object') return isObject(value)
  return type === 'null' ? value === null : typeof value === type
}

function otherReading(value: unknown): unknown {
  if (typeof value === 'boolean' || Number.isSafeInteger(value)) return String(value)
  if (typeof value !== 'string') return undefined
  const read = parseLoosely(value)
  // A number that prints differently, as 9007199254740993 does, has lost digits.
  return typeof read === 'number' && String(read) !== value.trim().replace(/\.0+$/, '') ? undefined : read
}

/** A branch that takes the value as it is wins over one that would convert it. */
function firstFit(value: unknown, branches: unknown[], path: string, walk: Walk): unknown {
  const reasons = new Set<string>()
  for (const coerce of walk.coerce ? [false, true] : [false]) {
    reasons.clear()
    for (const branch of branches) {
      const trial: Walk = { root: walk.root, coerce, problems: [] }
      const fitted = visit(value, branch, path, trial)
      if (trial.problems.length === 0) return fitted
      reasons.add(trial.problems.join(' and '))
    }
  }
  walk.problems.push([...reasons].join(', or '))
  return value
}

function visit(value: unknown, node: unknown, path: string, walk: Walk): unknown {
  const schema = flatten(node, walk.root)
  const must = (what: string): unknown => walk.problems.push(`${path || 'the arguments'} must ${what}`)
  if (schema.anyOf) value = firstFit(value, schema.anyOf, path, walk)

  const { type, enum: choices } = schema
  const types = typeof type === 'string' ? [type] : type
  const fits = (candidate: unknown): boolean =>
    (!types || types.some((one) => hasType(candidate, one))) &&
    (!choices || choices.some((choice) => JSON.stringify(choice) === JSON.stringify(candidate)))
  if (!fits(value)) {
    const other = walk.coerce ? otherReading(value) : undefined
    if (other === undefined || !fits(other)) {
      must(choices ? `be one of ${JSON.stringify(choices)}` : `be of type ${types?.join(' or ')}`)
      return value
    }
    value = other
  }

  const bound = (name: Bound, holds: (limit: number) => boolean, verb = 'have'): void => {
    const limit = schema[name]
    if (typeof limit === 'number' && !holds(limit)) must(`${verb} ${phrase(name, limit)}`)
  }
  const found = value
  if (typeof found === 'number') {
    bound('minimum', (limit) => found >= limit, 'be')
    bound('maximum', (limit) => found <= limit, 'be')
    bound('exclusiveMinimum', (limit) => found > limit, 'be')
    bound('exclusiveMaximum', (limit) => found < limit, 'be')
  } else if (typeof found === 'string') {
    bound('minLength', (limit) => found.length >= limit)
    bound('maxLength', (limit) => found.length <= limit || [...found].length <= limit)
    if (schema.pattern && !matches(found, schema.pattern)) must(`match ${schema.pattern}`)
  } else if (Array.isArray(found)) {
    bound('minItems', (limit) => found.length >= limit)
    bound('maxItems', (limit) => found.length <= limit)
    return found.map((item, index) => visit(item, schema.items, `${path}[${index}]`, walk))
  } else if (isObject(found)) {
    return visitFields(found, schema, path && `${path}.`, walk)
  }
  return found
}

/** A pattern in a dialect that JavaScript cannot read is left for the tool to check. */
function matches(text: string, pattern: string): boolean {
  try {
    return new RegExp(pattern, 'u').test(text)
  } catch {
    return true
  }
}

function visitFields(fields: JsonObject, schema: Schema, prefix: string, walk: Walk): JsonObject {
  const { properties = {}, additionalProperties } = schema
  const required = requiredOf(schema)
  const kept: [string, unknown][] = []
  for (const [key, field] of Object.entries(fields)) {
    const node = Object.hasOwn(properties, key) ? properties[key] : additionalProperties
    const before = walk.problems.length
    if (node === false)
      walk.problems.push(`${prefix}${key} is not one of: ${Object.keys(properties).join(', ')}`)
    const value = visit(field, node, prefix + key, walk)
    // Models write null for an optional argument that they mean to leave out.
    if (field === null && !required.includes(key) && walk.problems.length > before)
      walk.problems.length = before
    else kept.push([key, value])
  }
  for (const key of required)
    if (!Object.hasOwn(fields, key)) walk.problems.push(`${prefix}${key} is required`)
  return Object.fromEntries(kept)
}
