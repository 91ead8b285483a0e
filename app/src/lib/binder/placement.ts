import type { Note, NoteKind } from '@inkwarden/protocol'
import type { Outline } from '../project/outline'

export interface Place {
  parent: string | null
  before?: string
}

/**
 * Where a writer who is looking at `open` expects a new note: a scene inside the open chapter, else after the
 * nearest note of its kind (the open one, one that holds it, or the binder's last), else at the end.
 */
export function placeFor(outline: Outline, kind: NoteKind, open: Note | undefined): Place {
  if (kind === 'scene' && open?.kind === 'chapter') return { parent: open.id }
  const near = open ? [...outline.ancestors(open), open] : []
  const peer = [...outline.descendants(null), ...near].findLast((note) => note.kind === kind)
  if (peer) return { parent: peer.parent, before: outline.sibling(peer, 1)?.id }
  return { parent: open?.kind === 'folder' ? open.id : null }
}

/** What a new note inside `parent` most likely is. */
export function kindInside(outline: Outline, parent: Note): NoteKind {
  return outline.children(parent.id).at(-1)?.kind ?? (parent.kind === 'chapter' ? 'scene' : 'note')
}

/** One place up or down among its siblings. Undefined at either end. */
export function placeBeside(outline: Outline, note: Note, direction: -1 | 1): Place | undefined {
  if (!outline.sibling(note, direction)) return undefined
  return { parent: note.parent, before: outline.sibling(note, direction === 1 ? 2 : -1)?.id }
}
