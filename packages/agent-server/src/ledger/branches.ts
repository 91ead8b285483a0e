import { randomUUID } from 'node:crypto'
import { newId, type StoryRecord, Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import * as Y from 'yjs'
import { carry } from '../story/fields.js'
import { mergeText, type TextConflict } from '../text/index.js'
import { applyUpdates, readUpdates, type Branch } from '../text/log.js'
import type { Draft } from './draft.js'
import { putRecords, type Effect } from './effects.js'
import { readBase, readRecords } from './record-log.js'
import type { View } from './views.js'

/** Opens a branch on main as it now stands. Nothing is copied. */
export async function fork(main: Draft, name: string): Promise<Branch> {
  const branch = {
    projectId: main.base.branch.projectId,
    id: newId(),
    forkRevision: main.revision,
    epoch: randomUUID(),
  }
  await main.sql
    .insertInto('branches')
    .values({ ...branch, name, state: 'open' })
    .execute()
  main.advance()
  return branch
}

/** Closes a branch, and drops the states of main that no open branch stands on any more. */
export async function close(main: Draft, branch: Branch, state: 'merged' | 'discarded'): Promise<void> {
  const { projectId, id } = branch
  await main.sql
    .updateTable('branches')
    .set({ state })
    .where((row) => row.and({ projectId, id }))
    .execute()
  const standingOnIt = main.sql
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
  await main.sql
    .deleteFrom('recordBases')
    .where('projectId', '=', projectId)
    .where((row) => row.not(row.exists(standingOnIt)))
    .execute()
  main.advance()
}

export type MergeConflict = { recordId: string; field: string } | { recordId: string; text: TextConflict }

/** By note id, the choices for its conflicting passages. */
export type MergeChoices = Record<string, Parameters<typeof mergeText>[4]>

/** Drafts a branch's changes onto main. If there are conflicts, the draft must be discarded. */
export async function merge(
  main: Draft,
  side: View,
  op: string,
  choices: MergeChoices,
): Promise<{ effects: Effect[]; conflicts: MergeConflict[] }> {
  const { sql } = main
  const { branch } = side
  const forkRevision = branch.forkRevision ?? 0
  const base = new Story().with(await readBase(sql, branch.projectId, forkRevision))
  const conflicts: MergeConflict[] = []
  const records: StoryRecord[] = []
  for (const { id, data } of await readRecords(sql, branch, forkRevision)) {
    const from = base.records.get(id)
    const onto = main.story.records.get(id)
    if (!data) continue
    if (!from) records.push(data)
    else if (!onto) conflicts.push({ recordId: id, field: 'existence' })
    else {
      const carried = carry(from, data, onto)
      records.push(carried.record)
      conflicts.push(...carried.conflicts.map((field) => ({ recordId: id, field })))
    }
  }
  const put = putRecords(main, records)
  if ('broken' in put) throw new InkwardenError('conflict', `The branch cannot be merged: ${put.broken}`)

  const effects: Effect[] = put
  for (const [id, head] of side.heads) {
    if (head.revision <= forkRevision || !side.story.records.has(id)) continue
    if (!main.story.records.has(id)) {
      conflicts.push({ recordId: id, field: 'existence' })
      continue
    }
    const updates = await readUpdates(sql, branch, [id], 0)
    const atFork = applyUpdates(
      new Y.Doc(),
      updates.filter(({ revision }) => revision <= forkRevision),
    )
    const merged = mergeText(
      atFork,
      await main.text(id),
      applyUpdates(new Y.Doc(), updates),
      { op, ai: false },
      choices[id],
    )
    if (merged.change) effects.push({ kind: 'text', id, change: merged.change })
    conflicts.push(...merged.conflicts.map((text) => ({ recordId: id, text })))
  }
  return { effects, conflicts }
}
