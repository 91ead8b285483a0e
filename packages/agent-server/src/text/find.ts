import { quoteMarks } from './typography.js'
import type { Span } from './flow.js'
import { hasWord, isBoundary, needsSpace, quote, tokenSpans, wholeCharacter } from './words.js'

/** Text without what a model may get wrong in quoting it. `origin` has the source position of each unit. */
interface Folded {
  text: string
  origin: number[]
}

interface FoldedCharacter {
  units: number[]
  kind: 'space' | 'letter' | 'dash' | 'other'
}

const foldedCharacters = new Map<number, FoldedCharacter>()
const asciiCharacters = Array.from({ length: 128 }, (_, point) => foldCharacter(point))

function foldCharacter(point: number): FoldedCharacter {
  const character = String.fromCodePoint(point)
  if (/[\u00ad\u200b\u2060\ufeff\ufffc]/.test(character)) return { units: [], kind: 'other' }
  if (/\s/.test(character)) return { units: [], kind: 'space' }
  if (/[-\u2010-\u2015\u2212]/.test(character)) return { units: [0x2d], kind: 'dash' }
  const plain = quoteMarks.includes(character) ? "'" : character.normalize('NFKD')
  const units = plain.split('').map((unit) => unit.charCodeAt(0))
  return { units, kind: needsSpace(character) ? 'letter' : 'other' }
}

/** One form of each quotation mark, dash and accent, and spaces only where they separate two words. */
function fold(text: string): Folded {
  const units: number[] = []
  const origin: number[] = []
  let previous: FoldedCharacter['kind'] = 'other'
  let spaced = false
  for (let at = 0; at < text.length; at++) {
    const point = text.codePointAt(at)!
    let folded = asciiCharacters[point] ?? foldedCharacters.get(point)
    if (!folded) {
      folded = foldCharacter(point)
      if (point <= 0xffff) foldedCharacters.set(point, folded)
    }
    const { kind } = folded
    if (kind === 'space') spaced = true
    else if (folded.units.length > 0 && (kind !== 'dash' || previous !== 'dash' || spaced)) {
      if (spaced && kind === 'letter' && previous === 'letter') {
        units.push(0x20)
        origin.push(at - 1)
      }
      for (const unit of folded.units) {
        units.push(unit)
        origin.push(at)
      }
      previous = kind
      spaced = false
    }
    if (point > 0xffff) at++
  }
  return { text: Buffer.from(new Uint16Array(units).buffer).toString('utf16le'), origin }
}

export const foldsAlike = (a: string, b: string): boolean => fold(a).text === fold(b).text

/** Looks for quotations in one text. */
export class Finder {
  readonly #text: string
  #folded: Folded | undefined

  constructor(text: string) {
    this.#text = text
  }

  /** Every match that cuts no word or grapheme. Unless `wanted` is all punctuation, spaces at its ends are ignored. */
  matches(wanted: string): Span[] {
    const literal =
      hasWord(wanted) || /[\n\f\v]/.test(wanted)
        ? []
        : this.#search(this.#text, wanted, (from, to) => ({ from, to }))
    if (literal.length > 0) return literal
    const { text, origin } = (this.#folded ??= fold(this.#text))
    return this.#search(text, fold(wanted).text, (from, to) => {
      if (origin[from - 1] === origin[from] || origin[to - 1] === origin[to]) return undefined
      const last = origin[to - 1]!
      const [lastCharacter] = /^(?:[-\u2010-\u2015\u2212]+|[^])/u.exec(this.#text.slice(last, last + 8))!
      return { from: origin[from]!, to: last + lastCharacter.length }
    })
  }

  #search(text: string, wanted: string, spanOf: (from: number, to: number) => Span | undefined): Span[] {
    const spans: Span[] = []
    for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0;) {
      const span = spanOf(at, at + wanted.length)
      const isWhole = span && isBoundary(this.#text, span.from) && isBoundary(this.#text, span.to)
      if (isWhole) spans.push(span)
      at = text.indexOf(wanted, at + (isWhole ? wanted.length : 1))
    }
    return spans
  }

  /** A match with a few words on either side, from the same block. */
  around({ from, to }: Span, reach = 30): string {
    const before = this.#text.slice(wholeCharacter(this.#text, Math.max(0, from - reach)), from)
    const after = this.#text.slice(to, wholeCharacter(this.#text, to + reach))
    const lead = /[\n\f]/.test(before) ? before.replace(/^[^]*[\n\f]/, '') : before.replace(/^\S*\s/, '')
    const trail =
      /[\n\f]/.test(after) || after.length < reach - 1
        ? after.replace(/[\n\f][^]*/, '')
        : after.replace(/\s\S*$/, '')
    return quote(lead + this.#text.slice(from, to) + trail, 400)
  }

  /** The passage that shares the most with a quotation that does not match, if any does. */
  nearest(wanted: string): string | undefined {
    const wordsOf = (text: string): (Span & { key: string })[] =>
      tokenSpans(text)
        .map((span) => ({
          ...span,
          key: text.slice(span.from, Math.min(span.to, span.from + 5)).toLowerCase(),
        }))
        .filter(({ key }) => hasWord(key))
    const sought = wordsOf(wanted)
    const counts = new Map(sought.map(({ key }) => [key, 0]))
    const hits = wordsOf(this.#text).filter(({ key }) => counts.has(key))
    let best: Span | undefined
    let [score, bestScore, first] = [0, 0, 0]
    const count = (key: string, step: 1 | -1): void => {
      const before = counts.get(key)!
      counts.set(key, before + step)
      if (before === 0 || before + step === 0) score += step * key.length
    }
    for (const hit of hits) {
      count(hit.key, 1)
      while (hits[first] !== hit && hit.to - hits[first]!.from > wanted.length * 1.3)
        count(hits[first++]!.key, -1)
      if (score > bestScore) [best, bestScore] = [{ from: hits[first]!.from, to: hit.to }, score]
    }
    const inWord = this.#text.indexOf(wanted)
    if (inWord >= 0) best = { from: inWord, to: inWord + wanted.length }
    return best && this.around(best)
  }
}
