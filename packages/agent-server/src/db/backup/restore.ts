import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import split from 'split2'
import { z } from 'zod'
import { applyMigrations, lockVersion, refuseNewer } from '../migrate.js'
import type { Sql } from '../tables.js'
import {
  backupFormat,
  contentsOf,
  tablesOf,
  type BackupLine,
  type Contents,
  type Row,
  type Table,
} from './format.js'

const unusable = (path: string, why: string, cause?: unknown): InkwardenError =>
  new InkwardenError('bad_file', `${path} ${why}`, {
    remedy: 'Choose a file that “inkwarden backup” wrote. Nothing has been changed.',
    cause,
  })

/** PostgreSQL checks the rows, and gzip that they are as they were written. */
const Line = z.union([
  z.object({ inkwarden: z.literal('backup'), format: z.int(), schema: z.int().min(1) }),
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ rows: z.array(z.unknown()) }),
  z.object({ end: z.object({ rows: z.int() }) }),
])

const parseLine = (text: string): unknown => Line.parse(JSON.parse(text))

async function* linesIn(path: string): AsyncGenerator<BackupLine> {
  try {
    yield* pipeline(createReadStream(path), createGunzip(), split(parseLine), () => undefined)
  } catch (cause) {
    const why =
      cause instanceof Error && 'syscall' in cause
        ? `cannot be read: ${cause.message}`
        : 'is not a backup, or is damaged.'
    throw unusable(path, why, cause)
  }
}

/** SQL's classes 22 and 23: a value that its type refuses, or a row that a constraint does. */
const isBadData = (error: unknown): boolean =>
  error instanceof Error && 'code' in error && /^2[23]/.test(String(error.code))

function insertRows(tx: Sql, { name, columns }: Table, rows: readonly Row[]): Promise<unknown> {
  const names = raw.join(columns.map((column) => raw.id(column.name)))
  const values = raw.join(columns.map(({ type }, at) => raw`(given ->> ${raw.lit(at)})::${raw.raw(type)}`))
  return raw`insert into ${raw.id(name)} (${names}) overriding system value
    select ${values} from json_array_elements(${JSON.stringify(rows)}::text::json) as given`.execute(tx)
}

/** Makes the tables as they were when the backup was written, and fills them. Returns their version. */
async function load(tx: Sql, path: string): Promise<number> {
  const lines = linesIn(path)
  const header = (await lines.next()).value as BackupLine | undefined
  if (!header || !('inkwarden' in header)) throw unusable(path, 'is not a backup.')
  if (header.format > backupFormat) {
    const remedy = 'Update Inkwarden. Nothing has been changed.'
    throw new InkwardenError('bad_file', `A newer Inkwarden wrote ${path}.`, { remedy })
  }
  refuseNewer(header.schema, 'backup')

  for (const { name } of (await tablesOf(tx)).reverse()) await raw`drop table ${raw.id(name)}`.execute(tx)
  await raw`delete from inkwarden_migrations`.execute(tx)
  await applyMigrations(tx, 0, header.schema)
  const tables = await tablesOf(tx)
  let table: Table | undefined
  let [count, expected] = [0, -1]
  for await (const line of lines) {
    if ('table' in line) {
      table = tables.find(
        ({ name, columns }) =>
          name === line.table && columns.map((column) => column.name).join() === line.columns.join(),
      )
      if (!table) throw unusable(path, 'holds a table that does not fit its version.')
    } else if ('rows' in line && table) {
      // gzip's checksum comes last, so damage can get this far.
      await insertRows(tx, table, line.rows).catch((cause: unknown) => {
        throw isBadData(cause) ? unusable(path, 'is damaged.', cause) : cause
      })
      count += line.rows.length
    } else if ('end' in line) expected = line.end.rows
  }
  if (count !== expected) throw unusable(path, 'is incomplete.')
  for (const { name, columns } of tables) {
    for (const column of columns.filter(({ identity }) => identity)) {
      await raw`select setval(pg_get_serial_sequence(${name}, ${column.name}), max(${raw.id(column.name)})) from ${raw.id(name)}`.execute(
        tx,
      )
    }
  }
  return header.schema
}

export interface Restored extends Contents {
  /** Model keys, which open only with the secret that sealed them. */
  sealedKeys: number
}

/** Fills a database that has no accounts from a backup, and brings it up to date. All or nothing. */
export async function restoreBackup(sql: Sql, path: string): Promise<Restored> {
  return sql.transaction().execute(async (tx) => {
    await lockVersion(tx)
    await raw`lock table users`.execute(tx)
    if ((await contentsOf(tx)).accounts > 0) {
      throw new InkwardenError(
        'conflict',
        'This database has accounts, and a restore never overwrites any.',
        {
          remedy:
            'Restore into a new data folder or an empty database. --replace sets a folder’s database aside.',
        },
      )
    }
    await applyMigrations(tx, await load(tx, path))
    // Text that a browser has cached since the backup must not be synced into it.
    await tx
      .updateTable('branches')
      .set({ epoch: raw`gen_random_uuid()::text` })
      .execute()
    const keys = tx.selectFrom('modelSettings').select('userId').where('sealedKey', 'is not', null)
    return { ...(await contentsOf(tx)), sealedKeys: (await keys.execute()).length }
  })
}
