import type { Note, Story } from '@inkwarden/protocol'
import { namesOf } from '../../story/naming.js'
import { wordsOf } from './cues.js'
import { termsOf } from './passages.js'

export interface Named {
  note: Note
  /** The words of the request that name it, folded. */
  words: string
}

const honorific = /^(?:Mr|Mrs|Miss|Sir|Lady|Lord|Doctor|Captain|The|Old|Young|Aunt|Uncle|Father|Mother)$/

/** A character is also called by any one word of their name that no other character has. */
function partNames(story: Story): Map<Note, string[]> {
  const characters = story.all('note').filter(({ kind }) => kind === 'character')
  const partsOf = ({ title }: Note): string[] =>
    [...new Set(title.match(/\p{Lu}[\p{L}-]{2,}/gu))].filter((part) => !honorific.test(part))
  const uses = new Map<string, number>()
  for (const part of characters.flatMap(partsOf)) uses.set(part, (uses.get(part) ?? 0) + 1)
  return new Map(characters.map((note) => [note, partsOf(note).filter((part) => uses.get(part) === 1)]))
}

/** The notes that a request names in its own words, in the order it names them. A longer name hides one inside it. */
export function namedIn(story: Story, request: string): Named[] {
  const stream = wordsOf(request)
  const parts = partNames(story)
  // A folder's one-word title, such as “Places”, is more often just the word.
  const mayBeMeant = ({ kind, title }: Note): boolean =>
    kind !== 'folder' || /\s/.test(title) || request.includes(title) || stream.includes(' folder ')
  const found = story.binder
    .filter(({ note }) => mayBeMeant(note))
    .flatMap(({ note }) =>
      // “Old idea: smugglers” is also called by what follows the colon.
      [
        ...namesOf(note),
        ...note.title.split(': ').slice(1),
        ...(parts.get(note) ?? []).filter((part) => request.includes(part)),
      ].flatMap((name) => {
        const whole = wordsOf(name).replace(/^ the (?=\S+ \S)/, ' ')
        // A possessive is often typed without its apostrophe.
        const words = note.kind === 'character' && !stream.includes(whole) ? `${whole.trimEnd()}s ` : whole
        const start = whole.trim() ? stream.indexOf(words) : -1
        return start < 0 ? [] : [{ note, words, start, end: start + words.length }]
      }),
    )
  const hidden = ({ start, end }: (typeof found)[number]): boolean =>
    found.some((other) => other.start <= start && other.end >= end && other.end - other.start > end - start)
  const standing = found.filter((each) => !hidden(each)).sort((a, b) => a.start - b.start)
  return [...new Map(standing.map(({ note, words }) => [note, { note, words }])).values()]
}

export interface Likeness<Item> {
  item: Item
  /** Of the telling words of its name, the share that the request has. */
  share: number
}

/** The one item whose name has most of its telling words in some words, in any form. A tie means none. */
export function closest<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  words: string,
): Likeness<Item> | undefined {
  const stream = wordsOf(words)
  const [best, next] = items
    .map((item) => {
      const terms = termsOf(nameOf(item))
      const count = terms.filter((term) => term.find(stream).length > 0).length
      return { item, count, share: count / terms.length }
    })
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count || b.share - a.share)
  return best && (best.count !== next?.count || best.share !== next.share) ? best : undefined
}
