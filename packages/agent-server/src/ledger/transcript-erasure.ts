import type { RunEvent } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import type { Sql } from '../db/tables.js'
import type { Draft } from './draft.js'
import { inBatches } from './record-log.js'

/*
 * A model can repeat or reword whatever it was given, in any later message of the chat, so searching for the words
 * would miss some. Instead each run records what it was given, and erasing goes from the first such run onwards.
 */

/** The ids of the records whose text a run was given, and of those that gave it only a title or fields. */
export interface Sources {
  quoted: ReadonlySet<string>
  named: ReadonlySet<string>
}

/** Call it before the words leave the server. */
export async function recordSources(sql: Sql, runId: string, { quoted, named }: Sources): Promise<void> {
  const rows = [...new Set([...quoted, ...named])].map((recordId) => ({
    runId,
    recordId,
    quoted: quoted.has(recordId),
  }))
  for (const batch of inBatches(rows)) {
    await sql
      .insertInto('runSources')
      .values(batch)
      .onConflict((conflict) => conflict.doNothing())
      .execute()
  }
}

const erasedAnswer = '(Erased, because this chat had read a note that was deleted for good.)'
const erasedResult = 'This result was erased when a note was deleted for good. Call again if you need it.'
const erasedContext = 'What went along with this message was erased when a note was deleted for good.'

/** A transcript's positions are fixed, so an event that goes leaves one that says nothing. */
const blank: RunEvent = { type: 'activity', activity: 'working' }

/** Without what the server gave and, if `answers`, without what the model said. */
function erased(event: RunEvent, answers: boolean): RunEvent {
  switch (event.type) {
    case 'compaction':
      return blank
    case 'result':
      return {
        ...event,
        result: { ...event.result, text: erasedResult, ...(answers && { summary: undefined }) },
      }
    case 'text':
    case 'reasoning':
    case 'nudge':
      return answers ? blank : event
    case 'reply': {
      if (!answers) return event
      const { role, text, calls } = event.message
      const bare = calls.map((call) => ({ ...call, arguments: {} }))
      return { ...event, message: { role, text: text && erasedAnswer, calls: bare } }
    }
    default:
      return event
  }
}

async function eraseEvents(sql: Sql, runId: string, answers: boolean): Promise<void> {
  const rows = await sql.selectFrom('runEvents').selectAll().where('runId', '=', runId).execute()
  const changed = rows.flatMap((row) => {
    const event = erased(row.event, answers)
    return event === row.event ? [] : { ...row, event: JSON.stringify(event) }
  })
  for (const batch of inBatches(changed)) {
    await sql
      .insertInto('runEvents')
      .values(batch)
      .onConflict((conflict) =>
        conflict.columns(['runId', 'position']).doUpdateSet((row) => ({ event: row.ref('excluded.event') })),
      )
      .execute()
  }
}

async function eraseRun({ sql, bus }: Draft, runId: string, answers: boolean): Promise<void> {
  const run = await sql
    .selectFrom('runs')
    .selectAll()
    .where('id', '=', runId)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow()
  const { projectId, userId, chatId, stepId } = run
  const { selection, guide, ...request } = run.request as {
    message: string
    selection?: string
    guide?: object
  }
  const parts = [{ kind: 'request', label: 'You', length: request.message.length }]
  const progress = run.progress as { reads: Record<string, object> }
  const reads = Object.fromEntries(
    Object.entries(progress.reads).map(([id, read]) => [id, { ...read, through: 0 }]),
  )
  // A loop still holds the words, and a guided run cannot go on without its prompts.
  const stops = guide
    ? ['running', 'waiting', 'answered'].includes(run.state)
    : answers && run.state === 'running'
  await sql
    .updateTable('runs')
    .set({
      request: JSON.stringify({ ...request, sent: request.message, parts, shortened: [erasedContext] }),
      progress: JSON.stringify({ ...progress, reads }),
      ...((answers || stops) && { attempt: run.attempt + 1 }),
      ...(stops && { state: 'stopped' as const }),
    })
    .where('id', '=', runId)
    .execute()
  await eraseEvents(sql, runId, answers)
  if (stops) await bus.publish(sql, { type: 'stop', runId })
  if (chatId !== null) await bus.publish(sql, { type: 'run', projectId, userId, chatId, runId })
  if (!answers) return
  await sql.deleteFrom('runSources').where('runId', '=', runId).execute()
  if (stepId === null) return
  await sql
    .updateTable('jobSteps')
    .set({ answer: JSON.stringify(erasedAnswer) })
    .where('id', '=', stepId)
    .where('kind', '!=', 'sort')
    .where(raw`answer::text`, 'like', '"%')
    .execute()
}

/** Takes some records' words out of a project's chats and jobs. `writers` are the runs that changed them. */
export async function eraseTranscripts(
  draft: Draft,
  ids: readonly string[],
  writers: ReadonlySet<string>,
): Promise<void> {
  const { sql } = draft
  const inProject = sql.selectFrom('runs').where('runs.projectId', '=', draft.base.branch.projectId)
  const sources = await sql
    .deleteFrom('runSources')
    .where('runId', 'in', inProject.select('id'))
    .where('recordId', '=', (row) => row.fn.any(row.val([...ids])))
    .returning(['runId', 'quoted'])
    .execute()
  if (sources.length === 0 && writers.size === 0) return
  const readers = new Set([...writers, ...sources.flatMap(({ runId, quoted }) => (quoted ? runId : []))])
  const given = new Set(sources.map(({ runId }) => runId))

  const runs = await inProject
    .leftJoin('jobSteps', 'jobSteps.id', 'runs.stepId')
    .leftJoin('jobs', (join) => join.onRef('jobs.id', '=', 'jobSteps.jobId').on('jobs.kind', '=', 'desk'))
    // Each step has a chat to itself, but a desk session tells a step what the earlier ones said.
    .select(({ fn }) => ['runs.id', fn.coalesce('jobs.id', 'runs.chatId').as('thread')])
    .where('chatId', 'is not', null)
    .where('place', '!=', 'outside')
    .orderBy('runs.position')
    .execute()
  /** For each thread that has been given any of it, whether that was text. */
  const threads = new Map<string | null, boolean>()
  for (const { id, thread } of runs) {
    if (readers.has(id) || given.has(id)) threads.set(thread, threads.get(thread) || readers.has(id))
    const answers = threads.get(thread)
    if (answers !== undefined) await eraseRun(draft, id, answers)
  }
}
