import type { Note, NoteKind, Story } from '@inkwarden/protocol'

export interface Place {
  parent: string | null
  before?: string
}

export type Direction = 'up' | 'down' | 'in' | 'out'

/** The part of a row that a note is dropped on. */
export type DropZone = 'before' | 'inside' | 'after'

export function placeAfter(story: Story, note: Note): Place {
  return { parent: note.parent, before: story.sibling(note, 1)?.id }
}

/**
 * Where a writer who is looking at `open` expects a new note: a scene inside the open chapter, else after the
 * nearest note of its kind (the open one, one that holds it, or the binder's last), else at the end.
 */
export function placeFor(story: Story, kind: NoteKind, open: Note | undefined): Place {
  if (kind === 'scene' && open?.kind === 'chapter') return { parent: open.id }
  const near = open ? [open, ...story.ancestors(open)] : []
  const peer =
    near.find((note) => note.kind === kind) ?? story.binder.findLast(({ note }) => note.kind === kind)?.note
  return peer ? placeAfter(story, peer) : { parent: open?.kind === 'folder' ? open.id : null }
}

/** What a new note inside `parent` most likely is. */
export function kindInside(story: Story, parent: Note): NoteKind {
  return story.children(parent.id).at(-1)?.kind ?? (parent.kind === 'chapter' ? 'scene' : 'note')
}

/** One step: past a sibling, into the sibling above, or out to follow its parent. Undefined where there is none. */
export function placeBeside(story: Story, note: Note, direction: Direction): Place | undefined {
  const neighbour =
    direction === 'out' ? story.findNote(note.parent) : story.sibling(note, direction === 'down' ? 1 : -1)
  if (!neighbour) return undefined
  if (direction === 'in') return { parent: neighbour.id }
  return direction === 'up' ? { parent: note.parent, before: neighbour.id } : placeAfter(story, neighbour)
}

/** Where a drop would put a note. Undefined if that is inside itself, or where it is already. */
export function placeOfDrop(story: Story, note: Note, target: Note, zone: DropZone): Place | undefined {
  if ([target, ...story.ancestors(target)].some(({ id }) => id === note.id)) return undefined
  const places: Record<DropZone, Place> = {
    before: { parent: target.parent, before: target.id },
    inside: { parent: target.id },
    after: placeAfter(story, target),
  }
  const { parent, before } = places[zone]
  const stays = parent === note.parent && (before === note.id || before === story.sibling(note, 1)?.id)
  return stays ? undefined : places[zone]
}
