import type { Database } from '../db/database.js'
import { daysFromNow, hashToken, newToken } from './credentials.js'

/** A session ends this long after the app was last opened with it. */
export const sessionDays = 30

export class Sessions {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** Returns the token for the cookie. */
  async start(userId: string): Promise<string> {
    const { sql } = this.#database
    const token = newToken()
    await sql.deleteFrom('sessions').where('expiresAt', '<', new Date()).execute()
    await sql
      .insertInto('sessions')
      .values({ hash: hashToken(token), userId, expiresAt: daysFromNow(sessionDays) })
      .execute()
    return token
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

  /** Gives a live session its full term again, at most once a day. Returns whether it did. */
  async renew(token: string): Promise<boolean> {
    const { numUpdatedRows } = await this.#database.sql
      .updateTable('sessions')
      .set({ expiresAt: daysFromNow(sessionDays) })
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
}
