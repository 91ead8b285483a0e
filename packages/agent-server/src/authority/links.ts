import { setImmediate } from 'node:timers/promises'
import { Draft } from '../ledger/draft.js'
import { inBatches } from '../ledger/record-log.js'
import { placesIn } from '../story/links-mentions.js'
import { proseOf, type Prose } from '../story/links-prose.js'
import { Links } from '../story/links.js'
import { readBlocks } from '../text/index.js'
import type { TextHead } from '../text/log.js'
import { paced } from './paced.js'
import type { Reading } from './reading.js'

/** So each text is read once for each change to it, and its Y.Doc need not stay in memory. */
const known = new WeakMap<TextHead, Prose>()

/** A whole book is read a little at a time, so typing is saved meanwhile, and in turns, so two requests read it once. */
const notesAtOnce = 20
const turns = new WeakMap<ReadonlyMap<string, TextHead>, Promise<void>>()

/**
 * The links of a reading or a draft, as if pending suggestions were accepted. With `noteIds` only those notes are
 * read, which is enough for the links that lead out of them.
 */
export async function linksOf(source: Reading | Draft, noteIds?: Iterable<string>): Promise<Links> {
  const { story } = source
  const ids = [...(noteIds ?? story.binder.map(({ note }) => note.id))]
  if (!(source instanceof Draft)) return new Links(story, await readTexts(source, ids))
  const texts = await committedTexts(
    source,
    ids.filter((id) => !source.changedText(id)),
  )
  for (const id of ids) {
    if (source.changedText(id)) texts.set(id, proseOf(readBlocks(await source.text(id), 'proposed')))
  }
  return new Links(story, texts)
}

/** Finds the names in every text, ahead of a question about mentions. Any new name has them all found again. */
export async function withMentions(links: Links): Promise<Links> {
  await paced(links.texts.keys(), (id) => placesIn(links, id))
  return links
}

/** The links of what a draft was drafted on. */
export async function linksBefore(draft: Draft, noteIds: Iterable<string>): Promise<Links> {
  return new Links(draft.base.story, await committedTexts(draft, noteIds))
}

/** It takes no turn with the readings: one of those may be waiting for the connection that the draft holds. */
async function committedTexts(draft: Draft, noteIds: Iterable<string>): Promise<Map<string, Prose>> {
  const { heads } = draft.base
  const written = [...noteIds].filter((id) => heads.has(id))
  for (const batch of inBatches(
    written.filter((id) => !known.has(heads.get(id)!)),
    notesAtOnce,
  )) {
    await draft.load(batch)
    for (const id of batch)
      known.set(heads.get(id)!, proseOf(readBlocks((await draft.committed(id)).doc, 'proposed')))
    if (batch.length === notesAtOnce) await setImmediate()
  }
  return new Map(written.map((id) => [id, known.get(heads.get(id)!)!]))
}

async function readTexts(reading: Reading, noteIds: readonly string[]): Promise<Map<string, Prose>> {
  const { heads } = reading.view
  const written = noteIds.filter((id) => heads.has(id))
  const isUnread = (id: string): boolean => !known.has(heads.get(id)!)
  async function read(batch: string[]): Promise<void> {
    const notes = batch.filter(isUnread).map((id) => reading.story.note(id))
    for await (const { note, blocks } of reading.blocksOf(notes, 'proposed')) {
      known.set(heads.get(note.id)!, proseOf(blocks))
    }
  }
  for (const batch of inBatches(written.filter(isUnread), notesAtOnce)) {
    const turn = (turns.get(heads) ?? Promise.resolve()).then(() => read(batch))
    turns.set(
      heads,
      turn.catch(() => {}),
    )
    await turn
    await setImmediate()
  }
  return new Map(written.map((id) => [id, known.get(heads.get(id)!)!]))
}
