import { z } from 'zod'
import { limits } from '../limits.js'
import { branchingFields } from './branching.js'
import { Note } from './notes.js'
import { Anchor, BlockId, Coordinate, Label, provenance, RecordId, Remark, StoryDate } from './values.js'

export const setupStates = ['open', 'paid off', 'dropped'] as const
export const importances = ['minor', 'major'] as const
export const threadAxes = ['reading order', 'story date'] as const
export const threadColours = ['red', 'orange', 'yellow', 'green', 'teal', 'blue', 'purple', 'pink'] as const

/** What a person or the agent may set, for each type of record that the `record.*` commands work on. */
export const recordFields = {
  /** `label` is what `from` is to `to`. Without `reverse`, it holds both ways. */
  relationship: z.strictObject({
    from: RecordId,
    to: RecordId,
    label: Label,
    reverse: Label.optional(),
    remark: Remark.optional(),
  }),
  /** It reveals the folder or chapter that it `ships`, unless that names a release itself. */
  release: z.strictObject({ title: Label, order: z.number().min(-1e9).max(1e9), ships: RecordId.optional() }),
  /** Without a scene, they always knew. */
  knowledge: z.strictObject({
    character: RecordId,
    secret: RecordId,
    scene: RecordId.optional(),
    mistaken: z.boolean().default(false),
  }),
  setup: z.strictObject({
    name: Label,
    technique: Label.optional(),
    importance: z.enum(importances).default('minor'),
    state: z.enum(setupStates).default('open'),
    plantedIn: RecordId.optional(),
    plantedBlock: BlockId.optional(),
    paidIn: RecordId.optional(),
    paidBlock: BlockId.optional(),
  }),
  /** Its range is two dates on the `story date` axis, and two scenes on the other. */
  thread: z.strictObject({
    name: Label,
    colour: z.enum(threadColours).default('blue'),
    axis: z.enum(threadAxes).default('reading order'),
    fromDate: StoryDate.optional(),
    toDate: StoryDate.optional(),
    fromScene: RecordId.optional(),
    toScene: RecordId.optional(),
    resolvedIn: RecordId.optional(),
  }),
  /** What happens to a thread in a scene. */
  cell: z.strictObject({ thread: RecordId, scene: RecordId, text: Remark.trim().min(1, 'cannot be empty') }),
  event: z.strictObject({
    title: Label,
    start: StoryDate,
    end: StoryDate.optional(),
    thread: RecordId.optional(),
    note: RecordId.optional(),
    block: BlockId.optional(),
  }),
  /** On a canvas note. It shows a note or its own text. */
  canvasCard: z.strictObject({
    canvas: RecordId,
    note: RecordId.optional(),
    text: Remark.optional(),
    x: Coordinate,
    y: Coordinate,
  }),
  /** Between two cards of one canvas. */
  arrow: z.strictObject({ from: RecordId, to: RecordId, label: Label.optional() }),
  /** The bytes are stored apart, under their SHA-256. */
  asset: z.strictObject({
    name: Label,
    kind: z.enum(['image', 'sound']),
    hash: z.string().regex(/^[0-9a-f]{64}$/, 'is not a SHA-256'),
    /** It was uploaded for later use, so it is kept while nothing refers to it. */
    library: z.boolean().optional(),
    /** The note that it was generated for. It is kept as one of that note's tries. */
    madeFor: RecordId.optional(),
    madeAt: z.iso.datetime().optional(),
    /** The writer's words that it was generated from. */
    prompt: Remark.optional(),
  }),
  /** What the project's generated pictures have in common. A project has at most one. */
  visualStyle: z.strictObject({ text: Remark }),
  ...branchingFields,
}
export type PlainType = keyof typeof recordFields
export const plainTypes = Object.keys(recordFields) as [PlainType, ...PlainType[]]
export type FieldsOf<Type extends PlainType> = z.input<(typeof recordFields)[Type]>

export const CommentText = z.string().trim().min(1, 'cannot be empty').max(limits.comment)

/** The first comment of a thread holds its anchor and whether it is resolved. */
export const Comment = z.strictObject({
  type: z.literal('comment'),
  ...provenance,
  note: RecordId,
  /** The first comment of its thread. */
  replyTo: RecordId.optional(),
  /** Absent: it is about the whole note. */
  anchor: Anchor.optional(),
  text: CommentText,
  /** The account that wrote it, or that the agent wrote it for. Absent if it was imported. */
  authorId: z.uuid().optional(),
  author: z.string().max(limits.title * 2),
  createdAt: z.iso.datetime(),
  resolved: z.boolean(),
})
export type Comment = z.infer<typeof Comment>

const stored = <Type extends PlainType>(type: Type) =>
  z.strictObject({
    type: z.literal(type),
    ...provenance,
    ...(recordFields[type].shape as (typeof recordFields)[Type]['shape']),
  })

type Plain<Type extends PlainType> = Type extends unknown
  ? { type: Type } & Pick<Note, keyof typeof provenance> & z.output<(typeof recordFields)[Type]>
  : never

/** Everything that a project stores, apart from its text. */
export type StoryRecord = Note | Comment | Plain<PlainType>
export const StoryRecord = z.discriminatedUnion('type', [
  Note,
  Comment,
  ...plainTypes.map(stored),
]) as unknown as z.ZodType<StoryRecord>
export type RecordType = StoryRecord['type']
export type RecordOf<Type extends RecordType> = { [Each in StoryRecord as Each['type']]: Each }[Type]
