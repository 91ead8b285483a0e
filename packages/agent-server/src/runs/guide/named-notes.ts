import type { Note, Story } from '@inkwarden/protocol'
import { namesOf } from '../../story/naming.js'
import { streamOf, type Range } from '../../story/search-words.js'
import { wordsOf } from './cues.js'
import { isWord } from './english/spelling.js'
import { termsOf } from './passages.js'
import { numberOf, ordinalOf } from './values.js'

/** The range is where the request names it. */
export interface Named extends Range {
  note: Note
  /** The words of the request that name it, folded. */
  words: string
}

const honorific = /^(?:Mr|Mrs|Miss|Sir|Lady|Lord|Doctor|Captain|The|Old|Young|Aunt|Uncle|Father|Mother)$/

const rank =
  /\b(?:Sergeant|Inspector|Constable|Colonel|Major|General|Admiral|Professor|Judge|Bishop|Vicar|Duke|Duchess|Count|Countess|King|Queen|Prince|Princess)(?= \p{Lu})/gu

/** The words for a note itself, as in “the smugglers note”. */
export const noteWords = 'note|page|sheet|entry|profile|scene|chapter|canvas|board|thing|one'

/** Every word of every note's names, folded. */
export const nameWords = (story: Story): Set<string> =>
  new Set(
    story.all('note').flatMap(({ title, aliases }) => wordsOf([title, ...aliases].join(' ')).split(' ')),
  )

/** For each of some notes, the words of its title that no other of them has. */
function ownWords(
  notes: readonly Note[],
  pattern: RegExp,
  names = ({ title }: Note): string[] => [title],
): Map<Note, string[]> {
  const partsOf = (note: Note): string[] =>
    [...new Set(names(note).join(' ').match(pattern))].filter((part) => !honorific.test(part))
  const uses = new Map<string, number>()
  for (const part of notes.flatMap(partsOf))
    uses.set(part.toLowerCase(), (uses.get(part.toLowerCase()) ?? 0) + 1)
  return new Map(
    notes.map((note) => [note, partsOf(note).filter((part) => uses.get(part.toLowerCase()) === 1)]),
  )
}

/** A request as folded words, in which “ch6” and “the sixth chapter” are “chapter 6”, and where each came from. */
function streamWithRanges(request: string): { stream: string; ranges: (Range & { at: number })[] } {
  const parts = request.matchAll(
    /\b(?:chapter|chap|ch)\.? ?(\d+|[a-z]+(?:-[a-z]+)?)(?:(?<=\d)s)?\b|\b([\w-]+) chapter\b|[\p{L}\p{N}\p{M}]+/giu,
  )
  let stream = ' '
  const ranges = [...parts].flatMap(({ 0: text, 1: after, 2: before, index }) => {
    const number = after ? numberOf(after) : before && ordinalOf(before)
    const pieces = number ? [{ 0: text, index: 0 }] : [...text.matchAll(/[\p{L}\p{N}\p{M}]+/gu)]
    return pieces.map((piece) => {
      const range = {
        at: stream.length,
        start: index + piece.index,
        end: index + piece.index + piece[0].length,
      }
      stream += number ? `chapter ${number} ` : streamOf(piece[0]).slice(1)
      return range
    })
  })
  return { stream, ranges }
}

/** The notes that folded words call by their place, as “the last scene” does, unless that is of some chapter. */
function byPlace(story: Story, stream: string): Map<Note | undefined, string> {
  const chapters = story.binder.flatMap(({ note }) => (note.kind === 'chapter' ? note : []))
  const said = stream.matchAll(
    /(?<= (?:the|very) |^ )(first|opening|last|final) (scene|chapter)(?= (?!(?:of|in) (?!the (?:book|novel|story) )))/g,
  )
  return new Map(
    [...said].map(([words, side, kind]) => [
      (kind === 'scene' ? story.scenes : chapters).at(side === 'first' || side === 'opening' ? 0 : -1),
      words,
    ]),
  )
}

/** The notes that folded words call by where they stand to the open one, as “the next chapter” does. */
function byNearness(story: Story, stream: string, open: Note): [Note | undefined, string][] {
  const said = stream.matchAll(
    /(?<= )(?:(next|following|previous|preceding) (scene|chapter)(?:s(?= (?:title|name|heading) ))?|(scene|chapter|(?<=the )one) (?:(?:that comes |just )?(after|before) this(?: one)?|that (follows)))(?= )/g,
  )
  return [...said].map(([words, adjective, kind, noun, preposition]) => {
    const row = story.binder.flatMap(({ note }) =>
      note.kind === (noun === 'one' ? open.kind : (kind ?? noun)) ? note : [],
    )
    const at = row.findIndex(({ id }) => id === open.id || id === open.parent)
    const step = /^(?:pre|before)/.test(adjective ?? preposition ?? '') ? -1 : 1
    return [at < 0 ? undefined : row[at + step], words]
  })
}

/** The notes that a request names in its own words, in the order it names them. A longer name hides one inside it. */
export function namedIn(story: Story, request: string, open?: Note): Named[] {
  const { stream, ranges } = streamWithRanges(
    request.replace(/(?<=\b(?!\w+(?:st|nd|rd|th) )\w+) (?=chapter\b)/gi, '\t'),
  )
  const notes = story.binder.map(({ note }) => note)
  // A character is also called by any one word of their name, and any note by one word before “note”.
  const parts = ownWords(
    notes.filter(({ kind }) => kind === 'character'),
    /\p{Lu}[\p{L}-]{2,}/gu,
  )
  const ranks = ownWords(
    notes.filter(({ kind }) => kind === 'character'),
    rank,
    namesOf,
  )
  const hints = ownWords(notes, /\p{L}{4,}/gu)
  const isHinted = (word: string): boolean =>
    new RegExp(
      ` (?:the|my|that)(?: (?!(?:of|in|on|to|for|and|at) )\\w+(?=${wordsOf(word)}(?:scene|chapter) ))?${wordsOf(word)}(?:(?!(?:of|in|on|to|for|and|at|this|that|the|next|last|every|each) )\\w+ (?=scene|chapter))?(?:${noteWords}) `,
    ).test(stream)
  // A folder's one-word title, such as “Places”, is more often just the word.
  const mayBeMeant = ({ kind, title }: Note): boolean =>
    kind !== 'folder' || /\s/.test(title) || request.includes(title) || stream.includes(' folder ')
  const placed = new Map([...byPlace(story, stream), ...(open ? byNearness(story, stream, open) : [])])
  const found = notes.filter(mayBeMeant).flatMap((note) =>
    [
      ...namesOf(note),
      placed.get(note) ?? '',
      // “Old idea: smugglers” is also called by what follows the colon.
      ...note.title.split(': ').slice(1),
      ...(parts.get(note) ?? []).filter((part) => request.includes(part) || !isWord(part.toLowerCase())),
      // “The sergeant” is Sergeant Ames.
      ...(ranks.get(note) ?? []).map((rank) => `the ${rank}`),
      ...(hints.get(note) ?? []).filter(
        (word) => stream.includes(wordsOf(word)) && (isHinted(word) || note.kind === 'canvas'),
      ),
    ].flatMap((name) => {
      const whole = wordsOf(name).replace(/^ the (?=\S+ \S)/, ' ')
      // A possessive is often typed without its apostrophe.
      const typed = note.kind === 'character' ? `${whole.trimEnd()}s ` : whole.replace(/(?<=\w) s /g, 's ')
      const words = stream.includes(whole) ? whole : typed
      const from = whole.trim() ? stream.indexOf(words) : -1
      if (from < 0) return []
      const [first, last] = [from + 1, from + words.length - 2].map((place) =>
        ranges.findLast(({ at }) => at <= place)!,
      )
      return [{ note, words, start: first!.start, end: last!.end, length: words.length }]
    }),
  )
  const hidden = ({ start, end, length }: (typeof found)[number]): boolean =>
    found.some((other) => other.start <= start && other.end >= end && other.length > length)
  const standing = found.filter((each) => !hidden(each)).sort((a, b) => a.start - b.start)
  return standing.filter(({ note }, at) => at === standing.findIndex((each) => each.note === note))
}

export interface Closest<Item> {
  item: Item
  /** Of the telling words of its name, the share that the request has. */
  share: number
}

/** The one item whose name has most of its telling words in some words, in any form. A tie means none. */
export function closest<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  words: string,
): Closest<Item> | undefined {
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
