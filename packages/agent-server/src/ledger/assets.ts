import { createHash } from 'node:crypto'
import { assetRules, mainBranch } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import type { Sql } from '../db/tables.js'
import { identify } from './asset-types.js'
import type { Draft } from './draft.js'
import { isRecordEffect, type Effect } from './effects.js'
import { hasRoomFor, type Storage } from './storage.js'

export function noRoomFor(noun: string): InkwardenError {
  return new InkwardenError('storage_full', `The workspace has no room for ${noun}.`, {
    remedy: 'Empty the trash, delete some versions, or ask for a larger quota.',
  })
}

export function hashOf(data: Uint8Array): string {
  return createHash('sha256').update(data).digest('hex')
}

/** Stores a file's bytes, once for a project, and returns their hash. Call it in the transaction that makes the record. */
export async function storeAsset(
  sql: Sql,
  projectId: string,
  storage: Storage,
  data: Uint8Array,
): Promise<string> {
  const { kind, mediaType } = await identify(data)
  const hash = hashOf(data)
  const held = sql
    .selectFrom('assetData')
    .select('hash')
    .where((row) => row.and({ projectId, hash }))
  if (await held.executeTakeFirst()) return hash
  if (!(await hasRoomFor(sql, storage, data.length))) throw noRoomFor(`this ${assetRules[kind].noun}`)
  await sql.insertInto('assetData').values({ projectId, hash, mediaType, bytes: data.length, data }).execute()
  return hash
}

/** Deletes the bytes that no record names and no undo or redo would bring back. An open branch may need any of them. */
export async function sweepAssets({ sql, base, story }: Draft): Promise<void> {
  const { projectId } = base.branch
  const open = sql
    .selectFrom('branches')
    .select('id')
    .where((row) => row.and({ projectId, state: 'open' }))
    .where('id', '!=', mainBranch)
  if (await open.executeTakeFirst()) return
  const rows = await sql.selectFrom('assetData').select('hash').where('projectId', '=', projectId).execute()
  const loose = new Set(rows.map(({ hash }) => hash))
  for (const { hash } of story.all('asset')) loose.delete(hash)
  if (loose.size === 0) return

  const entries = await sql
    .selectFrom('entries')
    .innerJoin('cards', 'cards.id', 'entries.cardId')
    .select('effects')
    .where('projectId', '=', projectId)
    .where(raw`effects::text`, 'like', '%"type":"asset"%')
    .execute()
  for (const { id, before, after } of entries
    .flatMap(({ effects }) => effects as Effect[])
    .filter(isRecordEffect)) {
    if (before?.type === 'asset' && (!after || story.has(id))) loose.delete(before.hash)
  }
  if (loose.size === 0) return
  await sql
    .deleteFrom('assetData')
    .where('projectId', '=', projectId)
    .where('hash', '=', (row) => row.fn.any(row.val([...loose])))
    .execute()
}
