import { InkwardenError } from '@inkwarden/protocol/run'
import type { Command } from 'commander'
import { Bridge } from '../mcp/bridge.js'
import { defaultPort } from './serve.js'

const defaultUrl = `http://127.0.0.1:${defaultPort}`

/** Takes the server's address, or its MCP endpoint, with or without `http://`. */
export function endpointOf(address: string): string {
  const url = URL.parse(address.includes('://') ? address : `http://${address}`)
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new InkwardenError('bad_setting', `INKWARDEN_URL must be an address such as ${defaultUrl}.`)
  return `${url.origin}${url.pathname.replace(/(\/mcp)?\/?$/, '')}/mcp`
}

export function mcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('bridge an MCP client on standard input and output to a running server')
    .addHelpText(
      'after',
      `\nEnvironment:\n  INKWARDEN_URL    the server (default: ${defaultUrl})\n  INKWARDEN_TOKEN  a personal token`,
    )
    .action(() => {
      const { INKWARDEN_URL, INKWARDEN_TOKEN } = process.env
      return new Bridge({
        endpoint: endpointOf(INKWARDEN_URL?.trim() || defaultUrl),
        token: INKWARDEN_TOKEN?.trim().replace(/^Bearer +/i, ''),
        input: process.stdin,
        output: process.stdout,
      }).run()
    })
}
