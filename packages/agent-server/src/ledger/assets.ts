import { createHash } from 'node:crypto'
import { pictureBytes, pictureTypes } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import type { Sql } from '../db/tables.js'
import type { Draft } from './draft.js'
import { isRecordEffect, type Effect } from './effects.js'
import { hasRoomFor, type Storage } from './storage.js'

export function pictureTooLarge(): InkwardenError {
  return new InkwardenError('too_large', `A picture can be at most ${pictureBytes / 1e6} MB.`, {
    remedy: 'Save it at a smaller size, or as a JPEG.',
  })
}

export function hashOf(data: Uint8Array): string {
  return createHash('sha256').update(data).digest('hex')
}

/**
 * Stores a picture's bytes, once for a project, and returns their hash. Its type is read from the content, never
 * from a name or a header. Call it in the transaction that makes the asset record.
 */
export async function storeAsset(
  sql: Sql,
  projectId: string,
  storage: Storage,
  data: Uint8Array,
): Promise<string> {
  if (data.length > pictureBytes) throw pictureTooLarge()
  const { fileTypeFromBuffer } = await import('file-type')
  const mediaType = (await fileTypeFromBuffer(data).catch(() => undefined))?.mime
  if (!mediaType || !pictureTypes.includes(mediaType)) {
    throw new InkwardenError('bad_file', 'That file is not a picture that can be used here.', {
      remedy: 'Choose a PNG, JPEG, WebP, AVIF or GIF.',
    })
  }
  const hash = hashOf(data)
  const held = sql
    .selectFrom('assetData')
    .select('hash')
    .where((row) => row.and({ projectId, hash }))
  if (await held.executeTakeFirst()) return hash
  if (!(await hasRoomFor(sql, storage, data.length))) {
    throw new InkwardenError('storage_full', 'The workspace has no room for this picture.', {
      remedy: 'Empty the trash, delete some versions, or ask for a larger quota.',
    })
  }
  await sql.insertInto('assetData').values({ projectId, hash, mediaType, bytes: data.length, data }).execute()
  return hash
}

/** Deletes the bytes that no record names and no undo or redo would bring back. An open branch may need any of them. */
export async function sweepAssets({ sql, base, story }: Draft): Promise<void> {
  if (base.pinned !== 0) return
  const { projectId } = base.branch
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
