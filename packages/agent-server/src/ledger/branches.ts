import { randomUUID } from 'node:crypto'
import { newId } from '@inkwarden/protocol'
import { sql as raw } from 'kysely'
import type { Branch } from '../text/log.js'
import type { Draft } from './draft.js'
import { eraseLeftovers } from './erasure.js'

/** Opens a branch on main as it now stands. Nothing is copied. Its name is `prefix` and then its id. */
export async function fork(main: Draft, prefix: string): Promise<Branch & { name: string }> {
  const id = newId()
  const branch = {
    projectId: main.base.branch.projectId,
    id,
    name: prefix + id,
    forkRevision: main.revision,
    epoch: randomUUID(),
  }
  await main.sql
    .insertInto('branches')
    .values({ ...branch, state: 'open' })
    .execute()
  main.advance()
  return branch
}

/** Closes a branch. Its records and text go, and so do the states of main that no open branch stands on any more. */
export async function close(
  main: Draft,
  branch: Branch,
  state: 'merged' | 'discarded',
  mergeCard?: string,
): Promise<void> {
  const { sql } = main
  const { projectId, id } = branch
  await sql
    .updateTable('branches')
    .set({ state, mergeCard })
    .where((row) => row.and({ projectId, id }))
    .execute()
  for (const table of ['records', 'textUpdates', 'checkpoints', 'versions'] as const) {
    await sql
      .deleteFrom(table)
      .where((row) => row.and({ projectId, branchId: id }))
      .execute()
  }
  const standingOnIt = sql
    .selectFrom('branches')
    .select('id')
    .where((row) => row.and({ projectId, state: 'open' }))
    .where((row) =>
      row.between(
        'forkRevision',
        raw.ref<number>('recordBases.revision'),
        raw.ref<number>('recordBases.replacedAt'),
      ),
    )
  await sql
    .deleteFrom('recordBases')
    .where('projectId', '=', projectId)
    .where((row) => row.not(row.exists(standingOnIt)))
    .execute()
  eraseLeftovers(main)
  main.advance()
}
