import { estimateTokens } from '@inkwarden/agent-client'
import type { Note } from '@inkwarden/protocol'
import type { Reading } from '../../authority/reading.js'
import { looseTerms, parseQuery, type Term } from '../../story/search-query.js'
import { plainText } from '../../text/index.js'

export interface Passage {
  note: Note
  text: string
  /** For a sentence: the paragraph that it is in. */
  paragraph?: string
}

const segmenter = new Intl.Segmenter(undefined, { granularity: 'sentence' })
const abbreviated = /(?:^|[\s“"(])(?:Mr|Mrs|Ms|Dr|St|Prof|Capt|Col|Rev|Mme|Mlle|\p{Lu})\. $/u

export function sentencesOf(paragraph: string): string[] {
  const sentences: string[] = []
  for (const { segment } of segmenter.segment(paragraph)) {
    const last = sentences.at(-1)
    if (last !== undefined && (abbreviated.test(last) || /^\p{Ll}/u.test(segment)))
      sentences[sentences.length - 1] += segment
    else sentences.push(segment)
  }
  return sentences.map((sentence) => sentence.trim()).filter(Boolean)
}

export async function paragraphsOf(reading: Reading, note: Note): Promise<string[]> {
  const lines = plainText(await reading.blocks(note.id, 'proposed')).split('\n')
  return lines.filter((line) => line.trim() !== '')
}

/** A note's sentences, none of which spans two paragraphs. */
export async function sentences(reading: Reading, note: Note): Promise<Passage[]> {
  const paragraphs = await paragraphsOf(reading, note)
  return paragraphs.flatMap((paragraph) => sentencesOf(paragraph).map((text) => ({ note, text, paragraph })))
}

/** As many from the front as fit. */
export function within<Each extends Passage>(passages: readonly Each[], tokens: number): Each[] {
  let left = tokens
  return passages.filter(({ text }) => (left -= estimateTokens(text)) >= 0)
}

/** The telling words of some text, each of which finds its other forms too. */
export const termsOf = (words: string): Term[] =>
  looseTerms(
    parseQuery(words.replace(/["“”-]|\b(?:s?hes|theyre|thats|(?:is|was|does|did|should)nt)\b/gi, ' ')),
  )
