import { z } from 'zod'
import { limits } from './limits.js'
import {
  BeatDraft,
  canonStatuses,
  Coordinate,
  EdgeDraft,
  Label,
  namedValues,
  NoteChanges,
  NoteFields,
  plainTypes,
  RecordId,
  Remark,
} from './records/index.js'
import { Text, textCommands } from './text-commands.js'

/** A place in the binder: under `parent` (null: the top), in front of `before` (absent: last). */
const place = { parent: RecordId.nullable(), before: RecordId.optional() }

/** Checked against `recordFields` for the record's type. */
const Fields = namedValues(z.unknown())

/** Every change to a story, whether it began as a click, a model's call or an outside client's. */
export const Command = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('note.create'),
    /** The new note's id, from `newId`, so that later commands can use it. */
    note: RecordId,
    ...place,
    fields: NoteFields.partial().required({ kind: true, title: true }),
    /** Markdown. */
    text: Text.optional(),
  }),
  z.strictObject({
    type: z.literal('note.update'),
    note: RecordId,
    fields: NoteChanges,
    /** Texts or properties as they were when the change to them began. What others have written there since is kept. */
    was: NoteChanges.optional(),
  }),
  z.strictObject({ type: z.literal('note.move'), note: RecordId, ...place }),
  z.strictObject({
    type: z.literal('note.canon'),
    note: RecordId,
    canon: z.enum(canonStatuses),
    /** A retcon needs one. */
    reason: Remark.trim().optional(),
  }),
  z.strictObject({ type: z.literal('note.trash'), note: RecordId }),
  z.strictObject({ type: z.literal('note.restore'), note: RecordId }),
  z.strictObject({ type: z.literal('note.lock'), note: RecordId, locked: z.boolean() }),
  /** Vouches for a note and its comments and records; with `inside`, for the notes in it too. Null: the whole project. */
  z.strictObject({
    type: z.literal('note.vouch'),
    note: RecordId.nullable(),
    inside: z.boolean().optional(),
  }),
  /** Gives each of many notes the release that reveals it, by note id. */
  z.strictObject({ type: z.literal('note.release'), releases: z.record(RecordId, RecordId) }),
  /** Deletes for good what one trashing took, or all that is in the trash. It cannot be undone. */
  z.strictObject({ type: z.literal('trash.empty'), note: RecordId.optional() }),
  z.strictObject({
    type: z.literal('record.create'),
    record: RecordId,
    of: z.enum(plainTypes),
    fields: Fields,
  }),
  z.strictObject({
    type: z.literal('record.update'),
    record: RecordId,
    /** Null empties a field. */
    fields: Fields,
    /** As for `note.update`. */
    was: Fields.optional(),
  }),
  z.strictObject({ type: z.literal('record.remove'), record: RecordId }),
  /** Makes or changes a scene of a branching story, with its beats and edges, as one operation. */
  z.strictObject({
    type: z.literal('scene.write'),
    scene: RecordId,
    /** Given for a new scene, and only then. A chapter's first scene is an entry point. */
    chapter: RecordId.optional(),
    /** As for `record.update`. A new scene needs a title. */
    fields: Fields.optional(),
    beats: z.array(BeatDraft).max(limits.beats).optional(),
    edges: z.array(EdgeDraft).max(limits.edges).optional(),
    /** The lists given take the place of the scene's own, where by default they are added at the end. */
    replace: z.boolean().optional(),
    /** Empty scenes to make in the same chapter, for the edges to lead to. */
    stubs: z
      .array(z.strictObject({ scene: RecordId, title: Label }))
      .max(limits.edges)
      .optional(),
  }),
  /** Moves scenes to another chapter. The variables that they use go along, or become project-wide. */
  z.strictObject({
    type: z.literal('scene.move'),
    scenes: z.array(RecordId).min(1).max(10_000),
    chapter: RecordId,
  }),
  /** Puts scenes at places on their graph, by scene id. Null leaves one to be laid out. */
  z.strictObject({
    type: z.literal('scene.place'),
    places: z.record(RecordId, z.strictObject({ x: Coordinate, y: Coordinate }).nullable()),
  }),
  /** Saves a plan. Nothing of it is done until its person starts it. */
  z.strictObject({
    type: z.literal('job.plan'),
    title: Label,
    steps: z.array(Remark.trim().min(1)).min(1).max(limits.jobSteps),
  }),
  ...textCommands,
])
export type Command = z.infer<typeof Command>
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>
