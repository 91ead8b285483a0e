import { limits, type Connection } from '@inkwarden/protocol'
import type { Mode } from '@inkwarden/protocol/rules'
import { InkwardenError, type JsonObject } from '@inkwarden/protocol/run'
import type { Accounts } from '../accounts/accounts.js'
import type { Rates } from '../accounts/rates.js'
import { runOver } from '../authority/run-record.js'
import type { Sql } from '../db/tables.js'
import type { Log } from '../log.js'
import { failure, type CallResult } from '../tools/results.js'
import type { Toolbox } from '../tools/toolbox.js'
import { pageTokensFor } from './briefing.js'
import { connectionRun } from './connection-runs.js'
import type { StoredRun } from './stored-run.js'
import type { RunClaims, RunTokens } from './tokens.js'

/** Bounds a loop that never reports its model calls. */
const toolCallsPerModelCall = 25

/** Whoever holds a bearer token: a tab's loop, or an outside client. */
export type Caller = { mode: Mode } & ({ run: RunClaims } | { connection: Connection })

export interface CallsParts {
  sql: Sql
  accounts: Accounts
  rates: Rates
  tokens: RunTokens
  toolbox: Toolbox
  log: Log
}

/** Finds the run that a tool call belongs to, counts the call, and hands it to the toolbox. */
export class Calls {
  readonly #parts: CallsParts

  constructor(parts: CallsParts) {
    this.#parts = parts
  }

  /** Takes the value of an Authorization header. */
  async identify(authorization = ''): Promise<Caller> {
    const { sql, accounts, tokens } = this.#parts
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1]
    if (!token)
      throw new InkwardenError('unauthenticated', 'This needs a bearer token.', {
        remedy: 'Make one with `inkwarden token create`.',
      })
    const connection = token.startsWith('inkw_') ? await accounts.connectionOf(token) : undefined
    if (connection) return { mode: connection.mode, connection }
    const run = await tokens.verify(token)
    const { mode } = await sql
      .selectFrom('runs')
      .select('mode')
      .where('id', '=', run.id)
      .executeTakeFirstOrThrow(() => runOver())
    return { mode, run }
  }

  /**
   * Never rejects: a failure is a result, and one result for a batch holds for all its calls. `origin` is the
   * app's address, for the link that an outside client gives its user.
   */
  async call(caller: Caller, name: string, given: JsonObject, origin = ''): Promise<CallResult[]> {
    try {
      return await this.#call(caller, name, given, origin)
    } catch (err) {
      if (err instanceof InkwardenError) return [failure(err)]
      this.#parts.log.error({ err }, 'A tool call failed')
      return [failure(new InkwardenError('internal', 'The server failed while handling this.'))]
    }
  }

  async #call(caller: Caller, name: string, given: JsonObject, origin: string): Promise<CallResult[]> {
    const run =
      'run' in caller ? await this.#loopRun(caller.run) : await this.#connectionRun(caller.connection)
    const results = await this.#parts.toolbox.call(run, pageTokensFor(run.request.contextTokens), name, given)
    if ('run' in caller) return results
    const link = `${origin}/p/${run.projectId}?chat=${run.chatId}`
    return results.map((result) =>
      result.waitingOn
        ? {
            ...result,
            text: `${result.text} Nothing has changed yet. They can answer card ${result.waitingOn} at ${link}`,
          }
        : result,
    )
  }

  async #loopRun({ id, attempt, userId }: RunClaims): Promise<StoredRun> {
    const { sql, rates } = this.#parts
    await rates.consume('run-call', userId)
    const run = (await sql
      .updateTable('runs')
      .set((row) => ({ calls: row('calls', '+', 1), activeAt: new Date() }))
      .where((row) => row.and({ id, attempt, userId }))
      // A waiting run is let through so that a re-sent batch finds its card. It can make no new one.
      .where('state', 'in', ['running', 'waiting'])
      .returningAll()
      .executeTakeFirstOrThrow(() => runOver())) as StoredRun
    const most = limits.modelCalls[run.mode] * toolCallsPerModelCall
    if (run.calls > most) throw new InkwardenError('run_over', `This run has used its ${most} tool calls.`)
    return run
  }

  async #connectionRun(connection: Connection): Promise<StoredRun> {
    const { sql, rates } = this.#parts
    await rates.consume('connection-call', connection.id)
    return connectionRun(sql, connection)
  }
}
