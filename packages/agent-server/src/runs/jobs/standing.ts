import { mainBranch, type Job, type JobSummary } from '@inkwarden/protocol'
import type { RunRecord } from '../../authority/run-record.js'
import type { Sql } from '../../db/tables.js'
import type { StoredCard } from '../../ledger/cards.js'
import { stepsAround, stepsOf, type StoredJob } from '../../ledger/jobs.js'
import { chatTitle } from '../chats.js'
import { stateOfRun } from '../stored-run.js'
import type { Standing, StepRun } from './course.js'
import { budgetOf } from './desk.js'

/** A story bible may have thousands of steps, and a move or a reply must not cost more for that. */
const bibleStepsInView = 5

/** `whole` takes every step of a story bible too. */
export async function standingOf(sql: Sql, job: StoredJob, whole = false): Promise<Standing> {
  const near = job.kind === 'bible' && !whole ? await stepsAround(sql, job.id, bibleStepsInView) : undefined
  const stepIds =
    near?.map(({ id }) => id) ?? sql.selectFrom('jobSteps').select('id').where('jobId', '=', job.id)
  const runs = await sql
    .selectFrom('runs')
    .select(['id', 'stepId', 'chatId', 'state', 'place', 'activeAt', 'steps', 'progress'])
    .where('stepId', 'in', stepIds)
    .orderBy('position')
    .execute()
  return { job, steps: near ?? (await stepsOf(sql, job.id)), runs: runs as StepRun[] }
}

/** A job's cards by step id, oldest first. */
export async function cardsOf(
  sql: Sql,
  filter: { jobId: string; stepId?: string; 'cards.state'?: StoredCard['state'] },
): Promise<Map<string, StoredCard[]>> {
  const rows = await sql
    .selectFrom('cards')
    .innerJoin('runs', 'runs.id', 'cards.runId')
    .innerJoin('jobSteps', 'jobSteps.id', 'runs.stepId')
    .selectAll('cards')
    .select('jobSteps.id as stepId')
    .where((row) => row.and(filter))
    .orderBy('cards.position')
    .execute()
  const byStep = new Map<string, StoredCard[]>()
  for (const { stepId, ...card } of rows) {
    if (!byStep.get(stepId)?.push(card as StoredCard)) byStep.set(stepId, [card as StoredCard])
  }
  return byStep
}

/** `userId` is who they are for. */
export async function summariesFor(sql: Sql, userId: string, ids: readonly string[]): Promise<JobSummary[]> {
  if (ids.length === 0) return []
  const rows = await sql
    .selectFrom('jobs')
    .innerJoin('users', 'users.id', 'jobs.userId')
    .innerJoin('branches', (join) =>
      join.onRef('branches.projectId', '=', 'jobs.projectId').onRef('branches.id', '=', 'jobs.branchId'),
    )
    .leftJoin('cards', (join) =>
      join.onRef('cards.id', '=', 'branches.mergeCard').on('cards.userId', '=', userId),
    )
    .selectAll('jobs')
    .select([
      'users.name as personName',
      'branches.name as branchName',
      'branches.state as branchState',
      'cards.id as cardId',
      'cards.state as cardState',
    ])
    .select(({ selectFrom, exists }) => {
      const counted = selectFrom('jobSteps')
        .select((row) => row.fn.countAll<number>().as('count'))
        .whereRef('jobId', '=', 'jobs.id')
        .where('jobSteps.kind', 'in', ['work', 'extract'])
      const waiting = selectFrom('jobSteps')
        .innerJoin('runs', 'runs.stepId', 'jobSteps.id')
        .select('runs.id')
        .whereRef('jobId', '=', 'jobs.id')
        .where((row) => row.and({ 'jobSteps.state': 'running', 'runs.state': 'waiting' }))
      return [
        exists(waiting).as('waiting'),
        counted.as('total'),
        counted.where('jobSteps.state', '=', 'done').as('done'),
      ]
    })
    .where('jobs.id', 'in', ids)
    .orderBy('jobs.updatedAt', 'desc')
    .execute()
  return rows.map(({ id, kind, title, state, mode, branchId, cardId, cardState, ...row }) => ({
    ...{ id, kind, title, state, mode },
    person: { id: row.userId, name: row.personName },
    problem: row.problem ?? undefined,
    waiting: Boolean(row.waiting),
    progress: { done: row.done ?? 0, of: row.total ?? 0 },
    branch:
      branchId === mainBranch
        ? undefined
        : {
            id: branchId,
            name: row.branchName,
            state: row.branchState,
            card: cardId && cardState ? { id: cardId, state: cardState } : undefined,
          },
    updatedAt: row.updatedAt.toISOString(),
  }))
}

export async function presentJob(sql: Sql, userId: string, job: StoredJob): Promise<Job> {
  // The state is read first, so that a job never shows as paused or done while a step still shows as running.
  const [summary] = await summariesFor(sql, userId, [job.id])
  const standing = await standingOf(sql, job)
  const runsOf = new Map<string | null, StepRun[]>()
  for (const run of standing.runs) if (!runsOf.get(run.stepId)?.push(run)) runsOf.set(run.stepId, [run])
  const reversals = sql
    .selectFrom('entries')
    .innerJoin('cards', 'cards.id', 'entries.cardId')
    .innerJoin('runs', 'runs.id', 'cards.runId')
    .innerJoin('jobSteps', 'jobSteps.id', 'runs.stepId')
    .select('undoneWith')
    .distinct()
    .where('jobId', '=', job.id)
  const entries = job.kind === 'bible' ? [] : await reversals.execute()
  const steps = standing.steps.map(({ id, kind, title, instruction, state, answer, checkpointId }) => {
    const runs = runsOf.get(id) ?? []
    const run = userId === job.userId ? runs.at(-1) : undefined
    return {
      ...{ id, kind, title: title || chatTitle(instruction), instruction, state },
      answer:
        ((kind === 'work' || kind === 'answer' || (kind === 'extract' && state === 'done')) && answer) ||
        undefined,
      run: run && { id: run.id, chatId: run.chatId ?? '', state: stateOfRun(run as RunRecord) },
      noteIds: [...new Set(runs.flatMap(({ progress }) => progress.notes))],
      checkpoint: checkpointId ?? undefined,
    }
  })
  return {
    ...(summary as JobSummary),
    steps,
    budget: job.kind === 'desk' ? budgetOf(standing) : undefined,
    undone: entries.length > 0 && entries.every(({ undoneWith }) => undoneWith !== null),
  }
}
