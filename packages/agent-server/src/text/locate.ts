import { byKey, type Matcher, type Pair } from './align.js'
import type { Passage, Step } from './change.js'
import { blockSpans, isOpener, type Flow, type Span } from './flow.js'
import { hasWord, tokenSpans, wholeCharacter } from './words.js'

/*
 * Finds stored passages in a note that may have been edited since. Yjs ids cannot do it, because splits and joins
 * copy text under new ones. Marks travel with the copies, so a cell is recognised by its character and its
 * `authored` mark: what an operation added can only match text that carries that mark, never a person's typing.
 */

/** For each cell of a passage, where it is now, or -1. `near` is the best guess if none is found. */
export interface Located {
  places: Int32Array
  near: number
}

/** Text with a label for each cell: its owner if that matters, and for an opener the block's id. */
interface Labelled {
  text: string
  ownerAt(at: number): string
  blockAt(at: number): string | undefined
}

interface Unit extends Span {
  text: string
  owner: string
  block: string | undefined
}

const margin = 2_000
const probeLength = 16

export function locate(flow: Flow, step: Step): Located[] {
  const pieces = step.passages.flatMap((passage) => passage.pieces)
  const owners = new Set(pieces.filter((piece) => piece.added ?? piece.from).map((piece) => piece.owner))
  const relevant = (owner: string | undefined): string =>
    owner !== undefined && owners.has(owner) ? owner : ''
  const present: Labelled = {
    text: flow.text,
    ownerAt: (at) => relevant(flow.formats[at]!.attrs.authored?.op),
    blockAt: (at) =>
      isOpener(flow.formats[at]) ? ((flow.formats[at]!.attrs.id as string) ?? '') : undefined,
  }
  const blockStarts = new Map(
    blockSpans(flow)
      .map(({ from }) => [present.blockAt(from), from] as const)
      .reverse(),
  )
  const firstFound = (ids: string[]): number | undefined =>
    ids.map((id) => blockStarts.get(id)).find((start) => start !== undefined)

  const stored = step.passages.map((passage) => labelled(passage, relevant))
  const untouched =
    flow.text.length === step.length &&
    step.passages.every((passage, index) => standsAt(stored[index]!, present, passage.at))

  let drift = 0
  return step.passages.map((passage, index) => {
    const text = stored[index]!
    const length = text.text.length
    if (untouched) return { places: consecutive(passage.at, length), near: passage.at }

    const from = firstFound(passage.above) ?? 0
    const below = firstFound(passage.below) ?? -1
    const region = { from, to: below > from ? below : flow.text.length }
    const expected = Math.min(Math.max(passage.at + drift, region.from), region.to)
    const exact = nearest(flow.text, text.text, expected, region)
    const places =
      exact >= 0 && standsAt(text, present, exact)
        ? consecutive(exact, length)
        : align(text, present, narrow(flow.text, text.text, expected, region))
    const last = places.findLastIndex((place) => place >= 0)
    if (last >= 0) drift = places[last]! - last - passage.at
    return { places, near: expected }
  })
}

const consecutive = (start: number, length: number): Int32Array =>
  new Int32Array(length).map((_, at) => start + at)

function labelled({ pieces }: Passage, relevant: (owner: string | undefined) => string): Labelled {
  const text = pieces.map((piece) => piece.text).join('')
  const pieceAt = new Int32Array(text.length)
  let end = 0
  pieces.forEach((piece, index) => pieceAt.fill(index, end, (end += piece.text.length)))
  return {
    text,
    ownerAt: (at) => relevant(pieces[pieceAt[at]!]!.owner),
    blockAt: (at) => pieces[pieceAt[at]!]!.block,
  }
}

function standsAt(stored: Labelled, present: Labelled, start: number): boolean {
  if (!present.text.startsWith(stored.text, start)) return false
  for (let at = 0; at < stored.text.length; at++) {
    if (stored.ownerAt(at) !== present.ownerAt(start + at)) return false
    if (stored.blockAt(at) !== present.blockAt(start + at)) return false
  }
  return true
}

/** The occurrence inside the region that is nearest to `expected`, or -1. */
function nearest(text: string, wanted: string, expected: number, { from, to }: Span): number {
  const ahead = text.slice(expected, to).indexOf(wanted)
  const start = ahead < 0 ? from : Math.max(from, expected - ahead)
  const behind = text.slice(start, Math.min(to, expected + wanted.length)).lastIndexOf(wanted)
  return behind >= 0 ? start + behind : ahead < 0 ? -1 : expected + ahead
}

/** In a long region, the part around the scraps of the passage that can still be found. */
function narrow(text: string, wanted: string, expected: number, region: Span): Span {
  if (region.to - region.from <= wanted.length + 2 * margin) return region
  const offsets = [0, 0.2, 0.4, 0.6, 0.8, 1].map((share) =>
    Math.max(0, Math.floor(share * (wanted.length - probeLength))),
  )
  const starts = offsets.flatMap((offset) => {
    const probe = wanted.slice(offset, offset + probeLength)
    const found = nearest(text, probe, Math.min(expected + offset, region.to), region)
    return found < 0 ? [] : found - offset
  })
  if (starts.length === 0) return region
  const middle = starts.sort((a, b) => a - b)[starts.length >> 1]!
  const agreeing = starts.filter((start) => Math.abs(start - middle) <= wanted.length + 5 * margin)
  return {
    from: wholeCharacter(text, Math.max(region.from, agreeing[0]! - margin)),
    to: wholeCharacter(text, Math.min(region.to, agreeing.at(-1)! + wanted.length + margin)),
  }
}

/** Tokens, cut where the owner changes. */
function unitsOf(source: Labelled, span: Span): Unit[] {
  const units: Unit[] = []
  for (const token of tokenSpans(source.text.slice(span.from, span.to))) {
    for (let at = span.from + token.from, end = span.from + token.to; at < end;) {
      const from = at++
      const owner = source.ownerAt(from)
      while (at < end && source.ownerAt(at) === owner) at++
      units.push({ from, to: at, text: source.text.slice(from, at), owner, block: source.blockAt(from) })
    }
  }
  return units
}

const charactersOf = (units: Unit[]): Unit[] =>
  units.flatMap((unit) => {
    let at = unit.from
    return Array.from(unit.text, (text) => ({ ...unit, text, from: at, to: (at += text.length) }))
  })

const keyOf = (unit: Unit): string => `${unit.owner}${unit.block === undefined ? ' ' : '¶'}${unit.text}`

const matchCharacters: Matcher<Unit> = (a, b) => byKey(keyOf)(charactersOf(a), charactersOf(b))
const matchUnits: Matcher<Unit> = byKey(
  (unit) => (unit.block ? keyOf(unit) + unit.block : hasWord(unit.text) ? keyOf(unit) : undefined),
  matchCharacters,
)

function align(stored: Labelled, present: Labelled, region: Span): Int32Array {
  const places = new Int32Array(stored.text.length).fill(-1)
  const record = ([old, now]: Pair<Unit>): void => {
    for (let step = 0; step < old.to - old.from; step++) places[old.from + step] = now.from + step
  }
  const before = unitsOf(stored, { from: 0, to: stored.text.length })
  const after = unitsOf(present, region)
  const pairs = matchUnits(before, after)
  pairs.forEach(record)

  // A chance match can shut out owned text. People only ever take from it, so what is left of it is a subsequence.
  const [first, last] = [pairs[0]?.[1].from ?? region.from, pairs.at(-1)?.[1].to ?? region.to]
  const remaining = after.filter(({ owner, from }) => owner && from >= first && from < last)
  const width = (units: Unit[]): number =>
    units.reduce((sum, unit) => sum + (unit.owner ? unit.text.length : 0), 0)
  if (width(remaining) === width(pairs.map(([, now]) => now))) return places
  const owned = before.filter((unit) => unit.owner)
  const again = subsequence(charactersOf(owned), charactersOf(remaining))
  if (again) for (const { from, to } of owned) places.fill(-1, from, to)
  again?.forEach(record)
  return places
}

function subsequence(whole: Unit[], part: Unit[]): Pair<Unit>[] | undefined {
  const pairs: Pair<Unit>[] = []
  for (const unit of whole) {
    const next = part[pairs.length]
    if (next && keyOf(next) === keyOf(unit)) pairs.push([unit, next])
  }
  return pairs.length === part.length ? pairs : undefined
}
