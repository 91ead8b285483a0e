import type { Span } from './flow.js'
import { isBoundary } from './words.js'

/** Words to find everywhere, and what they become. */
export interface Rewording {
  find: string
  replace: string
  /** Only where the capitals are as in `find`. */
  matchCase?: boolean
}

const space = String.raw`[^\S\n\f\v]+`
const alike = [`'’‘ʼ`, '"“”„', '-\u2010\u2011']

/** Matches the words however their spaces, apostrophes, hyphens and accents are encoded. */
function patternOf(words: string, matchCase = false): RegExp {
  const literal = (text: string): string =>
    Array.from(text, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`).join('')
  const parts = Array.from(words.normalize().replace(/\s+/g, ' '), (character) => {
    if (character === ' ') return space
    const group = alike.find((group) => group.includes(character))
    const forms = new Set(group ?? [character, character.normalize('NFD')])
    return `(?:${[...forms].map(literal).join('|')})`
  })
  return new RegExp(parts.join('\u00ad?'), matchCase ? 'gu' : 'giu')
}

const katakana = /^[\p{sc=Katakana}ー]{2}$/u
const dictionary = new Intl.Segmenter('zh', { granularity: 'word' })

/** Besides what is whole for a quotation: a name before “’ll” or after “d’”. But not “アン” in “アンナ”, nor “林” in “森林”. */
function isWhole(text: string, { from, to }: Span): boolean {
  const [before, after] = [text.slice(Math.max(0, from - 8), from), text.slice(to, to + 8)]
  const starts =
    /(?<!\p{L})(?:[cdjlmnstL]|[qQ]u|(?:de|da|ne|a)ll)['’]$/u.test(before) || isBoundary(text, from)
  const ends = /^['’](?:ll|d|ve|re)(?!\p{L})/iu.test(after) || isBoundary(text, to)
  if (!starts || !ends || before.endsWith('\u00ad') || after.startsWith('\u00ad')) return false
  if (katakana.test(before.slice(-1) + text[from]) || katakana.test(text[to - 1] + after.slice(0, 1)))
    return false
  // The dictionary knows few names, so it is asked only about a single character, which is in so many other words.
  const found = text.slice(from, to)
  if (!/^\p{sc=Han}$/u.test(found)) return true
  return dictionary.segment(before + found + after).containing(before.length)?.segment === found
}

const isShouted = (text: string): boolean => /\p{Lu}.*\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text)
const capitals = (text: string): number => text.match(/\p{Lu}/gu)?.length ?? 0
const withInitial = (text: string, upper: boolean): string =>
  text.replace(/\p{L}/u, (letter) => (upper ? letter.toUpperCase() : letter.toLowerCase()))

/** The replacement with its capitals changed as those of `found` differ from those of `find`. */
function inCaseOf(found: string, find: string, replace: string): string {
  const shape = (text: string): string =>
    text
      .replace(/\P{L}/gu, '')
      .replace(/\p{Lu}/gu, 'A')
      .replace(/[^A]/gu, 'a')
  if (shape(found) === shape(find)) return replace
  if (isShouted(found)) return replace.toUpperCase()
  // A change of capitals alone asks for those very capitals.
  if (find.toLowerCase() === replace.toLowerCase()) return replace
  const base = isShouted(find) && isShouted(replace) ? replace.toLowerCase() : replace
  const words = found.split(/\s+/).length
  if (capitals(found) === 0) return capitals(find) >= words ? base.toLowerCase() : withInitial(base, false)
  if (words > 1 && capitals(found) >= words) return base.replace(/\S+/g, (word) => withInitial(word, true))
  return withInitial(base, shape(found).startsWith('A'))
}

/** A place where the words are. */
export interface Occurrence extends Span {
  found: string
  becomes: string
}

/** Finds whole words in any number of texts. */
export class Words {
  readonly #find: string
  readonly #replace: string
  readonly #pattern: RegExp
  /** Where “Mara” becomes “Mara Quill”, a “Mara Quill” is right already. */
  readonly #done: RegExp | undefined

  constructor({ find, replace, matchCase }: Rewording) {
    this.#find = find.trim()
    this.#replace = replace
      .replace(/\s+/g, ' ')
      .replace(/[\p{Cc}\p{Cs}\ufffc]/gu, '')
      .trim()
    this.#pattern = patternOf(this.#find, matchCase)
    const grows = this.#replace.length > this.#find.length && this.#replace.search(this.#pattern) >= 0
    this.#done = grows ? patternOf(this.#replace, matchCase) : undefined
  }

  get deletes(): boolean {
    return this.#replace === ''
  }

  /** Quicker than `in`, and also true of a part of a word. */
  mayBeIn(text: string): boolean {
    return text.search(this.#pattern) >= 0
  }

  in(text: string): Occurrence[] {
    const found = wholeMatches(text, this.#pattern)
    const done = this.#done && found.length > 0 ? wholeMatches(text, this.#done) : []
    let next = 0
    return found.flatMap(({ from, to }) => {
      while (next < done.length && done[next]!.to < to) next++
      const found = text.slice(from, to)
      const becomes = inCaseOf(found, this.#find, this.#replace)
      return (done[next]?.from ?? Infinity) <= from || becomes === found ? [] : { from, to, found, becomes }
    })
  }

  /** A plain text with these occurrences of its words changed. */
  reword(text: string, occurrences = this.in(text)): string {
    if (occurrences.length === 0) return text
    const parts = occurrences.map(
      ({ from, becomes }, index) => text.slice(occurrences[index - 1]?.to ?? 0, from) + becomes,
    )
    const changed = parts.join('') + text.slice(occurrences.at(-1)!.to)
    return this.deletes ? changed.replace(/ +(?=[ ,.;:!?])/g, '').trim() : changed
  }
}

function wholeMatches(text: string, pattern: RegExp): Span[] {
  const spans: Span[] = []
  pattern.lastIndex = 0
  for (let match; (match = pattern.exec(text));) {
    const span = { from: match.index, to: pattern.lastIndex }
    if (isWhole(text, span)) spans.push(span)
    else pattern.lastIndex = span.from + (text.codePointAt(span.from)! > 0xffff ? 2 : 1)
  }
  return spans
}
