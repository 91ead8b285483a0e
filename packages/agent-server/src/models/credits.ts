import { creditsPerImage, type Credits, type ModelChoice, type UsageHistory } from '@inkwarden/protocol'
import { InkwardenError, type Usage } from '@inkwarden/protocol/run'
import type { Sql } from '../db/tables.js'

const monthlyCredits = 1_500
const historyPage = 50

export interface RunUsage {
  userId: string
  workspaceId: string
  runId: string
  model: string
  source: ModelChoice['source']
  /** The run's totals so far. */
  usage: Usage
}

export function creditsFor({ input, output }: Usage): number {
  return Math.ceil((input + 5 * output) / 1_000)
}

/**
 * A run has one row, which follows its totals. It can resume on another model, so only what it has added on credits
 * is charged. Calls for one run must not overlap: hold the lock on its row.
 */
export async function recordUsage(sql: Sql, { usage, ...run }: RunUsage): Promise<void> {
  const earlier = await sql
    .selectFrom('usage')
    .select(['inputTokens as input', 'outputTokens as output', 'credits'])
    .where('runId', '=', run.runId)
    .executeTakeFirst()
  const added = run.source === 'credits' ? creditsFor(usage) - (earlier ? creditsFor(earlier) : 0) : 0
  const credits = (earlier?.credits ?? 0) + added
  const row = { ...run, inputTokens: usage.input, outputTokens: usage.output, credits }
  await sql
    .insertInto('usage')
    .values(row)
    .onConflict((conflict) => conflict.column('runId').doUpdateSet(row))
    .execute()
}

/** Takes a tab's word for what a call to the person's own model used. No credits hang on it. */
export async function correctOwnUsage(
  sql: Sql,
  userId: string,
  { call, input, output }: { call: string; input?: number; output: number },
): Promise<void> {
  await sql
    .updateTable('usage')
    .set({ inputTokens: input, outputTokens: output })
    .where('runId', '=', call)
    .where('userId', '=', userId)
    .where('source', '=', 'own')
    .where('credits', '=', 0)
    .execute()
}

/** Puts a call to an image model on record before it is made. Its credits are spent from then on, also if it is stopped. */
export async function recordImageCall(sql: Sql, call: Omit<RunUsage, 'usage'>): Promise<void> {
  const credits = call.source === 'credits' ? creditsPerImage : 0
  await sql
    .insertInto('usage')
    .values({ ...call, inputTokens: 0, outputTokens: 0, images: 0, credits })
    .execute()
}

/** Notes how such a call ended: with a picture, or with a failure, which costs nothing. */
export async function settleImageCall(
  sql: Sql,
  { userId, runId }: Pick<RunUsage, 'userId' | 'runId'>,
  outcome: { usage?: Usage } | 'failed',
): Promise<void> {
  await sql
    .updateTable('usage')
    .set(
      outcome === 'failed'
        ? { credits: 0 }
        : { images: 1, inputTokens: outcome.usage?.input, outputTokens: outcome.usage?.output },
    )
    .where((row) => row.and({ userId, runId, images: 0 }))
    .execute()
}

/** What a Pro workspace has left of the month that holds `now`. */
export async function creditsOf(sql: Sql, workspaceId: string, now: Date = new Date()): Promise<Credits> {
  const month = (ahead: number): Date => new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + ahead))
  const { spent } = await sql
    .selectFrom('usage')
    .select(({ fn }) => fn.sum<number | null>('credits').as('spent'))
    .where('workspaceId', '=', workspaceId)
    .where('createdAt', '>=', month(0))
    .executeTakeFirstOrThrow()
  const left = Math.max(0, monthlyCredits - (spent ?? 0))
  return { allowance: monthlyCredits, left, returnsAt: month(1).toISOString() }
}

export function dayOfReturn({ returnsAt }: Credits): string {
  return new Date(returnsAt).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' })
}

export async function requireCredits(sql: Sql, workspaceId: string): Promise<void> {
  const credits = await creditsOf(sql, workspaceId)
  if (credits.left > 0) return
  throw new InkwardenError(
    'no_credits',
    `This workspace has spent its credits for the month. They return on ${dayOfReturn(credits)}.`,
  )
}

/** One page of a person's own runs, across their workspaces. */
export async function usageOf(sql: Sql, userId: string, before?: number): Promise<UsageHistory> {
  let query = sql.selectFrom('usage').selectAll().where('userId', '=', userId)
  if (before !== undefined) query = query.where('id', '<', before)
  const rows = await query
    .orderBy('id', 'desc')
    .limit(historyPage + 1)
    .execute()
  const entries = rows.slice(0, historyPage).map((row) => ({
    id: row.id,
    model: row.model,
    source: row.source,
    usage: { input: row.inputTokens, output: row.outputTokens },
    ...(row.images === null ? {} : { images: row.images }),
    credits: row.credits,
    createdAt: row.createdAt.toISOString(),
  }))
  return { entries, more: rows.length > historyPage }
}
