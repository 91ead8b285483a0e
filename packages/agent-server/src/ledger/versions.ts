import { randomUUID } from 'node:crypto'
import type { Version } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { countWords, plainText } from '../text/index.js'
import type { Draft } from './draft.js'
import { hasRoomFor, type Storage } from './storage.js'

export interface NewVersion extends Pick<Version, 'kind' | 'title'> {
  noteId: string
  blocks: BlockJson[]
  runId?: string
}

/** Saves a copy of a note's text. Returns nothing, and saves nothing, if the workspace has no room for it. */
export async function saveVersion(
  draft: Draft,
  storage: Storage,
  version: NewVersion,
): Promise<Version | undefined> {
  const { projectId, id: branchId } = draft.base.branch
  const blocks = JSON.stringify(version.blocks)
  const bytes = Buffer.byteLength(blocks)
  if (!(await hasRoomFor(draft.sql, storage, bytes))) return undefined

  const saved = {
    id: randomUUID(),
    kind: version.kind,
    title: version.title,
    words: countWords(plainText(version.blocks)),
  }
  const { createdAt } = await draft.sql
    .insertInto('versions')
    .values({ ...version, ...saved, projectId, branchId, blocks, bytes })
    .returning('createdAt')
    .executeTakeFirstOrThrow()
  return { ...saved, createdAt: createdAt.toISOString() }
}
