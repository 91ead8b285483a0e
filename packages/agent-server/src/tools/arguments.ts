import { conform } from '@inkwarden/agent-client'
import { InkwardenError, type JsonObject } from '@inkwarden/protocol/run'
import type { z } from 'zod'
import { parse } from '../story/parse.js'
import { jsonSchemaOf } from './catalogue.js'

const schemas = new WeakMap<z.ZodObject, Record<string, JsonObject>>()

function schemaOf(input: z.ZodObject, name: string): JsonObject {
  if (!schemas.has(input)) schemas.set(input, jsonSchemaOf(input).properties as Record<string, JsonObject>)
  return schemas.get(input)?.[name] ?? {}
}

/** The same for `as_of` and `asOf`, and for `non-canon` and `Non canon`. */
const spelling = (word: unknown): string =>
  String(word)
    .toLowerCase()
    .replace(/[\s_-]/g, '')

/** What a value that does not fit can only have meant: nothing, a choice in another spelling, or 3 for "3". */
function meant(input: z.ZodObject, name: string, value: unknown): unknown {
  const field = input.shape[name] as z.ZodType
  if (typeof value === 'object' || field.safeParse(value).success) return value
  if (String(value).trim() === '' && field.safeParse(undefined).success) return undefined
  const schema = schemaOf(input, name)
  const choices = (schema.enum ?? []) as unknown[]
  return choices.find((choice) => spelling(choice) === spelling(value)) ?? conform(value, schema).value
}

/**
 * A call's arguments, checked. Models send null or "" for what they mean to leave out, and an outside client repairs
 * nothing. `strict` refuses an unknown argument, which a write must not drop in silence.
 */
export function argumentsFor<Input extends z.ZodObject>(
  { name: tool, input }: { name: string; input: Input },
  given: JsonObject,
  { strict }: { strict: boolean },
): z.output<Input> {
  const names = Object.keys(input.shape)
  const usage = `${tool} takes: ${names.join(', ')}.`
  const present = Object.entries(given).flatMap(([written, value]) => {
    if (value === null || value === undefined) return []
    const name = names.includes(written)
      ? written
      : names.find((each) => !Object.hasOwn(given, each) && spelling(each) === spelling(written))
    // The calls in a batch may each carry a key, though only the batch's own counts.
    if (name === undefined && strict && written !== 'idempotency_key')
      throw new InkwardenError('bad_request', `There is no argument “${written.slice(0, 60)}”. ${usage}`)
    const read = name === undefined ? undefined : meant(input, name, value)
    return read === undefined ? [] : [[name, read]]
  })
  try {
    return parse(input, Object.fromEntries(present))
  } catch (error) {
    throw error instanceof InkwardenError
      ? new InkwardenError(error.code, `${error.message} ${usage}`)
      : error
  }
}
