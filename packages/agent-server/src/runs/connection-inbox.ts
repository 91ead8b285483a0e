import type { ConnectionStanding, Inbox, InboxCount } from '@inkwarden/protocol'
import { sql as raw } from 'kysely'
import { accessOf } from '../accounts/access.js'
import { connectionsWithTokens, lockConnection, stopRuns } from '../accounts/connections.js'
import type { Authority } from '../authority/authority.js'
import { elsewhereOf } from '../authority/elsewhere.js'
import { standing, wholeExposureOf } from '../authority/exposure.js'
import { mayEdit } from '../authority/permission.js'
import type { Reading } from '../authority/reading.js'
import { notesCounted } from '../authority/run-record.js'
import type { Database } from '../db/database.js'
import { expiryHorizon } from '../ledger/cards.js'
import { checkId, notFound } from '../story/parse.js'
import { latestRuns, presentRun, type StoredRun } from './stored-run.js'

/** What a person's outside clients have done in a project, and what waits for them. It needs neither AI nor a model. */
export class ConnectionInbox {
  readonly #authority: Authority
  readonly #database: Database

  constructor(authority: Authority) {
    this.#authority = authority
    this.#database = authority.ledger.database
  }

  /** The `latest` runs, and any earlier one with a card that waits. */
  async get(userId: string, projectId: string, latest: number): Promise<Inbox> {
    const { sql } = this.#database
    const reading = await this.#authority.projects.read(userId, projectId)
    mayEdit(reading.access)
    const theirs = this.#runs(userId, projectId).selectAll().orderBy('position', 'desc')
    const recent = await theirs.limit(latest + 1).execute()
    const earlier = recent[latest]
    const waiting = earlier
      ? await theirs
          .where('position', '<=', earlier.position)
          .where('id', 'in', this.#waitingCards(userId, projectId).select('runId'))
          .execute()
      : []
    const runs = [...recent.slice(0, latest), ...waiting] as StoredRun[]
    return {
      connections: await this.#standings(userId, projectId, reading),
      runs: await Promise.all(runs.map((run) => presentRun(sql, run))),
      more: earlier !== undefined,
    }
  }

  async count(userId: string, projectId: string): Promise<InboxCount> {
    mayEdit(await accessOf(this.#database.sql, userId, projectId))
    const seats = await this.#seats(userId, projectId).select('chatId').execute()
    const run = await this.#runs(userId, projectId).select('id').limit(1).executeTakeFirst()
    const cards = run ? await this.#waitingCards(userId, projectId).select('id').execute() : []
    return {
      waiting: cards.length,
      used: seats.length > 0 || run !== undefined,
      chatIds: seats.map(({ chatId }) => chatId),
    }
  }

  /** Both rules go by the connection's chats, so new ones start them again. Only a person can ask for that. */
  async reset(userId: string, projectId: string, connectionId: string): Promise<void> {
    const { sql, bus } = this.#database
    mayEdit(await accessOf(sql, userId, projectId))
    await this.#seats(userId, projectId)
      .select('id')
      .where('id', '=', checkId(connectionId, 'connection'))
      .executeTakeFirstOrThrow(() => notFound('connection'))
    await sql.transaction().execute(async (sql) => {
      await lockConnection(sql, connectionId)
      await stopRuns(sql, connectionId)
      await sql
        .updateTable('connectionProjects')
        .set({ chatId: raw<string>`gen_random_uuid()` })
        .where('connectionId', '=', connectionId)
        .execute()
      await bus.publish(sql, { type: 'access', userId })
    })
  }

  async #standings(userId: string, projectId: string, reading: Reading): Promise<ConnectionStanding[]> {
    const { sql } = this.#database
    const seats = await this.#seats(userId, projectId)
      .select(['id', 'name', 'mode', 'chatId'])
      .orderBy('createdAt', 'desc')
      .execute()
    return Promise.all(
      seats.map(async ({ chatId, ...connection }) => {
        const [run] = await latestRuns(sql, { chatId }, 1)
        const elsewhere = await elsewhereOf(this.#authority.ledger, sql, connection.id, projectId)
        const exposure = await wholeExposureOf(sql, chatId, elsewhere)
        return {
          ...connection,
          notesChanged: (run ? notesCounted(run.progress).length : 0) + elsewhere.notes.length,
          untrusted: await standing(reading.story, exposure, (id) => reading.untrustedOperations(id)),
        }
      }),
    )
  }

  #seats(userId: string, projectId: string) {
    return this.#database.sql
      .selectFrom('connections')
      .innerJoin('connectionProjects', 'connectionId', 'id')
      .where((row) => row.and({ userId, projectId }))
      .where('id', 'in', connectionsWithTokens(this.#database.sql))
  }

  /** Revoked connections' too, so that their changes can still be undone. */
  #runs(userId: string, projectId: string) {
    const { sql } = this.#database
    return sql
      .selectFrom('runs')
      .where('projectId', '=', projectId)
      .where('connectionId', 'in', sql.selectFrom('connections').select('id').where('userId', '=', userId))
  }

  #waitingCards(userId: string, projectId: string) {
    return this.#database.sql
      .selectFrom('cards')
      .where('runId', 'in', this.#runs(userId, projectId).select('id'))
      .where('state', '=', 'waiting')
      .where('createdAt', '>=', expiryHorizon())
  }
}
