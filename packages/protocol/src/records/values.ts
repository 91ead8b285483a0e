import { z } from 'zod'
import { limits } from '../limits.js'
import { readDate } from './dates.js'
import { readDuration } from './durations.js'

const alphabet = 'abcdefghijkmnpqrstuvwxyz23456789'

/** A short id for a record or a block. A record's id is also the handle that a model names it by. */
export function newId(length = 8): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => alphabet[byte % 32]).join('')
}

export const RecordId = z.string().regex(/^[a-z0-9]{8}$/, 'is not a record id')
export const BlockId = z.string().min(1).max(100)

/** On a canvas or a graph. */
export const Coordinate = z.number().min(-1e6).max(1e6)

/** One line of text. */
export const Label = z
  .string()
  .trim()
  .min(1, 'cannot be empty')
  .max(limits.title)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must be one line of text')

/** A few sentences. */
export const Remark = z.string().max(limits.synopsis)

function problemWith(given: readonly string[]): string | undefined {
  if (given.length > limits.labels) return `holds more than ${limits.labels} entries`
  const names = given.map((name) => name.trim())
  if (names.includes('__proto__')) return 'cannot have a name “__proto__”'
  const repeated = names.find((name, at) => names.indexOf(name) < at)
  return repeated && `has the name “${repeated}” twice`
}

/** Named values, up to the limit. Zod trims the names, and would then drop `__proto__` or a repeat without a word. */
export const namedValues = <Value extends z.ZodType>(
  value: Value,
): z.ZodType<Record<string, z.output<Value>>, Record<string, z.input<Value>>> =>
  z.preprocess(
    (given: Record<string, z.input<Value>>, { issues }) => {
      const problem = problemWith(typeof given === 'object' && given ? Object.keys(given) : [])
      if (problem) issues.push({ code: 'custom', message: problem, input: given })
      return given
    },
    z.record(Label, value),
  )

/** Names with a text each, in the order they were given. */
export const Properties = namedValues(z.string().max(limits.propertyValue))

/** Kept as it was typed. A note's dates are plain labels instead, so that one which cannot be read is a finding. */
export const StoryDate = Label.refine(readDate, 'is not a date such as 1889-03-03 14:30 or 3 March 1889')
export const Duration = Label.refine(
  (text) => readDuration(text) !== undefined,
  'is not a length of time such as 45 minutes, 2h 30m or 3 days',
)

/** A stretch of a note's text that follows edits. */
export const Anchor = z.strictObject({
  /** Yjs relative positions, encoded, in base64. */
  start: z.base64().max(200),
  end: z.base64().max(200),
  /** The words it held when it was made, or their beginning. */
  quote: Remark,
})
export type Anchor = z.infer<typeof Anchor>

/** What the server alone sets on every record. */
export const provenance = {
  id: RecordId,
  /** Who made it. No command changes this. */
  origin: z.enum(['person', 'agent', 'import']),
  /** False while it may hold words that no editor has vouched for. */
  trusted: z.boolean(),
}
