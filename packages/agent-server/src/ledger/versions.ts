import { randomUUID } from 'node:crypto'
import type { Version } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { countWords, plainText } from '../text/index.js'
import type { Draft } from './draft.js'

export interface Storage {
  workspaceId: string
  /** Bytes of versions that the workspace may hold. */
  storageQuota: number | null
}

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
  if (storage.storageQuota !== null && (await bytesUsed(draft, storage)) + bytes > storage.storageQuota)
    return undefined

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

async function bytesUsed({ sql }: Draft, { workspaceId }: Storage): Promise<number> {
  const { used } = await sql
    .selectFrom('versions')
    .innerJoin('projects', 'projects.id', 'versions.projectId')
    .select((row) => row.fn.sum<number | null>('bytes').as('used'))
    .where('workspaceId', '=', workspaceId)
    .executeTakeFirstOrThrow()
  return used ?? 0
}
