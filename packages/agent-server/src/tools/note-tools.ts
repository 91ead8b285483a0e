import {
  canonStatuses,
  limits,
  newId,
  NoteFields,
  NoteKind,
  type NoteChanges,
  type Story,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { behind, usualPlace, type Spot } from '../story/binder.js'
import { withChanges } from '../story/fields.js'
import { noteNamed, notesNamed } from '../story/naming.js'
import { changesFrom, Details } from './note-details.js'
import { defineTool, NoteName } from './tool.js'

const { title, synopsis, status, tags, aliases } = NoteFields.shape

const placeArguments = {
  parent: NoteName.describe('Put it inside this note; "top" for the top level').optional(),
  after: NoteName.describe('Put it after this note').optional(),
  before: NoteName.describe('Put it before this note').optional(),
}

type PlaceArguments = z.output<z.ZodObject<typeof placeArguments>>

function parentNamed(story: Story, name: string): string | null {
  const meansTop = /^(top|root|\/)$/i.test(name.trim()) && notesNamed(story, name).length === 0
  return meansTop ? null : noteNamed(story, name).id
}

function placeNamed(story: Story, { parent, after, before }: PlaceArguments): Spot | undefined {
  const inside = parent === undefined ? undefined : parentNamed(story, parent)
  const neighbour = after ?? before
  if (neighbour === undefined) return inside === undefined ? undefined : { parent: inside }
  const sibling = noteNamed(story, neighbour)
  if (parent && sibling.parent !== inside) {
    throw new InkwardenError(
      'invalid_change',
      `“${sibling.title}” is not directly inside “${parent}”. Give only one of parent, after and before.`,
    )
  }
  return after === undefined ? { parent: sibling.parent, before: sibling.id } : behind(story, sibling)
}

export const createNote = defineTool({
  name: 'create_note',
  description: 'Create a new note.',
  input: z.object({
    title,
    kind: NoteKind,
    text: z.string().max(limits.writeCharacters).describe('Markdown').optional(),
    synopsis: synopsis.optional(),
    parent: placeArguments.parent,
    after: placeArguments.after,
    properties: Details.optional(),
  }),
  write({ text, parent, after, properties = {}, ...given }, story) {
    const { fields, first } = changesFrom(story, given.kind, undefined, properties)
    const place = placeNamed(story, { parent, after }) ?? usualPlace(story, given)
    return [
      ...first,
      { type: 'note.create', note: newId(), ...place, fields: withChanges(given, fields), text },
    ]
  },
})

export const updateNote = defineTool({
  name: 'update_note',
  description: 'Rename a note or set its details. Give only what changes.',
  destructive: true,
  input: z.object({
    note: NoteName,
    title: title.describe('New title').optional(),
    synopsis: synopsis.optional(),
    status: status.optional(),
    kind: NoteKind.optional(),
    tags: tags.optional(),
    aliases: aliases.optional(),
    properties: Details.describe(
      'Name: value; "" removes one. Scene: viewpoint, location, date, duration. Character: role, age, born, died, factions (the whole list). Prop: owner. Any: release, or your own',
    ).optional(),
  }),
  write({ note: name, properties = {}, ...given }, story) {
    const note = noteNamed(story, name)
    const { first, ...details } = changesFrom(story, given.kind ?? note.kind, note, properties)
    const fields: NoteChanges = { ...given, ...details.fields }
    if (Object.keys(fields).length === 0) {
      throw new InkwardenError(
        'bad_request',
        'Give a title, synopsis, status, kind, tags, aliases or properties. To change text, use edit_text.',
      )
    }
    return [...first, { type: 'note.update', note: note.id, fields }]
  },
})

export const moveNote = defineTool({
  name: 'move_note',
  description: 'Move a note in the binder.',
  input: z.object({ note: NoteName, ...placeArguments }),
  write({ note, ...where }, story) {
    const place = placeNamed(story, where)
    if (!place)
      throw new InkwardenError(
        'bad_request',
        'Say where it goes: give after, before or parent ("top" for the top level).',
      )
    return [{ type: 'note.move', note: noteNamed(story, note).id, ...place }]
  },
})

export const trashNote = defineTool({
  name: 'trash_note',
  description: 'Move a whole note, and the notes inside it, to the trash.',
  destructive: true,
  input: z.object({ note: NoteName }),
  write: ({ note }, story) => [{ type: 'note.trash', note: noteNamed(story, note).id }],
})

export const setCanon = defineTool({
  name: 'set_canon',
  description: 'Set whether a note is canon.',
  destructive: true,
  input: z.object({
    note: NoteName,
    canon: z.enum(canonStatuses),
    reason: synopsis.describe('Needed for retconned').optional(),
  }),
  write: ({ note, canon, reason }, story) => [
    { type: 'note.canon', note: noteNamed(story, note).id, canon, reason },
  ],
})
