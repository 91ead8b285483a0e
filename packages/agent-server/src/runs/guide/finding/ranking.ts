import { isFunctionWord } from '../../../story/search-query.js'
import { unspacedCharacter } from '../../../story/search-words.js'
import { keyOf } from '../english/forms.js'
import { kinOf } from '../english/kin.js'
import { isWord, respellings } from '../english/spelling.js'
import { foldedWords, type Indexed } from './corpus.js'

/*
 * A writer asks in their own words, and the answer is seldom in the one sentence that has them. So each telling word
 * of a request stands for its kin too, a rare word counts for more than a common one, and a clause is also credited,
 * less and less with distance, for the words of the clauses around it.
 */

export interface Source extends Indexed {
  /** Words that all of it is about, such as the names of the character whose note it is. */
  about?: readonly string[]
  /** Multiplies its scores. */
  weight?: number
}

export interface Match<Of extends Source> {
  source: Of
  /** The number of the clause. */
  at: number
  score: number
}

/** One word of a request: what each key that can stand for it is worth. */
export interface Idea {
  word: string
  worth: Map<string, number>
  /** The keys of its kinds. */
  kinds: Set<string>
}

const mostWords = 48
/** The credit from a neighbouring clause, which falls by `1/e` in `reach` characters, to that from anywhere in the note. */
const nearby = { share: 0.85, reach: 480, anywhere: 0.22 }
export const tellingWords = (text: string): string[] =>
  [...new Set(foldedWords(text))]
    .filter(
      (word) =>
        !isFunctionWord({ words: word }) &&
        (word.length > 1 || /\d/.test(word) || unspacedCharacter.test(word)),
    )
    .slice(0, mostWords)

/** `others` gives the further names of a word, such as a character's aliases. */
export function ideasOf(
  words: readonly string[],
  sources: readonly Source[],
  others: (word: string) => string[] = () => [],
): Idea[] {
  const total = sources.reduce((sum, { clauses }) => sum + clauses.length, 0)
  const uses = (key: string): number =>
    sources.reduce((sum, { places }) => sum + (places.get(key)?.length ?? 0), 0)
  const rarity = (count: number): number => Math.log(1 + (total + 20) / (count + 1))
  const vocabulary = new Set(sources.flatMap(({ places }) => [...places.keys()]))
  const isUsed = (word: string): boolean =>
    !word.includes('_') && vocabulary.has(keyOf(word)) && !isFunctionWord({ words: word })

  return words.map((typed) => {
    const word = isUsed(typed) || isWord(typed) ? typed : (respellings(typed).find(isUsed) ?? typed)
    const own = uses(keyOf(word))
    const named = others(word).map((other) => ({ word: other, strength: 0.9, isKind: false }))
    const worth = new Map([[keyOf(word), rarity(own)]])
    const kinds = new Set<string>()
    for (const { word: other, strength, isKind } of named.length > 0 ? named : kinOf(word, isUsed)) {
      const key = keyOf(other)
      worth.set(key, Math.max(worth.get(key) ?? 0, strength * rarity(own + uses(key))))
      if (isKind && key !== keyOf(word)) kinds.add(key)
    }
    return { word, worth, kinds }
  })
}

function credit(scores: Float64Array, { clauses, places, about = [] }: Source, { worth }: Idea): void {
  const own = new Float64Array(clauses.length)
  let floor = Math.max(0, ...about.map((key) => 0.9 * (worth.get(key) ?? 0)))
  for (const [key, value] of worth) {
    for (const at of places.get(key) ?? []) {
      own[at] = Math.max(own[at]!, value)
      floor = Math.max(floor, value * nearby.anywhere)
    }
  }
  if (floor === 0) return
  const near = new Float64Array(clauses.length)
  for (const step of [1, -1]) {
    let carried = 0
    for (let at = step > 0 ? 0 : clauses.length - 1; at >= 0 && at < clauses.length; at += step) {
      near[at] = Math.max(near[at]!, carried)
      carried = Math.max(
        own[at]! * nearby.share,
        carried * Math.exp(-clauses[at]!.text.length / nearby.reach),
      )
    }
  }
  own.forEach((value, at) => (scores[at]! += Math.max(value, near[at]!, floor)))
}

/** The clauses that bear most on some ideas, best first. */
export function matches<Of extends Source>(
  sources: readonly Of[],
  ideas: readonly Idea[],
  most: number,
): Match<Of>[] {
  const found = sources.flatMap((source) => {
    const scores = new Float64Array(source.clauses.length)
    for (const idea of ideas) credit(scores, source, idea)
    return Array.from(scores, (score, at) => ({ source, at, score: score * (source.weight ?? 1) }))
  })
  return found
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, most)
}
