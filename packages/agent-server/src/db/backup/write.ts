import { randomUUID } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import { versionOf } from '../migrate.js'
import type { Sql } from '../tables.js'
import { backupFormat, tablesOf, type BackupLine, type Row } from './format.js'

/** Rows are fetched in batches of about this many characters, going by the size of those before. */
const batchCharacters = 1_000_000
const mostRows = 2_000

const line = (value: BackupLine): string => `${JSON.stringify(value)}\n`

async function* linesOf(tx: Sql): AsyncGenerator<string> {
  await raw`set local datestyle = 'ISO'`.execute(tx)
  await raw`set local bytea_output = 'hex'`.execute(tx)
  yield line({
    inkwarden: 'backup',
    format: backupFormat,
    schema: await versionOf(tx),
    createdAt: new Date().toISOString(),
  })
  let total = 0
  for (const { name, columns } of await tablesOf(tx)) {
    yield line({ table: name, columns: columns.map((column) => column.name) })
    const texts = raw.join(columns.map((column) => raw`${raw.id(column.name)}::text`))
    await raw`declare backup no scroll cursor for select to_json(array[${texts}]) as texts from ${raw.id(name)}`.execute(
      tx,
    )
    // Small files say nothing of the next, and a few dozen large ones would outgrow a string.
    const most = name === 'asset_data' ? 1 : mostRows
    for (let count = 1; ;) {
      const { rows } = await raw<{ texts: Row }>`fetch ${raw.lit(count)} from backup`.execute(tx)
      if (rows.length === 0) break
      total += rows.length
      const batch = line({ rows: rows.map((row) => row.texts) })
      yield batch
      count = Math.max(1, Math.min(count * 2, most, Math.floor((count * batchCharacters) / batch.length)))
    }
    await raw`close backup`.execute(tx)
  }
  yield line({ end: { rows: total } })
}

/** Writes all that a transaction sees. The file appears only once it is whole and on disk, readable by its owner alone. */
export async function writeBackupIn(tx: Sql, path: string): Promise<void> {
  const draft = `${path}.${randomUUID()}.part`
  try {
    await pipeline(linesOf(tx), createGzip(), createWriteStream(draft, { mode: 0o600, flush: true }))
    await rename(draft, path)
  } catch (cause) {
    await rm(draft, { force: true })
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause
    throw new InkwardenError('bad_file', `${path} cannot be written: ${cause.message}`, {
      remedy: 'Choose another place, or make room there.',
      cause,
    })
  }
}

/** The database as it is at one moment, whatever is written meanwhile. */
export function writeBackup(sql: Sql, path: string): Promise<void> {
  return sql
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute((tx) => writeBackupIn(tx, path))
}
