import { limits, type Anchor } from '@inkwarden/protocol'
import * as Y from 'yjs'
import { common } from './align.js'
import { anchorOver, decodePosition, layoutOf, spanOf, type Ends, type Layout } from './anchors.js'
import { Finder } from './find.js'
import type { Flow, Span } from './flow.js'
import { hasWord, tokenSpans } from './words.js'

/*
 * Yjs cannot move text, so a split, a join, an undo or a merge deletes it and inserts a copy, which no anchor
 * follows. Here the text that a commit took out is compared with the text that it put in, to find such copies.
 */

/** Whether both of the cells that an anchor holds on to are still there. */
export function isIntact({ store }: Y.Doc, { start, end }: Ends): boolean {
  return [start, end].every((encoded) => {
    const id = decodePosition(encoded)?.item
    return id && id.clock < Y.getState(store, id.client) && !Y.getItem(store, id).deleted
  })
}

type Word = Span & { key: string }

/** The words and punctuation in the cells that are marked -1. */
function wordsWhere({ text }: Flow, counterparts: Int32Array): Word[] {
  const words: Word[] = []
  for (let start = counterparts.indexOf(-1); start >= 0;) {
    let end = start
    while (counterparts[end] === -1) end++
    for (const { from, to } of tokenSpans(text.slice(start, end))) {
      const key = text.slice(start + from, start + to)
      if (key.trim()) words.push({ from: start + from, to: start + to, key })
    }
    start = counterparts.indexOf(-1, end)
  }
  return words
}

const overlaps = (a: Span, b: Span): boolean => a.from < b.to && b.from < a.to
const hull = (spans: Span[]): Span | undefined =>
  spans
    .filter(({ from, to }) => from < to)
    .reduce<Span | undefined>(
      (all, span) => ({
        from: Math.min(span.from, all?.from ?? Infinity),
        to: Math.max(span.to, all?.to ?? 0),
      }),
      undefined,
    )

/** A note before and after some changes. Neither document may change while it is in use. */
export class Passing {
  readonly #before: Y.Doc
  readonly #after: Y.Doc
  readonly #old: Layout
  readonly #now: Layout
  /** For each old cell its new place, and for each new cell its old one. -1: it has none. */
  readonly #fates: Int32Array
  readonly #origins: Int32Array
  readonly #lost: Word[]
  readonly #added: Word[]
  #copies: Map<Word, Word> | undefined
  #finder: Finder | undefined

  constructor(before: Y.Doc, after: Y.Doc) {
    const [old, now] = [layoutOf(before), layoutOf(after)]
    ;[this.#before, this.#after, this.#old, this.#now] = [before, after, old, now]
    this.#fates = new Int32Array(old.clocks.length).fill(-1)
    this.#origins = new Int32Array(now.clocks.length).fill(-1)
    for (let at = 0, was = 0; at < now.clocks.length; at++) {
      const [client, clock] = [now.clients[at]!, now.clocks[at]!]
      if (clock >= Y.getState(before.store, client)) continue
      while (was < old.clocks.length && (old.clocks[was] !== clock || old.clients[was] !== client)) was++
      this.#fates[was] = at
      this.#origins[at] = was
    }
    this.#lost = wordsWhere(old.flow, this.#fates)
    this.#added = wordsWhere(now.flow, this.#origins)
  }

  /** The anchor with new ends, if its passage is now somewhere that the old ends do not reach. */
  follow(anchor: Anchor): Anchor | undefined {
    const held = spanOf(this.#after, anchor)
    const was = spanOf(this.#before, anchor)
    const traced = hull(this.#trace(was ?? { from: 0, to: 0 }, held ? [held] : []))
    const found = this.#reappearance(anchor.quote, traced ?? held) ?? traced ?? (was && this.#rewrite(was))
    if (!found) return was && this.#withLastWords(anchor, was)
    if (found.from === held?.from && found.to === held.to) return undefined
    const moved = anchorOver(this.#after, found)
    return moved && { ...moved, quote: anchor.quote }
  }

  /** A passage that has gone is known again by the words it had last, unless it was only worn down to those. */
  #withLastWords(anchor: Anchor, was: Span): Anchor | undefined {
    const quote = anchorOver(this.#before, was)?.quote
    return quote && !anchor.quote.includes(quote) && quote.length * 2 >= anchor.quote.length
      ? { ...anchor, quote }
      : undefined
  }

  /** What is left of an old span, what was copied from it, and what an edit put in its place. */
  #trace({ from, to }: Span, held: Span[]): Span[] {
    if (from === to) return held
    const { formats } = this.#old.flow
    const struck = formats[to - 1]!.attrs.deletion
    while (struck && formats[to]?.attrs.insertion?.id === struck.id && !formats[to]!.node) {
      // The suggested words count only once they have taken the place of the struck ones.
      if (this.#now.flow.formats[this.#fates[to]!]?.attrs.insertion) break
      to++
    }
    const left = this.#fates.subarray(from, to).filter((at) => at >= 0)
    const spans = left.length > 0 ? [{ from: left[0]!, to: left.at(-1)! + 1 }] : []

    const keys = (words: Word[]): string[] => words.map(({ key }) => key)
    this.#copies ??= new Map(
      common(keys(this.#lost), keys(this.#added)).map(([a, b]) => [this.#lost[a]!, this.#added[b]!]),
    )
    const lost = this.#lost.filter((word) => overlaps(word, { from, to }))
    const copies = lost.flatMap((word) => {
      const copy = this.#copies!.get(word)
      return copy
        ? { from: copy.from + Math.max(0, from - word.from), to: copy.to - Math.max(0, word.to - to) }
        : []
    })
    // A few words in common are chance. Where they are not, an end has stayed behind and `held` reaches too far.
    if (copies.length * 2 > lost.length) return [...spans, ...copies]
    return [...spans, ...held, ...(lost.at(-1)?.to === to ? [this.#replacement(lost.at(-1)!)] : [])]
  }

  /** The words that a command, and not typing, put exactly where a single old word was. */
  #replacement(word: Span): Span {
    const from = (this.#fates[word.from - 1] ?? -1) + 1
    let to = from
    const { formats } = this.#now.flow
    while (from > 0 && this.#origins[to] === -1 && formats[to]!.attrs.authored && !formats[to]!.node) to++
    return { from, to: (this.#origins[to] ?? this.#fates.length) === word.to ? to : from }
  }

  /** All that a model wrote in place of a stretch that held the passage, unless it is more than a comment can quote. */
  #rewrite(was: Span): Span | undefined {
    if (was.from === was.to) return undefined
    let from = (this.#fates.subarray(0, was.from).findLast((at) => at >= 0) ?? -1) + 1
    let to = this.#fates.subarray(was.to).find((at) => at >= 0) ?? this.#origins.length
    const { formats } = this.#now.flow
    const op = formats.slice(from, to).find(({ attrs }) => attrs.authored?.ai)?.attrs.authored?.op
    if (!op) return undefined
    // An editor reuses the cells that the old and new words start and end with, even within a word.
    while (formats[from - 1]?.attrs.authored?.op === op) from--
    while (formats[to]?.attrs.authored?.op === op) to++
    return to - from <= limits.synopsis ? { from, to } : undefined
  }

  /** The quoted words, if they have just been put back or pasted and cannot be mistaken for others like them. */
  #reappearance(quote: string, place: Span | undefined): Span | undefined {
    if (!this.#added.some(({ key }) => hasWord(key) && quote.includes(key))) return undefined
    const { text, formats } = this.#now.flow
    const matches = (this.#finder ??= new Finder(text)).matches(quote)
    const cellsOf = ({ from, to }: Span): Int32Array => this.#origins.subarray(from, to)
    const here = matches.find(
      (match) => place && match.from <= place.from && match.to >= place.to && cellsOf(match).includes(-1),
    )
    if (here || (place && place.from < place.to)) return here
    const [fresh, another] = matches.filter((match) => cellsOf(match).every((origin) => origin === -1))
    const restored = fresh && formats[fresh.from]!.attrs.authored?.ai === false
    return fresh && !another && (restored || matches.length === 1) ? fresh : undefined
  }
}
