import type { SearchHit } from '@inkwarden/protocol'
import { locate, type Range } from './search-words.js'

export interface Field {
  text: string
  stream: string
}

export interface Cluster {
  /** The summed weights of the different terms in it. */
  weight: number
  /** In the stream, in order. */
  ranges: Range[]
}

/** Matches this many characters apart are read together. */
const clusterLength = 240
const passageLength = 300

/** Every term's matches in one list, in order. A common word has tens of thousands, so nothing is made for each. */
function merge(found: readonly Range[][]): { ranges: Range[]; terms: number[] } {
  const next = found.map(() => 0)
  const [ranges, terms]: [Range[], number[]] = [[], []]
  for (;;) {
    let first = -1
    let earliest = Infinity
    for (let term = 0; term < found.length; term++) {
      const at = next[term]!
      if (at === found[term]!.length || found[term]![at]!.start >= earliest) continue
      first = term
      earliest = found[term]![at]!.start
    }
    if (first < 0) return { ranges, terms }
    ranges.push(found[first]![next[first]!++]!)
    terms.push(first)
  }
}

/** The stretch where the most telling terms come closest together. `found` holds each term's matches. */
export function bestCluster(found: readonly Range[][], weights: readonly number[]): Cluster {
  const { ranges, terms } = merge(found)
  const counts = weights.map(() => 0)
  let best = { weight: 0, from: 0, to: 0, span: Infinity }
  let weight = 0
  let from = 0
  for (let to = 0; to < ranges.length; to++) {
    const { start } = ranges[to]!
    if (counts[terms[to]!]!++ === 0) weight += weights[terms[to]!]!
    for (; from < to; from++) {
      const term = terms[from]!
      if (counts[term] === 1 && start - ranges[from]!.start <= clusterLength) break
      if (--counts[term]! === 0) weight -= weights[term]!
    }
    const span = start - ranges[from]!.start
    const gain = weight - best.weight
    if (gain > 1e-9 || (gain > -1e-9 && span < best.span)) best = { weight, from, to, span }
  }
  return { weight: best.weight, ranges: ranges.slice(best.from, best.to + 1) }
}

/** The words around the first and last of `cluster`, on one line, with whatever of `found` lies there marked. */
export function passageOf(
  { text, stream }: Field,
  cluster: readonly Range[],
  found: readonly Range[],
): Pick<SearchHit, 'passage' | 'matches'> {
  const near = found
    .filter(({ start }) => Math.abs(start - (cluster[0]?.start ?? 0)) <= 2 * passageLength)
    .sort((a, b) => a.start - b.start)
  const core = locate(text, stream, cluster)
  const { start, end } = around(text, core[0]?.start ?? 0, Math.max(0, ...core.map((range) => range.end)))
  const opening = start > 0 && text[start - 1] !== '\n' ? '…' : ''
  const closing = end < text.length && text[end] !== '\n' ? '…' : ''

  const matches: Range[] = []
  const shift = opening.length - start
  for (const range of locate(text, stream, near)) {
    if (range.start < start || range.end > end) continue
    const last = matches.at(-1)
    if (last && range.start + shift <= last.end) last.end = Math.max(last.end, range.end + shift)
    else matches.push({ start: range.start + shift, end: range.end + shift })
  }
  return { passage: opening + text.slice(start, end).replaceAll('\n', ' ') + closing, matches }
}

/** Widens a range to a passage that begins at a paragraph, else a sentence, else a word. */
function around(text: string, from: number, to: number): Range {
  const spare = Math.max(60, passageLength - (to - from))
  let start = Math.max(0, from - Math.round(spare * 0.4))
  const before = text.slice(start, from)
  if (before.includes('\n')) start += before.lastIndexOf('\n') + 1
  else if (start > 0) {
    const boundary = /[.!?]["”’]? |[。！？][”」]?/.exec(before) ?? / /.exec(before)
    start += boundary ? boundary.index + boundary[0].length : 0
  }
  let end = Math.min(text.length, to + spare - (from - start))
  if (end < text.length) {
    const boundary = text.slice(to, end + 1).search(/\s\S*$/)
    if (boundary >= 0 && end - to - boundary < 30) end = to + boundary
  }
  const splitsPair = (at: number): boolean => /[\udc00-\udfff]/.test(text[at] ?? '')
  return { start: splitsPair(start) ? start + 1 : start, end: splitsPair(end) ? end - 1 : end }
}
