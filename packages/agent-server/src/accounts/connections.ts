import { randomUUID } from 'node:crypto'
import type { Connection, NewConnection } from '@inkwarden/protocol'
import { aiRefusal } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Insertable, SelectQueryBuilder } from 'kysely'
import { jsonArrayFrom } from 'kysely/helpers/postgres'
import type { Database } from '../db/database.js'
import type { Sql, Tables } from '../db/tables.js'
import { checkId, notFound } from '../story/parse.js'
import { accessOf } from './access.js'
import { hashToken, newToken } from './credentials.js'

/** Tells a connection's token from a run token, and lets secret scanners find one. */
export const connectionTokenPrefix = 'inkw_'

/** Returns the token itself. Only its hash is stored. */
export async function issueToken(
  sql: Sql,
  row: Omit<Insertable<Tables['connectionTokens']>, 'hash'>,
): Promise<string> {
  const token = connectionTokenPrefix + newToken()
  await sql
    .insertInto('connectionTokens')
    .values({ ...row, hash: hashToken(token) })
    .execute()
  return token
}

/** The ids of those that hold a token that still works. */
export function connectionsWithTokens(
  sql: Sql,
): SelectQueryBuilder<Tables, 'connectionTokens', { connectionId: string }> {
  return sql
    .selectFrom('connectionTokens')
    .select('connectionId')
    .where('spent', '=', false)
    .where((token) => token('expiresAt', 'is', null).or('expiresAt', '>', new Date()))
}

/** Holds the row until the transaction ends, so that nothing is issued or started while it is being revoked. */
export async function lockConnection(sql: Sql, id: string): Promise<{ revoked: boolean }> {
  const { revokedAt } = await sql
    .selectFrom('connections')
    .select('revokedAt')
    .where('id', '=', id)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow(() => notFound('connection'))
  return { revoked: revokedAt !== null }
}

/** Ends a connection's open runs, which refuses even a write that is already on its way to a commit. */
export async function stopRuns(sql: Sql, connectionId: string): Promise<void> {
  await sql
    .updateTable('runs')
    .set({ state: 'stopped' })
    .where((run) => run.and({ connectionId, state: 'running' }))
    .execute()
}

/** The outside clients that people have let in. */
export class Connections {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** A connection with a personal token, which cannot be shown again. */
  create(userId: string, wanted: NewConnection): Promise<{ id: string; token: string }> {
    return this.#database.sql.transaction().execute(async (sql) => {
      const id = await this.insert(sql, userId, wanted)
      return { id, token: await issueToken(sql, { connectionId: id, kind: 'bearer' }) }
    })
  }

  /** Returns the id of a connection that has no token yet. */
  async insert(
    sql: Sql,
    userId: string,
    { name, mode, projectIds }: NewConnection,
    oauth?: { clientHash: string; resource: string },
  ): Promise<string> {
    const id = randomUUID()
    await sql
      .insertInto('connections')
      .values({ id, userId, name, mode, ...oauth })
      .execute()
    for (const projectId of new Set(projectIds)) {
      const refusal = aiRefusal(await accessOf(sql, userId, projectId))
      // The switches are checked on every call, so a connection may be made before they are on.
      if (refusal && refusal.code !== 'ai_off') throw new InkwardenError(refusal.code, refusal.reason)
      await sql
        .insertInto('connectionProjects')
        .values({ connectionId: id, projectId, chatId: randomUUID() })
        .execute()
    }
    await this.#database.bus.publish(sql, { type: 'access', userId })
    return id
  }

  /** Those that still work, newest first. `projects` are the ones that the person can open. */
  async list(userId: string, projects: Connection['projects']): Promise<Connection[]> {
    const rows = await this.#database.sql
      .selectFrom('connections as c')
      .select(['id', 'name', 'mode', 'clientHash', 'createdAt', 'usedAt'])
      .select((row) =>
        jsonArrayFrom(
          row
            .selectFrom('connectionProjects')
            .select('projectId as id')
            .whereRef('connectionId', '=', 'c.id'),
        ).as('granted'),
      )
      .where('userId', '=', userId)
      .where('id', 'in', connectionsWithTokens(this.#database.sql))
      .orderBy('createdAt', 'desc')
      .execute()
    const titles = new Map(projects.map(({ id, title }) => [id, title]))
    return rows.map(({ clientHash, granted, createdAt, usedAt, ...connection }) => ({
      ...connection,
      kind: clientHash === null ? 'token' : 'oauth',
      projects: granted.flatMap(({ id }) => (titles.has(id) ? { id, title: titles.get(id) ?? '' } : [])),
      createdAt: createdAt.toISOString(),
      usedAt: usedAt?.toISOString(),
    }))
  }

  /** Every request checks its token against the database, so this holds at once in every process. */
  async revoke(userId: string, id: string): Promise<void> {
    const { bus } = this.#database
    await this.#database.sql.transaction().execute(async (sql) => {
      await sql
        .updateTable('connections')
        .set({ revokedAt: new Date() })
        .where((row) => row.and({ id: checkId(id, 'connection'), userId }))
        .returning('id')
        .executeTakeFirstOrThrow(() => notFound('connection'))
      await sql.deleteFrom('connectionTokens').where('connectionId', '=', id).execute()
      await stopRuns(sql, id)
      await bus.publish(sql, { type: 'access', userId })
    })
  }
}
