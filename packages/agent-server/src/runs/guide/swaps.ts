import { wordsOf } from './cues.js'
import { termsOf, type Passage } from './passages.js'
import { isOld, numberPattern } from './values.js'

/*
 * “Make the boat red” does not say what red replaces. But a colour can only replace a colour, and a number a number,
 * so the server can find the word where a weak model cannot.
 */

const families = [
  `(?!one\\b)${numberPattern}`,
  'red|orange|yellow|green|blue|purple|violet|pink|brown|black|white|gr[ae]y|scarlet|crimson|golden|auburn|blonde?',
  'brass|iron|steel|copper|bronze|tin|silver|gold|pewter|oak|pine|mahogany|walnut|teak|ebony|wooden|stone|brick|marble|granite|leather|silk|velvet|cotton|linen|wool(?:len)?|tweed',
  '(?:mon|tues|wednes|thurs|fri|satur|sun)day',
  'january|february|april|june|july|august|september|october|november|december',
  '(?:north|south)(?:-?(?:east|west))?|east|west',
  'spring|summer|autumn|winter',
].map((words) => new RegExp(`(?<![\\p{L}\\p{N}-])(?:${words})(?![\\p{L}\\p{N}])`, 'giu'))

/** A word that only the sentence's paragraph has counts for this much of one that the sentence has. */
const nearby = 0.6
/** For each side on which the text has the same next word as the request. */
const sameNeighbour = 0.5
/** The word to replace is at most this many words from one of the request's. */
const reach = 3

export interface Swap {
  word: string
  passage: Passage
  /** The passage with the word in. */
  changed: string
}

/** A word of a family that a request may want put in. */
interface Wanted {
  family: RegExp
  word: string
  /** The words on either side of it in the request. */
  beside: [string | undefined, string | undefined]
  /** The word that it is to replace, if the request says. */
  old?: string
}

const besideOf = (before: string, after: string): Wanted['beside'] => [
  wordsOf(before).trim().split(' ').at(-1) || undefined,
  wordsOf(after).trim().split(' ')[0] || undefined,
]

function wantedIn(subject: string): Wanted[] {
  return families.flatMap((family) => {
    const said = [...subject.matchAll(family)].map(({ 0: word, index }) => {
      const [before, after] = [subject.slice(0, index), subject.slice(index + word.length)]
      const aimed = /\b(?:to|be|say|it|them|into|for|with)(?: an?)? $/.test(before)
      return { family, word, beside: besideOf(before, after), isOld: isOld(before, after), aimed }
    })
    const kept = said.filter((each) => !each.isOld)
    const aimed = kept.filter((each) => each.aimed)
    if (said.length > 2) return []
    const [only, other] = kept.length === 1 ? kept : aimed
    return only && !other ? [{ ...only, old: said.find((each) => each !== only)?.word }] : kept
  })
}

const cased = (word: string, like: string): string =>
  /^\p{Lu}/u.test(like) ? word.charAt(0).toUpperCase() + word.slice(1) : word

/** The “two” of “two hundred” is only part of a number. */
const scaleOf = ([, next = '']: Wanted['beside']): string | undefined =>
  /^(?:hundred|thousand|million|dozen)$/.exec(next)?.[0]

function swapFor(
  passages: readonly Passage[],
  { family, word, beside, old }: Wanted,
  telling: string,
): Swap | undefined {
  const terms = termsOf(telling.replace(family, ' '))
  const has = (text: string): boolean[] => {
    const stream = wordsOf(text)
    return terms.map((term) => term.find(stream).length > 0)
  }
  const counted = has(beside[1] ?? '')
  const candidates = passages.flatMap((passage) =>
    [...passage.text.matchAll(family)].flatMap(({ 0: found, index }) => {
      const [before, after] = [passage.text.slice(0, index), passage.text.slice(index + found.length)]
      const close = [...before.trim().split(' ').slice(-reach), ...after.trim().split(' ').slice(0, reach)]
      if (!has(close.join(' ')).includes(true)) return []
      const [inSentence, inParagraph, there] = [
        has(passage.text),
        has(passage.paragraph ?? ''),
        besideOf(before, after),
      ]
      // “Three sons” is about sons, so it cannot be meant for a sentence that has none.
      if (terms.some((_, at) => counted[at] && !inSentence[at])) return []
      const score =
        terms.reduce((sum, _, at) => sum + (inSentence[at] ? 1 : inParagraph[at] ? nearby : 0), 0) +
        there.filter((each, side) => each && each === beside[side]).length * sameNeighbour
      return [{ passage, found, score, before, after, there }]
    }),
  )
  const is = (found: string, words: string): boolean => wordsOf(found).trim() === words
  const [best, next] = candidates
    .filter(({ found }) => !old || is(found, old))
    .sort((a, b) => b.score - a.score)
  // If the likeliest place has the word already, the request was quoting it.
  if (!best || best.score === next?.score || is(best.found, word) || scaleOf(best.there) !== scaleOf(beside))
    return undefined
  const put = word.replace(' ', '-')
  const before = best.before.replace(
    /(?<=^|[\s“"])([Aa])n? $/,
    /^(?:[aeiou]|8|1[18]\b)/.test(put) ? '$1n ' : '$1 ',
  )
  return { word: put, passage: best.passage, changed: before + cased(put, best.found) + best.after }
}

/** The edit that a request's folded words come to, if it swaps one word for another of its family in one clear place. */
export function swapIn(passages: readonly Passage[], subject: string, telling: string): Swap | undefined {
  const [only, other] = wantedIn(subject).flatMap((wanted) => swapFor(passages, wanted, telling) ?? [])
  return other ? undefined : only
}
