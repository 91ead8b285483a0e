import { limits, type Anchor } from '@inkwarden/protocol'
import * as Y from 'yjs'
import { childrenOf, fragmentOf, isFootnote, readFlow, type Child } from './document.js'
import { blockSpans, isOpener, runsOf, type Flow, type Span } from './flow.js'
import { remembered } from './remembered.js'
import { wholeCharacter } from './words.js'

/*
 * An anchor holds on to the first and the last cell of its passage, so what is typed inside the passage joins it
 * and what is typed at either end does not.
 */

export type Ends = Pick<Anchor, 'start' | 'end'>

/** A place in a block. Pending insertions and deletions count, and a footnote or line break counts as one. */
export interface Point {
  block: string
  offset: number
}

/** A note's flow, with the Yjs id of each cell and the span of each Yjs type. */
export interface Layout {
  flow: Flow
  clients: Float64Array
  clocks: Float64Array
  spans: Map<unknown, Span>
}

export const layoutOf = remembered((doc): Layout => {
  const flow = readFlow(doc)
  const { length } = flow.text
  const [clients, clocks] = [new Float64Array(length), new Float64Array(length)]
  const spans = new Map<unknown, Span>([[fragmentOf(doc), { from: 0, to: length }]])
  let at = 0
  const place = ({ id, length }: Y.Item): void => {
    clients.fill(id.client, at, at + length)
    for (let step = 0; step < length; step++) clocks[at++] = id.clock + step
  }
  const visit = (child: Child): void => {
    const from = at
    if (child instanceof Y.XmlElement) {
      place(child._item!)
      if (!isFootnote(child)) childrenOf(child).forEach(visit)
    } else {
      for (let item = child._start; item; item = item.right) if (!item.deleted && item.countable) place(item)
    }
    spans.set(child, { from, to: at })
  }
  childrenOf(fragmentOf(doc)).forEach(visit)
  return { flow, clients, clocks, spans }
})

/** Undefined if it is not an encoded relative position. */
export function decodePosition(encoded: string): Y.RelativePosition | undefined {
  try {
    return Y.decodeRelativePosition(Buffer.from(encoded, 'base64'))
  } catch {
    return undefined
  }
}

function cellAt(doc: Y.Doc, encoded: string): number | undefined {
  const position = decodePosition(encoded)
  // Resolving the name of another root would create that root.
  if (!position || (position.tname !== null && !doc.share.has(position.tname))) return undefined
  const found = Y.createAbsolutePositionFromRelativePosition(position, doc)
  const { spans } = layoutOf(doc)
  const span = found && spans.get(found.type)
  if (!found || !span) return undefined
  if (found.type instanceof Y.XmlText) return span.from + found.index
  return spans.get(childrenOf(found.type as Y.XmlFragment)[found.index])?.from ?? span.to
}

/** Where an anchor's ends are now. The span is empty if its words are gone, and undefined if a block of theirs is. */
export function spanOf(doc: Y.Doc, { start, end }: Ends): Span | undefined {
  const [from, to] = [cellAt(doc, start), cellAt(doc, end)]
  return from === undefined || to === undefined ? undefined : { from, to: Math.max(from, to) }
}

/** A span's words as they would read with their suggestions accepted, unless that leaves none. */
function wordsIn(flow: Flow, { from, to }: Span): string {
  const runs = runsOf(flow, from, to).filter(({ format }) => format.node !== 'footnote')
  const standing = runs.filter(({ format }) => !format.attrs.deletion)
  const text = (standing.length > 0 ? standing : runs).map((run) => run.text).join('')
  return text.replace(/[\f\v]/g, '\n').slice(0, wholeCharacter(text, limits.synopsis))
}

/** Undefined if the span holds nothing but the starts of blocks. */
export function anchorOver(doc: Y.Doc, { from, to }: Span): Anchor | undefined {
  const { flow, clients, clocks } = layoutOf(doc)
  while (from < to && isOpener(flow.formats[from])) from++
  while (from < to && isOpener(flow.formats[to - 1])) to--
  if (from >= to) return undefined
  const holding = (cell: number, side: 0 | -1): string => {
    const position = new Y.RelativePosition(null, null, Y.createID(clients[cell]!, clocks[cell]!), side)
    return Buffer.from(Y.encodeRelativePosition(position)).toString('base64')
  }
  return { start: holding(from, 0), end: holding(to - 1, -1), quote: wordsIn(flow, { from, to }) }
}

const blocksById = remembered((doc): Map<unknown, Span> => {
  const flow = readFlow(doc)
  return new Map(blockSpans(flow).map((span) => [flow.formats[span.from]!.attrs.id, span]))
})

/** An anchor from one point up to another. Undefined if a block is missing or nothing lies between them. */
export function anchorAt(doc: Y.Doc, start: Point, end: Point): Anchor | undefined {
  const [from, to] = [start, end].map(({ block, offset }) => {
    const span = blocksById(doc).get(block)
    return span && Math.min(span.from + 1 + Math.max(0, offset), span.to)
  })
  return from === undefined || to === undefined ? undefined : anchorOver(doc, { from, to })
}

/** Where an anchor's passage is now, and its present words. Undefined if it is gone. */
export function placeOf(doc: Y.Doc, anchor: Ends): { start: Point; end: Point; text: string } | undefined {
  const span = spanOf(doc, anchor)
  if (!span || span.from === span.to) return undefined
  const flow = readFlow(doc)
  const pointAt = (at: number, inside: number): Point => {
    let opener = inside
    while (!isOpener(flow.formats[opener])) opener--
    return { block: String(flow.formats[opener]!.attrs.id), offset: Math.max(0, at - opener - 1) }
  }
  return {
    start: pointAt(span.from, span.from),
    end: pointAt(span.to, span.to - 1),
    text: wordsIn(flow, span),
  }
}
