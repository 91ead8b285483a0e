import { sql as raw } from 'kysely'
import type { Sql } from '../db/tables.js'
import { hashToken } from './credentials.js'

/** How much of a window has been used, by every process together. */
export interface Count {
  used: number
  millisecondsLeft: number
}

const tidyMilliseconds = 10 * 60_000

const millisecondsLeft = raw<number>`(extract(epoch from ends_at - now()) * 1000)::float8`.as(
  'millisecondsLeft',
)

/** Counters in fixed windows, timed by the database's clock. Keys hold addresses, so only their hashes are stored. */
export class RateCounts {
  readonly #sql: Sql
  #tidyAt = 0

  constructor(sql: Sql) {
    this.#sql = sql
  }

  /** Adds in one statement, so no two callers get the same total. A window of `seconds` starts if none is open. */
  async add(key: string, uses: number, seconds: number): Promise<Count> {
    await this.#tidy()
    const open = raw`rate_counts.ends_at > now()`
    return this.#sql
      .insertInto('rateCounts')
      .values({ hash: hashToken(key), used: uses, endsAt: raw`now() + make_interval(secs => ${seconds})` })
      .onConflict((conflict) =>
        conflict.column('hash').doUpdateSet({
          used: raw`excluded.used + case when ${open} then rate_counts.used else 0 end`,
          endsAt: raw`case when ${open} then rate_counts.ends_at else excluded.ends_at end`,
        }),
      )
      .returning(['used', millisecondsLeft])
      .executeTakeFirstOrThrow()
  }

  find(key: string): Promise<Count | undefined> {
    return this.#sql
      .selectFrom('rateCounts')
      .select(['used', millisecondsLeft])
      .where('hash', '=', hashToken(key))
      .where('endsAt', '>', raw<Date>`now()`)
      .executeTakeFirst()
  }

  async remove(key: string): Promise<void> {
    await this.#sql.deleteFrom('rateCounts').where('hash', '=', hashToken(key)).execute()
  }

  async #tidy(): Promise<void> {
    if (performance.now() < this.#tidyAt) return
    this.#tidyAt = performance.now() + tidyMilliseconds
    await raw`delete from rate_counts where hash in
      (select hash from rate_counts where ends_at <= now() for update skip locked)`.execute(this.#sql)
  }
}
