import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sql } from './tables.js'

const newSecret = (): string => randomBytes(32).toString('base64url')

/** 256 random bits in base64url, made on first use and the same for every process on this database. */
export async function secret(sql: Sql, name: string): Promise<string> {
  const find = sql.selectFrom('secrets').select('value').where('name', '=', name)
  const known = await find.executeTakeFirst()
  if (known) return known.value
  await sql
    .insertInto('secrets')
    .values({ name, value: newSecret() })
    .onConflict((conflict) => conflict.doNothing())
    .execute()
  return (await find.executeTakeFirstOrThrow()).value
}

/** A secret that a copy of the database must not reveal, as a file in the data folder. Hold the folder's lock. */
export function folderSecret(directory: string, name: string): string {
  const path = join(directory, name)
  if (!existsSync(path)) {
    writeFileSync(`${path}.new`, newSecret(), { mode: 0o600, flush: true })
    renameSync(`${path}.new`, path)
  }
  return readFileSync(path, 'utf8').trim()
}
