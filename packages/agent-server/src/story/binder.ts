import { isBrief, type Note, type NoteFields, type Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { generateKeyBetween } from 'fractional-indexing'
import { withChanges } from './fields.js'

export type Place = Pick<Note, 'parent' | 'order'>

/** The place for the note `id` under `parent`, in front of `before` or last. */
export function placeIn(story: Story, id: string, parent: string | null, before?: string): Place {
  if (parent !== null) story.note(parent)
  const next = before === undefined ? undefined : story.note(before)
  if (next && next.parent !== parent) {
    throw new InkwardenError('invalid_change', `“${next.title}” is in another part of the binder.`)
  }
  const previous = story.children(parent).findLast((sibling) => !next || sibling.order < next.order)
  // The id keeps it apart from a note that comes back to this spot from the trash, an undo or a branch: nothing
  // can go between two equal keys. A key may not end in 0.
  const own = `${id}1`
  let key = next?.order
  do key = generateKeyBetween(previous?.order, key)
  while (next && key + own >= next.order)
  return { parent, order: key + own }
}

/** A place as a command names it: under `parent`, in front of `before` or last. */
export interface Spot {
  parent: string | null
  before?: string
}

export function behind(story: Story, note: Note): Spot {
  return { parent: note.parent, before: story.sibling(note, 1)?.id }
}

/** A new character joins the other characters, a new chapter follows the last one, and so on. */
export function usualPlace(story: Story, fields: Pick<NoteFields, 'kind' | 'title'>): Spot {
  const loose = fields.kind === 'note' || fields.kind === 'folder' || isBrief({ ...fields, parent: null })
  const last = loose ? undefined : story.binder.findLast(({ note }) => note.kind === fields.kind)
  return last ? behind(story, last.note) : { parent: null }
}

const blank: Omit<NoteFields, 'kind' | 'title'> = {
  synopsis: '',
  status: 'draft',
  tags: [],
  aliases: [],
  properties: {},
}

export function newNote(
  id: string,
  fields: Pick<NoteFields, 'kind' | 'title'> & Partial<NoteFields>,
  place: Place,
  provenance: Pick<Note, 'origin' | 'trusted'>,
): Note {
  return {
    type: 'note',
    id,
    ...withChanges({ ...blank, kind: fields.kind, title: fields.title }, fields),
    canon: 'draft',
    ...place,
    locked: false,
    trashedWith: null,
    origin: provenance.origin,
    trusted: provenance.trusted && fields.kind !== 'research',
  }
}
