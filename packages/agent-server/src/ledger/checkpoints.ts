import { randomUUID } from 'node:crypto'
import type { Checkpoint } from '@inkwarden/protocol'
import type { Selectable } from 'kysely'
import type { Sql, Tables } from '../db/tables.js'
import { labelOf } from '../story/describe.js'
import type { Branch } from '../text/log.js'
import type { Draft } from './draft.js'
import { inBatches, readRecords, writeRecords } from './record-log.js'
import type { View } from './views.js'

/*
 * A branch's text log is never compacted, so a revision names its text. Its records and ledger entries are
 * overwritten in place, so a checkpoint keeps the branch's own records, and which of its cards were undone.
 */

export type StoredCheckpoint = Selectable<Tables['checkpoints']>

const of = ({ projectId, id }: Branch): { projectId: string; branchId: string } => ({
  projectId,
  branchId: id,
})

/** Marks the branch as it was last committed. */
export async function saveCheckpoint({ sql, base }: Draft, name: string): Promise<Checkpoint> {
  const id = randomUUID()
  const records = await readRecords(sql, base.branch, 0)
  const cards = await sql
    .selectFrom('cards')
    .select(['id', 'state'])
    .where((row) => row.and(of(base.branch)))
    .execute()
  const { createdAt } = await sql
    .insertInto('checkpoints')
    .values({
      ...of(base.branch),
      id,
      name: JSON.stringify(name),
      revision: base.revision,
      records: JSON.stringify(records),
      cards: JSON.stringify(cards),
    })
    .returning('createdAt')
    .executeTakeFirstOrThrow()
  return { id, name, createdAt: createdAt.toISOString() }
}

export async function checkpointsOf(sql: Sql, branch: Branch): Promise<Checkpoint[]> {
  const rows = await sql
    .selectFrom('checkpoints')
    .select(['id', 'name', 'createdAt'])
    .where((row) => row.and(of(branch)))
    .orderBy('position')
    .execute()
  return rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }))
}

/** What people have done on a branch themselves, since a checkpoint or at all, and the revision of the last of it. */
export async function handEditsSince(
  sql: Sql,
  { branch, story }: View,
  checkpoint?: StoredCheckpoint,
): Promise<{ edits: string[]; through: number }> {
  const after = checkpoint?.revision ?? 0
  const undoneThen = new Set(checkpoint?.cards.flatMap(({ id, state }) => (state === 'undone' ? id : [])))
  const entries = await sql
    .selectFrom('entries')
    .innerJoin('cards', 'cards.id', 'entries.cardId')
    .select(['entries.revision', 'summary', 'undoneWith', 'runId', 'cardId'])
    .where((row) => row.and(of(branch)))
    .where('entries.revision', '>', after)
    .orderBy('entries.revision')
    .execute()
  const texts = await sql
    .selectFrom('textUpdates')
    .select(['noteId', 'revision'])
    .where((row) => row.and(of(branch)))
    .where('revision', '>', after)
    .orderBy('revision')
    .execute()
  const carded = new Set(entries.map(({ revision }) => revision))
  const found = [
    ...entries
      .filter(
        ({ runId, undoneWith, cardId }) => runId === null || undoneWith !== null || undoneThen.has(cardId),
      )
      .map(({ revision, summary, undoneWith, cardId }) => ({
        revision,
        edit: undoneWith ? `Undo: ${summary}` : undoneThen.has(cardId) ? `Redo: ${summary}` : summary,
      })),
    ...texts
      .filter(({ revision, noteId }) => !carded.has(revision) && story.records.has(noteId))
      .map(({ revision, noteId }) => ({ revision, edit: `Typing in “${labelOf(story, noteId)}”` })),
  ]
  return {
    edits: [...new Set(found.map(({ edit }) => edit))],
    through: found.reduce((last, { revision }) => Math.max(last, revision), 0),
  }
}

/** Puts a branch back as it was at a checkpoint, under a new epoch. Later cards and checkpoints go. */
export async function rewind(draft: Draft, checkpoint: StoredCheckpoint): Promise<void> {
  const { sql, base } = draft
  const own = of(base.branch)
  await sql
    .deleteFrom('records')
    .where((row) => row.and(own))
    .execute()
  await writeRecords(sql, base.branch, draft.revision, checkpoint.records, 0)
  await sql
    .deleteFrom('textUpdates')
    .where((row) => row.and(own))
    .where('revision', '>', checkpoint.revision)
    .execute()
  await sql
    .deleteFrom('checkpoints')
    .where((row) => row.and(own))
    .where('position', '>', checkpoint.position)
    .execute()

  const cards = sql
    .selectFrom('cards')
    .select(['id', 'state'])
    .where((row) => row.and(own))
  // An entry that was undone or redone since holds effects on text that is now gone, so it loses its undo.
  await sql
    .deleteFrom('entries')
    .where('cardId', 'in', cards.clearSelect().select('id'))
    .where('revision', '>', checkpoint.revision)
    .execute()
  const states = new Map(checkpoint.cards.map(({ id, state }) => [id, state]))
  const now = await cards.execute()
  for (const batch of inBatches(now.filter(({ id }) => !states.has(id)).map(({ id }) => id)))
    await sql.deleteFrom('cards').where('id', 'in', batch).execute()
  for (const { id } of now.filter((card) => states.has(card.id) && states.get(card.id) !== card.state))
    await sql
      .updateTable('cards')
      .set({ state: states.get(id) })
      .where('id', '=', id)
      .execute()

  await sql
    .updateTable('branches')
    .set({ epoch: randomUUID() })
    .where((row) => row.and({ projectId: own.projectId, id: own.branchId }))
    .execute()
  draft.advance()
}
