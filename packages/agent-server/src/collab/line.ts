import type { IncomingMessage } from 'node:http'
import { errorCatalogue, InkwardenError } from '@inkwarden/protocol/run'
import type { WebSocket } from 'ws'
import { accessOf, type ProjectAccess } from '../accounts/access.js'
import type { BusMessage } from '../db/bus.js'
import type { Services } from '../services.js'

/** A client this far behind is dropped. It loses nothing, since it syncs again when it reconnects. */
const unsentBytes = 32 * 1024 * 1024
const silentBeatsAllowed = 3

export interface Caller {
  socket: WebSocket
  request: IncomingMessage
  projectId: string
  services: Services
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
      const { request, projectId, services, authenticate } = this.caller
      const userId = await authenticate(request)
      if (userId === undefined) throw new InkwardenError('unauthenticated', 'You are signed out.')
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
    const { socket } = this.caller
    if (this.ended) return
    if (socket.bufferedAmount > unsentBytes) socket.terminate()
    else socket.send(data)
  }

  /** Closes with 4000 plus the error's HTTP status. Clients retry anything outside 4400 to 4499. */
  protected end(error: InkwardenError): void {
    const { socket } = this.caller
    if (this.ended) return
    this.#finish()
    // A paused socket would never read the client's half of the closing handshake.
    socket.resume()
    socket.close(isPassing(error) ? 4503 : 4000 + errorCatalogue[error.code].status, error.code)
  }

  protected explain(error: unknown): InkwardenError {
    if (error instanceof InkwardenError) return error
    this.caller.services.log.error({ err: error }, 'A WebSocket failed')
    return new InkwardenError('internal', 'The server could not keep this connection open.')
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
