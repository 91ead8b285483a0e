import { limits } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { WebSocket } from 'ws'

/** For all of a person's sockets together. It is room for the largest note, twice. */
const unsentBytes = 2 * limits.noteBytes

/** The sockets that each person has open in this process. */
export class Attendance {
  readonly #sockets = new Map<string, Set<WebSocket>>()

  /** Counts the socket until it closes. Throws if the person has too many. */
  enter(userId: string, socket: WebSocket): void {
    const sockets = this.#sockets.get(userId) ?? new Set()
    if (sockets.has(socket) || socket.readyState === socket.CLOSED) return
    if (sockets.size >= limits.sockets) {
      throw new InkwardenError('rate_limited', `You have ${limits.sockets} notes and projects open.`, {
        remedy: 'Close some tabs.',
      })
    }
    this.#sockets.set(userId, sockets.add(socket))
    socket.once('close', () => {
      sockets.delete(socket)
      if (sockets.size === 0) this.#sockets.delete(userId)
    })
  }

  /** Whether the socket has yet to read what it was sent, and its person is too far behind to be sent more. */
  isBehind(userId: string | undefined, socket: WebSocket): boolean {
    if (socket.bufferedAmount === 0) return false
    const sockets = this.#sockets.get(userId ?? '') ?? [socket]
    return [...sockets].reduce((sum, { bufferedAmount }) => sum + bufferedAmount, 0) > unsentBytes
  }
}
