import type { OpenSession } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import type { Database } from '../db/database.js'
import type { Sql } from '../db/tables.js'
import { daysFromNow, hashToken, newToken } from './credentials.js'

/** A session ends this long after the app was last opened with it. */
export const sessionDays = 30
/** However much it is used. */
const mostDays = 90

/** Someone has shown that they know the password with this hash. */
export interface Proof {
  userId: string
  passwordHash: string
}

export function wrongPassword(): InkwardenError {
  return new InkwardenError('wrong_password', 'That email address and password do not match an account.')
}

export class Sessions {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /**
   * Returns the token for the cookie. Checking a password takes a while, so `passwordHash` must still be theirs: a
   * change that came meanwhile has ended every session, and would miss this one.
   */
  async start(
    userId: string,
    { passwordHash, address }: { passwordHash?: string; address?: string } = {},
  ): Promise<string> {
    const { sql } = this.#database
    const token = newToken()
    await sql.deleteFrom('sessions').where('expiresAt', '<', new Date()).execute()
    await sql.transaction().execute(async (tx) => {
      await tx
        .selectFrom('users')
        .select('id')
        .where((user) => user.and({ id: userId, passwordHash }))
        .forShare()
        .executeTakeFirstOrThrow(wrongPassword)
      await tx
        .insertInto('sessions')
        .values({ hash: hashToken(token), userId, address, expiresAt: daysFromNow(sessionDays) })
        .execute()
    })
    return token
  }

  /** Newest first. `token` is the asker's own. */
  async list(userId: string, token = ''): Promise<OpenSession[]> {
    const rows = await this.#database.sql
      .selectFrom('sessions')
      .select(['hash', 'address', 'createdAt'])
      .where('userId', '=', userId)
      .where('expiresAt', '>', new Date())
      .orderBy('createdAt', 'desc')
      .execute()
    return rows.map(({ hash, address, createdAt }) => ({
      signedInAt: createdAt.toISOString(),
      address: address ?? undefined,
      current: hash === hashToken(token),
    }))
  }

  async userOf(token: string): Promise<string | undefined> {
    const session = await this.#database.sql
      .selectFrom('sessions')
      .select('userId')
      .where('hash', '=', hashToken(token))
      .where('expiresAt', '>', new Date())
      .executeTakeFirst()
    return session?.userId
  }

  /** Gives a live session its full term again, within its lifetime. Returns whether the cookie needs renewing too. */
  async renew(token: string): Promise<boolean> {
    const { numUpdatedRows } = await this.#database.sql
      .updateTable('sessions')
      .set({
        expiresAt: raw<Date>`least(${daysFromNow(sessionDays)}::timestamptz, created_at + make_interval(days => ${mostDays}))`,
      })
      .where('hash', '=', hashToken(token))
      .where((where) => where.between('expiresAt', new Date(), daysFromNow(sessionDays - 1)))
      .executeTakeFirstOrThrow()
    return numUpdatedRows > 0
  }

  async end(token: string): Promise<void> {
    const { sql, bus } = this.#database
    await sql.transaction().execute(async (tx) => {
      const ended = await tx
        .deleteFrom('sessions')
        .where('hash', '=', hashToken(token))
        .returning('userId')
        .executeTakeFirst()
      if (ended) await bus.publish(tx, { type: 'access', userId: ended.userId })
    })
  }

  /** Ends all of a person's sessions, and with them the run tokens that their tabs hold. */
  async endAll(userId: string, sql: Sql = this.#database.sql): Promise<void> {
    await sql.deleteFrom('sessions').where('userId', '=', userId).execute()
    await sql
      .updateTable('runs')
      .set((run) => ({ attempt: run('attempt', '+', 1), activeAt: new Date(0) }))
      .where((run) => run.and({ userId, place: 'browser' }))
      .where('state', 'in', ['running', 'waiting', 'answered'])
      .execute()
    await this.#database.bus.publish(sql, { type: 'access', userId })
  }
}
