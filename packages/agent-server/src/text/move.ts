import type { Reveal } from '@inkwarden/protocol/document'
import { newId } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type * as Y from 'yjs'
import { commit } from './commit.js'
import { readFlow } from './document.js'
import {
  blockSpans,
  changeAttrs,
  isOpener,
  nodeRun,
  runsOf,
  sliceFlow,
  suggestionIds,
  suggestionNames,
  type Flow,
  type Run,
  type Span,
} from './flow.js'
import { Revision } from './revision.js'

/*
 * Whole blocks move as they are stored, with their ids, marks, authorship and suggestions. Nothing marks them as
 * moved: a move is undone by moving the same blocks back, with whatever has been typed in them since.
 */

export type Block = Span & { id: string }

export const blocksIn = (flow: Flow): Block[] =>
  blockSpans(flow).map((span) => ({ ...span, id: String(flow.formats[span.from]!.attrs.id) }))

/** Whether it has no block, or only a paragraph with nothing in it. */
export const isBlank = ({ text }: Flow): boolean => /^\n?$/.test(text)

/** From the start of one block to the end of another. Absent: from the note's start, and to its end. */
export function blockRange(flow: Flow, from?: string, through?: string): Span | undefined {
  const blocks = new Map(blocksIn(flow).map((block) => [block.id, block]))
  const start = from === undefined ? 0 : blocks.get(from)?.from
  const end = through === undefined ? flow.text.length : blocks.get(through)?.to
  return start === undefined || end === undefined ? undefined : { from: start, to: end }
}

export interface Move {
  /** Whole blocks of the source. */
  span: Span
  /** The start of a block of the destination, or its end. */
  at: number
  /** Whether the blocks take the place of a blank destination's one paragraph. */
  displaces: boolean
  /** The paragraph that a source is left with if all of it goes. */
  filler?: Run
  /** What a paragraph's `reveal` becomes. */
  reveal(id: string, present: Reveal): Reveal
}

export interface Moved {
  /** Where the blocks now are in the destination. */
  span: Span
  /** Each block's id by the one it had, in order. It differs only if the destination had a block with that id. */
  ids: Map<string, string>
  displaced?: Run
  filled: boolean
}

/** Why the blocks cannot leave, or arrive there, if they cannot. */
export function entanglement(
  source: Flow,
  destination: Flow,
  { span, at }: Pick<Move, 'span' | 'at'>,
): InkwardenError | undefined {
  const runsOn = (flow: Flow, opener: number): boolean =>
    suggestionNames.some((name) => flow.formats[opener]?.attrs[name]?.joins)
  const going = suggestionIds(sliceFlow(source, span.from, span.to))
  const staying = [sliceFlow(source, 0, span.from), sliceFlow(source, span.to)].flatMap((part) => [
    ...suggestionIds(part),
  ])
  if (
    runsOn(source, span.from) ||
    runsOn(source, span.to) ||
    runsOn(destination, at) ||
    staying.some((id) => going.has(id))
  ) {
    return new InkwardenError(
      'invalid_change',
      'A pending suggestion runs across the place where the text would be cut.',
      {
        remedy: 'Accept or reject it first, or move all of it.',
      },
    )
  }
  return undefined
}

/** The two documents may be the same, if `at` is outside `span`. */
export function moveBlocks(source: Y.Doc, destination: Y.Doc, move: Move): Moved {
  const { span } = move
  const [from, to] = [readFlow(source), readFlow(destination)]
  const apart = source !== destination
  const displaced = apart && move.displaces && isBlank(to) ? runsOf(to)[0] : undefined
  const taken = new Set(apart && !displaced ? blocksIn(to).map(({ id }) => id) : [])
  const ids = new Map<string, string>()
  const runs = runsOf(from, span.from, span.to).map(({ text, format }): Run => {
    if (!isOpener(format)) return { text, format }
    const old = String(format.attrs.id)
    const id = taken.has(old) || ids.has(old) || !format.attrs.id ? newId() : old
    ids.set(old, id)
    const reveal = format.node === 'paragraph' ? move.reveal(old, format.attrs.reveal as Reveal) : null
    return { text, format: changeAttrs(format, { id, reveal }) }
  })

  const leaving = new Revision(from)
  const arriving = apart ? new Revision(to) : leaving
  const length = span.to - span.from
  const filled = apart && length === from.text.length
  leaving.remove(span.from, span.to, true)
  if (filled) leaving.insert(0, [move.filler ?? nodeRun('paragraph', { id: newId() })])
  if (displaced) arriving.remove(0, 1, true)
  arriving.insert(move.at, runs)
  commit(source, from, leaving.result())
  if (apart) commit(destination, to, arriving.result())

  const start = displaced ? 0 : !apart && move.at >= span.to ? move.at - length : move.at
  return { span: { from: start, to: start + length }, ids, displaced, filled }
}
