import {
  isBrief,
  Label,
  limits,
  newId,
  NoteFields,
  NoteKind,
  type Note,
  type Story,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { noteNamed, notesNamed } from '../story/naming.js'
import { defineTool, NoteName } from './tool.js'

const { title, synopsis, status, tags, aliases } = NoteFields.shape

const placeArguments = {
  parent: z.string().max(500).describe('Put it inside this note; "top" for the top level').optional(),
  after: NoteName.describe('Put it after this note').optional(),
  before: NoteName.describe('Put it before this note').optional(),
}

type PlaceArguments = z.output<z.ZodObject<typeof placeArguments>>

interface Place {
  parent: string | null
  before?: string
}

function behind(story: Story, note: Note): Place {
  return { parent: note.parent, before: story.sibling(note, 1)?.id }
}

function parentNamed(story: Story, name: string): string | null {
  const meansTop = /^(top|root|\/|)$/i.test(name.trim()) && notesNamed(story, name).length === 0
  return meansTop ? null : noteNamed(story, name).id
}

function placeNamed(story: Story, { parent, after, before }: PlaceArguments): Place | undefined {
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

/** A new character joins the other characters, a new chapter follows the last one, and so on. */
function usualPlace(story: Story, fields: Pick<NoteFields, 'kind' | 'title'>): Place {
  const loose = fields.kind === 'note' || fields.kind === 'folder' || isBrief({ ...fields, parent: null })
  const last = loose ? undefined : story.binder.findLast(({ note }) => note.kind === fields.kind)
  return last ? behind(story, last.note) : { parent: null }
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
  }),
  write: ({ text, parent, after, ...fields }, story) => [
    {
      type: 'note.create',
      note: newId(),
      ...(placeNamed(story, { parent, after }) ?? usualPlace(story, fields)),
      fields,
      text,
    },
  ],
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
    properties: z
      .record(Label, z.union([z.string(), z.number(), z.boolean()], 'must be text, or "" to remove it'))
      .describe('Name: value; "" removes one')
      .optional(),
  }),
  write({ note: name, properties, ...given }, story) {
    const note = noteNamed(story, name)
    const fields: Partial<NoteFields> = given
    if (properties) {
      const merged = Object.entries({ ...note.properties, ...properties }).filter(
        ([key]) => properties[key] !== '',
      )
      fields.properties = Object.fromEntries(merged.map(([key, value]) => [key, String(value)]))
    }
    if (Object.keys(fields).length === 0) {
      throw new InkwardenError(
        'bad_request',
        'Give a title, synopsis, status, kind, tags, aliases or properties. To change text, use edit_text.',
      )
    }
    return [{ type: 'note.update', note: note.id, fields }]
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
