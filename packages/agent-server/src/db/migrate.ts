import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import { statements as first } from './migrations/0001-first.js'
import type { Sql } from './tables.js'

/** In order. A released migration is never edited. */
export const migrations: string[][] = [first]

/** Every table that a migration has made. The database may be shared with an application that has others. */
export const tableNames: string[] = migrations
  .flat()
  .flatMap((statement) => /create table (\w+)/.exec(statement)?.[1] ?? [])

/**
 * How many migrations have been applied. Holds the migration lock until the transaction ends. Kysely's Migrator
 * creates its own tables before it takes its lock, which can fail when two processes start together.
 */
export async function lockVersion(tx: Sql): Promise<number> {
  await raw`select pg_advisory_xact_lock(hashtext('inkwarden migrations'))`.execute(tx)
  await raw`create table if not exists inkwarden_migrations (version integer primary key)`.execute(tx)
  return versionOf(tx)
}

export async function versionOf(sql: Sql): Promise<number> {
  return (await raw`select version from inkwarden_migrations`.execute(sql)).rows.length
}

export function refuseNewer(version: number, what: string): void {
  if (version <= migrations.length) return
  throw new InkwardenError(
    'bad_setting',
    `A newer Inkwarden wrote this ${what}: it is at version ${version}, and this one reads up to ${migrations.length}.`,
    {
      remedy: 'Update Inkwarden. The database has not been changed.',
    },
  )
}

export async function applyMigrations(tx: Sql, from: number, to = migrations.length): Promise<void> {
  for (const [index, statements] of [...migrations.entries()].slice(from, to)) {
    for (const statement of statements) await raw.raw(statement).execute(tx)
    await raw`insert into inkwarden_migrations values (${index + 1})`.execute(tx)
  }
}

/** Applies what is missing, all or nothing. `beforeChanging` runs first if there is data to be migrated. */
export async function migrate(sql: Sql, beforeChanging?: (tx: Sql) => Promise<void>): Promise<void> {
  await sql.transaction().execute(async (tx) => {
    const version = await lockVersion(tx)
    refuseNewer(version, 'database')
    if (version > 0 && version < migrations.length) await beforeChanging?.(tx)
    await applyMigrations(tx, version)
  })
}
