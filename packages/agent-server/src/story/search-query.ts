import { stemmer } from 'stemmer'
import { streamOf, unspacedCharacter, type Range } from './search-words.js'

/** A word or a phrase to look for. */
export interface Term {
  /** Folded, with single spaces. */
  words: string
  find(stream: string): Range[]
}

export interface Query {
  /** A note must hold one term of every group. */
  groups: Term[][]
  excluded: Term[]
}

/** They say little about which passage is meant. In other languages, being common has to do. */
const functionWords = new Set(
  `a about after all also am an and any are as at be been before being but by can could d did do does for from had
  has have he her hers him his how i if in into is it its ll m me my no not of on or our out re s she should so some t
  than that the their them then there these they this those to up us ve was we were what when where which who whom
  whose why will with would you your`.split(/\s+/),
)

export const isFunctionWord = ({ words }: Pick<Term, 'words'>): boolean => functionWords.has(words)

export function isQuestion(text: string): boolean {
  return !/["“]/.test(text) && /^\s*(?:who|what|when|where|which|why|how)\b|[?？]\s*$/i.test(text)
}

/** Every place where a word begins with `prefix` and `endOf` finds the end of a match. */
function scan(stream: string, prefix: string, endOf: (start: number) => number | undefined): Range[] {
  const found: Range[] = []
  for (let start = stream.indexOf(prefix); start >= 0; start = stream.indexOf(prefix, start + 1)) {
    const end = stream[start - 1] === ' ' ? endOf(start) : undefined
    if (end !== undefined) found.push({ start, end })
  }
  return found
}

function exact(words: string): Term {
  return { words, find: (stream) => scan(stream, `${words} `, (start) => start + words.length) }
}

/** Matches every form of an English word. All of them begin with its stem, but for the stem's last letter. */
function inflected(word: string): Term {
  const stem = stemmer(word)
  const verdicts = new Map<string, boolean>()
  const prefix = stem.length > 2 ? stem.replace(/(?<!e)e$|[il]$/, '') : stem
  const find = (stream: string): Range[] =>
    scan(stream, prefix, (start) => {
      const found = stream.slice(start, stream.indexOf(' ', start))
      if (!verdicts.has(found)) verdicts.set(found, stemmer(found) === stem)
      return verdicts.get(found) ? start + found.length : undefined
    })
  return { words: stem, find }
}

export function distinct(terms: readonly Term[]): Term[] {
  return [...new Map(terms.map((term) => [term.words, term])).values()]
}

/** Any text is a query. `or` joins the terms on either side of it; an unclosed quote runs to the end. */
export function parseQuery(text: string): Query {
  const query: Query = { groups: [], excluded: [] }
  const parts = [
    ...text.replace(/\s+/g, ' ').matchAll(/(-?)(?:["“„«「]([^"“”»」]*)["“”»」]?|([^ "“„«「]+))/g),
  ]
  let alternative = false
  parts.forEach(([whole, minus, phrase, bare], index) => {
    const words = streamOf((phrase ?? bare ?? '').normalize()).trim()
    if (!words) return
    if (/^or$/i.test(whole) && query.groups.length > 0 && index < parts.length - 1) {
      alternative = true
      return
    }
    if (minus) query.excluded.push(exact(words))
    else if (alternative) query.groups.at(-1)!.push(exact(words))
    else query.groups.push([exact(words)])
    alternative = false
  })
  return query
}

/** What is worth finding of a query that nothing matches in full: its telling words, in any form. */
export function looseTerms(query: Query): Term[] {
  const terms = query.groups.flat().flatMap((term) => {
    // An accent with no letter folds to an empty word, which `scan` would find for ever.
    const words = term.words.split(' ').filter(Boolean)
    return words.flatMap((word, index) => {
      if (!unspacedCharacter.test(word)) return functionWords.has(word) ? [] : inflected(word)
      // Most Chinese and Japanese words are one or two characters.
      const next = words[index + 1] ?? ''
      const pair = unspacedCharacter.test(next) ? [exact(`${word} ${next}`)] : []
      return /\p{sc=Han}/u.test(word) ? [...pair, exact(word)] : pair
    })
  })
  return distinct(terms)
}
