import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import type { ConnectionAddress } from '@inkwarden/protocol'
import type { Express, Request } from 'express'
import { acceptCommands } from './cli/control-server.js'
import { attachCollab } from './collab/index.js'
import { backUpDaily } from './db/backup/automatic.js'
import type { Database, DatabaseLocation } from './db/database.js'
import { createApp } from './http/app.js'
import { authenticator, type Identify } from './http/authenticate.js'
import { consentFormPath } from './http/consent-form.js'
import { cookiesFor } from './http/cookies.js'
import { originRefusal } from './http/origins.js'
import { Traffic } from './http/traffic.js'
import { openInstance, type Instance } from './instance.js'
import { discoveryPaths } from './mcp/discovery.js'
import { linksFor, type HostPages } from './mcp/links.js'
import { mcpRoutes } from './mcp/routes.js'
import type { Services } from './services.js'
import { readSettings, type Settings } from './settings.js'
import type { Tool } from './tools/tool.js'

export interface InkwardenOptions {
  /** Where the database is. One that is already open is left open by `close`. */
  database: Database | DatabaseLocation
  /** Default: read from the environment. */
  settings?: Settings
  /**
   * Your own sign-in, in place of Inkwarden's passwords. It is called for every API request and, repeatedly, for
   * every open WebSocket. A new person gets an account and a workspace of their own.
   */
  authenticate?: Identify
  /** Offered to the agent beside the built-in tools, under the same gate. */
  tools?: readonly Tool[]
  /** A build of the writing app, to serve as well. */
  appDirectory?: string
  /** Your own pages, to which an MCP client's user is sent. */
  pages?: HostPages
  /** What starts `inkwarden mcp` on this machine, for the configuration on the Connections page. */
  bridge?: ConnectionAddress['bridge']
}

export interface Inkwarden {
  /** Mount it at the root or under a prefix, or give it to `http.createServer`. */
  app: Express
  /** For the HTTP server's `upgrade` event. Returns false, having done nothing, if the socket is not one of ours. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): boolean
  /** The authority itself, for calls from your own code. */
  services: Services
  /** Turns `/healthz` to 503, so that a load balancer sends people elsewhere. All else goes on until `close`. */
  retire(): void
  /** Stops runs, closes sockets and waits for what is being saved. */
  close(): Promise<void>
}

/**
 * @example
 * const inkwarden = await createInkwarden({ database: { directory: 'data' }, authenticate })
 * express().use('/inkwarden', inkwarden.app).listen(3000).on('upgrade', (request, socket, head) => {
 *   if (!inkwarden.upgrade(request, socket, head)) socket.destroy()
 * })
 */
export async function createInkwarden(options: InkwardenOptions): Promise<Inkwarden> {
  const instance = await openInstance(
    options.database,
    options.settings ?? readSettings(process.env),
    options.tools,
  )
  try {
    return await addTransports(instance, options)
  } catch (error) {
    await instance.close()
    throw error
  }
}

async function addTransports(instance: Instance, options: InkwardenOptions): Promise<Inkwarden> {
  const { services } = instance
  const { accounts, database, settings } = services
  const cookies = await cookiesFor(services)
  const authenticate = authenticator(accounts, cookies.session, options.authenticate)
  const stopping = new AbortController()
  const traffic = new Traffic(services.log)
  const { metricsToken } = settings
  const app = createApp(services, {
    traffic,
    stopping: stopping.signal,
    metrics: metricsToken
      ? (await import('./http/metrics.js')).metrics(services, traffic, metricsToken)
      : undefined,
    authenticate,
    cookies,
    passwords: !options.authenticate,
    mcp: mcpRoutes(services, linksFor(options.appDirectory ? undefined : consentFormPath, options.pages)),
    discoveryPaths,
    signInPage: options.pages?.signIn,
    bridge: options.bridge,
    appDirectory: options.appDirectory,
  })
  if (database.directory) await services.runs.interruptLeftovers()
  services.jobs.watch()
  const unsubscribe = database.bus.subscribe(({ type }) => type === 'left' && services.jobs.watch())
  const commands = database.directory ? await acceptCommands(database.directory, services) : undefined
  const stopBackups = database.directory ? backUpDaily(database, database.directory, services.log) : undefined
  const collab = attachCollab(services, {
    authenticate,
    originAllowed: (request) => !originRefusal(request, settings.publicUrl),
  })

  async function close(): Promise<void> {
    stopping.abort()
    unsubscribe()
    await Promise.all([commands?.close(), stopBackups?.(), collab.close(), handOver(services)]).finally(
      instance.close,
    )
  }

  let closing: Promise<void> | undefined
  return {
    app,
    services,
    upgrade(request, socket, head) {
      // No router sees an upgrade, so any prefix is still on its path.
      const path = /^[^?]*?(\/ws\/projects\/.*)/.exec(request.url ?? '')?.[1]
      if (!path) return false
      request.url = path
      // As Express does for a request, so that `ip` follows the same trusted proxies.
      traffic.watchSocket(Object.setPrototypeOf(request, app.request) as Request, socket)
      collab.upgrade(request, socket, head)
      return true
    },
    retire: () => stopping.abort(),
    close: () => (closing ??= close()),
  }
}

/** Lets go of this process's runs, and tells the others, which then take up its jobs without waiting for a sweep. */
async function handOver({ database, jobs, runs, loops, log }: Services): Promise<void> {
  const hadSteps = loops.runs.some(({ stepId }) => stepId !== null)
  try {
    await Promise.all([jobs.close(), runs.close()])
    if (hadSteps) await database.bus.publish(database.sql, { type: 'left' })
  } catch (err) {
    log.warn({ err }, 'Runs could not be handed over, and will lapse')
  }
}
