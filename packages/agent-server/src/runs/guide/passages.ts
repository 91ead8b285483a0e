import { estimateTokens } from '@inkwarden/agent-client'
import { isOutsideStory, type Note } from '@inkwarden/protocol'
import type { Reading } from '../../authority/reading.js'
import { looseTerms, parseQuery, type Term } from '../../story/search-query.js'
import { search, searchable } from '../../story/search.js'
import { plainText } from '../../text/index.js'
import { typedFieldsOf } from '../../tools/read.js'

export interface Passage {
  note: Note
  text: string
  /** For a sentence: the paragraph that it is in. */
  paragraph?: string
}

const notesSearched = 8
/** A passage for a question is about this many characters: enough to hold a fact along with whom it is about. */
const windowCharacters = 320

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

/** A note's sentences, none of which spans two paragraphs. */
export async function sentences(reading: Reading, note: Note): Promise<Passage[]> {
  const paragraphs = plainText(await reading.blocks(note.id, 'proposed')).split('\n')
  return paragraphs.flatMap((paragraph) => sentencesOf(paragraph).map((text) => ({ note, text, paragraph })))
}

/** A note's synopsis, fields and text in stretches of a few sentences. */
export async function windows(reading: Reading, note: Note): Promise<Passage[]> {
  const fields = [...typedFieldsOf(reading.story, note).fields, ...Object.entries(note.properties)]
  const facts = [note.synopsis, ...fields.map(([name, value]) => `${name}: ${value}.`)].join(' ').trim()
  const passages: Passage[] = facts ? [{ note, text: facts.slice(0, 2 * windowCharacters) }] : []
  for (const { text } of await sentences(reading, note)) {
    const last = passages.at(-1)
    if (last && last.text.length + text.length / 2 < windowCharacters) last.text += ` ${text}`
    else passages.push({ note, text })
  }
  return passages
}

/** The notes most likely to hold what the words are about. A weak model would take a retconned one for the story. */
export async function likelyNotes(reading: Reading, words: string): Promise<Note[]> {
  const { hits } = await reading.search(words, { offset: 0, limit: notesSearched, loose: 'always' })
  return hits.map(({ noteId }) => reading.story.note(noteId)).filter((note) => !isOutsideStory(note))
}

/** Best first. Those that share no telling word with the request are left out. */
export function ranked(passages: readonly Passage[], words: string): Passage[] {
  const all = passages.map(({ note, text }, index) => {
    // A character's or a place's own note seldom repeats its name.
    const subject = ['chapter', 'scene', 'folder'].includes(note.kind) ? '' : note.title
    return searchable({ id: String(index), title: '', aliases: [], synopsis: '', text: `${subject} ${text}` })
  })
  return search(all, words, { offset: 0, limit: 12, loose: 'always' }).hits.flatMap(
    ({ noteId }) => passages[Number(noteId)] ?? [],
  )
}

/** As many from the front as fit. */
export function within(passages: readonly Passage[], tokens: number): Passage[] {
  let left = tokens
  return passages.filter(({ text }) => (left -= estimateTokens(text)) >= 0)
}

/** The telling words of some text, each of which finds its other forms too. */
export const termsOf = (words: string): Term[] =>
  looseTerms(
    parseQuery(words.replace(/["“”-]|\b(?:s?hes|theyre|thats|(?:is|was|does|did|should)nt)\b/gi, ' ')),
  )
