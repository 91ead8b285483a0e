import type { BibleEstimate, BiblePlan, Job, ModelChoice } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Rates } from '../../../accounts/rates.js'
import type { Authority } from '../../../authority/authority.js'
import { linksOf } from '../../../authority/links.js'
import { mayUseAi } from '../../../authority/permission.js'
import type { Reading } from '../../../authority/reading.js'
import type { Sql } from '../../../db/tables.js'
import { fork } from '../../../ledger/branches.js'
import { addSteps } from '../../../ledger/jobs.js'
import { creditsFor } from '../../../models/credits.js'
import type { Models } from '../../../models/models.js'
import type { Jobs } from '../jobs.js'
import { estimateOf, guessedPace, measuredPace, type Pace } from './estimate.js'
import { passagesOf, passageTokens } from './passages.js'

export interface BiblesParts {
  authority: Authority
  models: Models
  rates: Rates
  jobs: Jobs
}

/** Building a project's story bible: what it would take, and starting it. From there on it is a job like any other. */
export class Bibles {
  readonly #parts: BiblesParts
  readonly #sql: Sql

  constructor(parts: BiblesParts) {
    this.#parts = parts
    this.#sql = parts.authority.ledger.database.sql
  }

  async plan(userId: string, projectId: string): Promise<BiblePlan> {
    const { models } = this.#parts
    const reading = await this.#read(userId, projectId)
    const passages = passagesOf(await linksOf(reading))
    const notes = new Set(passages.map(({ note }) => note))
    const plan = {
      passages: passages.length,
      words: [...notes].reduce((sum, id) => sum + reading.words(id), 0),
      unmerged: await unmergedIn(this.#sql, projectId),
    }
    const choice = await models.choice(userId, projectId)
    if (!choice || passages.length === 0) return plan

    const tokens = passages.reduce((sum, each) => sum + each.tokens, 0) / passages.length
    const pace = await this.#pace(userId, choice, tokens)
    const { credits } = choice.source === 'credits' ? await models.history(userId, projectId) : {}
    return {
      ...plan,
      model: { name: choice.model, calledBy: choice.calledBy },
      estimate: await this.#estimate(userId, passages.length, pace),
      credits: credits && { needed: passages.length * creditsFor(pace.usage), left: credits.left },
    }
  }

  async start(userId: string, projectId: string): Promise<Job> {
    // The book is read before the project is locked, which leaves only what has changed since to be read under it.
    await linksOf(await this.#read(userId, projectId))
    const session = { kind: 'bible', title: 'Story bible', request: '' } as const
    return this.#parts.jobs.open(userId, projectId, session, async (main, job) => {
      // Two branches would each make a note for every character, and both could be merged.
      if (await unmergedIn(main.sql, projectId))
        throw new InkwardenError('conflict', 'A story bible is already waiting on a branch.', {
          remedy: 'Merge or discard it first.',
        })
      const passages = passagesOf(await linksOf(main))
      if (passages.length === 0)
        throw new InkwardenError('bad_request', 'This project has no chapter or scene with any text in it.', {
          remedy: 'Write or import some first.',
        })
      const steps = passages.map((passage) => {
        const { title } = main.story.note(passage.note)
        const part = passage.parts > 1 ? ` (${passage.part} of ${passage.parts})` : ''
        return { kind: 'extract' as const, title: title + part, data: passage }
      })
      await addSteps(main.sql, job.id, steps)
      job.branchId = (await fork(main, 'agent/bible-')).id
    })
  }

  /** Goes by the model and the rate limit of the job's person, whoever asks. */
  async timeLeft(userId: string, jobId: string): Promise<BibleEstimate> {
    const { jobs, models } = this.#parts
    const { kind, person, progress } = await jobs.get(userId, jobId)
    if (kind !== 'bible') throw new InkwardenError('bad_request', 'Only a story bible has a time estimate.')
    const { projectId } = await this.#sql
      .selectFrom('jobs')
      .select('projectId')
      .where('id', '=', jobId)
      .executeTakeFirstOrThrow()
    const choice = await models.choice(person.id, projectId)
    if (!choice) throw new InkwardenError('no_model', 'No model is set up yet.')
    const pace = await this.#pace(person.id, choice, passageTokens * 0.8)
    return this.#estimate(person.id, progress.of - progress.done, pace)
  }

  async #read(userId: string, projectId: string): Promise<Reading> {
    const reading = await this.#parts.authority.projects.read(userId, projectId)
    mayUseAi(reading.access)
    return reading
  }

  async #pace(userId: string, choice: ModelChoice, tokens: number): Promise<Pace> {
    return (await measuredPace(this.#sql, userId, choice.model)) ?? guessedPace(choice, tokens)
  }

  async #estimate(userId: string, passages: number, pace: Pace): Promise<BibleEstimate> {
    return estimateOf(passages, pace, await this.#parts.rates.allowance('job-step', userId))
  }
}

/** The job of a story bible whose branch is open. */
async function unmergedIn(sql: Sql, projectId: string): Promise<string | undefined> {
  const job = await sql
    .selectFrom('jobs')
    .innerJoin('branches', (join) =>
      join.onRef('branches.projectId', '=', 'jobs.projectId').onRef('branches.id', '=', 'jobs.branchId'),
    )
    .select('jobs.id')
    .where((row) => row.and({ 'jobs.projectId': projectId, kind: 'bible', 'branches.state': 'open' }))
    .where('forkRevision', 'is not', null)
    .executeTakeFirst()
  return job?.id
}
