import { isBrief, isOutsideStory, type Note, type NoteKind, type Story } from '@inkwarden/protocol'
import { LRUCache } from 'lru-cache'
import type { Paragraph } from './links-prose.js'
import { fold, unspaced, unspacedCharacter, wordPattern, type Range } from './search-words.js'

/*
 * Titles and aliases are kept in a tree of their words, so a text is read once however many names there are.
 * In scripts without spaces each character is a word, but a run of katakana is one, as it spells a single name.
 */

const letter = String.raw`[[\p{L}\p{N}\p{M}\u00ad]--[${unspaced}]]`
/** “Ann” is a word in “Ann’s” and “Ann’ll”, and “Don” is not one in “Don’t”. */
const word = wordPattern(
  String.raw`${letter}+(?:['’](?!(?:[sSd]|ll)(?!${letter}))${letter}+)*|\p{sc=Katakana}[\p{sc=Katakana}ー\p{M}]*|[${unspaced}]\p{M}*`,
)

/** Their titles head a part of the book. They are not what the story calls anything, though their aliases may be. */
const headings: readonly NoteKind[] = ['folder', 'chapter', 'scene', 'canvas', 'timeline']
const article = /^(?:the|an?)$/
const pronoun =
  /^(?:i|you|he|she|it|we|they|me|him|her|us|them|my|your|his|our|their|this|that|there|the|an?)$/
/** Names that open a sentence as verbs: “Will you”, “Mark my words”. */
const verb = /^(?:will|may|mark|hope|grant|rob|bill|sue|chase|pat|drew|bear|hunt)$/
const abbreviation = /^(?:mrs?|ms|dr|st|mme|mlle|capt|col|rev|prof|\p{L})$/u
const characterBreaks = new Intl.Segmenter('zh', { granularity: 'word' })

interface Word extends Range {
  text: string
  key: string
}

interface Name {
  noteId: string
  /** Lower is a better claim to the name: a title before an alias, and a note in the story before one outside it. */
  claim: number
  /** What stands between each word and the one before. */
  gaps: string[]
  /** Which words must have their capital. */
  capitals: boolean[]
}

interface Branch {
  next: Map<string, Branch>
  names: Name[]
}

export interface NameMatch extends Range {
  /** More than one if the name is ambiguous. */
  targets: string[]
}

function wordsOf(text: string): Word[] {
  let end = 0
  // No word begins in a gap, so each is where its letters next occur. `matchAll` would make an array for each.
  return (text.match(word) ?? []).map((found) => {
    const start = text.indexOf(found, end)
    end = start + found.length
    return { text: found, key: /^\w+$/.test(found) ? found.toLowerCase() : fold(found), start, end }
  })
}

const isLowerCase = ({ text }: Word): boolean => /^\p{Ll}/u.test(text)

/** Spaces and hyphens are alike, and “Mr.” is “Mr”. */
function gapBefore(text: string, words: readonly Word[], index: number): string {
  const [previous, next] = [words[index - 1]!, words[index]!]
  const gap = fold(text.slice(previous.end, next.start)).replace(/^[-‐]$|[^\S\n]/g, '')
  return gap === '.' && abbreviation.test(previous.key) ? '' : gap
}

/** Finds the titles and aliases of notes in a text. */
export class Names {
  readonly #root: Branch = { next: new Map(), names: [] }
  readonly #found = new WeakMap<Paragraph, NameMatch[]>()

  constructor(notes: readonly Note[]) {
    for (const note of notes) {
      const claim = isOutsideStory(note) ? 2 : 0
      if (!headings.includes(note.kind) && !isBrief(note)) this.#add(note, note.title, claim)
      for (const alias of note.aliases) this.#add(note, alias, claim + 1)
    }
  }

  /** In order and never overlapping. Of the names that begin at one word, the longest wins. */
  find(text: string): NameMatch[] {
    const words = wordsOf(text)
    const matches: NameMatch[] = []
    for (let first = 0; first < words.length; first++) {
      let best: { names: Name[]; last: number } | undefined
      let branch: Branch | undefined = this.#root
      for (let last = first; last < words.length && (branch = branch.next.get(words[last]!.key)); last++) {
        const names = branch.names.filter((name) => fits(name, text, words, first))
        if (names.length > 0 && standsAlone(text, words, first, last)) best = { names, last }
      }
      if (!best) continue
      const claim = Math.min(...best.names.map((name) => name.claim))
      const targets = new Set(best.names.filter((name) => name.claim === claim).map(({ noteId }) => noteId))
      matches.push({ start: words[first]!.start, end: words[best.last]!.end, targets: [...targets] })
      first = best.last
    }
    return matches
  }

  /** As `find`, but once for each paragraph. */
  in(paragraph: Paragraph): readonly NameMatch[] {
    return this.#found.get(paragraph) ?? this.#found.set(paragraph, this.find(paragraph.text)).get(paragraph)!
  }

  #add(note: Note, text: string, claim: number): void {
    const words = wordsOf(text)
    if (words.every(({ key }) => pronoun.test(key) || /^\d+$/.test(key))) return
    const isArticle = (index: number): boolean => index === 0 && article.test(words[0]!.key)
    // “the tide log” is The Tide Log, but “rose” is not Rose, nor “an old man” the Old Man.
    const anyCase = note.kind !== 'character' && words.length > (isArticle(0) ? 2 : 1)
    let branch = this.#root
    for (const { key } of words) {
      branch = branch.next.get(key) ?? branch.next.set(key, { next: new Map(), names: [] }).get(key)!
    }
    branch.names.push({
      noteId: note.id,
      claim,
      gaps: words.map((_, index) => (index > 0 ? gapBefore(text, words, index) : '')),
      capitals: words.map((each, index) => !anyCase && !isArticle(index) && !isLowerCase(each)),
    })
  }
}

function fits({ gaps, capitals }: Name, text: string, words: readonly Word[], first: number): boolean {
  return gaps.every(
    (gap, index) =>
      !(capitals[index] && isLowerCase(words[first + index]!)) &&
      (index === 0 || gap === gapBefore(text, words, first + index)),
  )
}

/** False for a part of a double name or of a longer word, and for a verb. */
function standsAlone(text: string, words: readonly Word[], first: number, last: number): boolean {
  const [before, { start, key }, { end }, after] = [
    words[first - 1],
    words[first]!,
    words[last]!,
    words[last + 1],
  ]
  if (before && text.slice(before.end, start) === '-' && !isLowerCase(before)) return false
  if (after && text.slice(end, after.start) === '-' && !isLowerCase(after)) return false
  if (first < last) return true
  if (end - start === 1 && unspacedCharacter.test(key)) {
    const from = Math.max(0, start - 8)
    return characterBreaks.segment(text.slice(from, end + 8)).containing(start - from)?.segment.length === 1
  }
  const opensSentence = !before || /[.!?…"“‘\n]/.test(text.slice(before.end, start))
  return !(
    opensSentence &&
    verb.test(key) &&
    after &&
    text.slice(end, after.start) === ' ' &&
    pronoun.test(after.key)
  )
}

const byStory = new WeakMap<Story, Names>()
const byContent = new LRUCache<string, Names>({ max: 50 })

/** The same object for as long as no name changes, so it can key a cache. */
export function namesIn(story: Story): Names {
  const known = byStory.get(story)
  if (known) return known
  const notes = story.all('note').filter((note) => !headings.includes(note.kind) || note.aliases.length > 0)
  const content = JSON.stringify(
    notes.map((note) => [note.id, note.kind, note.title, note.aliases, isOutsideStory(note), isBrief(note)]),
  )
  const names = byContent.get(content) ?? new Names(notes)
  byContent.set(content, names)
  byStory.set(story, names)
  return names
}
