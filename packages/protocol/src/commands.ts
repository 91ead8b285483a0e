import { z } from 'zod'
import { limits } from './limits.js'
import { NoteFields, RecordId } from './records.js'

const Text = z.string().max(limits.writeCharacters)

export const TextEdit = z.strictObject({
  find: Text.min(1),
  replace: Text,
  /** Change every match. Without it, `find` must match once. */
  all: z.boolean().optional(),
})
export type TextEdit = z.infer<typeof TextEdit>

/** A place in the binder: under `parent` (null: the top), in front of `before` (absent: last). */
const place = { parent: RecordId.nullable(), before: RecordId.optional() }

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
  z.strictObject({ type: z.literal('note.update'), note: RecordId, fields: NoteFields.partial() }),
  z.strictObject({ type: z.literal('note.move'), note: RecordId, ...place }),
  z.strictObject({ type: z.literal('note.trash'), note: RecordId }),
  z.strictObject({ type: z.literal('note.restore'), note: RecordId }),
  z.strictObject({ type: z.literal('note.lock'), note: RecordId, locked: z.boolean() }),
  z.strictObject({ type: z.literal('note.vouch'), note: RecordId }),
  z.strictObject({
    type: z.literal('text.edit'),
    note: RecordId,
    edits: z.array(TextEdit).min(1).max(limits.editsPerCall),
  }),
  z.strictObject({
    type: z.literal('text.write'),
    note: RecordId,
    /** Markdown. */
    text: Text,
    where: z.enum(['end', 'start', 'replace']),
  }),
  z.strictObject({
    type: z.literal('text.resolve'),
    note: RecordId,
    decision: z.enum(['accept', 'reject']),
    /** Absent: every suggestion in the note. */
    suggestions: z.array(z.string().max(100)).min(1).max(10_000).optional(),
  }),
  z.strictObject({ type: z.literal('text.restore'), note: RecordId, version: z.uuid() }),
])
export type Command = z.infer<typeof Command>
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>
