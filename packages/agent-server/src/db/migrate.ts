import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import { statements as first } from './migrations/0001-first.js'
import type { Sql } from './tables.js'

/** In order. A released migration is never edited. */
const migrations: string[][] = [first]

/**
 * Applies what is missing, all or nothing. Kysely's Migrator creates its own tables before it takes its lock, which
 * can fail when two processes start together; here the lock comes first.
 */
export async function migrate(sql: Sql): Promise<void> {
  await sql.transaction().execute(async (tx) => {
    await raw`select pg_advisory_xact_lock(hashtext('inkwarden migrations'))`.execute(tx)
    await raw`create table if not exists inkwarden_migrations (version integer primary key)`.execute(tx)
    const applied = (await raw`select version from inkwarden_migrations`.execute(tx)).rows.length
    if (applied > migrations.length) {
      throw new InkwardenError(
        'bad_setting',
        `A newer Inkwarden wrote this database: it is at version ${applied}, and this one reads up to ${migrations.length}.`,
        { remedy: 'Update Inkwarden. The database has not been changed.' },
      )
    }
    for (const [index, statements] of [...migrations.entries()].slice(applied)) {
      for (const statement of statements) await raw.raw(statement).execute(tx)
      await raw`insert into inkwarden_migrations values (${index + 1})`.execute(tx)
    }
  })
}
