import { sql as raw } from 'kysely'
import { tableNames } from '../migrate.js'
import type { Sql } from '../tables.js'

/*
 * A backup is gzipped lines of JSON: a header, then for each table its heading and batches of rows, then an ending.
 * Every value is PostgreSQL's own text for it, which all its versions read, so a backup outlives any one of them.
 */

export const backupFormat = 1

export type Row = (string | null)[]

export type BackupLine =
  /** `schema` is the number of migrations that the tables had been through. */
  | { inkwarden: 'backup'; format: number; schema: number; createdAt: string }
  | { table: string; columns: string[] }
  | { rows: Row[] }
  | { end: { rows: number } }

export interface Table {
  name: string
  columns: { name: string; type: string; identity: boolean }[]
}

export interface Contents {
  accounts: number
  projects: number
}

export async function contentsOf(sql: Sql): Promise<Contents> {
  if ((await raw`select where to_regclass('inkwarden_migrations') is null`.execute(sql)).rows.length > 0)
    return { accounts: 0, projects: 0 }
  const count = (table: string) => raw<number>`(select count(*) from ${raw.id(table)})`
  return sql
    .selectNoFrom([count('users').as('accounts'), count('projects').as('projects')])
    .executeTakeFirstOrThrow()
}

/** Our tables as the database has them, each after those that it refers to. */
export async function tablesOf(sql: Sql): Promise<Table[]> {
  const { rows } = await raw<Table & { needs: string[] | null }>`
    select name,
      (select json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod), 'identity', attidentity <> '') order by attnum)
        from pg_attribute where attrelid = to_regclass(name) and attnum > 0 and not attisdropped) as columns,
      (select json_agg(confrelid::regclass::text) from pg_constraint where conrelid = to_regclass(name) and contype = 'f') as needs
    from unnest(${raw.lit(`{${tableNames.join()}}`)}::text[]) as name where to_regclass(name) is not null`.execute(
    sql,
  )
  const ordered = new Set<Table>()
  const visited = new Set<string>()
  const visit = (name: string): void => {
    const table = rows.find((row) => row.name === name)
    if (!table || visited.has(name)) return
    visited.add(name)
    table.needs?.forEach(visit)
    ordered.add(table)
  }
  for (const { name } of rows) visit(name)
  return [...ordered]
}
