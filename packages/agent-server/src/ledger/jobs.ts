import { randomUUID } from 'node:crypto'
import type { Selectable } from 'kysely'
import type { Bus } from '../db/bus.js'
import type { Sql, Tables } from '../db/tables.js'
import { inBatches } from './record-log.js'

export type StoredJob = Selectable<Tables['jobs']>
export type StoredStep = Selectable<Tables['jobSteps']>

export type NewJob = Pick<
  StoredJob,
  'id' | 'projectId' | 'branchId' | 'userId' | 'kind' | 'title' | 'request' | 'mode' | 'state' | 'exposure'
>
export type NewStep = Pick<StoredStep, 'kind' | 'title'> &
  Partial<Pick<StoredStep, 'instruction' | 'data' | 'turn'>>

export async function storeJob(sql: Sql, job: NewJob): Promise<StoredJob> {
  const { title, request, exposure } = job
  return sql
    .insertInto('jobs')
    .values({
      ...job,
      title: JSON.stringify(title),
      request: JSON.stringify(request),
      exposure: JSON.stringify(exposure),
    })
    .returningAll()
    .executeTakeFirstOrThrow()
}

/** They are pending. Returns their ids. */
export async function addSteps(sql: Sql, jobId: string, steps: readonly NewStep[]): Promise<string[]> {
  const rows = steps.map(({ kind, title, instruction = '', data = null, turn = null }) => ({
    id: randomUUID(),
    jobId,
    kind,
    turn,
    state: 'pending' as const,
    title: JSON.stringify(title),
    instruction: JSON.stringify(instruction),
    data: JSON.stringify(data),
  }))
  for (const batch of inBatches(rows)) await sql.insertInto('jobSteps').values(batch).execute()
  return rows.map(({ id }) => id)
}

/** In the order they began, and then those still to come. */
export function stepsOf(sql: Sql, jobId: string): Promise<StoredStep[]> {
  return sql
    .selectFrom('jobSteps')
    .selectAll()
    .where('jobId', '=', jobId)
    .orderBy('turn', (order) => order.asc().nullsLast())
    .orderBy('position')
    .execute()
}

/** Of steps that are taken in the order they were added, the last `count` that are done and the first `count` that are not. */
export async function stepsAround(sql: Sql, jobId: string, count: number): Promise<StoredStep[]> {
  const steps = sql.selectFrom('jobSteps').selectAll().where('jobId', '=', jobId).limit(count)
  const toCome = await steps.where('state', '!=', 'done').orderBy('position').execute()
  // A step may be finished between the two queries.
  const done = await steps
    .where('state', '=', 'done')
    .where('position', '<', toCome[0]?.position ?? Number.MAX_SAFE_INTEGER)
    .orderBy('position', 'desc')
    .execute()
  return [...done.reverse(), ...toCome]
}

export async function changeSteps(
  sql: Sql,
  ids: readonly string[],
  { answer, ...changes }: Partial<Pick<StoredStep, 'state' | 'turn' | 'answer' | 'checkpointId'>>,
): Promise<void> {
  if (ids.length === 0) return
  await sql
    .updateTable('jobSteps')
    .set({ ...changes, answer: answer === undefined ? undefined : JSON.stringify(answer) })
    .where('id', 'in', ids)
    .execute()
}

/** Tells its person or, if it belongs to the project, everyone there. */
export function announceJob(
  bus: Bus,
  sql: Sql,
  { id, projectId, userId, kind }: Pick<StoredJob, 'id' | 'projectId' | 'userId' | 'kind'>,
): Promise<void> {
  return bus.publish(sql, { type: 'job', projectId, jobId: id, userId: kind === 'job' ? userId : undefined })
}

/** Stores a job's changed fields under its next version. The caller holds the project's lock. */
export async function saveJob(bus: Bus, sql: Sql, job: StoredJob): Promise<void> {
  const { state, branchId, problem, exposure } = job
  await sql
    .updateTable('jobs')
    .set({
      state,
      branchId,
      problem: JSON.stringify(problem),
      exposure: JSON.stringify(exposure),
      version: ++job.version,
      updatedAt: new Date(),
    })
    .where('id', '=', job.id)
    .execute()
  await announceJob(bus, sql, job)
}
