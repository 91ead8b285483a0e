import { randomUUID } from 'node:crypto'
import {
  limits,
  mainBranch,
  type Card,
  type DeskMessage,
  type Job,
  type JobSummary,
  type StartedRun,
  type UndoReport,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { accessOf } from '../../accounts/access.js'
import { mayEdit, mayUseAi } from '../../authority/permission.js'
import type { Direction } from '../../authority/undo.js'
import type { Sql } from '../../db/tables.js'
import { presentChanges } from '../../ledger/cards.js'
import type { Draft } from '../../ledger/draft.js'
import { addSteps, announceJob, saveJob, stepsOf, storeJob, type StoredJob } from '../../ledger/jobs.js'
import type { Log } from '../../log.js'
import { checkId, notFound } from '../../story/parse.js'
import { chatTitle, eraseChat } from '../chats.js'
import type { ServerLoops } from '../server-loops.js'
import { openBranch } from './desk.js'
import { JobDriver } from './driver.js'
import { inFlight, isActive, JobEngine, nextTurn, type EngineParts, type Tab } from './engine.js'
import { cardsOf, presentJob, standingOf, summariesFor } from './standing.js'

const mostSessions = 200

export interface JobsParts extends EngineParts {
  loops: ServerLoops
  log: Log
}

/** Long jobs and desk sessions, as people see and direct them. */
export class Jobs {
  readonly #parts: JobsParts
  readonly #engine: JobEngine
  readonly #sql: Sql
  readonly #driver: JobDriver

  constructor(parts: JobsParts) {
    this.#parts = parts
    this.#engine = new JobEngine(parts)
    this.#sql = parts.authority.ledger.database.sql
    this.#driver = new JobDriver(this.#engine, this.#sql, parts.log)
    parts.loops.onEnd(({ stepId }) => void (stepId !== null && this.#driver.sweep(stepId)))
  }

  /** Takes up running jobs, now and from time to time. For a server, and not for a command that is about to end. */
  watch(): void {
    this.#driver.watch()
  }

  /** Never rejects. */
  advance(jobId: string): Promise<void> {
    return this.#driver.advance(jobId)
  }

  async list(userId: string, projectId: string): Promise<JobSummary[]> {
    mayEdit(await accessOf(this.#sql, userId, projectId))
    const latest = this.#sql
      .selectFrom('jobs')
      .select('id')
      .where('projectId', '=', projectId)
      .orderBy('updatedAt', 'desc')
    const own = latest.where((row) => row.and({ userId, kind: 'job' }))
    const found = [
      ...(await own.where('state', 'in', ['running', 'pausing']).execute()),
      ...(await own.where('state', 'in', ['planned', 'paused']).limit(limits.jobsShown).execute()),
      ...(await own.where('state', '=', 'done').limit(2).execute()),
    ].slice(0, limits.jobsShown)
    const shared = await latest.where('kind', '!=', 'job').limit(mostSessions).execute()
    return summariesFor(
      this.#sql,
      userId,
      [...found, ...shared].map(({ id }) => id),
    )
  }

  async get(userId: string, jobId: string): Promise<Job> {
    return presentJob(this.#sql, userId, await this.#visible(this.#sql, userId, jobId))
  }

  async cards(userId: string, jobId: string, stepId?: string): Promise<Record<string, Card[]>> {
    await this.#visible(this.#sql, userId, jobId)
    const cards = await cardsOf(this.#sql, {
      jobId,
      stepId: stepId === undefined ? undefined : checkId(stepId, 'step'),
    })
    return Object.fromEntries([...cards].map(([id, each]) => [id, presentChanges(each)]))
  }

  /** Starts a session that belongs to the project. `begin` gives it its first steps, and a branch if it needs one. */
  async open(
    userId: string,
    projectId: string,
    session: Pick<StoredJob, 'kind' | 'title' | 'request'>,
    begin: (main: Draft, job: StoredJob) => Promise<void>,
  ): Promise<Job> {
    const { authority, models, rates } = this.#parts
    mayUseAi(await accessOf(this.#sql, userId, projectId))
    if (!(await models.choice(userId, projectId)))
      throw new InkwardenError('no_model', 'No model is set up yet.')
    await rates.consume('message', userId)
    const [id, address] = [randomUUID(), { projectId, branchId: mainBranch }]
    await authority.ledger.commit(address, async (main) => {
      const job = await storeJob(main.sql, {
        ...address,
        ...session,
        id,
        userId,
        mode: 'auto',
        state: 'running',
        exposure: [],
      })
      await begin(main, job)
      await saveJob(authority.ledger.database.bus, main.sql, job)
    })
    return this.#advanced(userId, id)
  }

  openDesk(userId: string, projectId: string, said: DeskMessage): Promise<Job> {
    const session = { kind: 'desk', title: chatTitle(said.message), request: said.message } as const
    return this.open(userId, projectId, session, (main, job) => hear(main, job, said))
  }

  async tell(userId: string, jobId: string, said: DeskMessage): Promise<Job> {
    await this.#parts.rates.consume('message', userId)
    await this.#change(userId, jobId, async (draft, job) => {
      await mayDirect(draft, userId, job)
      if (job.kind !== 'desk') throw new InkwardenError('bad_request', 'Only a desk session takes messages.')
      await hear(draft, job, said)
      Object.assign(job, { state: 'running', problem: null })
    })
    return this.#advanced(userId, jobId)
  }

  async start(userId: string, jobId: string): Promise<Job> {
    await this.#change(userId, jobId, async (draft, job) => {
      await mayDirect(draft, userId, job)
      await this.#parts.courses[job.kind].resume?.(draft, await standingOf(draft.sql, job))
      Object.assign(job, { state: 'running', problem: null })
    })
    return this.#advanced(userId, jobId)
  }

  async pause(userId: string, jobId: string): Promise<Job> {
    await this.#change(userId, jobId, (_, job) => void (job.state === 'running' && (job.state = 'pausing')))
    await this.advance(jobId)
    return this.get(userId, jobId)
  }

  async stop(userId: string, jobId: string): Promise<Job> {
    await this.#change(userId, jobId, async (draft, job) => {
      if (!isActive(job)) return
      const standing = await standingOf(draft.sql, job)
      const { step, run } = inFlight(standing)
      if (step && run) await this.#engine.settle(draft, standing, step, run, true)
      job.state = 'paused'
    })
    return this.get(userId, jobId)
  }

  async next(userId: string, jobId: string, tab: Tab): Promise<{ job: Job; started?: StartedRun }> {
    const job = await this.#visible(this.#sql, userId, jobId)
    const started = job.userId === userId ? await this.#engine.advance(jobId, tab) : undefined
    return { job: await this.get(userId, jobId), started: started?.grant ? started : undefined }
  }

  /** Undoes or redoes all of a job on main, as one commit. Work on a branch is rewound instead. */
  async reverse(userId: string, jobId: string, direction: Direction): Promise<UndoReport> {
    const { authority, rates } = this.#parts
    await rates.consume('undo', userId)
    return this.#change(userId, jobId, async (draft, job) => {
      if (job.kind !== 'job')
        throw new InkwardenError('bad_request', 'Rewind or discard its branch, or undo the merge.')
      refuseWhileActive(job)
      const cards = [...(await cardsOf(draft.sql, { jobId })).values()].flat()
      return authority.undo.within(
        draft,
        userId,
        cards.map(({ id }) => id),
        direction,
      )
    })
  }

  async remove(userId: string, jobId: string): Promise<void> {
    const { cards, ledger } = this.#parts.authority
    await this.#change(userId, jobId, async (draft, job) => {
      refuseWhileActive(job)
      if (job.userId !== userId)
        throw new InkwardenError('forbidden', 'Only the person who started a session can remove it.')
      if (draft.base.branch.id !== mainBranch)
        throw new InkwardenError('conflict', 'Its branch is still open.', {
          remedy: 'Merge or discard it first.',
        })
      for (const { chatId } of (await standingOf(draft.sql, job, true)).runs)
        if (chatId) await eraseChat(draft, cards, chatId)
      await draft.sql.deleteFrom('jobs').where('id', '=', jobId).execute()
      await announceJob(ledger.database.bus, draft.sql, job)
    })
  }

  /** Starts nothing more. Call it before the runs are closed, or their steps would be taken up again. */
  close(): Promise<void> {
    return this.#driver.close()
  }

  /** The reply does not wait for the model server, which may be slow to say what it has. */
  #advanced(userId: string, jobId: string): Promise<Job> {
    void this.advance(jobId)
    return this.get(userId, jobId)
  }

  /** Seeing, pausing, stopping and undoing work with AI off, so that turning it off traps nothing. */
  async #visible(sql: Sql, userId: string, jobId: string): Promise<StoredJob> {
    const job = await sql
      .selectFrom('jobs')
      .selectAll()
      .where('id', '=', checkId(jobId, 'job'))
      .executeTakeFirst()
    if (!job || (job.kind === 'job' && job.userId !== userId)) throw notFound('job')
    const access = await accessOf(sql, userId, job.projectId).catch((error: unknown) => {
      throw error instanceof InkwardenError && error.code === 'not_found' ? notFound('job') : error
    })
    mayEdit(access)
    return job
  }

  /** One commit on the job's branch, or on main once that is closed. */
  async #change<Result>(
    userId: string,
    jobId: string,
    work: (draft: Draft, job: StoredJob) => Result | Promise<Result>,
  ): Promise<Result> {
    const { ledger } = this.#parts.authority
    const { projectId, branchId } = await this.#visible(this.#sql, userId, jobId)
    const { state } = await this.#sql
      .selectFrom('branches')
      .select('state')
      .where((row) => row.and({ projectId, id: branchId }))
      .executeTakeFirstOrThrow()
    const outcome = await ledger.commit(
      { projectId, branchId: state === 'open' ? branchId : mainBranch },
      async (draft) => {
        const job = await this.#visible(draft.sql, userId, jobId)
        if (job.branchId !== branchId) return undefined
        const result = await work(draft, job)
        await saveJob(ledger.database.bus, draft.sql, job)
        return { result }
      },
    )
    return outcome ? outcome.result : this.#change(userId, jobId, work)
  }
}

function refuseWhileActive(job: StoredJob): void {
  if (isActive(job))
    throw new InkwardenError('run_active', 'This job is still going.', { remedy: 'Pause or stop it first.' })
}

async function mayDirect(draft: Draft, userId: string, job: StoredJob): Promise<void> {
  mayUseAi(await accessOf(draft.sql, userId, job.projectId))
  if (job.userId !== userId)
    throw new InkwardenError('forbidden', 'This session runs on someone else’s model.', {
      remedy: 'Start one of your own.',
    })
  if (draft.base.branch.id !== job.branchId)
    throw new InkwardenError('conflict', 'This session’s branch is closed.', {
      remedy: 'Start a new session.',
    })
}

async function hear(draft: Draft, job: StoredJob, { message, ...data }: DeskMessage): Promise<void> {
  const turn = nextTurn(await stepsOf(draft.sql, job.id))
  await addSteps(draft.sql, job.id, [{ kind: 'message', title: '', instruction: message, data, turn }])
  if (data.task) await openBranch(draft, job)
}
