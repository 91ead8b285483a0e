import { fold, type Range } from '../../../story/search-words.js'

/** A person's name, folded: “Dr. James Mortimer” has one title and two words. */
export interface Name {
  titles: string[]
  words: string[]
}

const listed = (words: string): Set<string> => new Set(words.split(' '))

const married = listed('mrs madame mme frau senora signora widow')
const unmarried = listed('miss mademoiselle mlle fraulein senorita signorina')
const female = new Set([
  ...married,
  ...unmarried,
  ...listed('ms madam lady dame empress queen princess duchess countess baroness aunt mother sister dona'),
])
const male = listed(
  'mr sir lord master monsieur herr senor signor emperor king prince duke count baron uncle father brother',
)
const offices = listed(
  'dr prof rev capt col gen lt sgt major marshal admiral private inspector detective constable officer judge cousin',
)
const spelledOut: Record<string, string> = {
  ...{ mister: 'mr', doctor: 'dr', professor: 'prof', reverend: 'rev', captain: 'capt', colonel: 'col' },
  ...{ general: 'gen', lieutenant: 'lt', sergeant: 'sgt', mme: 'madame', mlle: 'mademoiselle' },
}
/** With one word after it, a title may say which: Sir Henry is a Henry, and Mr. Henry is not. */
const takesGivenName = listed('sir dame')
const takesSurname = new Set([...offices, 'mr', 'mrs', 'ms'].filter((title) => title !== 'cousin'))

const particles = listed('de du des del della di da la le van von der den ten bin ibn al')
const generations = listed('jr sr junior senior ii iii iv')
const abbreviation = /^(?:mrs?|ms|dr|st|mme|mlle|capt|col|gen|lt|sgt|rev|prof|(?!i$)\p{L})$/u
const functionWords = listed(
  'i you he she it we they me him her us them my your his its our their this that these those there the a an and but ' +
    'myself himself herself who someone somebody everyone nobody narrator unknown none ' +
    'je tu il elle nous vous ils elles ich er sie wir yo ella io lui lei я он она мы они ' +
    '我 你 他 她 它 我们 他们 她们 私 僕 俺 彼 彼女 あなた',
)
const placeNouns = listed(
  'street road lane square avenue hall house manor lodge park farm court abbey castle hotel inn arms island bay ' +
    'hill bridge station hospital school college church',
)

const keyOf = (word: string): string => {
  const folded = fold(word)
  return Object.hasOwn(spelledOut, folded) ? spelledOut[folded]! : folded
}
const isTitle = (key: string): boolean => female.has(key) || male.has(key) || offices.has(key)
export const isParticle = (word: string): boolean => particles.has(word) || word === 'of' || word === 'the'

/** Undefined for a pronoun, or a title alone. */
export function readName(text: string): Name | undefined {
  const all = (text.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}'’-]*/gu) ?? []).filter((word) => !isParticle(word))
  const keys = all.map(keyOf).filter((key, index) => index > 0 || key !== 'the')
  if (keys.every((key) => functionWords.has(key)) || (keys.length === 1 && isTitle(keys[0]!)))
    return undefined
  const first = keys.findIndex((key, index) => !isTitle(key) || index === keys.length - 1)
  return { titles: keys.slice(0, first), words: keys.slice(first) }
}

export const spelling = ({ titles, words }: Name): string => [...titles, ...words].join(' ')
export const isBare = ({ titles, words }: Name): boolean => titles.length === 0 && words.length === 1
const titleKinds = { male, female, married, unmarried }
export const hasTitle = ({ titles }: Name, kind: keyof typeof titleKinds): boolean =>
  titles.some((title) => titleKinds[kind].has(title))
export const soundsLikePlace = ({ words }: Name): boolean => placeNouns.has(words.at(-1)!)
export const hasSurname = ({ titles, words }: Name, word: string): boolean =>
  words.at(-1) === word && (words.length > 1 || titles.some((title) => takesSurname.has(title)))

function titlesClash(one: Name, other: Name): boolean {
  const opposed = (a: Name, b: Name): boolean =>
    (hasTitle(a, 'male') && hasTitle(b, 'female')) || (hasTitle(a, 'married') && hasTitle(b, 'unmarried'))
  return opposed(one, other) || opposed(other, one)
}

/** Whether one name could be a way of shortening another, or the same with another title. */
export function shortens(short: Name, full: Name): boolean {
  const generation = ({ words }: Name): string | undefined => words.find((word) => generations.has(word))
  if (titlesClash(short, full) || generation(short) !== generation(full)) return false
  const [only] = short.words
  if (short.words.length === 1 && short.titles.length > 0) {
    // Captain Wentworth is not Mr. Wentworth.
    if (full.titles.length > 0 && !short.titles.some((title) => full.titles.includes(title))) return false
    if (short.titles.some((title) => takesGivenName.has(title))) return only === full.words[0]
    if (short.titles.some((title) => takesSurname.has(title))) return only === full.words.at(-1)
  }
  const standsFor = (word: string | undefined, whole: string): boolean =>
    word === whole || (short.words.length > 1 && word?.length === 1 && whole.startsWith(word))
  const matched = full.words.reduce((count, word) => count + Number(standsFor(short.words[count], word)), 0)
  return matched === short.words.length
}

/** Capitalised words that stand together. */
export interface Run extends Range {
  /** Where it is sure to have begun: past a first word that may owe its capital to the start of a sentence. */
  sure: number
}

const capitalised = /(?<![\p{L}\p{M}])\p{Lu}[\p{L}\p{M}]*(?:[-'’]\p{Lu}[\p{L}\p{M}]*)*/gu
const sentenceStart = /(?:^|[.!?…:][”’"')»]*\s|[“‘"'„(\n]|[«—–]\s?)\s*$/
const openingQuote = /["']\s+$/

export function runsIn(text: string): Run[] {
  const groups: (Range & { key: string })[][] = []
  for (const { 0: word, index } of text.matchAll(capitalised)) {
    const key = keyOf(word)
    const shouted = word.length > 1 && word === word.toUpperCase() && !generations.has(key)
    const isInitial = key !== 'i' && word.length === 1 && text[index + 1] === '.'
    if (shouted || (functionWords.has(key) && !isInitial)) continue
    const last = groups.at(-1)?.at(-1)
    const each = { start: index, end: index + word.length, key }
    if (last && joins(text.slice(last.start, last.end), text.slice(last.end, index)))
      groups.at(-1)!.push(each)
    else groups.push([each])
  }
  return groups.map((group) => {
    // In “Poor Sir Charles” the name begins at the title.
    const titled = group.slice(0, -1).findIndex(({ key }) => isTitle(key))
    const first = group[Math.max(0, titled)]!
    const { end } = group.at(-1)!
    const opens = titled < 0 && opensSentence(text.slice(Math.max(0, first.start - 8), first.start))
    return { start: first.start, end, sure: opens ? (group[1]?.start ?? end) : first.start }
  })
}

/** A straight quote with a space after it closes speech, which ends the sentence only after a full stop. */
function opensSentence(before: string): boolean {
  return sentenceStart.test(openingQuote.test(before) ? before.replace(openingQuote, ' ') : before)
}

function joins(previous: string, gap: string): boolean {
  if (gap.length > 12) return false
  if (/^\.[ \u00a0]?$/.test(gap)) return abbreviation.test(previous.toLowerCase())
  const [before, ...between] = gap.split(/[ \u00a0]/)
  return before === '' && between.pop() === '' && between.every((word) => particles.has(word))
}
