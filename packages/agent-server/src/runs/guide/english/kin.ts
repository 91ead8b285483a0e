import { meaningsOf } from './forms.js'
import { partsOfSpeech, senseOf, sensesOf, type Link, type PartOfSpeech, type SenseId } from './wordnet.js'

/* How near two words are in meaning. The strengths run from 0 to 1. */

/** A word's rarer senses mislead more than they help. */
const usualSenses = 3
/** Each sense counts for this much of the one before. */
const laterSense = 0.85
/** A word with more kinds than this, such as “person”, is too vague to look for by them. */
const mostKinds = 4_200
const strengths = { same: 0.75, derived: 0.6, similar: 0.5, broader: 0.4, narrower: 0.7 }

const usual = (word: string, part: PartOfSpeech): SenseId[] => meaningsOf(word, part).slice(0, usualSenses)

/** The senses that some kinds of link lead to, with the number of steps to each. */
function reached(from: readonly SenseId[], links: readonly Link[], steps: number): Map<SenseId, number> {
  const found = new Map(from.map((id) => [id, 0]))
  for (const [id, depth] of found) {
    if (depth === steps || found.size > mostKinds) break
    for (const next of links.flatMap((link) => senseOf(id).links[link] ?? []))
      if (!found.has(next)) found.set(next, depth + 1)
  }
  return found
}

export interface Kin {
  word: string
  strength: number
  /** It is one kind of the thing, as a cabbage is of vegetable. */
  isKind: boolean
}

/** The words that a text could have in place of this one. Only those that pass `isUsed` are looked into. */
export function kinOf(word: string, isUsed: (word: string) => boolean): Kin[] {
  const kin: Kin[] = []
  const add = (ids: Iterable<SenseId>, strength: number, isKind = false): void => {
    for (const id of ids) {
      for (const other of senseOf(id).words.filter(isUsed)) {
        const rank = sensesOf(other, id[0] as PartOfSpeech).indexOf(id)
        if (rank >= 0 && rank < usualSenses)
          kin.push({ word: other, strength: strength * laterSense ** (2 * rank), isKind })
      }
    }
  }
  for (const part of partsOfSpeech) {
    usual(word, part).forEach((id, rank) => {
      const [sense, share] = [senseOf(id), laterSense ** rank]
      add([id], share * strengths.same)
      for (const link of ['derived', 'similar', 'broader'] as const)
        add(sense.links[link] ?? [], share * strengths[link])
      const kinds = reached([id], ['narrower'], part === 'n' ? Infinity : 1)
      kinds.delete(id)
      if (kinds.size < mostKinds)
        add(kinds.keys(), share * (part === 'n' ? strengths.narrower : strengths.broader), part === 'n')
    })
  }
  return kin
}

/** Whether a noun, in one of its usual senses, is a kind of one of these things. */
export function isKindOf(word: string, things: readonly string[]): boolean {
  const above = reached(usual(word, 'n'), ['broader'], Infinity)
  return things.some((thing) => usual(thing, 'n').some((id) => above.has(id)))
}

/** What it is worth to be the same part of speech, and what each step to a common sense costs. */
const [samePart, step] = [0.15, 0.14]

/** How well one word could stand in the place of another: a crow for a raven, or “shabby” for “dingy”. */
export type Likeness = (word: string, other: string) => number

/** It looks each word up once. */
export function likenesses(): Likeness {
  const known = new Map<string, Map<SenseId, number>[]>()
  const around = (word: string): Map<SenseId, number>[] => {
    const near = (part: PartOfSpeech): Map<SenseId, number> =>
      part === 'a'
        ? reached(usual(word, part), ['similar', 'opposite'], 2)
        : reached(usual(word, part), ['broader'], 3)
    if (!known.has(word)) known.set(word, partsOfSpeech.map(near))
    return known.get(word)!
  }
  return (word, other) => {
    const scores = around(word).flatMap((own, part) => {
      const theirs = around(other)[part]!
      if (own.size === 0 || theirs.size === 0) return []
      const best = partsOfSpeech[part] === 'v' ? 0.8 : 1
      return [
        samePart,
        ...[...own].map(([id, steps]) => best - step * (steps + (theirs.get(id) ?? Infinity))),
      ]
    })
    return Math.max(0, ...scores)
  }
}
