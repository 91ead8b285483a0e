import { Label } from '@inkwarden/protocol'
import type { Range } from '../../../story/search-words.js'
import type { Census } from './census.js'
import { speaksOf, supportedDate } from './dates.js'
import type { Claims } from './form.js'
import {
  isBare,
  isParticle,
  readName,
  runsIn,
  shortens,
  soundsLikePlace,
  spelling,
  type Name,
} from './names.js'
import type { Line } from './passages.js'
import { findWords, narrationOf, quoteFinder, wholeSentence, wordsAround, type Quoted } from './quotes.js'

/** A name as the book spells it, with the book's words around it. */
export interface Sighting {
  text: string
  name: Name
  quote: string
}

export interface Dated {
  date: string
  quote: string
}

/** The claims that a passage bears out. */
export interface Sightings {
  characters: (Sighting & { present?: boolean; viewpoint?: boolean; born?: Dated; died?: Dated })[]
  places: (Sighting & { here: boolean })[]
  date?: Dated
  /** How many claims it did not. */
  dropped: number
}

const longestName = 80
const isCapitalised = (word: string): boolean => !/^\p{Ll}/u.test(word) || /^\p{Ll}['’]\p{Lu}/u.test(word)

export function sightingsIn(lines: readonly Line[], claims: Claims, census: Census): Sightings {
  const find = quoteFinder(lines)
  // A small model often copies the words beside a name and leaves out the name itself.
  const around = (mention: string): Quoted[] =>
    find(mention).flatMap((quoted) => [quoted, wholeSentence(quoted)])
  const passage = lines.map(({ text }) => text).join('\n')
  const lowerCase = new Set(passage.match(/(?<!\p{L})\p{Ll}+/gu))
  /** “Night fell” does not make Night a name. */
  const isCommon = ({ text, name }: Sighting): boolean =>
    isBare(name) && lowerCase.has(text.toLowerCase()) && census.namesWith(name.words[0]!).length === 0
  const isWritten = (word: string, as: (form: Name) => boolean = () => true): boolean =>
    census.namesWith(word).some(as)

  function person(name: string, quotes: Quoted[]): Sighting | undefined {
    return quotes
      .flatMap((quoted) => sighted(quoted, spelledIn(quoted, name) ?? shortenedIn(quoted, name)) ?? [])
      .find((each) => {
        const [word = ''] = each.name.words
        const isFamily =
          each.afterArticle && isBare(each.name) && word.endsWith('s') && isWritten(word.slice(0, -1))
        const isPlace = soundsLikePlace(each.name) && !soundsLikePlace(readName(name) ?? each.name)
        const isPhrase = each.text.split(/\s+/).some((part) => !isCapitalised(part) && !isParticle(part))
        return !isFamily && !isPlace && !isPhrase && !each.text.includes(',') && !isCommon(each)
      })
  }

  function place(name: string, quotes: Quoted[]): Sighting | undefined {
    return quotes
      .flatMap((quoted) => sighted(quoted, spelledIn(quoted, name)) ?? [])
      .find((each) => {
        const last = each.name.words.at(-1)!
        const isPerson =
          !soundsLikePlace(each.name) &&
          isWritten(
            last,
            (form) => form.titles.length > 0 && shortens(each.name, form) && form.words.at(-1) === last,
          )
        // “The Hall” is short for some hall, and nothing says which.
        const isShort = isBare(each.name) && soundsLikePlace(each.name)
        return !isPerson && !isShort && !isCommon(each)
      })
  }

  const sightings: Sightings = { characters: [], places: [], dropped: 0 }
  function keep<Item>(list: Item[], item: Item | false | undefined): void {
    if (item) list.push(item)
    else sightings.dropped++
  }

  for (const { name, mention, present } of claims.characters) {
    const found = person(name, around(mention))
    keep(sightings.characters, found && { ...found, present })
  }
  for (const { name, mention, here } of claims.places) {
    const found = place(name, around(mention))
    keep(sightings.places, found && { ...found, here })
  }
  if (claims.viewpoint.name.trim()) {
    const found = person(claims.viewpoint.name, around(claims.viewpoint.mention))
    keep(sightings.characters, found && !isSeenByNarrator(found, lines) && { ...found, viewpoint: true })
  }
  for (const { date, of, who, quote } of claims.dates) {
    if (of === 'other') continue
    const [dated] = find(quote).flatMap((quoted) => dateIn(quoted, date, of) ?? [])
    if (of === 'scene' && dated) sightings.date ??= dated
    else {
      const found = dated && person(who, find(quote))
      keep(sightings.characters, found && { ...found, [of === 'birth' ? 'born' : 'died']: dated })
    }
  }

  // A name that is given as both may be either.
  const people = new Set(sightings.characters.map(({ name }) => spelling(name)))
  const both = new Set(sightings.places.map(({ name }) => spelling(name)).filter((each) => people.has(each)))
  const characters = sightings.characters.filter(
    ({ name }) => !both.has(spelling(name)) || !soundsLikePlace(name),
  )
  const places = sightings.places.filter(({ name }) => !both.has(spelling(name)) || soundsLikePlace(name))
  return { ...sightings, characters, places, dropped: sightings.dropped + both.size }
}

/** Where a quote holds a name, with the rest of it that the model left off: “Bennet” in “Mrs. Bennet”. */
function spelledIn({ line: { text }, start, end }: Quoted, name: string): Range | undefined {
  const found = findWords(text.slice(start, end), name.replace(/^the |['’]s$/gi, ''))
  if (!found) return undefined
  const range = { start: start + found.start, end: start + found.end }
  const runs = runsIn(text).filter((run) => run.start < range.end && range.start < run.end)
  const [first, last] = [runs[0], runs.at(-1)]
  if (!first || !last) return /\p{Ll}/u.test(text.slice(range.start, range.end)) ? undefined : range
  return last.end < range.end
    ? undefined
    : { start: Math.min(first.sure, Math.max(first.start, range.start)), end: last.end }
}

/** Where a quote holds a shorter form of a name: “Holmes”, for “Sherlock Holmes”. */
function shortenedIn({ line: { text }, start, end }: Quoted, name: string): Range | undefined {
  const full = readName(name)
  return runsIn(text).find((run) => {
    const short = start <= run.start && run.end <= end && readName(text.slice(run.start, run.end))
    return full && short && shortens(short, full)
  })
}

function sighted(
  quoted: Quoted,
  range: Range | undefined,
): (Sighting & { afterArticle: boolean }) | undefined {
  if (!range) return undefined
  const { text: paragraph } = quoted.line
  const text = paragraph.slice(range.start, range.end)
  const name =
    text.length <= longestName && /\p{L}/u.test(text) && Label.safeParse(text).success && readName(text)
  if (!name) return undefined
  const afterArticle = /\bthe $/i.test(paragraph.slice(Math.max(0, range.start - 5), range.start))
  return { text, name, quote: wordsAround(quoted, range), afterArticle }
}

/** Someone whom an “I” describes is not that “I”. */
function isSeenByNarrator({ name }: Sighting, lines: readonly Line[]): boolean {
  const narration = lines.map(({ text }) => narrationOf(text)).join('\n')
  const count = (pattern: RegExp): number => narration.match(pattern)?.length ?? 0
  const told = narration.replace(/\b(?:I,|I am|my name is|call me) [^.!?\n]*/gi, '')
  return count(/\bI\b(?!\.)/g) >= 3 && findWords(told, name.words.at(-1)!) !== undefined
}

/** A date that someone speaks of or reads out is not the scene's. */
function dateIn(quoted: Quoted, claimed: string, of: 'scene' | 'birth' | 'death'): Dated | undefined {
  const paragraph = of === 'scene' ? narrationOf(quoted.line.text) : quoted.line.text
  const words = paragraph.slice(quoted.start, quoted.end)
  const date = (of === 'scene' || speaksOf(of, words)) && supportedDate(claimed, words, paragraph)
  const figures = quoted.start + Math.max(0, words.search(/\d/))
  return date ? { date, quote: wordsAround(quoted, { start: figures, end: figures }) } : undefined
}
