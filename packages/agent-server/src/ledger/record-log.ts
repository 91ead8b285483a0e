import { mainBranch, type StoryRecord } from '@inkwarden/protocol'
import { sql as raw } from 'kysely'
import type { Sql } from '../db/tables.js'
import type { Branch } from '../text/log.js'

export interface RecordRow {
  id: string
  data: StoryRecord | null
}

/** A statement takes 65,535 parameters at most, and PGlite half that. */
export function inBatches<Row>(rows: readonly Row[], size = 500): Row[][] {
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, batch) =>
    rows.slice(batch * size, (batch + 1) * size),
  )
}

/** The records that were written on this branch itself after a revision. */
export function readRecords(sql: Sql, branch: Branch, after: number): Promise<RecordRow[]> {
  return sql
    .selectFrom('records')
    .select(['id', 'data'])
    .where((row) => row.and({ projectId: branch.projectId, branchId: branch.id }))
    .where('revision', '>', after)
    .execute()
}

/** Main's records as they stood at an open branch's fork: all of them, or some. */
export function readBase(
  sql: Sql,
  projectId: string,
  forkRevision: number,
  ids?: string[],
): Promise<RecordRow[]> {
  const replaced = sql
    .selectFrom('recordBases')
    .select(['id', 'data'])
    .where('projectId', '=', projectId)
    .where('revision', '<=', forkRevision)
    .where('replacedAt', '>', forkRevision)
    .$if(ids !== undefined, (query) => query.where('id', 'in', ids ?? []))
  return sql
    .selectFrom('records')
    .select(['id', 'data'])
    .where((row) => row.and({ projectId, branchId: mainBranch }))
    .where('revision', '<=', forkRevision)
    .$if(ids !== undefined, (query) => query.where('id', 'in', ids ?? []))
    .unionAll(replaced)
    .execute()
}

/** Like `readRecords`. From before a branch's fork, it has all that the branch inherits as well. */
export async function readSeen(sql: Sql, branch: Branch, after: number): Promise<RecordRow[]> {
  const { projectId, forkRevision } = branch
  const own = await readRecords(sql, branch, after)
  if (forkRevision === null || after >= forkRevision) return own
  const inherited = await readBase(sql, projectId, forkRevision)
  return [...new Map([...inherited, ...own].map((row) => [row.id, row])).values()]
}

/** `pinned` is the newest open fork. Main first saves any state that a fork still stands on. */
export async function writeRecords(
  sql: Sql,
  branch: Branch,
  revision: number,
  rows: readonly RecordRow[],
  pinned: number,
): Promise<void> {
  const { projectId, id: branchId } = branch
  for (const batch of inBatches(rows)) {
    if (branchId === mainBranch && pinned > 0) {
      const standing = sql
        .selectFrom('records')
        .select(['projectId', 'id', 'data', 'revision', raw<number>`${revision}::integer`.as('replacedAt')])
        .where((row) => row.and({ projectId, branchId }))
        .where(
          'id',
          'in',
          batch.map(({ id }) => id),
        )
        .where('revision', '<=', pinned)
      await sql
        .insertInto('recordBases')
        .columns(['projectId', 'id', 'data', 'revision', 'replacedAt'])
        .expression(standing)
        .execute()
    }
    await sql
      .insertInto('records')
      .values(
        batch.map(({ id, data }) => ({
          projectId,
          branchId,
          id,
          revision,
          data: data && JSON.stringify(data),
        })),
      )
      .onConflict((conflict) =>
        conflict
          .columns(['projectId', 'branchId', 'id'])
          .doUpdateSet((row) => ({ data: raw`excluded.data`, revision: row.ref('excluded.revision') })),
      )
      .execute()
  }
}
