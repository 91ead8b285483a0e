import type { Modules } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Selectable } from 'kysely'
import type { Bus } from '../db/bus.js'
import type { Sql, Tables } from '../db/tables.js'

/** What a run that is a step of a job inherits. */
export interface StepProgress {
  /** The records that the job has made. */
  created: string[]
  /** What earlier tries at the same step did, as `madeSignatures`. */
  made: string[]
  /** The notes that they wrote in. */
  written: string[]
}

/** What a connection has done in its other projects. */
export interface Elsewhere {
  notes: string[]
  wary: boolean
}

/** What the server has seen a run do. The gate goes by this, never by what a loop reports. */
export interface Progress {
  /** The notes it has changed. */
  notes: string[]
  /** The notes that its connection's earlier runs in this project changed. */
  earlier?: string[]
  /** Present if its connection has other projects. Worked out afresh for each card. */
  elsewhere?: Elsewhere
  manyNotesAllowed: boolean
  /** Its chat has been given text that is still untrusted. Worked out afresh for each card. */
  wary?: boolean
  step?: StepProgress
  /** The modules that were on when it started. It keeps their tools, as it keeps its mode. */
  modules?: Modules
  /** The release that its chat is fixed at. */
  horizon?: string
  /** By note id: the text revision it was given, and how many characters of that, from the start, without a gap. */
  reads: Record<string, { revision: number; through: number; length: number }>
  /** Signatures of the operations that the person has refused. */
  declined: string[]
  /** The notes that have their "Before AI" version. */
  versioned: string[]
}

export const noProgress: Progress = {
  notes: [],
  manyNotesAllowed: false,
  reads: {},
  declined: [],
  versioned: [],
}

/** The notes of its own project that count towards the five-note rule. */
export const notesCounted = ({ earlier = [], notes }: Progress): string[] => [
  ...new Set([...earlier, ...notes]),
]

export type RunRecord = Omit<Selectable<Tables['runs']>, 'progress'> & { progress: Progress }

/** Names one attempt at one run. It is all that a run token says. */
export type RunRef = Pick<RunRecord, 'id' | 'attempt' | 'userId' | 'projectId' | 'branchId'>

/** Reads a run and holds its row until the transaction ends. */
export async function lockRun(sql: Sql, id: string): Promise<RunRecord> {
  return (await sql
    .selectFrom('runs')
    .selectAll()
    .where('id', '=', id)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow()) as RunRecord
}

export function runOver(run?: Pick<RunRecord, 'state'>): InkwardenError {
  return new InkwardenError(
    'run_over',
    run?.state === 'waiting' ? 'This run is waiting for an answer to its card.' : 'This run has ended.',
  )
}

export async function saveProgress(sql: Sql, run: RunRecord): Promise<void> {
  await sql
    .updateTable('runs')
    .set({ progress: JSON.stringify(run.progress), state: run.state })
    .where('id', '=', run.id)
    .execute()
}

/** Tells the run's person, in whichever process they are connected to, that it has changed. */
export async function announce(
  bus: Bus,
  sql: Sql,
  run: Pick<RunRecord, 'id' | 'projectId' | 'userId' | 'chatId'>,
  streaming?: true,
): Promise<void> {
  const { id: runId, projectId, userId, chatId } = run
  if (chatId !== null) await bus.publish(sql, { type: 'run', projectId, userId, chatId, runId, streaming })
}

/** A hidden tab's timers fire once a minute, so a loop may be silent for that long. */
const silenceMilliseconds = 90_000

/** Whether a loop is at work on it. An outside client has no loop that we know of. */
export function isLive(run: Pick<RunRecord, 'state' | 'place' | 'activeAt'>): boolean {
  return (
    run.state === 'running' &&
    run.place !== 'outside' &&
    Date.now() - run.activeAt.getTime() < silenceMilliseconds
  )
}
