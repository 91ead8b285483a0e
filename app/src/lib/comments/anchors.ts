import { limits, type Anchor } from '@inkwarden/protocol'
import type { Node } from '@tiptap/pm/model'
import type { EditorState } from '@tiptap/pm/state'
import { fromBase64, toBase64 } from 'lib0/buffer'
import { relativePositionToAbsolutePosition } from 'y-prosemirror'
import * as Y from 'yjs'
import { proposedText } from '../editor/prose/copying'
import { proseBetween } from '../editor/prose/footnotes'
import type { Span } from '../editor/prose/matches'
import { bindingOf, pinsOf } from '../editor/prose/spotlight'

/** A passage's words with its suggestions accepted, unless that leaves none. */
export function wordsIn(doc: Node, { from, to }: Span): string {
  const text = proposedText(doc.slice(from, to).content) || proseBetween(doc, from, to, '\n')
  return text.replace(/\n+/g, '\n').slice(0, limits.synopsis).toWellFormed()
}

/** An anchor on the text between two positions. Undefined if there is none. */
export function anchorOf(state: EditorState, from: number, to: number): Anchor | undefined {
  let span: Span | undefined
  state.doc.nodesBetween(from, to, (node, pos) => {
    if (node.isInline && from < to)
      span = { from: span?.from ?? Math.max(from, pos), to: Math.min(to, pos + node.nodeSize) }
    return node.isBlock
  })
  if (!span) return undefined
  const [start, end] = pinsOf(state, span).map((pin) => toBase64(Y.encodeRelativePosition(pin)))
  return { start: start!, end: end!, quote: wordsIn(state.doc, span) }
}

/** Where an anchor's passage is in the shared text. Undefined if it is gone, or has yet to arrive. */
export function spanOf(state: EditorState, { start, end }: Anchor): Span | undefined {
  const { doc, type, mapping } = bindingOf(state)
  const [from, to] = [start, end].map((encoded) =>
    relativePositionToAbsolutePosition(doc, type, Y.decodeRelativePosition(fromBase64(encoded)), mapping),
  )
  return typeof from === 'number' && typeof to === 'number' && from < to ? { from, to } : undefined
}
