import { estimateTokens } from '@inkwarden/agent-client'
import type { BibleEstimate, ModelChoice } from '@inkwarden/protocol'
import type { Usage } from '@inkwarden/protocol/run'
import type { Allowance } from '../../../accounts/rates.js'
import type { Sql } from '../../../db/tables.js'
import { extractForm } from './form.js'

/** Tokens a second, until a step has been timed: a small model on a laptop, and a provider's. */
const guessed = { local: { reads: 200, writes: 20 }, hosted: { reads: 5_000, writes: 60 } }
const guessedReply = 450
const stepsMeasured = { least: 2, most: 20 }

/** What one step takes. */
export interface Pace {
  seconds: number
  usage: Usage
  measured: boolean
}

export function guessedPace({ provider }: Pick<ModelChoice, 'provider'>, passageTokens: number): Pace {
  const { reads, writes } =
    provider === 'ollama' || provider === 'compatible' ? guessed.local : guessed.hosted
  const usage = { input: passageTokens + estimateTokens(extractForm.instructions), output: guessedReply }
  return { seconds: passageTokens / reads + guessedReply / writes, usage, measured: false }
}

/** The mean of the last passages that this person had this model read, in any book. */
export async function measuredPace(sql: Sql, userId: string, model: string): Promise<Pace | undefined> {
  const runs = await sql
    .selectFrom('jobs')
    .innerJoin('jobSteps', 'jobSteps.jobId', 'jobs.id')
    .innerJoin('runs', 'runs.stepId', 'jobSteps.id')
    .select(['runs.createdAt', 'runs.activeAt', 'inputTokens', 'outputTokens'])
    .where((row) =>
      row.and({ 'jobs.userId': userId, 'jobs.kind': 'bible', model, 'runs.state': 'done', attempt: 1 }),
    )
    .orderBy('runs.position', 'desc')
    .limit(stepsMeasured.most)
    .execute()
  if (runs.length < stepsMeasured.least) return undefined
  const mean = (of: (run: (typeof runs)[number]) => number): number =>
    runs.reduce((sum, run) => sum + of(run), 0) / runs.length
  return {
    seconds: mean(({ createdAt, activeAt }) => Math.max(0, activeAt.getTime() - createdAt.getTime()) / 1_000),
    usage: { input: mean((run) => run.inputTokens), output: mean((run) => run.outputTokens) },
    measured: true,
  }
}

export function estimateOf(
  passages: number,
  pace: Pace,
  { count, seconds, left, resetsIn }: Allowance,
): BibleEstimate {
  const working = passages * pace.seconds
  const later = passages - left - 1
  const waiting =
    later < 0 ? 0 : resetsIn + Math.floor(later / count) * seconds + ((later % count) + 1) * pace.seconds
  return {
    seconds: Math.ceil(Math.max(working, waiting)),
    measured: pace.measured,
    hourlyLimit: waiting > working ? count : undefined,
  }
}
