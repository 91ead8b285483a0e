import type { Note, Story } from '@inkwarden/protocol'
import { namesOf } from '../../story/naming.js'
import { wordsOf } from './cues.js'

export interface Named {
  note: Note
  /** The words of the request that name it, folded. */
  words: string
}

/** The notes that a request names in its own words, in the order it names them. A longer name hides one inside it. */
export function namedIn(story: Story, request: string): Named[] {
  const stream = wordsOf(request)
  const found = story.binder.flatMap(({ note }) =>
    // “Old idea: smugglers” is also called by what follows the colon.
    [...namesOf(note), ...note.title.split(': ').slice(1)].flatMap((name) => {
      const words = wordsOf(name).replace(/^ the (?=\S+ \S)/, ' ')
      const start = words.trim() ? stream.indexOf(words) : -1
      return start < 0 ? [] : [{ note, words, start, end: start + words.length }]
    }),
  )
  const hidden = ({ start, end }: (typeof found)[number]): boolean =>
    found.some((other) => other.start <= start && other.end >= end && other.end - other.start > end - start)
  const standing = found.filter((each) => !hidden(each)).sort((a, b) => a.start - b.start)
  return [...new Map(standing.map(({ note, words }) => [note, { note, words }])).values()]
}
