import { setImmediate } from 'node:timers/promises'
import type { Note } from '@inkwarden/protocol'
import { linksOf } from '../../../authority/links.js'
import type { Reading } from '../../../authority/reading.js'
import type { Prose } from '../../../story/links-prose.js'
import { streamOf } from '../../../story/search-words.js'
import { keyOf } from '../english/forms.js'
import { sentencesOf } from '../passages.js'

/** A sentence, or a clause of a long one. */
export interface Clause {
  text: string
  /** The number of its paragraph. */
  paragraph: number
}

/** Some text made ready for ranking. */
export interface Indexed {
  clauses: Clause[]
  /** For the key of each word, the clauses that have it, in order. */
  places: Map<string, number[]>
}

const longClause = 240
const notesAtOnce = 10

export const foldedWords = (text: string): string[] => streamOf(text).split(/\s+/).filter(Boolean)

function clausesOf(sentence: string): string[] {
  const clauses: string[] = []
  for (const part of sentence.length > longClause
    ? sentence.split(/(?<=[;:] |, (?=(?:and|but) ))/)
    : [sentence]) {
    const last = clauses.at(-1)
    if (last !== undefined && last.length + part.length <= longClause) clauses[clauses.length - 1] += part
    else clauses.push(part)
  }
  return clauses.map((clause) => clause.trim())
}

export function indexed(paragraphs: readonly string[], keys = new Map<string, string>()): Indexed {
  const clauses = paragraphs.flatMap((whole, paragraph) =>
    whole
      .split('\n')
      .flatMap(sentencesOf)
      .flatMap(clausesOf)
      .map((text) => ({ text, paragraph })),
  )
  const places: Indexed['places'] = new Map()
  clauses.forEach(({ text }, at) => {
    for (const word of foldedWords(text)) {
      if (!keys.has(word)) keys.set(word, keyOf(word))
      const found = places.get(keys.get(word)!)
      if (!found) places.set(keys.get(word)!, [at])
      else if (found.at(-1) !== at) found.push(at)
    }
  })
  return { clauses, places }
}

const known = new WeakMap<Prose, Indexed>()

/** The text of those notes that have any. Each is indexed once for each change, a few at a time so that typing is saved meanwhile. */
export async function textsOf(reading: Reading, notes: readonly Note[]): Promise<Map<Note, Indexed>> {
  const { texts } = await linksOf(
    reading,
    notes.map(({ id }) => id),
  )
  const keys = new Map<string, string>()
  const found = new Map<Note, Indexed>()
  let fresh = 0
  for (const note of notes) {
    const prose = texts.get(note.id)
    if (!prose) continue
    if (!known.has(prose)) {
      known.set(
        prose,
        indexed(
          prose.paragraphs.map(({ text }) => text),
          keys,
        ),
      )
      if (++fresh % notesAtOnce === 0) await setImmediate()
    }
    found.set(note, known.get(prose)!)
  }
  return found
}
