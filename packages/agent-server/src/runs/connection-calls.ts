import { InkwardenError, type JsonObject } from '@inkwarden/protocol/run'
import { accessOf } from '../accounts/access.js'
import { lockConnection } from '../accounts/connections.js'
import type { Rates } from '../accounts/rates.js'
import type { Authority } from '../authority/authority.js'
import { mayUseAi } from '../authority/permission.js'
import type { Database } from '../db/database.js'
import { argumentsFor } from '../tools/arguments.js'
import type { CallResult } from '../tools/results.js'
import type { Toolbox } from '../tools/toolbox.js'
import { pageTokensFor } from './briefing.js'
import { invalidToken, type ConnectionCaller } from './connection-callers.js'
import { seatFor, seatNamed } from './connection-projects.js'
import { listNotes, wholeNote, type NoteResource } from './connection-resources.js'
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
  authority: Authority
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
    const results = await toolbox.call(run, pageTokensFor(run.request.contextTokens), name, given, seat)
    return withLink(results, seat.projectId, request)
  }

  /** The notes of every project in which AI is on. Clients list these unasked, so it starts no run. */
  async notes(caller: ConnectionCaller): Promise<NoteResource[]> {
    const { authority, rates } = this.#parts
    await rates.consume('connection-call', caller.id)
    return listNotes(authority.projects, caller)
  }

  /** All of a note, marked and counted as a `read` is. Without `noteId`, the story brief. */
  async note(caller: ConnectionCaller, projectId: string, noteId: string | undefined): Promise<string> {
    const { database, rates, toolbox } = this.#parts
    await rates.consume('connection-call', caller.id)
    const seat = seatNamed(caller, projectId)
    mayUseAi(seat.access)
    const run = await connectionRun(database, caller, seat)
    const pageTokens = pageTokensFor(run.request.contextTokens)
    const { text, error } = await toolbox.read(run, pageTokens, wholeNote, { noteId }, seat)
    if (error) throw new InkwardenError(error, text)
    return text
  }

  async #wait(caller: ConnectionCaller, given: JsonObject, request?: OutsideRequest): Promise<CallResult[]> {
    const { database, toolbox } = this.#parts
    const { sql } = database
    const wanted = argumentsFor(waitForApproval, given, { strict: false })
    const card = await awaitAnswer(database, caller.id, wanted, request?.signal)
    // Much can change during a wait.
    if ((await lockConnection(sql, caller.id)).revoked) throw invalidToken()
    const access = mayUseAi(await accessOf(sql, caller.userId, card.projectId))
    // The outcome is given to the run that is open now, which is not always the one that asked.
    const seat = { ...seatNamed(caller, card.projectId), access, run: undefined }
    const run = await connectionRun(database, caller, seat)
    const calls = Math.max(0, ...card.operations.map(({ call }) => call)) + 1
    return withLink(await toolbox.outcome(run, card, calls), card.projectId, request)
  }
}

/** A batch's calls share a card, so the last of them says where to answer it. */
function withLink(results: CallResult[], projectId: string, request?: OutsideRequest): CallResult[] {
  const last = results.at(-1)
  if (!last?.waitingOn || !request) return results
  const link = request.linkTo(projectId, last.waitingOn)
  const next = `Nothing has changed yet. They can answer card ${last.waitingOn} at ${link}\nGive them that link, then call ${waitForApproval.name}.`
  return results.with(-1, { ...last, text: `${last.text}\n${next}` })
}
