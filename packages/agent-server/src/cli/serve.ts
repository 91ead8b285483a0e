import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { createServer, type Server } from 'node:http'
import { isIP, type AddressInfo } from 'node:net'
import { InkwardenError } from '@inkwarden/protocol/run'
import { InvalidArgumentError, type Command } from 'commander'
import type { Inkwarden } from '../inkwarden.js'
import { locationOf, rememberAddress } from './location.js'

interface ServeOptions {
  port: number
  host: string
}

export const defaultPort = 4747

/** How long requests under way get to finish, and then how long everything else gets. */
const graceSeconds = 5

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
  const { readSettings } = await import('../settings.js')
  const { createInkwarden } = await import('../inkwarden.js')
  const { isLoopback } = await import('../http/origins.js')
  const { setupPath } = await import('../http/session-routes.js')
  if (host === '') throw new InkwardenError('bad_setting', '--host is empty.')
  const settings = readSettings(process.env)
  // Only PUBLIC_URL's name is answered to, and a name given here is evidently the one that people use.
  if (!isIP(host) && !isLoopback(host)) settings.publicUrl ??= `http://${host.toLowerCase()}:${port}`
  const database = locationOf(command)
  // A desktop client has neither this shell's PATH nor its folder. npx starts the command through a link.
  const bridge = { command: process.execPath, args: [realpathSync(process.argv[1] ?? ''), 'mcp'] }
  const inkwarden = await createInkwarden({ database, settings, bridge, appDirectory: await appDirectory() })

  const server = httpServerFor(inkwarden)
  try {
    await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
      throw cannotListen(error, { port, host })
    })
    // The listeners stay, because npm passes on a Ctrl-C that the terminal has sent already.
    const stopped = new Promise((resolve) =>
      ['SIGINT', 'SIGTERM'].forEach((signal) => process.on(signal, resolve)),
    )
    const address = addressOf(server)
    rememberAddress(database, settings.publicUrl ?? address)
    const setup = !isLoopback(host) || settings.publicUrl ? await setupPath(inkwarden.services) : undefined
    console.log(`Inkwarden is running at ${address}`)
    if (setup) console.log(`To create the owner's account, open ${settings.publicUrl ?? address}${setup}`)
    await stopped

    setTimeout(() => server.closeAllConnections(), graceSeconds * 1000).unref()
    setTimeout(() => process.exit(1), 2 * graceSeconds * 1000).unref()
    await server.drain()
  } finally {
    await inkwarden.close()
    server.closeAllConnections()
  }
}

/** `drain` stops listening and waits for the requests under way. WebSockets are left to `inkwarden.close`. */
function httpServerFor({ app, upgrade }: Inkwarden): Server & { drain(): Promise<void> } {
  const answering = new Set<Promise<void>>()
  const server = createServer(app)
  server.on('request', (_request, response) => {
    const answered: Promise<void> = new Promise((resolve) => response.once('close', resolve))
    answering.add(answered)
    void answered.then(() => answering.delete(answered))
  })
  server.on('upgrade', (request, socket, head) => upgrade(request, socket, head) || socket.destroy())
  return Object.assign(server, {
    async drain() {
      server.close()
      await Promise.all(answering)
    },
  })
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
