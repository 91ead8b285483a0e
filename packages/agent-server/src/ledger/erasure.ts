import { mainBranch, references, targetsOf, type Story } from '@inkwarden/protocol'
import { sql as raw } from 'kysely'
import type { Sql } from '../db/tables.js'
import type { Operation } from './cards.js'
import type { Draft } from './draft.js'
import { notesWritten, type Effect } from './effects.js'
import { inBatches } from './record-log.js'
import { eraseTranscripts } from './transcript-erasure.js'

const openBranches = (sql: Sql, projectId: string) =>
  sql
    .selectFrom('branches')
    .select('id')
    .where((row) => row.and({ projectId, state: 'open' }))
    .where('id', '!=', mainBranch)

const summary = 'A change to something that was deleted for good'

/** The deleted record whose words an effect holds. One that was removed earlier counts if it belonged to these. */
function deletedIn(effect: Effect, deleted: ReadonlySet<string>, story: Story): string | undefined {
  if (effect.kind !== 'record') return notesWritten(effect).find((id) => deleted.has(id))
  const record = effect.before ?? effect.after
  const belonged =
    record &&
    !story.records.has(effect.id) &&
    references[record.type].some(
      (reference) =>
        reference.whenGone === 'follow' && targetsOf(record, reference).some((id) => deleted.has(id)),
    )
  return deleted.has(effect.id) || belonged ? effect.id : undefined
}

/** Without its words. Its command names only what is gone, so a card that still waits goes stale. */
function erased(operation: Operation, deleted: ReadonlySet<string>): Operation {
  const { command, line } = operation
  const { to, record, comment } = command as { to?: string; record?: string; comment?: string }
  const note = [line.noteId, to, record, comment].find((id) => id !== undefined && deleted.has(id))
  // Nothing says which notes the passages on a replacement's line came from.
  if (note === undefined)
    return command.type === 'text.replaceAll'
      ? { ...operation, line: { ...line, diff: undefined } }
      : operation
  const { suggested, needs, declined } = line
  return {
    ...operation,
    command: { type: 'note.update', note, fields: {} },
    line: { command: line.command, summary, suggested, needs, declined },
    findings: undefined,
  }
}

/**
 * Takes the words of some records out of every card and entry. An open branch keeps its own. Returns them along with
 * the earlier records that belonged to them, and the runs that had changed any.
 */
async function eraseFromLedger(
  { sql, base, story }: Draft,
  ids: readonly string[],
): Promise<{ deleted: Set<string>; writers: Set<string> }> {
  const { projectId } = base.branch
  const open = openBranches(sql, projectId)
  const cards = sql.selectFrom('cards').where('projectId', '=', projectId).where('branchId', 'not in', open)
  const deleted = new Set(ids)
  const writers = new Set<string>()

  for (const batch of inBatches(ids)) {
    const entries = await sql
      .selectFrom('entries')
      .select(['id', 'effects'])
      .where('cardId', 'in', cards.select('id'))
      .where(raw`effects::text`, '~', batch.join('|'))
      .execute()
    for (const entry of entries) {
      const before = entry.effects as Effect[]
      const effects = before.map((effect): Effect => {
        const id = deletedIn(effect, deleted, story)
        if (id !== undefined) deleted.add(id)
        return id === undefined ? effect : { kind: 'erased', id }
      })
      if (effects.every((effect, at) => effect === before[at])) continue
      const wholly = effects.every(({ kind }) => kind === 'erased')
      await sql
        .updateTable('entries')
        .set({ effects: JSON.stringify(effects), summary: wholly ? JSON.stringify(summary) : undefined })
        .where('id', '=', entry.id)
        .execute()
    }
  }

  for (const batch of inBatches([...deleted])) {
    const found = await cards
      .select(['id', 'runId', 'operations', 'problem'])
      .where(raw`operations::text`, '~', [...batch, 'text\\.replaceAll'].join('|'))
      .execute()
    for (const card of found) {
      const before = card.operations as Operation[]
      const after = before.map((operation) => erased(operation, deleted))
      const operations = JSON.stringify(after)
      if (operations === JSON.stringify(before)) continue
      if (card.runId && after.some(({ command }, at) => command !== before[at]?.command))
        writers.add(card.runId)
      const problem = JSON.stringify(card.problem && `${summary}.`)
      await sql.updateTable('cards').set({ operations, problem }).where('id', '=', card.id).execute()
    }
  }
  return { deleted, writers }
}

/** An open branch stands on main's text, so that is kept while there is one. */
async function eraseTexts({ sql, base }: Draft, ids: readonly string[]): Promise<void> {
  const { projectId } = base.branch
  const pinned = await openBranches(sql, projectId).executeTakeFirst()
  for (const table of pinned ? (['versions'] as const) : (['versions', 'textUpdates'] as const)) {
    for (const batch of inBatches(ids)) {
      await sql
        .deleteFrom(table)
        .where((row) => row.and({ projectId, branchId: mainBranch }))
        .where('noteId', 'in', batch)
        .execute()
    }
  }
}

/** A step of a story bible is named after the note that it reads. */
async function eraseStepTitles({ sql, base }: Draft, ids: readonly string[]): Promise<void> {
  const jobs = sql.selectFrom('jobs').select('id').where('projectId', '=', base.branch.projectId)
  for (const batch of inBatches(ids)) {
    await sql
      .updateTable('jobSteps')
      .set({ title: JSON.stringify('A note that was deleted for good') })
      .where('jobId', 'in', jobs)
      .where('kind', '=', 'extract')
      .where(raw`data::text`, '~', `"note":"(${batch.join('|')})"`)
      .execute()
  }
}

async function eraseNow(main: Draft, ids: readonly string[]): Promise<void> {
  await eraseTexts(main, ids)
  await eraseStepTitles(main, ids)
  const { deleted, writers } = await eraseFromLedger(main, ids)
  await eraseTranscripts(main, [...deleted], writers)
}

/** Deletes all words of the records that a draft deletes for good. It waits for the write, when the draft's own card is stored. */
export function erase(main: Draft, ids: readonly string[]): void {
  main.onWrite(() => eraseNow(main, ids))
}

/** For a draft that closes a branch: deletes what was kept for its sake, unless its merge brings that back. */
export function eraseLeftovers(main: Draft): void {
  main.onWrite(async () => {
    const entries = await main.sql
      .selectFrom('entries')
      .innerJoin('cards', 'cards.id', 'entries.cardId')
      .select('effects')
      .where('projectId', '=', main.base.branch.projectId)
      .where(raw`effects::text`, 'like', '%"kind":"erased"%')
      .execute()
    const ids = entries
      .flatMap(({ effects }) => effects as Effect[])
      .flatMap(({ kind, id }) => (kind === 'erased' && !main.story.records.has(id) ? id : []))
    await eraseNow(main, [...new Set(ids)])
  })
}
