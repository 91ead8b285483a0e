import type { JsonObject } from '@inkwarden/protocol/run'
import { accessOf } from '../accounts/access.js'
import { lockConnection } from '../accounts/connections.js'
import type { Rates } from '../accounts/rates.js'
import { mayUseAi } from '../authority/permission.js'
import type { Database } from '../db/database.js'
import { parse } from '../story/parse.js'
import { resultsOf, type CallResult } from '../tools/results.js'
import type { Toolbox } from '../tools/toolbox.js'
import { pageTokensFor } from './briefing.js'
import { invalidToken, type ConnectionCaller } from './connection-callers.js'
import { seatFor } from './connection-projects.js'
import { connectionRun } from './connection-runs.js'
import { awaitAnswer, waitForApproval } from './connection-waiting.js'

export interface OutsideRequest {
  /** Where the person answers a card. */
  linkTo(projectId: string, cardId: string): string
  /** Aborted when the client goes away. */
  signal: AbortSignal
}

export interface ConnectionCallsParts {
  database: Database
  rates: Rates
  toolbox: Toolbox
}

/** What an outside client can ask for. Each throws a refusal of the whole request. */
export class ConnectionCalls {
  readonly #parts: ConnectionCallsParts

  constructor(parts: ConnectionCallsParts) {
    this.#parts = parts
  }

  async call(
    caller: ConnectionCaller,
    name: string,
    all: JsonObject,
    request?: OutsideRequest,
  ): Promise<CallResult[]> {
    const { database, rates, toolbox } = this.#parts
    await rates.consume('connection-call', caller.id)
    if (name === waitForApproval.name && caller.mode !== 'ask') return this.#wait(caller, all, request)
    const { seat, given } = seatFor(caller, name, all)
    mayUseAi(seat.access)
    const run = await connectionRun(database, caller, seat)
    const results = await toolbox.call(run, pageTokensFor(run.request.contextTokens), name, given)
    return withLink(results, seat.projectId, request)
  }

  async #wait(caller: ConnectionCaller, given: JsonObject, request?: OutsideRequest): Promise<CallResult[]> {
    const { database } = this.#parts
    const wanted = parse(waitForApproval.input, { ...given, seconds: given.seconds ?? undefined })
    const card = await awaitAnswer(database, caller.id, wanted, request?.signal)
    // Much can change during a wait.
    if ((await lockConnection(database.sql, caller.id)).revoked) throw invalidToken()
    mayUseAi(await accessOf(database.sql, caller.userId, card.projectId))
    const calls = Math.max(0, ...card.operations.map(({ call }) => call)) + 1
    return withLink(resultsOf(card, calls), card.projectId, request)
  }
}

/** A batch's calls share a card, so the last of them says where to answer it. */
function withLink(results: CallResult[], projectId: string, request?: OutsideRequest): CallResult[] {
  const last = results.at(-1)
  if (!last?.waitingOn || !request) return results
  const link = request.linkTo(projectId, last.waitingOn)
  const next = `Nothing has changed yet. They can answer card ${last.waitingOn} at ${link}\nGive them that link, then call ${waitForApproval.name}.`
  return results.with(-1, { ...last, text: `${last.text} ${next}` })
}
