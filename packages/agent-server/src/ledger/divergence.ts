import { isDeepStrictEqual } from 'node:util'
import type { StoryRecord } from '@inkwarden/protocol'
import * as Y from 'yjs'
import type { Sql } from '../db/tables.js'
import { applyUpdates, readUpdates } from '../text/log.js'
import { inBatches, readBase, readRecords } from './record-log.js'
import type { View } from './views.js'

/** A note's text at the fork, and as the branch has it. */
export interface TextPair {
  atFork: Y.Doc
  now: Y.Doc
}

/** How a branch differs from its fork. Reading it costs what has changed, whatever the size of the book. */
export interface Divergence {
  /** The touched records as they were at the fork. */
  base: Map<string, StoryRecord>
  touched: Set<string>
  /** By note id. */
  texts: Map<string, TextPair>
}

export function writtenSince({ heads }: View, revision: number): string[] {
  return [...heads].filter(([, head]) => head.revision > revision).map(([id]) => id)
}

export async function divergenceOf(sql: Sql, side: View): Promise<Divergence> {
  const { branch, story } = side
  const forkRevision = branch.forkRevision ?? 0
  const written = writtenSince(side, forkRevision).filter((id) => story.records.has(id))
  const stored = (await readRecords(sql, branch, forkRevision)).map(({ id }) => id)
  const base = new Map<string, StoryRecord>()
  for (const ids of inBatches([...new Set([...stored, ...written])])) {
    for (const { id, data } of await readBase(sql, branch.projectId, forkRevision, ids))
      if (data) base.set(id, data)
  }
  const texts = new Map<string, TextPair>()
  for (const ids of inBatches(written, 100)) {
    const updates = await readUpdates(sql, branch, ids, 0)
    for (const id of ids) {
      const own = updates.filter(({ noteId }) => noteId === id)
      const atFork = applyUpdates(
        new Y.Doc(),
        own.filter(({ revision }) => revision <= forkRevision),
      )
      texts.set(id, { atFork, now: applyUpdates(new Y.Doc(), own) })
    }
  }
  const differing = stored.filter((id) => !isDeepStrictEqual(base.get(id), story.records.get(id)))
  return { base, texts, touched: new Set([...differing, ...written]) }
}
