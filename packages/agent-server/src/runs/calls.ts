import { limits } from '@inkwarden/protocol'
import type { Mode, Modules } from '@inkwarden/protocol/rules'
import { InkwardenError, type JsonObject } from '@inkwarden/protocol/run'
import { connectionTokenPrefix } from '../accounts/connections.js'
import type { Rates } from '../accounts/rates.js'
import { logRefusal } from '../accounts/refusals.js'
import { runOver } from '../authority/run-record.js'
import type { Sql } from '../db/tables.js'
import type { Log } from '../log.js'
import { failure, type CallResult } from '../tools/results.js'
import type { Toolbox } from '../tools/toolbox.js'
import { pageTokensFor } from './briefing.js'
import { ConnectionCallers, type ConnectionCaller } from './connection-callers.js'
import type { ConnectionCalls, OutsideRequest } from './connection-calls.js'
import type { StoredRun } from './stored-run.js'
import type { RunClaims, RunTokens } from './tokens.js'

/** Bounds a loop that never reports its model calls. */
const toolCallsPerModelCall = 25

/** Whoever holds a bearer token: a tab's loop, or an outside client. */
export type Caller = { mode: Mode } & (
  { run: RunClaims; modules?: Modules } | { connection: ConnectionCaller }
)

export interface CallsParts {
  sql: Sql
  rates: Rates
  tokens: RunTokens
  toolbox: Toolbox
  outside: ConnectionCalls
  log: Log
}

/** Finds the run that a tool call belongs to, counts the call, and hands it to the toolbox. */
export class Calls {
  readonly #parts: CallsParts
  readonly #callers: ConnectionCallers

  constructor(parts: CallsParts) {
    this.#parts = parts
    this.#callers = new ConnectionCallers(parts.sql)
  }

  /** Takes the value of an Authorization header, and the address of the MCP endpoint that it was sent to. */
  async identify(authorization = '', resource = ''): Promise<Caller> {
    const { sql, tokens } = this.#parts
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1]
    if (!token)
      throw new InkwardenError('unauthenticated', 'This needs a bearer token.', {
        remedy: 'Sign in from the client, or make a token on the Connections page.',
      })
    if (token.startsWith(connectionTokenPrefix)) {
      const connection = await this.#callers.find(token, resource)
      return { mode: connection.mode, connection }
    }
    const run = await tokens.verify(token)
    const { mode, progress } = await sql
      .selectFrom('runs')
      .select(['mode', 'progress'])
      .where('id', '=', run.id)
      .executeTakeFirstOrThrow(() => runOver())
    return { mode, run, modules: (progress as StoredRun['progress']).modules }
  }

  /** Never rejects: a failure is a result, and one result for a batch holds for all its calls. */
  async call(
    caller: Caller,
    name: string,
    given: JsonObject,
    request?: OutsideRequest,
  ): Promise<CallResult[]> {
    const { toolbox, outside, log } = this.#parts
    try {
      if ('connection' in caller) return await outside.call(caller.connection, name, given, request)
      const run = await this.#loopRun(caller.run)
      return await toolbox.call(run, pageTokensFor(run.request.contextTokens), name, given)
    } catch (err) {
      const { userId } = 'run' in caller ? caller.run : caller.connection
      if (err instanceof InkwardenError) logRefusal(log, err.code, { route: 'tool', userId })
      // An outside client's user has no panel beside them that shows the switch.
      if (err instanceof InkwardenError && err.code === 'ai_off' && 'connection' in caller)
        return [
          { error: err.code, text: `${err.message} The writer can turn it on in the project’s settings.` },
        ]
      if (err instanceof InkwardenError) return [failure(err)]
      log.error({ err }, 'A tool call failed')
      return [failure(new InkwardenError('internal', 'The server failed while handling this.'))]
    }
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
}
