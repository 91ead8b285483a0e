import { mainBranch } from '@inkwarden/protocol'
import type { Expression, ExpressionBuilder, SqlBool } from 'kysely'
import * as Y from 'yjs'
import type { Sql, Tables } from '../db/tables.js'

/** A line of history: main, or a branch that overlays main as it stood at `forkRevision`. */
export interface Branch {
  projectId: string
  id: string
  forkRevision: number | null
  epoch: string
}

/** Where a note's text stands. A note that has never had text has none. */
export interface TextHead {
  revision: number
  words: number
}

/** The updates that make up a branch's texts. */
export function seenFrom(row: ExpressionBuilder<Tables, 'textUpdates'>, branch: Branch): Expression<SqlBool> {
  const own = row('branchId', '=', branch.id)
  const inherited = row('branchId', '=', mainBranch).and('revision', '<=', branch.forkRevision ?? 0)
  return row('projectId', '=', branch.projectId).and(branch.forkRevision === null ? own : own.or(inherited))
}

export interface UpdateRow {
  noteId: string
  revision: number
  data: Uint8Array
}

export function readUpdates(
  sql: Sql,
  branch: Branch,
  noteIds: readonly string[],
  after: number,
): Promise<UpdateRow[]> {
  return sql
    .selectFrom('textUpdates')
    .select(['noteId', 'revision', 'data'])
    .where((row) => seenFrom(row, branch))
    .where('noteId', 'in', noteIds)
    .where('revision', '>', after)
    .orderBy('revision')
    .execute()
}

/** The heads of the notes whose text has changed after a revision. */
export function readHeads(
  sql: Sql,
  branch: Branch,
  after: number,
): Promise<(TextHead & { noteId: string })[]> {
  return sql
    .selectFrom('textUpdates')
    .distinctOn('noteId')
    .select(['noteId', 'revision', 'words'])
    .where((row) => seenFrom(row, branch))
    .where('revision', '>', after)
    .orderBy('noteId')
    .orderBy('revision', 'desc')
    .execute()
}

export function applyUpdates(doc: Y.Doc, updates: readonly { data: Uint8Array }[]): Y.Doc {
  Y.transact(doc, () => updates.forEach(({ data }) => Y.applyUpdate(doc, data)), null, false)
  return doc
}

/**
 * Deletes a note's newest updates on main, and returns the one to store in their place, which leads to `doc`. Updates
 * up to `pinned`, the newest open fork, stay as they are: garbage-collected state could not rebuild a merge base.
 */
export async function compact(
  sql: Sql,
  projectId: string,
  noteId: string,
  doc: Y.Doc,
  pinned: number,
): Promise<Uint8Array> {
  const atFork = await readUpdates(sql, { projectId, id: '', forkRevision: pinned, epoch: '' }, [noteId], 0)
  await sql
    .deleteFrom('textUpdates')
    .where((row) => row.and({ projectId, branchId: mainBranch, noteId }))
    .where('revision', '>', pinned)
    .execute()
  return Y.encodeStateAsUpdate(doc, Y.encodeStateVector(applyUpdates(new Y.Doc(), atFork)))
}
