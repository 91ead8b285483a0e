import type { Note, NoteFields } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { generateKeyBetween } from 'fractional-indexing'
import type { Story } from './story.js'

export type Place = Pick<Note, 'parent' | 'order'>

/** The place under `parent`, in front of `before` or last. */
export function placeIn(story: Story, parent: string | null, before?: string): Place {
  if (parent !== null) story.note(parent)
  const next = before === undefined ? undefined : story.note(before)
  if (next && next.parent !== parent) {
    throw new InkwardenError('invalid_change', `“${next.title}” is in another part of the binder.`)
  }
  const previous = story.children(parent).findLast((sibling) => !next || sibling.order < next.order)
  return { parent, order: generateKeyBetween(previous?.order, next?.order) }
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
    kind: fields.kind,
    title: fields.title,
    synopsis: fields.synopsis ?? '',
    status: fields.status ?? 'draft',
    tags: fields.tags ?? [],
    aliases: fields.aliases ?? [],
    properties: fields.properties ?? {},
    ...place,
    locked: false,
    trashedWith: null,
    origin: provenance.origin,
    trusted: provenance.trusted && fields.kind !== 'research',
  }
}
