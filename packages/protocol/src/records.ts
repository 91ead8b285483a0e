import { z } from 'zod'
import { limits } from './limits.js'

const alphabet = 'abcdefghijkmnpqrstuvwxyz23456789'

/** A short id for a record or a block. A note's id is also the handle that a model names it by. */
export function newId(length = 8): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => alphabet[byte % 32]).join('')
}

export const RecordId = z.string().regex(/^[a-z0-9]{8}$/, 'is not a record id')

/** One line of text. */
export const Label = z
  .string()
  .trim()
  .min(1, 'cannot be empty')
  .max(limits.title)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must be one line of text')

export const noteKinds = [
  'folder',
  'chapter',
  'scene',
  'note',
  'character',
  'location',
  'faction',
  'prop',
  'lore',
  'research',
  'canvas',
  'timeline',
] as const
export const NoteKind = z.enum(noteKinds)
export type NoteKind = z.infer<typeof NoteKind>

export const noteStatuses = ['draft', 'revised', 'final'] as const

/** The fields of a note that a person or the agent may set. */
export const NoteFields = z.strictObject({
  kind: NoteKind,
  title: Label,
  synopsis: z.string().max(limits.synopsis),
  status: z.enum(noteStatuses),
  tags: z.array(Label).max(limits.labels),
  aliases: z.array(Label).max(limits.labels),
  properties: z
    .record(Label, z.string().max(limits.propertyValue))
    .refine((all) => Object.keys(all).length <= limits.labels, `holds more than ${limits.labels} properties`),
})
export type NoteFields = z.infer<typeof NoteFields>

export const Note = NoteFields.extend({
  type: z.literal('note'),
  id: RecordId,
  parent: RecordId.nullable(),
  /** A fractional index among its siblings. Ties go by id. */
  order: z.string(),
  locked: z.boolean(),
  /** The record whose trashing took this one: itself or an ancestor. */
  trashedWith: RecordId.nullable(),
  /** Who made it. No command changes this. */
  origin: z.enum(['person', 'agent', 'import']),
  /** False for imported and research text until an editor vouches for it. */
  trusted: z.boolean(),
})
export type Note = z.infer<typeof Note>

/** Everything that a project stores, apart from its text. */
export const StoryRecord = z.discriminatedUnion('type', [Note])
export type StoryRecord = z.infer<typeof StoryRecord>

export interface Reference {
  /** A field that holds a record id or null. */
  field: string
  /** What happens to the holder when the target is trashed: it goes along, or the field is emptied. */
  whenGone: 'follow' | 'clear'
}

/** Trash, its impact, fingerprints, undo and merge all work from this table. */
export const references: Record<StoryRecord['type'], readonly Reference[]> = {
  note: [{ field: 'parent', whenGone: 'follow' }],
}

export const briefTitle = 'Story brief'

export function isBrief(note: Pick<Note, 'title' | 'parent'>): boolean {
  return note.parent === null && note.title.toLowerCase() === briefTitle.toLowerCase()
}

/** Sorts siblings into reading order. */
export function byOrder(a: Note, b: Note): number {
  if (a.order !== b.order) return a.order < b.order ? -1 : 1
  return a.id < b.id ? -1 : 1
}
