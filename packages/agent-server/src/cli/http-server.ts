import { createServer, type Server, type ServerResponse } from 'node:http'
import { setTimeout as delay } from 'node:timers/promises'
import { cutShort } from '../http/while-open.js'
import type { Inkwarden } from '../inkwarden.js'

/** How long a stream that is cut short gets to say so. */
const lastWordsSeconds = 1

export interface HttpServer extends Server {
  /** Stops listening and gives the requests under way `seconds` to end. WebSockets are left to `inkwarden.close`. */
  drain(seconds: number): Promise<void>
}

export function httpServerFor({ app, upgrade }: Inkwarden): HttpServer {
  const answering = new Set<ServerResponse>()
  let onIdle: (() => void) | undefined

  const server = createServer((request, response) => {
    // A connection that is kept alive could go on bringing requests for ever.
    if (!server.listening) response.setHeader('Connection', 'close')
    answering.add(response)
    response.once('close', () => answering.delete(response) && answering.size === 0 && onIdle?.())
    app(request, response)
  })
  server.on('upgrade', (request, socket, head) => upgrade(request, socket, head) || socket.destroy())

  async function idleWithin(seconds: number): Promise<void> {
    if (answering.size === 0) return
    const idle = new Promise<void>((resolve) => (onIdle = resolve))
    await Promise.race([idle, delay(seconds * 1000, undefined, { ref: false })])
  }

  return Object.assign(server, {
    async drain(seconds: number) {
      server.close()
      // A connection that has only just been accepted has yet to deliver its request.
      await delay(50)
      await idleWithin(seconds)
      answering.forEach(cutShort)
      await idleWithin(lastWordsSeconds)
      server.closeAllConnections()
    },
  })
}
