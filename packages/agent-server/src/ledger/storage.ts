import type { StorageUse } from '@inkwarden/protocol'
import type { Sql } from '../db/tables.js'

export interface Storage {
  workspaceId: string
  /** Bytes of versions and assets that the workspace may hold. Text is not counted, so typing is never blocked. */
  storageQuota: number | null
}

export async function storageUse(sql: Sql, workspaceId: string): Promise<StorageUse> {
  const projects = sql.selectFrom('projects').select('id').where('workspaceId', '=', workspaceId)
  const bytesIn = (table: 'versions' | 'assetData') =>
    sql
      .selectFrom(table)
      .select((row) => row.fn.sum<number | null>('bytes').as('bytes'))
      .where('projectId', 'in', projects)
  const { versions, assets } = await sql
    .selectNoFrom([bytesIn('versions').as('versions'), bytesIn('assetData').as('assets')])
    .executeTakeFirstOrThrow()
  return { versions: versions ?? 0, assets: assets ?? 0 }
}

/** Call it in the transaction that stores the bytes: the workspace's other projects then wait their turn. */
export async function hasRoomFor(
  sql: Sql,
  { workspaceId, storageQuota }: Storage,
  bytes: number,
): Promise<boolean> {
  if (storageQuota === null) return true
  await sql
    .selectNoFrom((row) =>
      row.fn('pg_advisory_xact_lock', [row.fn('hashtext', [row.val(workspaceId)])]).as('held'),
    )
    .execute()
  const { versions, assets } = await storageUse(sql, workspaceId)
  return versions + assets + bytes <= storageQuota
}
