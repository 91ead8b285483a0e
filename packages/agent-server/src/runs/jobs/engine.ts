import { randomUUID } from 'node:crypto'
import type { JobKind, RunState, StartedRun } from '@inkwarden/protocol'
import { InkwardenError, type ErrorBody } from '@inkwarden/protocol/run'
import type { Rates } from '../../accounts/rates.js'
import type { Authority } from '../../authority/authority.js'
import { createdBy, madeSignatures } from '../../authority/digest.js'
import { exposureOf, expose } from '../../authority/exposure.js'
import { mayUseAi } from '../../authority/permission.js'
import { announce, isLive, type RunRecord, type StepProgress } from '../../authority/run-record.js'
import { Outage } from '../../db/outage.js'
import { doneBy, findCards, stateOf, type StoredCard } from '../../ledger/cards.js'
import type { Draft } from '../../ledger/draft.js'
import {
  addSteps,
  changeSteps,
  saveJob,
  type NewStep,
  type StoredJob,
  type StoredStep,
} from '../../ledger/jobs.js'
import type { Models } from '../../models/models.js'
import { engineFor } from '../engine.js'
import { prepareRun } from '../opening.js'
import type { Runs } from '../runs.js'
import { eventsOf, stateOfRun } from '../stored-run.js'
import type { Transcripts } from '../transcript.js'
import type { Course, Standing, StepRun } from './course.js'
import { cardsOf, standingOf } from './standing.js'

/*
 * Any process or tab may advance a job at any time. A step's lease is its run: the row is written in the commit that
 * starts the step, the loop's heartbeat renews it, and once it has lapsed the step can be taken again, which retires
 * the old loop's token. Each move is one commit, made only if the job is still at the version it was decided on.
 */

/** A step that is interrupted this many times may be what brings the server down. */
const mostInterruptions = 5

export interface EngineParts {
  authority: Authority
  models: Models
  rates: Rates
  runs: Runs
  transcripts: Transcripts
  courses: Record<JobKind, Course>
}

/** A tab that offers to run a step. */
export interface Tab {
  contextTokens?: number
}

export const isActive = ({ state }: StoredJob): boolean => state === 'running' || state === 'pausing'

/** The step that is running, if one is, and its latest run. */
export function inFlight({ steps, runs }: Standing): { step?: StoredStep; run?: StepRun } {
  const step = steps.find(({ state }) => state === 'running')
  return { step, run: step && runs.findLast(({ stepId }) => stepId === step.id) }
}

export class JobEngine {
  readonly #parts: EngineParts

  constructor(parts: EngineParts) {
    this.#parts = parts
  }

  /** Moves a job on until a step is in flight or there is nothing to do. Returns the run, if it started one. */
  async advance(jobId: string, tab?: Tab): Promise<StartedRun | undefined> {
    const { sql } = this.#parts.authority.ledger.database
    for (;;) {
      const job = await sql.selectFrom('jobs').selectAll().where('id', '=', jobId).executeTakeFirst()
      if (!job || !isActive(job)) return undefined
      const standing = await standingOf(sql, job)
      try {
        // A move that fails must leave `job` as it is stored.
        const outcome = await this.#move({ ...standing, job: { ...job } }, tab)
        if (outcome !== 'moved') return outcome
      } catch (error) {
        // The next sweep tries again.
        if (error instanceof Outage) throw error
        if (!(error instanceof InkwardenError)) {
          await this.#fail(
            standing,
            new InkwardenError('internal', 'The server could not go on with this step.'),
          )
          throw error
        }
        // Someone else has resumed its run.
        if (error.code === 'run_active') return undefined
        if (error.code !== 'rate_limited') await this.#fail(standing, error)
        else if (job.problem?.code !== error.code)
          await this.#commit(job, () => void (job.problem = error.toJSON()))
        return undefined
      }
    }
  }

  async #move(standing: Standing, tab: Tab | undefined): Promise<StartedRun | 'moved' | undefined> {
    const { job } = standing
    const { authority, models, runs, courses } = this.#parts
    const { step, run } = inFlight(standing)
    if (step && run) {
      const state = stateOfRun(run as RunRecord)
      if (state === 'running') return undefined
      if (state === 'waiting' || state === 'answered') {
        const card = (await findCards(authority.ledger.database.sql, { runId: run.id })).at(-1)
        if (card && stateOf(card) === 'waiting') return undefined
        const inTab = (await models.choice(job.userId, job.projectId))?.calledBy === 'browser'
        return inTab && !tab ? undefined : runs.resume(job.userId, run.id)
      }
      await this.#commit(job, (draft) => this.settle(draft, standing, step, run))
      return 'moved'
    }
    const next = courses[job.kind].next(standing)
    if (next && job.state === 'running') return this.#begin(standing, next, tab)
    await this.#commit(job, () => void (job.state = next ? 'paused' : 'done'))
    return 'moved'
  }

  /** Ends the step of a run that is over, or that has lapsed, or with `stop`, one that is not. */
  async settle(
    draft: Draft,
    standing: Standing,
    step: StoredStep,
    { id }: StepRun,
    stop = false,
  ): Promise<void> {
    const { transcripts, courses } = this.#parts
    const { job } = standing
    const { sql } = draft
    let state = 'running' as RunState
    const run = await transcripts.change(sql, id, async (run) => {
      state = stateOfRun(run)
      if (isLive(run) && !stop) return []
      if ((await this.#retire(draft, run)) && stop) state = 'stopped'
      return []
    })
    if (state === 'running') return

    const course = courses[job.kind]
    const answer = (await eventsOf(sql, run)).findLast((event) => event.type === 'reply')?.message.text ?? ''
    const finishing = { ...standing, draft, step, run, answer }
    const pause = (problem?: ErrorBody): void =>
      void Object.assign(job, { state: 'paused', problem: problem ?? null })
    const end = (to: StoredStep['state']): Promise<void> => changeSteps(sql, [step.id], { state: to, answer })
    job.exposure = await exposureOf(sql, run.chatId)
    if (state === 'done' || (state === 'capped' && job.kind !== 'job')) {
      await end('done')
      await course.finish?.(finishing)
    } else if (state === 'stopped') {
      await end(course.abandon ? 'stopped' : 'pending')
      await course.abandon?.(finishing)
      pause()
    } else if (state === 'interrupted') {
      await end('pending')
      const tries = standing.runs.filter(
        ({ stepId, place }) => stepId === step.id && place === 'server',
      ).length
      if (run.place === 'server' && tries % mostInterruptions === 0)
        pause(new InkwardenError('internal', `This step has been interrupted ${tries} times.`).toJSON())
    } else {
      await end('failed')
      pause(
        run.error ??
          new InkwardenError('run_over', 'This step used all its model calls.', {
            remedy: 'Resume to go on with it.',
          }).toJSON(),
      )
    }
  }

  /** Ends a run that could otherwise go on beside its step's next one. Says whether it could. */
  async #retire(draft: Draft, run: RunRecord): Promise<boolean> {
    const { cards, ledger } = this.#parts.authority
    if (!['running', 'waiting', 'answered'].includes(run.state)) return false
    // A loop that was stopped may still hand in what its last words cost. One that lapsed may not come back.
    if (!isLive(run)) run.attempt++
    run.state = 'stopped'
    await cards.declineWaiting(draft, run.id)
    await ledger.database.bus.publish(draft.sql, { type: 'stop', runId: run.id })
    return true
  }

  async #begin(
    standing: Standing,
    step: StoredStep | NewStep,
    tab: Tab | undefined,
  ): Promise<StartedRun | 'moved' | undefined> {
    const { job, steps } = standing
    const { authority, models, rates, runs, courses } = this.#parts
    const { sql, bus } = authority.ledger.database
    const reading = await authority.projects.read(job.userId, job.projectId, job.branchId)
    mayUseAi(reading.access)
    const engine = await engineFor(models, job.userId, job.projectId, tab ?? {})
    if (engine.place === 'browser' && !tab) return undefined
    await rates.consume('job-step', job.userId)

    let known: Promise<Map<string, StoredCard[]>> | undefined
    const cards = (): Promise<Map<string, StoredCard[]>> =>
      (known ??= cardsOf(sql, { jobId: job.id, 'cards.state': 'applied' }))
    const { contextTokens, guided } = engine
    const { form, context, maxSteps, ...request } = await courses[job.kind].prepare({
      ...standing,
      step,
      reading,
      contextTokens,
      guided,
      cards,
    })
    const progress = step.kind === 'work' ? progressOf(await cards(), 'id' in step ? step.id : '') : undefined
    const open = await prepareRun(job.userId, reading, { mentions: [], ...request }, engine, {
      form,
      context,
      maxSteps,
      progress,
    })

    const opened = await this.#commit(job, async (draft) => {
      const [stepId] = 'id' in step ? [step.id] : ((await addSteps(draft.sql, job.id, [step])) as [string])
      await changeSteps(draft.sql, [stepId], { state: 'running', turn: step.turn ?? nextTurn(steps) })
      const chatId = randomUUID()
      const { run, messages } = await open(draft.sql, { chatId, declined: [], stepId })
      await expose(draft.sql, chatId, new Set(job.exposure))
      await announce(bus, draft.sql, run)
      job.problem = null
      return { run, messages }
    })
    return opened ? runs.launch(opened.run, engine, opened.messages) : 'moved'
  }

  /** Pauses a job with a reason. A step in flight is then over, and is run again on resuming. */
  async #fail(standing: Standing, error: InkwardenError): Promise<void> {
    const { job } = standing
    await this.#commit(job, async (draft) => {
      Object.assign(job, { state: 'paused', problem: error.toJSON() })
      const { step, run: last } = inFlight(standing)
      if (step) await changeSteps(draft.sql, [step.id], { state: 'failed' })
      if (last)
        await this.#parts.transcripts.change(draft.sql, last.id, async (run) => {
          await this.#retire(draft, run)
          return []
        })
    }).catch((cause: unknown) => {
      // Its branch or its project has gone meanwhile.
      if (!(cause instanceof InkwardenError && cause.code === 'not_found')) throw cause
    })
  }

  /** Does `work` and saves the job as that leaves it. Does nothing if the job has changed since it was read. */
  #commit<Result>(
    job: StoredJob,
    work: (draft: Draft) => Result | Promise<Result>,
  ): Promise<Result | undefined> {
    const { ledger } = this.#parts.authority
    const seen = job.version
    return ledger.commit(job, async (draft) => {
      const now = await draft.sql
        .selectFrom('jobs')
        .select('version')
        .where('id', '=', job.id)
        .executeTakeFirst()
      if (now?.version !== seen) return undefined
      const result = await work(draft)
      await saveJob(ledger.database.bus, draft.sql, job)
      return result
    })
  }
}

export const nextTurn = (steps: readonly StoredStep[]): number =>
  steps.reduce((last, { turn }) => Math.max(last, turn ?? 0), 0) + 1

function progressOf(cards: Map<string, StoredCard[]>, stepId: string): StepProgress {
  const earlier = (cards.get(stepId) ?? []).map(doneBy)
  return {
    created: [...cards.values()]
      .flat()
      .flatMap(doneBy)
      .flatMap(({ command }) => createdBy(command) ?? []),
    made: earlier.flatMap((operations) => madeSignatures(operations.map(({ command }) => command))),
    written: earlier
      .flat()
      .flatMap(({ command, words }) => (words !== undefined && 'note' in command && command.note) || []),
  }
}
