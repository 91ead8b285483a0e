import { createHash } from 'node:crypto'
import { atBlockEnd, blockSpans, changeAttrs, isOpener, type Flow, type Span } from './flow.js'
import type { Revised } from './revision.js'
import { hasWord, tokenSpans } from './words.js'

/*
 * A paragraph's `reveal` holds its words back from a spoiler horizon. Words cross between paragraphs in a split, a
 * join, a rewrite or an undo, so each of these ends by holding every paragraph back as long as any of its words were.
 */

/** A release's id, or `never`. Undefined: it is not held back. */
export type Reveal = string | undefined

/** `releases` are ids, earliest first. Two that cannot be compared give `never`. */
export function moreHidden(a: Reveal, b: Reveal, releases: readonly string[] = []): Reveal {
  if (a === undefined || b === undefined || a === b) return a ?? b
  const places = [releases.indexOf(a), releases.indexOf(b)]
  return places.includes(-1) ? 'never' : releases[Math.max(...places)]
}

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

/** Every few words in a row, or all of them if there are fewer. */
function phrasesIn(text: string): string[] {
  const words = tokenSpans(text)
    .map(({ from, to }) => text.slice(from, to).toLowerCase())
    .filter(hasWord)
  const starts = words.slice(0, Math.max(1, words.length - phraseLength + 1))
  return starts.map((_, start) => words.slice(start, start + phraseLength).join(' '))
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
  const stricter = (a: Reveal, b: Reveal): Reveal => moreHidden(a, b, releases)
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

  const taken = new Map<string, Reveal>()
  for (const block of origin.includes(-1) ? held : []) {
    if (!standing.subarray(block.from + 1, block.to).includes(0)) continue
    for (const phrase of phrasesIn(before.text.slice(block.from, block.to)))
      taken.set(phrase, stricter(taken.get(phrase), revealOf(before, block)))
  }

  for (const block of blockSpans(after)) {
    const opener = formats[block.from]!
    if (opener.node !== 'paragraph') continue
    const { from, to } = block
    let reveal = stricter(revealOf(after, block), byId.get(idOf(after, block)))
    for (let at = from; at < to; at++)
      if (needed[at] && needed[at] !== reveal && !isOpener(formats[at]) && text[at]!.trim())
        reveal = stricter(reveal, needed[at])
    if (taken.size > 0 && origin.subarray(from, to).includes(-1)) {
      // A phrase that the paragraph had already is no repetition.
      const kept = text
        .slice(from, to)
        .replace(/[^]/g, (cell, at: number) => (origin[from + at]! < 0 ? '' : cell))
      const known = new Set(phrasesIn(kept))
      for (const phrase of phrasesIn(text.slice(from, to)))
        if (!known.has(phrase)) reveal = stricter(reveal, taken.get(phrase))
    }
    if (reveal !== opener.attrs.reveal) formats[from] = changeAttrs(opener, { reveal })
  }
  return after
}
