import type { Duplex } from 'node:stream'
import type { Request, RequestHandler } from 'express'
import type { Log } from '../log.js'

/** All that is recorded of a request. Its address can hold a search or an invitation code, so that is left out. */
export interface Answered {
  method: string
  route: string
  status: number
  ms: number
}

/** The MCP SDK's routers, whose own routes are all `/`. */
const oauthPath = /\/mcp\/(?:authorize|token|revoke|register)$/
const probes = new Set(['/healthz', '/metrics'])

/** One of a fixed set of patterns, whatever was asked for. */
function routeOf({ route, originalUrl }: Request): string {
  if (route && route.path !== '/') return String(route.path)
  const [path = ''] = originalUrl.split('?')
  return oauthPath.exec(path)?.[0] ?? (path.includes('/_app/') ? '/_app/*' : 'other')
}

const since = (start: number): number => Math.round((performance.now() - start) * 10) / 10

/** Logs each request and WebSocket as it ends, and keeps the counts that the metrics report. */
export class Traffic {
  sockets = 0
  onAnswer: ((answered: Answered) => void) | undefined
  readonly #log: Log
  #warned = false

  constructor(log: Log) {
    this.#log = log
  }

  readonly watchRequest: RequestHandler = (request, response, next) => {
    this.#noticeProxy(request)
    if (!this.onAnswer && !this.#log.isLevelEnabled('info')) return next()
    const start = performance.now()
    // A closed socket no longer knows its peer.
    const { method, ip } = request
    response.once('close', () => {
      // As in nginx's log, 499 says that the client left first.
      const status = response.headersSent ? response.statusCode : 499
      const answered = { method, route: routeOf(request), status, ms: since(start) }
      this.onAnswer?.(answered)
      this.#log[probes.has(answered.route) ? 'debug' : 'info']({ ...answered, ip }, 'request')
    })
    next()
  }

  watchSocket({ ip, path }: Request, socket: Duplex): void {
    const start = performance.now()
    const note = path.includes('/notes/') ? '/branches/:branch/notes/:note/epochs/:epoch' : ''
    this.sockets++
    socket.once('close', () => {
      this.sockets--
      this.#log.info({ route: `/ws/projects/:project${note}`, ms: since(start), ip }, 'socket')
    })
  }

  #noticeProxy({ headers, app }: Request): void {
    if (this.#warned || !headers['x-forwarded-for'] || app.get('trust proxy')) return
    this.#warned = true
    this.#log.warn('A request came through a proxy. Until TRUST_PROXY names it, everyone shares its address')
  }
}
