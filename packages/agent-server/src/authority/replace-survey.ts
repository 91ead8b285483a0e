import { setImmediate as breathe } from 'node:timers/promises'
import {
  chapterOf,
  type Note,
  type RecordType,
  type ReplaceAll,
  type ReplacePreview,
  type Story,
  type StoryRecord,
} from '@inkwarden/protocol'
import { describe, spoken } from '../story/describe.js'
import { changedFields } from '../story/fields.js'
import type { Links } from '../story/links.js'
import { occurrencesIn, Words, type Flow } from '../text/index.js'
import { recordTarget } from './targets.js'

/** The fields that hold a writer's own words, apart from what people said in comments. */
const wordedFields: Partial<Record<RecordType, readonly string[]>> = {
  note: ['title', 'aliases', 'synopsis', 'properties', 'role', 'occupation', 'arc', 'appearance', 'states'],
  relationship: ['label', 'reverse', 'remark'],
  release: ['title'],
  setup: ['name'],
  thread: ['name'],
  cell: ['text'],
  event: ['title'],
  canvasCard: ['text'],
  arrow: ['label'],
  graphScene: ['title'],
  beat: ['text'],
  edge: ['label'],
}

const passagesShown = 3
const notesAtOnce = 16

function reworded(value: unknown, words: Words): unknown {
  if (typeof value === 'string') return words.reword(value)
  if (Array.isArray(value))
    return [...new Set(value.map((each: string) => words.reword(each)))].filter(Boolean)
  return Object.fromEntries(
    Object.entries(value as object).map(([name, text]) => [name, reworded(text, words)]),
  )
}

/** A record whose details hold the words, as it would be with them replaced. */
export interface Detail {
  record: StoryRecord
  name: string
  locked: boolean
}

export function scopeOf(story: Story, within: string | undefined): Note[] {
  const rows = within === undefined ? story.binder : [{ note: story.note(within) }, ...story.below(within)]
  return rows.map(({ note }) => note)
}

/** Those of some notes whose documents are worth reading for the words. `read` gives their links, which are kept. */
export async function mayHold(
  notes: readonly Note[],
  request: ReplaceAll,
  read: (noteIds: string[]) => Promise<Links>,
): Promise<Note[]> {
  const words = new Words(request)
  const { texts } = await read(notes.map(({ id }) => id))
  return notes.filter(({ id }) => {
    const prose = texts.get(id)
    return prose?.hasFootnotes || prose?.paragraphs.some(({ text }) => words.mayBeIn(text))
  })
}

/** Within a note, only the details of the notes there count, and their graphs. */
export function detailsWith(story: Story, request: ReplaceAll): Detail[] {
  const words = new Words(request)
  const notes = scopeOf(story, request.within)
  const scope = new Set<string | undefined>(notes.map(({ id }) => id))
  const others = (Object.keys(wordedFields) as RecordType[])
    .flatMap((type) => (type === 'note' ? [] : story.all(type)))
    .filter((record) => request.within === undefined || scope.has(chapterOf(story, record)))
  return [...notes, ...others].flatMap(({ id, type }) => {
    const stored = story.records.get(id)!
    const changes = Object.entries(stored)
      .filter(([field]) => wordedFields[type]!.includes(field))
      .map(([field, value]) => [field, reworded(value, words)])
    const record = { ...stored, ...Object.fromEntries(changes) } as StoryRecord
    const fields = changedFields(stored, record)
    if (fields.length === 0) return []
    const which = type === 'note' ? `the ${new Intl.ListFormat('en-GB').format(fields.map(spoken))} of ` : ''
    return { record, name: which + describe(story, stored), locked: recordTarget(story, stored).locked }
  })
}

/** Where the words are in some notes' texts, each with its suggestions accepted. Other requests get a turn meanwhile. */
export async function survey(
  texts: AsyncIterable<{ note: Note; view: Flow }>,
  request: ReplaceAll,
): Promise<Omit<ReplacePreview, 'details'>> {
  const words = new Words(request)
  const notes: ReplacePreview['notes'] = []
  const counts = new Map<string, number>()
  let read = 0
  for await (const { note, view } of texts) {
    const { forms, passages } = occurrencesIn(view, words, passagesShown)
    if (forms.length > 0) notes.push({ noteId: note.id, count: forms.length, passages, locked: note.locked })
    for (const found of note.locked ? [] : forms) counts.set(found, (counts.get(found) ?? 0) + 1)
    if (++read % notesAtOnce === 0) await breathe()
  }
  const forms = [...counts].map(([found, count]) => ({ found, count }))
  return { notes, forms: forms.sort((a, b) => b.count - a.count) }
}
