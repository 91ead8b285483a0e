import { formatDate, isOutsideStory, readDate, type Note, type Story } from '@inkwarden/protocol'
import type { Reading } from '../../../authority/reading.js'
import { namesOf } from '../../../story/naming.js'
import { knowledge, relationships } from '../../../tools/lookup/cast.js'
import { provenanceOf } from '../../../tools/lookup/listing.js'
import { setups, threads, timeline } from '../../../tools/lookup/plot.js'
import { typedFieldsOf } from '../../../tools/read.js'
import type { Provenance } from '../../../tools/tool.js'
import { keyOf } from '../english/forms.js'
import { indexed, textsOf } from './corpus.js'
import { tellingWords, type Source } from './ranking.js'

/** Something that a question can be answered from: a note's text, its fields, or a line of the records. */
export interface Facts extends Source {
  note?: Note
  provenance: Required<Provenance>
}

/** The words that a question has for a field or a kind of record, and its line does not. */
const askedAs: Record<string, string> = {
  Age: 'old',
  Born: 'birthday',
  Occupation: 'job work living profession trade',
  Owner: 'belong owns',
  Viewpoint: 'pov narrator perspective point view',
  Location: 'set place',
  Date: 'day happen set',
  Duration: 'long last',
  Factions: 'belong member',
  Aliases: 'nickname known',
  relationship: 'relationship relation related',
  knowledge: 'learn find discover realise scene',
  event: 'timeline date day',
  setup: 'setup payoff foreshadow scene',
  thread: 'thread subplot end scene',
}

const keysOf = (words: string): string[] => tellingWords(words).map(keyOf)

/** A weak model misreads the digits of 1898-01-29. */
const inWords = (text: string): string =>
  text.replace(/\[\[|\]\]/g, '').replace(/\b\d{4}-\d\d-\d\d\b/g, (date) => {
    const time = readDate(date)
    return time ? formatDate(time.start, time.precision) : date
  })

/** One line is one clause, whatever stops it has. */
const lineOf = (text: string, about: string[]): Source => ({
  clauses: [{ text, paragraph: 0 }],
  places: new Map(keysOf(text).map((key) => [key, [0]])),
  about,
})

function fieldsOf(story: Story, note: Note): Facts[] {
  const { fields, named } = typedFieldsOf(story, note)
  const common: [string, string][] = [
    ['Aliases', note.aliases.join(', ')],
    ['Tags', note.tags.join(', ')],
    ['Status', note.status],
    ['Canon', note.canon === 'draft' ? '' : note.canon],
  ]
  const names = keysOf(note.aliases.join(' '))
  const provenance = { sources: [note.id], named }
  return [
    ...[...fields, ...common, ...Object.entries(note.properties)]
      .filter(([, value]) => value !== '')
      .map(([name, value]) =>
        lineOf(inWords(`${name} of ${note.title}: ${value}.`), [
          ...names,
          ...keysOf(Object.hasOwn(askedAs, name) ? askedAs[name]! : ''),
        ]),
      ),
    ...(note.synopsis ? [{ ...indexed([note.synopsis]), about: keysOf(namesOf(note).join(' ')) }] : []),
  ].map((source) => ({ ...source, note, provenance }))
}

/** All that these notes say, and with `withRecords` what the records do. */
export async function factsOf(
  reading: Reading,
  notes: readonly Note[],
  withRecords: boolean,
): Promise<Facts[]> {
  const { story } = reading
  const texts = [...(await textsOf(reading, notes))].map(([note, text]) => ({
    ...text,
    note,
    // A character's or a place's own note seldom repeats its name.
    about: story.isScene(note) || note.kind === 'chapter' ? [] : keysOf(namesOf(note).join(' ')),
    provenance: { sources: [note.id], named: [] },
  }))
  const listings = withRecords ? [relationships, knowledge, timeline, setups, threads] : []
  const lines = (await Promise.all(listings.map(async (listing) => listing({ reading, story })))).flat()
  const records = lines
    .filter(({ about: [first] }) => first?.type !== 'note' && first?.type !== 'cell')
    .map((line) => ({
      ...lineOf(inWords(line.text), keysOf(askedAs[line.about[0]?.type ?? ''] ?? '')),
      provenance: provenanceOf(story, [line]),
    }))
  return [...texts, ...notes.flatMap((note) => fieldsOf(story, note)), ...records]
}

/** A weak model would take a retconned note for the story. */
export const notesInStory = (story: Story): Note[] =>
  story.binder.map(({ note }) => note).filter((note) => !isOutsideStory(note))
