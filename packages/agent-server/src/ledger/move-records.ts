import type { Comment, Note, StoryRecord } from '@inkwarden/protocol'
import type * as Y from 'yjs'
import { anchorOver, mended, spanOf, type Span } from '../text/index.js'
import { commentsOn } from './anchors.js'
import type { Draft } from './draft.js'

/** A thread that goes along with moved text. `held` is its passage, counted from the start of that text. */
export interface Passenger {
  thread: Comment
  held?: Span
}

/** The threads whose passages start in a span, and of those that have no passage, the ones that `goes` picks. */
export function passengers(
  draft: Draft,
  noteId: string,
  doc: Y.Doc,
  span: Span,
  goes: (id: string) => boolean,
): Passenger[] {
  return commentsOn(draft, noteId).flatMap((thread): Passenger | [] => {
    if (thread.replyTo) return []
    const held = thread.anchor && spanOf(doc, thread.anchor)
    if (!held || held.from === held.to) return goes(thread.id) ? { thread } : []
    if (held.from < span.from || held.from >= span.to) return []
    return { thread, held: { from: held.from - span.from, to: Math.min(held.to, span.to) - span.from } }
  })
}

/** The passengers and their replies as comments on the note where the text has arrived, at `at`. */
export function arrived(draft: Draft, all: Passenger[], noteId: string, doc: Y.Doc, at: number): Comment[] {
  return all.flatMap(({ thread, held }) => {
    const ends = held && anchorOver(doc, { from: at + held.from, to: at + held.to })
    const anchor = ends && thread.anchor && { anchor: { ...ends, quote: thread.anchor.quote } }
    const replies = draft.story.dependants(thread.id).map(({ record }) => record as Comment)
    return [{ ...thread, ...anchor }, ...replies].map((comment) => ({ ...comment, note: noteId }))
  })
}

/** The comments on a note whose passages a move had cut in two, now that both parts are there again. */
export function rejoined(draft: Draft, noteId: string, doc: Y.Doc): Comment[] {
  return commentsOn(draft, noteId).flatMap((comment) => {
    if (!comment.anchor?.quote.includes('\n')) return []
    const anchor = mended(doc, comment.anchor)
    return anchor.start === comment.anchor.start && anchor.end === comment.anchor.end
      ? []
      : { ...comment, anchor }
  })
}

/** The records that point at moved blocks: those that now point at them in their new note, and those that cannot. */
export function repointed(
  { story }: Draft,
  source: string,
  destination: Note,
  ids: ReadonlyMap<string, string>,
): { moved: StoryRecord[]; stranded: StoryRecord[] } {
  const moved = new Map<string, StoryRecord>()
  const stranded = new Set<StoryRecord>()
  for (const { record, reference } of story.dependants(source)) {
    const { field, block, kinds } = reference
    const id = block && ids.get((record as Record<string, unknown>)[block] as string)
    if (!block || !id) continue
    if (kinds && !kinds.includes(destination.kind)) stranded.add(record)
    else moved.set(record.id, { ...(moved.get(record.id) ?? record), [field]: destination.id, [block]: id })
  }
  return { moved: [...moved.values()], stranded: [...stranded] }
}
