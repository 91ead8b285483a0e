import { randomUUID } from 'node:crypto'
import { limits, mainBranch, type Connection } from '@inkwarden/protocol'
import type { Mode } from '@inkwarden/protocol/rules'
import { InkwardenError, type JsonObject } from '@inkwarden/protocol/run'
import { accessOf } from '../accounts/access.js'
import type { Accounts } from '../accounts/accounts.js'
import type { Rates } from '../accounts/rates.js'
import { mayUseAi } from '../authority/permission.js'
import { noProgress, runOver } from '../authority/run-record.js'
import type { Sql } from '../db/tables.js'
import { failure, type CallResult } from '../tools/results.js'
import type { Toolbox } from '../tools/toolbox.js'
import { pageTokensFor } from './briefing.js'
import type { StoredRequest, StoredRun } from './stored-run.js'
import type { RunClaims, RunTokens } from './tokens.js'

/** Bounds a loop that never reports its model calls. */
const toolCallsPerModelCall = 25
/** An outside client's context is unknown, so it gets whole pages. */
const outsideContextTokens = 200_000
const idleMilliseconds = limits.connectionIdleMinutes * 60_000

/** Whoever holds a bearer token: a tab's loop, or an outside client. */
export type Caller = { mode: Mode } & ({ run: RunClaims } | { connection: Connection })

export interface CallsParts {
  sql: Sql
  accounts: Accounts
  rates: Rates
  tokens: RunTokens
  toolbox: Toolbox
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

  /** `origin` is the app's address, for the link that an outside client gives its user. */
  async call(caller: Caller, name: string, given: JsonObject, origin = ''): Promise<CallResult[]> {
    let run: StoredRun
    try {
      run = 'run' in caller ? await this.#loopRun(caller.run) : await this.#connectionRun(caller.connection)
    } catch (error) {
      if (!(error instanceof InkwardenError)) throw error
      const calls = name === 'batch' && Array.isArray(given.calls) ? given.calls.length : 1
      return Array.from({ length: Math.min(Math.max(calls, 1), limits.operationsPerCard) }, () =>
        failure(error),
      )
    }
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

  /** A connection's calls form one run until it has been idle for a while, or the person undoes that run. */
  async #connectionRun(connection: Connection): Promise<StoredRun> {
    const { sql, rates } = this.#parts
    await rates.consume('connection-call', connection.id)
    const run = await latestRun(sql, connection)
    if (!run || !isOpen(run)) return sql.transaction().execute((sql) => openRun(sql, connection))
    // Most calls only read, and are spared a write.
    if (Date.now() - run.activeAt.getTime() > 5_000) {
      await sql.updateTable('runs').set({ activeAt: new Date() }).where('id', '=', run.id).execute()
    }
    return run
  }
}

function isOpen(run: StoredRun): boolean {
  return (
    run.state === 'running' && run.chatId !== null && Date.now() - run.activeAt.getTime() < idleMilliseconds
  )
}

async function latestRun(sql: Sql, connection: Connection): Promise<StoredRun | undefined> {
  const run = await sql
    .selectFrom('runs')
    .selectAll()
    .where('connectionId', '=', connection.id)
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirst()
  return run as StoredRun | undefined
}

async function openRun(sql: Sql, connection: Connection): Promise<StoredRun> {
  const { id: connectionId, userId, projectId, name, mode } = connection
  mayUseAi(await accessOf(sql, userId, projectId))
  await sql.selectFrom('connections').select('id').where('id', '=', connectionId).forNoKeyUpdate().execute()
  const previous = await latestRun(sql, connection)
  if (previous && isOpen(previous)) return previous

  const chatId = previous?.chatId ?? randomUUID()
  await sql
    .insertInto('chats')
    .values({ id: chatId, projectId, userId, title: JSON.stringify(name) })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ updatedAt: new Date() }))
    .execute()
  const request: StoredRequest = {
    message: '',
    mentions: [],
    sent: '',
    shortened: [],
    contextTokens: outsideContextTokens,
  }
  const stored = { request: JSON.stringify(request), progress: JSON.stringify(noProgress) }
  const run = await sql
    .insertInto('runs')
    .values({
      id: randomUUID(),
      projectId,
      branchId: mainBranch,
      chatId,
      userId,
      connectionId,
      mode,
      model: name,
      place: 'outside',
      state: 'running',
      ...stored,
    })
    .returningAll()
    .executeTakeFirstOrThrow()
  return run as StoredRun
}
