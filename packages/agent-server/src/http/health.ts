import type { RequestHandler } from 'express'
import { sql as raw } from 'kysely'
import type { Sql } from '../db/tables.js'

const patienceMilliseconds = 5_000

export function databaseAnswers(sql: Sql): Promise<boolean> {
  return new Promise((resolve) => {
    const late = setTimeout(resolve, patienceMilliseconds, false)
    void raw`select 1`
      .execute(sql)
      .then(Boolean, () => false)
      .then(resolve)
      .finally(() => clearTimeout(late))
  })
}

/** Tells a load balancer whether to send people here. */
export function health(sql: Sql, stopping: AbortSignal): RequestHandler {
  return async (_request, response) => {
    const reason = stopping.aborted ? 'stopping' : (await databaseAnswers(sql)) ? undefined : 'database'
    response
      .status(reason ? 503 : 200)
      .set('Cache-Control', 'no-store')
      .json({ ok: !reason, reason })
  }
}
