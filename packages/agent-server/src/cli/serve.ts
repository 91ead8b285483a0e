import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import type { Server } from 'node:http'
import { isIP, type AddressInfo } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { InkwardenError } from '@inkwarden/protocol/run'
import { InvalidArgumentError, type Command } from 'commander'
import type { Log } from '../log.js'
import { locationOf, rememberAddress } from './location.js'

interface ServeOptions {
  port: number
  host: string
}

export const defaultPort = 4747

/** How long everything else gets, once requests have had their time. */
const closingSeconds = 5

export function serveCommand(program: Command, appDirectory: () => Promise<string>): void {
  program
    .command('serve')
    .description('serve the app, the API and MCP')
    .option('--port <number>', '0 picks a free port', parsePort, defaultPort)
    .option('--host <address>', '0.0.0.0 lets other computers in', '127.0.0.1')
    .action((options: ServeOptions, command: Command) => serve(options, command, appDirectory))
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new InvalidArgumentError('It must be a number from 0 to 65535.')
}

async function serve(
  { port, host }: ServeOptions,
  command: Command,
  appDirectory: () => Promise<string>,
): Promise<void> {
  const { readOwnSettings } = await import('../own-settings.js')
  const { httpServerFor } = await import('./http-server.js')
  const { createInkwarden } = await import('../inkwarden.js')
  const { isLoopback } = await import('../http/origins.js')
  const { setupPath } = await import('../http/session-routes.js')
  if (host === '') throw new InkwardenError('bad_setting', '--host is empty.')
  const settings = readOwnSettings(process.env)
  // Only PUBLIC_URL's name is answered to, and a name given here is evidently the one that people use.
  if (!isIP(host) && !isLoopback(host)) settings.publicUrl ??= `http://${host.toLowerCase()}:${port}`
  const database = locationOf(command)
  // A desktop client has neither this shell's PATH nor its folder. npx starts the command through a link.
  const bridge = { command: process.execPath, args: [realpathSync(process.argv[1] ?? ''), 'mcp'] }
  const inkwarden = await createInkwarden({ database, settings, bridge, appDirectory: await appDirectory() })

  const { log } = inkwarden.services
  // Node would print the error whole, and it may hold story text.
  process.on('uncaughtException', (err) => abandon(log, 'The server failed', err))

  const server = httpServerFor(inkwarden)
  try {
    await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
      throw cannotListen(error, { port, host })
    })
    // The listeners stay, because npm passes on a Ctrl-C that the terminal has sent already.
    const signalled = (signal: string) => new Promise((resolve) => process.on(signal, resolve))
    const [interrupted, terminated] = [signalled('SIGINT'), signalled('SIGTERM')]
    const address = addressOf(server)
    rememberAddress(database, settings.publicUrl ?? address)
    const setup = !isLoopback(host) || settings.publicUrl ? await setupPath(inkwarden.services) : undefined
    console.log(`Inkwarden is running at ${address}`)
    if (setup) console.log(`To create the owner's account, open ${settings.publicUrl ?? address}${setup}`)
    log.info({ address }, 'started')
    await Promise.race([interrupted, terminated])

    const { noticeSeconds, drainSeconds } = settings.shutdown
    inkwarden.retire()
    log.info('stopping')
    // Ctrl-C is a person's, who is not waiting for a load balancer.
    await Promise.race([interrupted, delay(noticeSeconds * 1000, undefined, { ref: false })])
    setTimeout(
      abandon,
      (drainSeconds + closingSeconds) * 1000,
      log,
      'The server took too long to stop',
    ).unref()
    await server.drain(drainSeconds)
  } finally {
    await inkwarden.close()
  }
  log.info('stopped')
}

function abandon(log: Log, why: string, err?: unknown): void {
  log.fatal({ err }, why)
  process.exit(1)
}

function addressOf(server: Server): string {
  const { address, port, family } = server.address() as AddressInfo
  if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${port}`
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`
}

function cannotListen(cause: NodeJS.ErrnoException, { port, host }: ServeOptions): InkwardenError {
  if (cause.code === 'EADDRINUSE') {
    const remedy = 'Stop the program that has it, or choose another with --port.'
    return new InkwardenError('bad_setting', `Port ${port} is already in use.`, { remedy, cause })
  }
  const remedy = 'Give --host one of this computer’s addresses, and --port a number above 1023.'
  return new InkwardenError('bad_setting', `Cannot listen on ${host}, port ${port} (${cause.code}).`, {
    remedy,
    cause,
  })
}
