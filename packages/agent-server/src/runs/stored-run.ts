import { randomUUID } from 'node:crypto'
import {
  limits,
  mainBranch,
  type ModelChoice,
  type Run,
  type RunRequest,
  type SentPart,
} from '@inkwarden/protocol'
import type { JsonObject, RunEvent } from '@inkwarden/protocol/run'
import { isLive, type RunRecord } from '../authority/run-record.js'
import type { Sql } from '../db/tables.js'
import { findCards, presentChanges } from '../ledger/cards.js'
import { checkId, notFound } from '../story/parse.js'
import type { RequestGuide } from './guide/guide.js'

/** In place of a mode's instructions and tools: one model call, whose reply is JSON. */
export interface Form {
  instructions: string
  schema: JsonObject
  maxTokens: number
}

/** What a run was asked, fixed when it starts. */
export interface StoredRequest extends Pick<
  RunRequest,
  'message' | 'mentions' | 'openNote' | 'selection' | 'tour'
> {
  /** The user message as the model gets it. */
  sent: string
  /** The stretches that make up `sent`, in order. */
  parts?: (Pick<SentPart, 'kind' | 'label'> & { length: number })[]
  shortened: string[]
  contextTokens: number
  /** The part of its guide that varies, if its turns are guided. */
  guide?: RequestGuide
  form?: Form
  /** Fewer model calls than its mode allows. */
  maxSteps?: number
  /** Whose model it is. Absent where there is no usage to record. */
  source?: ModelChoice['source']
}

export type StoredRun = RunRecord & { request: StoredRequest }

/** A run makes two messages in a chat: the request and the answer. */
export const runsPerChat = limits.chatMessages / 2

export async function ownRun(sql: Sql, userId: string, id: string): Promise<StoredRun> {
  const row = await sql
    .selectFrom('runs')
    .selectAll()
    .where((run) => run.and({ id: checkId(id, 'run'), userId }))
    .where('chatId', 'is not', null)
    .executeTakeFirstOrThrow(() => notFound('run'))
  return row as StoredRun
}

type NewRun = Pick<
  StoredRun,
  'projectId' | 'userId' | 'connectionId' | 'mode' | 'model' | 'place' | 'request' | 'progress'
> & { id?: string; chatId: string; branchId?: string; stepId?: string }

/** Starts a run, on main unless it names a branch. Its chat is made, with this title and the run's horizon, if it is not there yet. */
export async function storeRun(sql: Sql, title: string, run: NewRun): Promise<StoredRun> {
  const { chatId, projectId, userId } = run
  await sql
    .insertInto('chats')
    .values({ id: chatId, projectId, userId, title: JSON.stringify(title), horizon: run.progress.horizon })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ updatedAt: new Date() }))
    .execute()
  const row = await sql
    .insertInto('runs')
    .values({
      ...run,
      id: run.id ?? randomUUID(),
      branchId: run.branchId ?? mainBranch,
      state: 'running',
      request: JSON.stringify(run.request),
      progress: JSON.stringify(run.progress),
      activeAt: new Date(),
    })
    .returningAll()
    .executeTakeFirstOrThrow()
  return row as StoredRun
}

/** The latest runs of a chat or a connection, oldest first. `before` is a run's position. */
export async function latestRuns(
  sql: Sql,
  { before, ...owner }: ({ chatId: string } | { connectionId: string }) & { before?: number },
  count: number,
): Promise<StoredRun[]> {
  const rows = await sql
    .selectFrom('runs')
    .selectAll()
    .where((run) => run.and(owner))
    .$if(before !== undefined, (query) => query.where('position', '<', before as number))
    .orderBy('position', 'desc')
    .limit(count)
    .execute()
  return (rows as StoredRun[]).reverse()
}

export async function eventsOf(sql: Sql, run: StoredRun, after = 0): Promise<RunEvent[]> {
  if (after >= run.eventCount) return []
  const rows = await sql
    .selectFrom('runEvents')
    .select('event')
    .where('runId', '=', run.id)
    .where('position', '>=', after)
    .where('position', '<', run.eventCount)
    .orderBy('position')
    .execute()
  return rows.map(({ event }) => event)
}

export function stateOfRun(run: RunRecord): Run['state'] {
  if (run.place === 'outside') return 'done'
  return run.state === 'running' && !isLive(run) ? 'interrupted' : run.state
}

export async function presentRun(sql: Sql, run: StoredRun, after = 0): Promise<Run> {
  const { message, mentions, openNote, selection, tour = false, shortened } = run.request
  return {
    id: run.id,
    chatId: run.chatId ?? '',
    message,
    request: { mentions, openNote, selection },
    tour,
    mode: run.mode,
    horizon: run.progress.horizon,
    model: run.model,
    place: run.place,
    state: stateOfRun(run),
    error: run.error ?? undefined,
    usage: { input: run.inputTokens, output: run.outputTokens },
    noteIds: [...new Set([...Object.keys(run.progress.reads), ...run.progress.notes])],
    shortened,
    cards: presentChanges(await findCards(sql, { runId: run.id })),
    events: await eventsOf(sql, run, after),
    length: run.eventCount,
    createdAt: run.createdAt.toISOString(),
  }
}
