import { STATUS_CODES, type IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { noteMessageBytes } from '@inkwarden/protocol'
import { errorCatalogue, InkwardenError } from '@inkwarden/protocol/run'
import { WebSocketServer } from 'ws'
import { logRefusal } from '../accounts/refusals.js'
import type { BusMessage } from '../db/bus.js'
import type { Services } from '../services.js'
import { AgentCursors, type AgentTimings } from './agent-cursors.js'
import { Attendance } from './attendance.js'
import type { Caller, Line } from './line.js'
import { NoteLine } from './note-line.js'
import { Presence } from './presence.js'
import { ProjectLine } from './project-line.js'

/** In milliseconds. */
export interface CollabTimings extends AgentTimings {
  heartbeat: number
  /** How often every socket is checked unprompted, since nothing announces that a session has expired. */
  review: number
}

export interface CollabOptions {
  authenticate: Caller['authenticate']
  originAllowed(request: IncomingMessage): boolean
  timings?: Partial<CollabTimings>
}

export interface Collab {
  /** A listener for the HTTP server's `upgrade` event. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void
  close(): Promise<void>
}

const defaultTimings: CollabTimings = {
  heartbeat: 10_000,
  review: 60_000,
  agentLinger: 5_000,
  agentExpiry: 120_000,
}

const socketPath =
  /^\/ws\/projects\/([\w-]{1,64})(?:\/branches\/([\w-]{1,64})\/notes\/([\w-]{1,64})\/epochs\/([\w-]{1,64}))?(?:\?(.*))?$/

/** Serves the project sockets and the note sockets. */
export function attachCollab(services: Services, options: CollabOptions): Collab {
  const { database, log } = services
  const timings = { ...defaultTimings, ...options.timings }
  const noteSockets = new WebSocketServer({ noServer: true, maxPayload: noteMessageBytes })
  // A project socket only speaks.
  const projectSockets = new WebSocketServer({ noServer: true, maxPayload: 1024 })
  const attendance = new Attendance()
  /** By project. */
  const lines = new Map<string, Set<Line>>()
  const everyLine = (): Line[] => [...lines.values()].flatMap((each) => [...each])

  let published: Promise<unknown> = Promise.resolve()
  const presence = new Presence((messages) => {
    const sending = database.bus.publish(database.sql, ...messages)
    const failed = (error: unknown) => log.warn({ err: error }, 'Presence was not announced')
    published = Promise.all([published, sending.catch(failed)]).then(() => undefined)
  }, 3 * timings.heartbeat)
  const agents = new AgentCursors(presence, timings)

  const unsubscribe = database.bus.subscribe((message: BusMessage) => {
    if (message.type === 'presence') presence.hear(message)
    else if (message.type === 'agent-cursor') agents.hear(message)
    else if (message.type === 'access' || !('projectId' in message))
      everyLine().forEach((line) => line.hear(message))
    else lines.get(message.projectId)?.forEach((line) => line.hear(message))
  })
  const timers = [
    setInterval(() => {
      for (const line of everyLine()) line.beat()
      presence.renew()
    }, timings.heartbeat).unref(),
    setInterval(() => everyLine().forEach((line) => line.review()), timings.review).unref(),
  ]

  return {
    upgrade(request, stream, head) {
      const [, projectId, branchId, noteId, epoch, query] = socketPath.exec(request.url ?? '') ?? []
      if (!projectId) return turnAway(stream, new InkwardenError('not_found', 'No socket has this address.'))
      if (!options.originAllowed(request)) {
        logRefusal(log, 'bad_origin', { route: 'socket', ids: [projectId] })
        return turnAway(stream, new InkwardenError('bad_origin', 'Another site may not open this socket.'))
      }
      // A page cannot read why a handshake failed, so every other refusal comes over the open socket.
      const address = branchId && noteId && epoch ? { projectId, branchId, noteId, epoch } : undefined
      const server = address ? noteSockets : projectSockets
      server.handleUpgrade(request, stream, head, (socket) => {
        const caller = {
          socket,
          request,
          projectId,
          services,
          attendance,
          authenticate: options.authenticate,
        }
        const line = address
          ? new NoteLine(caller, address, new URLSearchParams(query).get('schema'), presence)
          : new ProjectLine(caller)
        const inProject = lines.get(projectId) ?? new Set()
        lines.set(projectId, inProject.add(line))
        const forget = (): void => {
          inProject.delete(line)
          if (inProject.size === 0) lines.delete(projectId)
        }
        socket.on('close', () => void line.hangUp().then(forget))
        line.review()
      })
    },

    async close() {
      unsubscribe()
      timers.forEach(clearInterval)
      noteSockets.close()
      projectSockets.close()
      await Promise.all(everyLine().map((line) => line.hangUp()))
      presence.close()
      await published
    },
  }
}

function turnAway(stream: Duplex, error: InkwardenError): void {
  const { status } = errorCatalogue[error.code]
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json`
  stream.on('error', () => stream.destroy())
  stream.end(`${head}\r\n\r\n${JSON.stringify({ error })}`, () => stream.destroy())
}
