import type { Flow, Span } from './flow.js'
import { blocksIn, type Block } from './move.js'
import { wholeCharacter } from './words.js'

/** What it takes to find moved blocks again, and the place that they left. */
export interface Trail {
  blocks: string[]
  /** Their last words. If the last block is split, these are in a block with a new id. */
  ending: string
  /** Ids of some blocks before and after the place, nearest first. None: it was the start, or the end. */
  above: string[]
  below: string[]
}

const landmarks = 5
const endingLength = 24

/** `ids` are those that the blocks in `span` have where they are going. */
export function trailOf(source: Flow, { from, to }: Span, ids: string[]): Trail {
  const blocks = blocksIn(source)
  const nearest = (some: Block[]): string[] => some.slice(0, landmarks).map(({ id }) => id)
  const last = blocks.find((block) => block.to === to)!
  return {
    blocks: ids,
    ending: source.text.slice(wholeCharacter(source.text, Math.max(last.from + 1, to - endingLength)), to),
    above: nearest(blocks.filter((block) => block.to <= from).reverse()),
    below: nearest(blocks.filter((block) => block.from >= to)),
  }
}

/** The moved blocks with all that has been put between them, and how many of them are no longer there. */
export function trailed(flow: Flow, trail: Trail): { span?: Span; missing: number } {
  const blocks = blocksIn(flow)
  const ids = new Set(trail.blocks)
  const found = blocks.filter(({ id }) => ids.has(id))
  const [first, last] = [found[0], found.at(-1)]
  const missing = ids.size - new Set(found.map(({ id }) => id)).size
  if (!first || !last) return { missing }
  const index = blocks.indexOf(last)
  const ending = blockEnding(flow, blocks.slice(index, index + landmarks), trail.ending)
  return { span: { from: first.from, to: (ending ?? last).to }, missing }
}

/** The block in which some words end, however they have been split. Failing that, in which their last few do. */
function blockEnding({ text }: Flow, blocks: Block[], words: string): Block | undefined {
  for (const wanted of [words, words.slice(-endingLength / 2), words.slice(-endingLength / 4)]) {
    let read = ''
    const found = blocks.find(({ from, to }) => (read += text.slice(from + 1, to)).includes(wanted))
    if (found) return found
  }
  return undefined
}

/** Where moved blocks came from. It is not `exact` if the blocks on both sides of the place are gone. */
export function placeLeft(flow: Flow, { above, below }: Trail): { at: number; exact: boolean } {
  const blocks = new Map(blocksIn(flow).map((block) => [block.id, block]))
  if (below.length === 0) return { at: flow.text.length, exact: true }
  if (above.length === 0) return { at: 0, exact: true }
  for (let step = 0; step < landmarks; step++) {
    const at = blocks.get(below[step] ?? '')?.from ?? blocks.get(above[step] ?? '')?.to
    if (at !== undefined) return { at, exact: step === 0 }
  }
  return { at: flow.text.length, exact: false }
}
