import { setImmediate as nextTurn } from 'node:timers/promises'
import type { NoteAddress } from '@inkwarden/protocol'
import { schemaVersion } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import * as Y from 'yjs'
import type { TextSession } from '../authority/typing.js'
import type { BusMessage } from '../db/bus.js'
import { frames, readFrame, type ClientFrame } from './frames.js'
import { isPassing, Line, type Caller, type Visitor } from './line.js'
import { roomOf, type Presence, type Seat } from './presence.js'

/** Reading stops while this much waits to be committed. A message counts as at least a kilobyte. */
const backlogBytes = 1024 * 1024
const leastWeight = 1024
/** A client that keeps the server busy for this long then lets the others have a turn. */
const turnMilliseconds = 5

/**
 * Carries one note between a y-websocket client and its text session. What the client sends goes to
 * `session.submit`; what it is sent comes only from the session's committed document.
 */
export class NoteLine extends Line {
  readonly #seat: Seat
  #session: TextSession | undefined
  #readOnly: InkwardenError | undefined
  /** Why something that the client sent was not submitted. */
  #dropped: InkwardenError | undefined
  /** The client has answered our state vector. Until then its updates may rest on typing that we lack. */
  #caughtUp = false
  /** Settles, with whether it was stored, when the latest update has been dealt with. */
  #stored: Promise<boolean> = Promise.resolve(true)
  #backlog = 0
  /** The time that its messages have taken since it last gave way. */
  #spent = 0

  constructor(
    caller: Caller,
    private readonly address: NoteAddress,
    private readonly schema: string | null,
    private readonly presence: Presence,
  ) {
    super(caller)
    this.#seat = { room: roomOf(address), show: (entries) => this.send(frames.awareness(entries)) }
    caller.socket.pause()
    caller.socket.on('message', (bytes: Buffer) => this.#receive(bytes))
  }

  protected async admit({ userId }: Visitor): Promise<void> {
    if (this.schema !== String(schemaVersion)) {
      throw new InkwardenError('conflict', 'This page is from another version of Inkwarden.')
    }
    const opening = !this.#session
    const session = (this.#session ??= await this.caller.services.authority.typing.open(userId, this.address))
    const verdict = await session.check()
    const readOnly =
      verdict.verdict === 'refuse' ? new InkwardenError(verdict.code, verdict.reason) : undefined
    if (!opening && readOnly?.message === this.#readOnly?.message) return

    this.#readOnly = readOnly
    this.send(frames.signal({ type: 'access', readOnly: readOnly?.toJSON() ?? null }))
    if (opening || (this.#dropped && !readOnly)) {
      this.#caughtUp = false
      this.send(frames.stateVector(session.doc))
    }
    if (opening) {
      session.doc.on('update', this.#forward)
      this.presence.join(this.#seat)
      this.caller.socket.resume()
    }
  }

  protected notice(message: BusMessage): void {
    if (message.type === 'commit' && message.recordsChanged) this.review()
  }

  protected release(): void {
    this.presence.leave(this.#seat)
    this.#session?.doc.off('update', this.#forward)
    this.#session?.close()
  }

  protected override end(error: InkwardenError, type: 'closed' | 'refused' = 'closed'): void {
    this.send(frames.signal({ type, error: error.toJSON() }))
    super.end(error)
  }

  readonly #forward = (update: Uint8Array): void => this.send(frames.update(update))

  #receive(bytes: Buffer): void {
    if (this.ended) return
    const { socket } = this.caller
    const weight = Math.max(bytes.length, leastWeight)
    this.#backlog += weight
    if (this.#backlog > backlogBytes) socket.pause()
    this.step(async () => {
      const start = performance.now()
      if (this.#session && this.visitor) this.#handle(readFrame(bytes), this.#session, this.visitor)
      void this.#stored.then(() => {
        this.#backlog -= weight
        if (this.#backlog <= backlogBytes && socket.isPaused) socket.resume()
      })
      if ((this.#spent += performance.now() - start) < turnMilliseconds) return
      this.#spent = 0
      await nextTurn()
    })
  }

  #handle(frame: ClientFrame, session: TextSession, { userId, personName }: Visitor): void {
    switch (frame.type) {
      case 'state-vector':
        return this.send(frames.missing(session.doc, frame.vector))
      case 'update':
        return this.#submit(session, frame.update, frame.whole)
      case 'checkpoint':
        return this.#acknowledge(frame.checkpoint)
      case 'awareness':
        return this.presence.move(this.#seat, { id: userId, name: personName, agent: false }, frame.entries)
    }
  }

  #submit(session: TextSession, update: Uint8Array, whole: boolean): void {
    if (whole) {
      this.#caughtUp = true
      this.#dropped = undefined
    }
    if (!this.#caughtUp || this.#dropped) return
    // The handshake repeats every deletion the client knows of, so it is seldom empty and usually nothing new.
    if ((whole || this.#readOnly) && Y.snapshotContainsUpdate(Y.snapshot(session.doc), update)) return
    // Yjs tidies formatting by itself, even in a viewer's tab. That is no refusal until they ask if it is saved.
    this.#dropped = this.#readOnly
    if (this.#dropped) return

    this.#stored = session.submit(update).then(
      () => true,
      (thrown: unknown) => {
        if (this.ended) return false
        const error = this.explain(thrown)
        this.end(error, isPassing(error) ? 'closed' : 'refused')
        return false
      },
    )
  }

  #acknowledge(checkpoint: number): void {
    const dropped = this.#dropped
    if (!this.#caughtUp && !dropped) return
    void this.#stored.then((stored) => {
      if (dropped) this.end(dropped, 'refused')
      else if (stored) this.send(frames.signal({ type: 'saved', checkpoint }))
    })
  }
}
