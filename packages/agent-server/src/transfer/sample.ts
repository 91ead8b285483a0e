import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { newId, references, StoryRecord, type PlainType } from '@inkwarden/protocol'
import { parse } from 'yaml'
import type { NoteSeed, ProjectSeed } from '../story/seed.js'
import { plainText } from '../text/index.js'
import { decodeText } from './decode.js'
import { filesAt } from './disk.js'
import { readFolder } from './import-folder.js'
import { allNotes, nest } from './sections.js'

type Written = Record<string, unknown> & { key?: string; title?: string; name?: string }

/** sample/records.yaml. It names a record by its `key`, title or name, and a block by some of its words. */
interface SampleRecords {
  records: Partial<Record<PlainType, Written[]>>
  /** By release: the notes that it reveals, and the paragraphs held back until it. */
  reveals: Record<string, { notes: string[]; paragraphs?: Record<string, string[]> }>
}

const folder = new URL('../../sample/', import.meta.url)

function blockWith(note: NoteSeed, words: string): { id?: string | null; reveal?: string | null } {
  const block = note.blocks.find((each) => plainText([each]).includes(words))
  if (!block) throw new Error(`The sample’s “${note.fields.title}” does not say “${words}”.`)
  return (block.attrs = { ...block.attrs, id: block.attrs?.id ?? newId() })
}

/** The novella that a new server opens with. Each call gives fresh ids. */
export function sampleProject(): ProjectSeed {
  const files = filesAt(fileURLToPath(folder)).flatMap(({ path, bytes }) =>
    bytes ? { path: path.slice(path.indexOf('/') + 1), text: decodeText(path, bytes) } : [],
  )
  const notes = nest(readFolder(files))
  const { records, reveals } = parse(readFileSync(new URL('records.yaml', folder), 'utf8')) as SampleRecords
  const titled = new Map(allNotes(notes).map((note) => [note.fields.title, note]))
  const noteTitled = (title: unknown): NoteSeed => titled.get(title as string) as NoteSeed
  const written = Object.entries(records).flatMap(([type, all]) =>
    all.map((fields) => ({ type: type as PlainType, id: newId(), fields })),
  )
  const ids = new Map<unknown, string>(
    written.map(({ id, fields }) => [fields.key ?? fields.title ?? fields.name, id]),
  )

  for (const [title, { notes: revealed, paragraphs = {} }] of Object.entries(reveals)) {
    for (const note of revealed) noteTitled(note).fields.release = ids.get(title)
    for (const [note, quotes] of Object.entries(paragraphs)) {
      for (const words of quotes) blockWith(noteTitled(note), words).reveal = ids.get(title)
    }
  }
  const made = written.map(({ type, id, fields: { key: _key, ...fields } }) => {
    const record = { ...fields }
    for (const { field, to, block } of references[type].filter((reference) => reference.field in fields)) {
      record[field] = to === 'note' ? noteTitled(fields[field]).id : ids.get(fields[field])
      if (block && block in fields)
        record[block] = blockWith(noteTitled(fields[field]), fields[block] as string).id
    }
    return StoryRecord.parse({ type, id, origin: 'person', trusted: true, ...record })
  })
  return { title: 'The Drowned Hour', notes, records: made }
}
