import { createHash } from 'node:crypto'
import { moreHidden, type Reveal } from '@inkwarden/protocol/document'
import { atBlockEnd, blockSpans, changeAttrs, isOpener, type Flow, type Span } from './flow.js'
import type { Revised } from './revision.js'
import { hasWord, tokenSpans } from './words.js'

/*
 * A paragraph's `reveal` holds its words back from a spoiler horizon. Words cross between paragraphs in a split, a
 * join, a rewrite or an undo, so each of these ends by holding every paragraph back as long as any of its words were.
 */

type Stricter = (a: Reveal, b: Reveal) => Reveal

const revealOf = (flow: Flow, block: Span): Reveal => flow.formats[block.from]!.attrs.reveal as Reveal
const idOf = (flow: Flow, block: Span): string => String(flow.formats[block.from]!.attrs.id)

/** For each held-back paragraph, by id, a value that changes with its text and its release. */
export function heldBack(flow: Flow): Record<string, string> {
  const state = (block: Span): string =>
    createHash('sha256')
      .update(revealOf(flow, block) + flow.text.slice(block.from, block.to))
      .digest('base64url')
      .slice(0, 12)
  const held = blockSpans(flow).filter((block) => revealOf(flow, block))
  return Object.fromEntries(held.map((block) => [idOf(flow, block), state(block)]))
}

const phraseLength = 4
const shortestTelling = 4

const wordsIn = (text: string): string[] =>
  tokenSpans(text)
    .map(({ from, to }) => text.slice(from, to).toLowerCase())
    .filter(hasWord)

/** What a text can be recognised by: its longer words, and every few words in a row, or all if there are fewer. */
function tracesOf(text: string): string[] {
  const words = wordsIn(text)
  const starts = words.slice(0, Math.max(1, words.length - phraseLength + 1))
  const phrases = starts.map((_, start) => words.slice(start, start + phraseLength).join(' '))
  return [...phrases, ...words.filter((word) => word.length >= shortestTelling)]
}

/** A span's text, with a space for each cell that is not `wanted`. */
const only = ({ text }: Flow, { from, to }: Span, wanted: (at: number) => boolean): string =>
  text.slice(from, to).replace(/[^]/g, (cell, at: number) => (wanted(from + at) ? cell : ' '))

/** The traces that held-back paragraphs have lost, and that nothing visible had. A rewrite may have moved them. */
function tracesTaken(
  before: Flow,
  was: Reveal[],
  standing: Uint8Array,
  stricter: Stricter,
): Map<string, Reveal> {
  const taken = new Map<string, Reveal>()
  const blocks = blockSpans(before)
  for (const block of blocks.filter(
    ({ from, to }) => was[from] && standing.subarray(from + 1, to).includes(0),
  )) {
    const left = new Set(tracesOf(only(before, block, (at) => standing[at] === 1)))
    for (const trace of tracesOf(before.text.slice(block.from, block.to)))
      if (!left.has(trace)) taken.set(trace, stricter(taken.get(trace), was[block.from]))
  }
  for (const { from, to } of taken.size > 0 ? blocks.filter(({ from }) => !was[from]) : [])
    for (const trace of tracesOf(before.text.slice(from, to))) taken.delete(trace)
  return taken
}

/**
 * Sets `reveal` in `after`. New words are held back like those that they replace, interrupt or repeat. The
 * paragraphs whose ids are `released` pass nothing on.
 */
export function holdBack(
  before: Flow,
  after: Revised,
  releases?: readonly string[],
  released?: ReadonlySet<string>,
): Revised {
  const held = blockSpans(before).filter(
    (block) => revealOf(before, block) && !released?.has(idOf(before, block)),
  )
  if (held.length === 0) return after
  const stricter: Stricter = (a, b) => moreHidden(a, b, releases)
  const was = new Array<Reveal>(before.text.length)
  for (const block of held) was.fill(revealOf(before, block), block.from, block.to)
  const byId = new Map(held.map((block) => [idOf(before, block), revealOf(before, block)]))

  const { text, formats, origin } = after
  const stands = (at: number): boolean =>
    origin[at]! >= 0 && !(formats[at]!.attrs.deletion && !before.formats[origin[at]!]!.attrs.deletion)
  const needed = new Array<Reveal>(text.length)
  const standing = new Uint8Array(before.text.length)
  for (let at = 0, old = 0; at <= text.length; at++) {
    const from = at
    while (at < text.length && !stands(at)) at++
    const next = at < text.length ? origin[at]! : before.text.length
    let replaced = atBlockEnd(before, next) ? undefined : was[next]
    for (; old < next; old++)
      if (was[old] && hasWord(before.text[old]!)) replaced = stricter(replaced, was[old])
    for (let cell = from; cell < at; cell++) needed[cell] = origin[cell]! < 0 ? replaced : was[origin[cell]!]
    if (at < text.length) [needed[at], standing[next]] = [was[next], 1]
    old = next + 1
  }

  const taken = origin.includes(-1) ? tracesTaken(before, was, standing, stricter) : undefined
  for (const block of blockSpans(after)) {
    const opener = formats[block.from]!
    if (opener.node !== 'paragraph') continue
    const { from, to } = block
    let reveal = stricter(revealOf(after, block), byId.get(idOf(after, block)))
    for (let at = from; at < to; at++)
      if (needed[at] && needed[at] !== reveal && !isOpener(formats[at]) && text[at]!.trim())
        reveal = stricter(reveal, needed[at])
    if (taken?.size && origin.subarray(from, to).includes(-1))
      for (const trace of tracesOf(text.slice(from, to))) reveal = stricter(reveal, taken.get(trace))
    if (reveal !== opener.attrs.reveal) formats[from] = changeAttrs(opener, { reveal })
  }
  return after
}
