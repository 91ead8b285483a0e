import { mainBranch, type Chat, type Exposure, type Run } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { accessOf } from '../accounts/access.js'
import type { Authority } from '../authority/authority.js'
import type { Cards } from '../authority/cards.js'
import { standing } from '../authority/exposure.js'
import { mayUseAi } from '../authority/permission.js'
import { isLive } from '../authority/run-record.js'
import type { Sql } from '../db/tables.js'
import { expiryHorizon } from '../ledger/cards.js'
import type { Draft } from '../ledger/draft.js'
import { checkId, notFound } from '../story/parse.js'
import { cutAt } from '../tools/pages.js'
import { latestRuns, presentRun, runsPerChat } from './stored-run.js'

const titleCharacters = 60
const mostListed = 500

export function chatTitle(message: string): string {
  const line = message.replace(/\s+/g, ' ')
  const end = cutAt(line, 0, titleCharacters)
  return end < line.length ? `${line.slice(0, end).trim()}…` : line
}

/** The chat of an outside client, or of a job's step, is no conversation, and shows only with its connection or job. */
async function findChats(
  sql: Sql,
  filter: { userId: string; id?: string; projectId?: string },
): Promise<(Chat & { projectId: string })[]> {
  const rows = await sql
    .selectFrom('chats')
    .select(['id', 'title', 'updatedAt', 'projectId', 'horizon'])
    .select((chat) =>
      chat
        .selectFrom('cards')
        .innerJoin('runs', 'runs.id', 'cards.runId')
        .select((card) => card.fn.countAll<number>().as('count'))
        .whereRef('runs.chatId', '=', 'chats.id')
        .where('cards.state', '=', 'waiting')
        .where('cards.createdAt', '>=', expiryHorizon())
        .as('waiting'),
    )
    .where((chat) => chat.and(filter))
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('runs')
            .select('id')
            .whereRef('runs.chatId', '=', 'chats.id')
            .where((run) => run('place', '=', 'outside').or('stepId', 'is not', null)),
        ),
      ),
    )
    .orderBy('updatedAt', 'desc')
    .limit(mostListed)
    .execute()
  return rows.map((row) => ({
    ...row,
    waiting: row.waiting ?? 0,
    horizon: row.horizon ?? undefined,
    updatedAt: row.updatedAt.toISOString(),
  }))
}

/** A chat belongs to one person. To everyone else, the owner included, it does not exist. */
export async function ownChat(sql: Sql, userId: string, id: string): Promise<Chat & { projectId: string }> {
  const [chat] = await findChats(sql, { userId, id: checkId(id, 'chat') })
  if (!chat) throw notFound('chat')
  return chat
}

/** Erases what was said and refuses what was waiting. The changes stay, in the story and in the ledger. */
export async function eraseChat(draft: Draft, cards: Cards, id: string): Promise<void> {
  const { sql } = draft
  const runs = await sql.selectFrom('runs').selectAll().where('chatId', '=', id).forNoKeyUpdate().execute()
  if (runs.some(isLive)) throw new InkwardenError('run_active', 'A run in this chat is still going.')
  for (const run of runs) await cards.declineWaiting(draft, run.id)
  await sql
    .deleteFrom('runEvents')
    .where('runId', 'in', sql.selectFrom('runs').select('id').where('chatId', '=', id))
    .execute()
  await sql
    .updateTable('runs')
    .set((run) => ({ request: '{}', error: null, attempt: run('attempt', '+', 1) }))
    .where('chatId', '=', id)
    .execute()
  await sql.deleteFrom('chats').where('id', '=', id).execute()
}

export class Chats {
  readonly #authority: Authority
  readonly #sql: Sql

  constructor(authority: Authority) {
    this.#authority = authority
    this.#sql = authority.ledger.database.sql
  }

  async list(userId: string, projectId: string): Promise<Chat[]> {
    mayUseAi(await accessOf(this.#sql, userId, projectId))
    return findChats(this.#sql, { userId, projectId })
  }

  async get(userId: string, id: string): Promise<Chat & { runs: Run[] }> {
    const chat = await ownChat(this.#sql, userId, id)
    mayUseAi(await accessOf(this.#sql, userId, chat.projectId))
    const runs = await latestRuns(this.#sql, { chatId: id }, runsPerChat)
    return { ...chat, runs: await Promise.all(runs.map((run) => presentRun(this.#sql, run))) }
  }

  /** Why a chat's Auto runs are gated as Suggest, if they are. It may be a connection's. */
  async exposure(userId: string, id: string): Promise<Exposure[]> {
    const { projectId, exposure } = await this.#sql
      .selectFrom('chats')
      .select(['projectId', 'exposure'])
      .where((chat) => chat.and({ userId, id: checkId(id, 'chat') }))
      .executeTakeFirstOrThrow(() => notFound('chat'))
    const reading = await this.#authority.projects.read(userId, projectId)
    return standing(reading.story, exposure ?? [], (noteId) => reading.untrustedOperations(noteId))
  }

  async remove(userId: string, id: string): Promise<void> {
    const { projectId } = await ownChat(this.#sql, userId, id)
    await this.#authority.ledger.commit({ projectId, branchId: mainBranch }, (draft) =>
      eraseChat(draft, this.#authority.cards, id),
    )
  }
}
