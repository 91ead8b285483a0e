import { Note, NoteFields, plainTypes, Story, StoryRecord, type Anchor } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import { generateNKeysBetween } from 'fractional-indexing'
import * as Y from 'yjs'
import { z } from 'zod'
import { newNote } from '../story/binder.js'
import { brokenBy } from '../story/integrity.js'
import { parse } from '../story/parse.js'
import type { NoteSeed, ProjectSeed, WholeProject } from '../story/seed.js'
import { anchorOver } from '../text/anchors.js'
import { seedDoc } from '../text/document.js'
import { trackedFlow, type Span } from '../text/flow.js'
import { countDocWords } from '../text/index.js'
import { fits, noteTooLarge, piecesIn } from '../text/size.js'

/* Between a seed and what is stored of it. This is the slow part of making a project, and needs no database. */

export const storyOf = (records: readonly StoryRecord[]): Story =>
  new Story(new Map(records.map((record) => [record.id, record])))

export function storedText(noteId: string, doc: Y.Doc): WholeProject['texts'][number] {
  const data = Y.encodeStateAsUpdate(doc)
  if (!fits({ bytes: data.length, pieces: piecesIn(doc) })) throw noteTooLarge()
  return { noteId, data, words: countDocWords(doc) }
}

/** Tracking in the seed's blocks is kept. `passages` gives comments, by id, the cells of their notes to hold on to. */
export function grow(
  seed: ProjectSeed,
  origin: Note['origin'],
  passages: ReadonlyMap<string, Span> = new Map(),
): WholeProject {
  const planted = plant(seed.notes, null, origin)
  const others = (seed.records ?? []).map((record) => parse(StoryRecord, record))
  const story = storyOf([...planted.map(({ note }) => note), ...others])
  const broken = brokenBy(story, story.records.keys())
  if (broken) throw new InkwardenError('invalid_change', broken)

  const anchors = new Map<string, Anchor | undefined>()
  const texts = planted.flatMap(({ note, blocks }) => {
    if (blocks.length === 0) return []
    const doc = seedDoc(trackedFlow(blocks))
    for (const { record } of story.dependants(note.id)) {
      const span = passages.get(record.id)
      if (span) anchors.set(record.id, anchorOver(doc, span))
    }
    return storedText(note.id, doc)
  })
  const records = [...story.records.values()].map((record) => {
    const anchor = anchors.get(record.id)
    return anchor ? { ...record, anchor } : record
  })
  return { title: seed.title, records, texts, versions: [], assets: [] }
}

function plant(
  seeds: readonly NoteSeed[],
  parent: string | null,
  origin: Note['origin'],
): { note: Note; blocks: BlockJson[] }[] {
  const orders = generateNKeysBetween(null, null, seeds.length)
  return seeds.flatMap(({ id, fields, canon = 'draft', blocks, children }, index) => {
    const made = newNote(id, fields, { parent, order: orders[index] as string }, { origin, trusted: true })
    return [{ note: parse(Note, { ...made, canon }), blocks }, ...plant(children, id, origin)]
  })
}

const OwnFields = z.object(NoteFields.shape)

/** Without the trash. */
export function seedFrom(
  title: string,
  story: Story,
  blocksOf: (noteId: string) => BlockJson[],
): ProjectSeed {
  const below = (parent: string | null): NoteSeed[] =>
    story.children(parent).map((note) => ({
      id: note.id,
      fields: OwnFields.parse(note),
      canon: note.canon,
      blocks: blocksOf(note.id),
      children: below(note.id),
    }))
  const records = [...plainTypes, 'comment' as const].flatMap((type): readonly StoryRecord[] =>
    story.all(type),
  )
  return { title, notes: below(null), records }
}
