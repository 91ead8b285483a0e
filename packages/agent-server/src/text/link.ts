import type * as Y from 'yjs'
import { applyStep, changeOf, type Stamp, type TextChange } from './change.js'
import { readFlow } from './document.js'
import type { Flow, Span } from './flow.js'
import { blocksIn } from './move.js'
import { Revision } from './revision.js'
import { viewOf } from './suggestions.js'

/** Finds a note's names in the plain text of one block. */
export type Mentions = (text: string, block: string) => { start: number; end: number }[]

/** The mentions that are not yet part of any link. */
export function unlinked(view: Flow, mentions: Mentions): Span[] {
  return blocksIn(view)
    .flatMap(({ id, from, to }) =>
      mentions(view.text.slice(from + 1, to).replaceAll('\v', '\n'), id).map(({ start, end }) => ({
        from: from + 1 + start,
        to: from + 1 + end,
      })),
    )
    .filter(({ from, to }) =>
      view.formats.slice(from, to).every(({ attrs }) => !attrs.link && !attrs.noteLink),
    )
}

/** Links the mentions to a note. Their words and other marks stay as they are. */
export function linkMentions(
  doc: Y.Doc,
  mentions: Mentions,
  target: string,
  stamp: Stamp,
): TextChange | undefined {
  const note = readFlow(doc)
  const view = viewOf(note, 'proposed')
  const revision = new Revision(note)
  const link = { noteLink: { note: target } }
  for (const { from, to } of unlinked(view, mentions)) {
    for (const at of view.origin.subarray(from, to))
      if (!note.formats[at]!.node) revision.reformat(at, at + 1, link)
  }
  return changeOf(stamp, [applyStep(doc, note, revision.result(), stamp)])
}
