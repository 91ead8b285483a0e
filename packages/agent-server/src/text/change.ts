import type * as Y from 'yjs'
import { commit } from './commit.js'
import {
  atBlockEnd,
  attrChanges,
  blockSpans,
  isOpener,
  runsOf,
  same,
  stretchesOf,
  type AttrChanges,
  type Flow,
  type Run,
  type Span,
} from './flow.js'
import { heldBack, holdBack } from './reveal.js'
import type { Revised } from './revision.js'
import { wholeCharacter } from './words.js'

/** Who makes a change. `op` is the ledger's operation; with `suggestBy` the change is a suggestion in that name. */
export interface Stamp {
  op: string
  ai: boolean
  suggestBy?: string
  /** The ids of the project's releases, earliest first, to tell which of two paragraphs is held back longer. */
  releases?: readonly string[]
}

/** Plain JSON from which a change can be undone: each changed passage as the change left it. */
export interface TextChange {
  op: string
  steps: Step[]
}

export interface Step {
  /** Of the whole flow. */
  length: number
  passages: Passage[]
  /** The held-back paragraphs as it left them, if there are any. */
  held?: Record<string, string>
}

export interface Passage {
  at: number
  /** Ids of the block that it starts in and of some before that, nearest first. */
  above: string[]
  /** Ids of some blocks after it, nearest first. */
  below: string[]
  pieces: Piece[]
}

/** Text of one format, or one node. With none of `added`, `removed` and `from`, it is there to be recognised. */
export interface Piece {
  text: string
  /** The operation named by its `authored` mark. */
  owner?: string
  /** For an opener, the block's id. */
  block?: string
  added?: 'settled' | 'suggested'
  /** For an added opener: it split a block. */
  joins?: true
  /** What was taken out just before this piece. */
  removed?: Run[]
  /** The attributes that were changed. */
  from?: AttrChanges
  to?: AttrChanges
}

const context = 60
const landmarks = 3

/**
 * Writes `after` to the document and says how to undo that. Nothing differs: undefined. Held-back words stay held
 * back, except those of the paragraphs whose ids are `released`.
 */
export function applyStep(
  doc: Y.Doc,
  before: Flow,
  after: Revised,
  { releases }: Stamp,
  released?: ReadonlySet<string>,
): Step | undefined {
  holdBack(before, after, releases, released)
  const { spans, removals } = differences(before, after)
  if (spans.length === 0) return undefined
  commit(doc, before, after)

  const blocks = blockSpans(after)
  const ids = (spans: Span[]): string[] =>
    spans.flatMap(({ from }) => (after.formats[from]!.attrs.id as string) ?? [])
  let block = 0
  const passages = spans.map((span) => {
    while (block + 1 < blocks.length && blocks[block]!.to <= span.from) block++
    const above = ids(blocks.slice(Math.max(0, block + 1 - landmarks), block + 1).reverse())
    let next = block
    while (next < blocks.length && blocks[next]!.from < span.to) next++
    const below = ids(blocks.slice(next, next + landmarks))
    return { at: span.from, above, below, pieces: piecesOf(span, before, after, removals) }
  })
  const held = heldBack(after)
  return { length: after.text.length, passages, ...(Object.keys(held).length > 0 && { held }) }
}

/** Where `after` differs, with context, and what was removed in front of each position. */
function differences(before: Flow, after: Revised): { spans: Span[]; removals: Map<number, Run[]> } {
  const { text, formats, origin } = after
  const spans: Span[] = []
  const removals = new Map<number, Run[]>()
  const include = (from: number, to: number): void => {
    const end = wholeCharacter(text, Math.min(text.length, to + context))
    const last = spans.at(-1)
    if (last && from - context <= last.to) last.to = end
    else spans.push({ from: wholeCharacter(text, Math.max(0, from - context)), to: end })
  }
  let expected = 0
  for (let at = 0; at <= text.length; at++) {
    const start = at
    while (origin[at] === -1) at++
    const old = at < text.length ? origin[at]! : before.text.length
    if (old > expected) removals.set(start, runsOf(before, expected, old))
    if (old > expected || at > start) include(start, at)
    if (formats[at] !== before.formats[old] && !same(formats[at], before.formats[old])) include(at, at + 1)
    expected = old + 1
  }
  return { spans, removals }
}

function piecesOf(span: Span, before: Flow, after: Revised, removals: Map<number, Run[]>): Piece[] {
  const { text, origin } = after
  const oldFormat = (at: number): unknown => before.formats[origin[at]!]
  const pieces: Piece[] = []
  for (const { from, to, format } of stretchesOf(after, span.from, span.to)) {
    for (let at = from; at < to;) {
      const start = at++
      while (at < to && !removals.has(at) && same(oldFormat(at), oldFormat(start))) at++
      const piece: Piece = { text: text.slice(start, at) }
      const { attrs } = format
      if (attrs.authored) piece.owner = attrs.authored.op
      if (isOpener(format)) piece.block = (attrs.id as string | undefined) ?? ''
      if (removals.has(start)) piece.removed = removals.get(start)
      const old = before.formats[origin[start]!]
      if (!old) {
        piece.added = attrs.insertion ? 'suggested' : 'settled'
        if (isOpener(format) && holdsKeptText(after, start)) piece.joins = true
      } else if (!same(old, format)) {
        piece.from = attrChanges(attrs, old.attrs)
        piece.to = attrChanges(old.attrs, attrs)
      }
      pieces.push(piece)
    }
  }
  if (removals.has(span.to)) pieces.push({ text: '', removed: removals.get(span.to) })
  return pieces
}

function holdsKeptText(flow: Revised, opener: number): boolean {
  let at = opener + 1
  while (!atBlockEnd(flow, at) && flow.origin[at] === -1) at++
  return !atBlockEnd(flow, at)
}

export function changeOf({ op }: Stamp, steps: (Step | undefined)[]): TextChange | undefined {
  const made = steps.filter((step) => step !== undefined)
  return made.length > 0 ? { op, steps: made } : undefined
}

/** Whether any of it is left pending. A direct edit is, where it took over a suggestion. */
export function suggests({ steps }: TextChange): boolean {
  const pieces = steps.flatMap(({ passages }) => passages.flatMap((passage) => passage.pieces))
  return pieces.some(({ added, to }) => added === 'suggested' || Boolean(to?.deletion))
}

const piecesIn = ({ steps }: TextChange): Piece[] =>
  steps.flatMap(({ passages }) => passages.flatMap(({ pieces }) => pieces))

/** The ids of the blocks that it made, in order. */
export function blocksAdded(change: TextChange): string[] {
  return piecesIn(change).flatMap(({ added, block }) => (added && block ? block : []))
}

export function blocksRemoved(change: TextChange): string[] {
  return piecesIn(change)
    .flatMap(({ removed = [] }) => removed)
    .flatMap(({ format }) => (isOpener(format) ? ((format.attrs.id as string) ?? []) : []))
}
