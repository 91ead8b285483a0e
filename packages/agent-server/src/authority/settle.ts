import { InkwardenError } from '@inkwarden/protocol/run'
import type { Bus } from '../db/bus.js'
import { notesWritten, type TextEffect } from '../ledger/effects.js'
import { storeEntries } from '../ledger/entries.js'
import { saveVersion } from '../ledger/versions.js'
import { cursorAfter, readBlocks } from '../text/index.js'
import { agentName, type Attempt } from './attempt.js'
import type { RunRecord } from './run-record.js'

/** Enters an attempt in the ledger under its card. For a run, also keeps its versions, counts and cursor. */
export async function settle(bus: Bus, attempt: Attempt, cardId: string): Promise<void> {
  const { draft, run, entries } = attempt
  await storeEntries(draft, cardId, entries)
  if (attempt.operations.some(({ command }) => command.type === 'job.plan')) {
    const { projectId } = draft.base.branch
    await bus.publish(draft.sql, { type: 'job', projectId, userId: attempt.userId })
  }
  if (!run) return
  run.progress.notes = attempt.notes
  if (attempt.operations.some(({ liftsLimit, idle }) => liftsLimit && !idle))
    run.progress.manyNotesAllowed = true

  const effects = entries.flatMap((entry) => entry.effects)
  for (const noteId of new Set(effects.flatMap(notesWritten))) await keepVersions(attempt, run, noteId)

  const last = effects.findLast((effect): effect is TextEffect => effect.kind === 'text')
  const position = last && cursorAfter(await draft.text(last.id), last.change)
  if (!last || !position) return
  const cursor = { noteId: last.id, position: Buffer.from(position).toString('base64') }
  const { projectId, branchId, id: runId } = run
  await bus.publish(draft.sql, {
    type: 'agent-cursor',
    projectId,
    branchId,
    runId,
    name: agentName(attempt.access),
    cursor,
  })
}

/** The "AI" version is renewed with every write, so it is right however the run ends, a crash included. */
async function keepVersions({ draft, access }: Attempt, run: RunRecord, noteId: string): Promise<void> {
  const runId = run.id
  if (!run.progress.versioned.includes(noteId)) {
    run.progress.versioned.push(noteId)
    const title = `Before AI · for ${access.personName}`
    const blocks = readBlocks((await draft.committed(noteId)).doc, 'settled')
    if (
      draft.base.story.records.has(noteId) &&
      !(await saveVersion(draft, access, { noteId, runId, kind: 'before-ai', title, blocks }))
    ) {
      throw new InkwardenError(
        'storage_full',
        'Storage is full, so the note could not be saved as a version before the change.',
      )
    }
  } else {
    const { projectId } = run
    await draft.sql
      .deleteFrom('versions')
      .where((row) => row.and({ projectId, noteId, runId, kind: 'ai' }))
      .execute()
  }
  const blocks = readBlocks(await draft.text(noteId), 'proposed')
  await saveVersion(draft, access, { noteId, runId, kind: 'ai', title: agentName(access), blocks })
}
