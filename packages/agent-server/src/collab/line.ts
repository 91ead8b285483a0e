import type { IncomingMessage } from 'node:http'
import { errorCatalogue, InkwardenError } from '@inkwarden/protocol/run'
import type { Request } from 'express'
import type { WebSocket } from 'ws'
import { accessOf, type ProjectAccess } from '../accounts/access.js'
import { logRefusal } from '../accounts/refusals.js'
import type { BusMessage } from '../db/bus.js'
import type { Services } from '../services.js'
import type { Attendance } from './attendance.js'

const silentBeatsAllowed = 3
const farewellMilliseconds = 5_000

export interface Caller {
  socket: WebSocket
  request: IncomingMessage
  projectId: string
  services: Services
  attendance: Attendance
  authenticate(request: IncomingMessage): Promise<string | undefined>
}

export interface Visitor extends ProjectAccess {
  userId: string
}

/** Whether trying again, unchanged, may work. */
export function isPassing(error: InkwardenError): boolean {
  return error.code === 'rate_limited' || errorCatalogue[error.code].status >= 500
}

/**
 * One signed-in person's open WebSocket to one project. Its steps run one at a time, and a step that throws
 * ends this line and no other.
 */
export abstract class Line {
  protected visitor: Visitor | undefined
  protected ended = false
  #steps: Promise<void> = Promise.resolve()
  #reviewDue = false
  #bytesHeard = 0
  #silentBeats = 0

  constructor(protected readonly caller: Caller) {
    const { socket } = caller
    // ws closes the socket itself after an error, with the code that names the fault.
    socket.on('error', () => this.#finish())
    socket.on('close', () => this.#finish())
    // ws answers every ping, whether or not the answers are read.
    socket.on('ping', () => this.#dropIfBehind())
  }

  /** Runs first, and again whenever the person's standing may have changed. Throws to end the line. */
  protected abstract admit(visitor: Visitor): Promise<void> | void
  /** Told of each bus message about this project. */
  protected abstract notice(message: BusMessage): void
  /** Runs once, after the last step. */
  protected abstract release(): void

  /** Asks again who this is and what they may do. Requests made before the asking starts share it. */
  review(): void {
    if (this.#reviewDue) return
    this.#reviewDue = true
    this.step(async () => {
      this.#reviewDue = false
      const { socket, request, projectId, services, attendance, authenticate } = this.caller
      const userId = await authenticate(request)
      if (userId === undefined) throw new InkwardenError('unauthenticated', 'You are signed out.')
      attendance.enter(userId, socket)
      this.visitor = { userId, ...(await accessOf(services.database.sql, userId, projectId)) }
      await this.admit(this.visitor)
    })
  }

  hear(message: BusMessage): void {
    if (message.type === 'gap' || (message.type === 'access' && this.#concerns(message))) {
      this.accessChanged()
    } else if (message.type !== 'access' && 'projectId' in message) {
      if (message.projectId === this.caller.projectId) this.notice(message)
    }
  }

  protected accessChanged(): void {
    this.review()
  }

  /** Drops a silent client. Any byte counts, since on a slow link a pong can wait behind a long message. */
  beat(): void {
    const { socket, request } = this.caller
    const heard = request.socket.bytesRead > this.#bytesHeard || socket.isPaused
    this.#bytesHeard = request.socket.bytesRead
    this.#silentBeats = heard ? 0 : this.#silentBeats + 1
    if (this.#silentBeats === silentBeatsAllowed) socket.terminate()
    else socket.ping()
  }

  /** Resolves once the line holds nothing open. */
  hangUp(): Promise<void> {
    this.caller.socket.terminate()
    this.#finish()
    return this.#steps
  }

  protected step(work: () => Promise<void> | void): void {
    this.#steps = this.#steps
      .then(() => (this.ended ? undefined : work()))
      .catch((error: unknown) => this.end(this.explain(error)))
  }

  protected send(data: Uint8Array | string): void {
    if (this.ended || this.#dropIfBehind()) return
    const { socket, request } = this.caller
    // What one commit has for this client goes out in one write.
    request.socket.cork()
    process.nextTick(() => request.socket.uncork())
    socket.send(data)
  }

  /** Closes with 4000 plus the error's HTTP status. Clients retry anything outside 4400 to 4499. */
  protected end(error: InkwardenError): void {
    const { socket } = this.caller
    if (this.ended) return
    const { services, projectId, request } = this.caller
    logRefusal(services.log, error.code, {
      route: 'socket',
      ids: [projectId],
      userId: this.visitor?.userId,
      ip: (request as Request).ip,
    })
    this.#finish()
    // A paused socket would never read the client's half of the closing handshake.
    socket.resume()
    // Until it has, ws goes on taking in messages, even a stranger's.
    setTimeout(() => socket.terminate(), farewellMilliseconds).unref()
    socket.close(isPassing(error) ? 4503 : 4000 + errorCatalogue[error.code].status, error.code)
  }

  protected explain(error: unknown): InkwardenError {
    if (error instanceof InkwardenError) return error
    this.caller.services.log.error({ err: error }, 'A WebSocket failed')
    return new InkwardenError('internal', 'The server could not keep this connection open.')
  }

  /** A client that is dropped loses nothing, since it syncs again when it reconnects. */
  #dropIfBehind(): boolean {
    const { socket, attendance } = this.caller
    const behind = attendance.isBehind(this.visitor?.userId, socket)
    if (behind) void this.hangUp()
    return behind
  }

  #concerns({ workspaceId, projectId, userId }: Extract<BusMessage, { type: 'access' }>): boolean {
    const matches = (named?: string, own?: string) => !named || !own || named === own
    return (
      matches(projectId, this.caller.projectId) &&
      matches(workspaceId, this.visitor?.workspaceId) &&
      matches(userId, this.visitor?.userId)
    )
  }

  #finish(): void {
    if (this.ended) return
    this.ended = true
    this.#steps = this.#steps.then(() => this.release()).catch((error: unknown) => void this.explain(error))
  }
}
