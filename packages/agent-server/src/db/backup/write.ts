import { pipeline } from 'node:stream'
import { createGzip } from 'node:zlib'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import type { Database } from '../database.js'
import { writeWhole } from '../disk.js'
import { refuseNewer, versionOf } from '../migrate.js'
import type { Sql } from '../tables.js'
import { backupFormat, contentsOf, tablesOf, type BackupLine, type Contents, type Row } from './format.js'

/** Rows are fetched in batches of about this many characters, going by the size of those before. */
const batchCharacters = 1_000_000
const mostRows = 2_000

const line = (value: BackupLine): string => `${JSON.stringify(value)}\n`

async function* linesOf(tx: Sql, signal?: AbortSignal): AsyncGenerator<string> {
  await raw`set local datestyle = 'ISO'`.execute(tx)
  await raw`set local timezone = 'UTC'`.execute(tx)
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
      signal?.throwIfAborted()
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

/** Writes all that a transaction sees. The file appears only once it is whole, readable by its owner alone. */
export async function writeBackupIn(tx: Sql, path: string, signal?: AbortSignal): Promise<void> {
  // A failure on the way reaches the reader of the last stream.
  const bytes = pipeline(linesOf(tx, signal), createGzip(), () => undefined)
  await writeWhole(path, bytes, 0o600).finally(() => bytes.destroy())
}

/** The database as it is at one moment, whatever is written meanwhile. Returns what that holds. */
export function writeBackup(database: Database, path: string, signal?: AbortSignal): Promise<Contents> {
  return database.atOneMoment(async (tx) => {
    const contents = await contentsOf(tx)
    // A mistyped --data or DATABASE_URL would otherwise put an empty backup in the place of a good one.
    if (contents.accounts === 0) {
      const remedy = 'Check --data or DATABASE_URL.'
      throw new InkwardenError('not_found', 'This database has no accounts to back up.', { remedy })
    }
    // It would have tables that we do not know.
    refuseNewer(await versionOf(tx), 'database')
    await writeBackupIn(tx, path, signal)
    return contents
  })
}
