import { limits, newId, type Comment } from '@inkwarden/protocol'
import type { InlineJson } from '@inkwarden/protocol/document'
import type { Span } from '../text/flow.js'
import { wholeCharacter } from '../text/words.js'
import type { Section } from './sections.js'

/*
 * Until an import's chapters are settled, nobody knows which note a comment is in. So its passage is marked in
 * the text itself, by empty pieces that go wherever their neighbours go and take no room in the stored note.
 */

export const commentEdge = (key: string): InlineJson => ({ type: 'text', text: '', attrs: { comment: key } })

export const isEdge = ({ attrs }: InlineJson): boolean => attrs?.comment !== undefined

export interface ImportedComment extends Pick<Comment, 'text' | 'author' | 'createdAt' | 'resolved'> {
  key: string
  /** The key of the first comment of its thread, which comes before it. */
  replyTo?: string
}

/** Where each key's edges are: in the first note that has one, and in that note's cells. */
function placesOf(sections: readonly Section[]): Map<unknown, { note: string; span?: Span }> {
  const places = new Map<unknown, { note: string; span?: Span; length?: () => number }>()
  for (const { id: note, heading = [], blocks } of sections) {
    let at = 0
    const length = (): number => at
    for (const { attrs } of heading.flatMap(({ content = [] }) => content.filter(isEdge)))
      if (!places.has(attrs!.comment)) places.set(attrs!.comment, { note })
    for (const { content = [] } of blocks) {
      at++
      for (const inline of content) {
        at += inline.text?.length ?? 1
        if (!isEdge(inline)) continue
        const place = places.get(inline.attrs!.comment)
        if (place?.span) place.span.to = place.note === note ? at : place.length!()
        else if (!place) places.set(inline.attrs!.comment, { note, span: { from: at, to: at }, length })
      }
    }
  }
  return places
}

function inPieces(text: string): string[] {
  const pieces = []
  for (let from = 0; from < text.length;) {
    const limit = wholeCharacter(text, from + limits.comment)
    const space = limit < text.length ? text.lastIndexOf(' ', limit) : -1
    pieces.push(text.slice(from, (from = space > from ? space : limit)).trim())
  }
  return pieces.filter(Boolean)
}

/**
 * The comments as records, with the passage of each that has one. A comment on a heading is about its note, and
 * one that is too long goes on in replies.
 */
export function placeComments(
  comments: readonly ImportedComment[],
  sections: readonly Section[],
): { records: Comment[]; passages: Map<string, Span> } {
  const records: Comment[] = []
  const passages = new Map<string, Span>()
  if (comments.length === 0) return { records, passages }
  const places = placesOf(sections)
  const threads = new Map<string, Comment>()
  const latest = new Map<string, number>()
  for (const { key, replyTo = key, resolved, ...comment } of comments) {
    for (const text of inPieces(comment.text)) {
      const first = threads.get(replyTo)
      const { note, span } = first ? { note: first.note } : (places.get(key) ?? { note: sections[0]!.id })
      const id = newId()
      // A thread is read in order of time, and Word's clock has only minutes.
      const time = Math.max(Date.parse(comment.createdAt), (latest.get(replyTo) ?? -Infinity) + 1)
      latest.set(replyTo, time)
      const record: Comment = {
        ...{ type: 'comment', id, origin: 'import', trusted: true },
        ...{ ...comment, text, note, createdAt: new Date(time).toISOString(), resolved: resolved && !first },
        ...(first && { replyTo: first.id }),
      }
      records.push(record)
      if (!first) threads.set(replyTo, record)
      if (span && span.from < span.to) passages.set(id, span)
    }
  }
  return { records, passages }
}
