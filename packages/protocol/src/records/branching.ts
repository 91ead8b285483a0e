import { z } from 'zod'
import { limits } from '../limits.js'
import { variableKinds } from '../rules/expression-types.js'
import { isVariableName, parseExpression } from '../rules/expression.js'
import { Coordinate, Label, newId, RecordId } from './values.js'

const beatKinds = ['narration', 'line', 'set', 'sound'] as const

/** One paragraph. Line breaks and runs of spaces become one space, as they would on a page. */
const paragraph = (most: number) =>
  z
    .string()
    .max(most)
    .overwrite((text) => text.replace(/[ \t\r\n\u2028\u2029]+/g, ' ').trim())
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'cannot hold control characters')

const Source = paragraph(limits.expressionCharacters).check((context) => {
  const parsed = parseExpression(context.value)
  if (!('message' in parsed)) return
  const message = `cannot be read at character ${parsed.start + 1} of “${context.value}”. ${parsed.message.slice(0, -1)}`
  context.issues.push({ code: 'custom', input: context.value, message })
})

export const VariableName = z
  .string()
  .trim()
  .max(limits.variableName)
  .refine(
    isVariableName,
    'must be one word of letters, digits and _, such as has_key, and not a word like “and”',
  )

/** A fraction in base 36, from `ordersBetween`. Ties go by id. */
const Order = z
  .string()
  .max(1_000)
  .regex(/^[0-9a-z]*[1-9a-z]$/, 'must be digits and small letters, and not end in 0')

const Choice = paragraph(limits.title).min(1, 'cannot be empty')

/** The records of the branching-stories module. Expressions name variables by name, whatever the case. */
export const branchingFields = {
  /** A scene in the graph of a chapter, which is a note. The story starts at the first entry of the first chapter. */
  graphScene: z.strictObject({
    chapter: RecordId,
    title: Label,
    order: Order,
    /** Play can begin here. */
    entry: z.boolean().default(false),
    ending: z.boolean().default(false),
    /** An image asset. */
    backdrop: RecordId.optional(),
    /** A sound asset that loops. */
    music: RecordId.optional(),
    /** The characters on stage. */
    cast: z.array(RecordId).max(limits.labels).optional(),
    /** Absent until someone places it, so the graph lays it out. */
    x: Coordinate.optional(),
    y: Coordinate.optional(),
  }),
  /** `narration` has text, `line` text and a speaker, `set` a variable and an expression, `sound` a sound asset. */
  beat: z.strictObject({
    scene: RecordId,
    order: Order,
    kind: z.enum(beatKinds),
    text: paragraph(limits.beatCharacters).min(1, 'cannot be empty').optional(),
    speaker: RecordId.optional(),
    variable: VariableName.optional(),
    value: Source.optional(),
    sound: RecordId.optional(),
  }),
  /** With a label it is a choice, and without one it is followed by itself. It may lead into another chapter. */
  edge: z.strictObject({
    from: RecordId,
    to: RecordId.optional(),
    order: Order,
    label: Choice.optional(),
    condition: Source.optional(),
  }),
  /** One that has a chapter is known only there, and starts afresh whenever play enters it. No two share a name. */
  variable: z.strictObject({
    name: VariableName,
    kind: z.enum(variableKinds),
    chapter: RecordId.optional(),
    choices: z.array(Choice).min(1).max(limits.labels).optional(),
    /** Absent: false, 0, no text, or the first choice. */
    initial: z
      .union([
        z.boolean(),
        z.int().min(-limits.variableNumber).max(limits.variableNumber),
        paragraph(limits.title),
      ])
      .optional(),
  }),
}
export type BranchingType = keyof typeof branchingFields

/** A beat or an edge as `scene.write` takes it: its place in the list is its order. */
export const BeatDraft = branchingFields.beat.omit({ scene: true, order: true })
export type BeatDraft = z.infer<typeof BeatDraft>
export const EdgeDraft = branchingFields.edge.omit({ from: true, order: true })
export type EdgeDraft = z.infer<typeof EdgeDraft>

/**
 * Orders for new records between two neighbours, either of which may be absent. They share a random stem, so two runs
 * that are added at one place, on two branches or by two people, each stay in one piece.
 */
export function ordersBetween(after: string | undefined, before: string | undefined, count = 1): string[] {
  const low = after ?? ''
  let high = before !== undefined && low < before ? before : undefined
  let stem = ''
  for (let found = false; !found;) {
    const least = parseInt(low[stem.length] ?? '0', 36)
    const most = high === undefined ? 36 : parseInt(high[stem.length] ?? '0', 36)
    found = most - least > 1
    // Most records are added at the end, where the smallest step keeps orders short.
    stem += (!found ? least : before === undefined ? least + 1 : (least + most) >> 1).toString(36)
    if (most > least) high = undefined
  }
  stem += newId(4)
  const width = count.toString(36).length
  return Array.from({ length: count }, (_, at) => `${stem}${at.toString(36).padStart(width, '0')}i`)
}
