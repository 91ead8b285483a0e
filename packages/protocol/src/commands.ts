import { z } from 'zod'
import { limits } from './limits.js'
import {
  canonStatuses,
  Label,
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
const Fields = z.record(z.string().max(100), z.unknown())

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
  z.strictObject({ type: z.literal('note.update'), note: RecordId, fields: NoteChanges }),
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
  /** Null empties a field. */
  z.strictObject({ type: z.literal('record.update'), record: RecordId, fields: Fields }),
  z.strictObject({ type: z.literal('record.remove'), record: RecordId }),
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
