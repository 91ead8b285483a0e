import type { ConnectionAddress } from '@inkwarden/protocol'

/** What to paste, where it goes, and what to do afterwards. */
export interface Setup {
  where: string
  text: string
  then: string
}

export interface McpClient {
  name: string
  /** Whether it can sign in to this server through OAuth, and so needs no token. */
  signsIn(address: ConnectionAddress): boolean
  /** Without a token, for signing in. */
  setup(address: ConnectionAddress, token?: string): Setup
}

const json = (value: object): string => JSON.stringify(value, null, 2)

function remote({ url }: ConnectionAddress, token?: string): object {
  return { url: `${url}/mcp`, ...(token && { headers: { Authorization: `Bearer ${token}` } }) }
}

const beside = 'If it lists other servers, put the “inkwarden” entry beside them.'
const consent = 'A page opens here, where you choose its projects and mode.'

export const mcpClients: readonly McpClient[] = [
  {
    name: 'Claude Desktop',
    // Its connectors call from the cloud, so a server that is not published needs the stdio bridge.
    signsIn: ({ url, bridge }) => url.startsWith('https:') && !bridge,
    setup({ url, bridge }: ConnectionAddress, token?: string): Setup {
      if (!token) {
        return {
          where: 'In Claude’s settings, open Connectors, add a custom connector and give it this address.',
          text: `${url}/mcp`,
          then: `Choose Connect. ${consent}`,
        }
      }
      const start = bridge ?? {
        command: '/path/to/node',
        args: ['/path/to/inkwarden/bin/inkwarden.js', 'mcp'],
      }
      const paths = bridge
        ? ''
        : 'Replace both paths with those of Node and a copy of Inkwarden on this computer. '
      return {
        where: `In Claude’s settings, open Developer, choose Edit Config and paste this into claude_desktop_config.json. ${beside}`,
        text: json({
          mcpServers: { inkwarden: { ...start, env: { INKWARDEN_URL: url, INKWARDEN_TOKEN: token } } },
        }),
        then: `${paths}Quit Claude and start it again. Inkwarden must be running while you use it.`,
      }
    },
  },
  {
    name: 'Claude Code',
    signsIn: () => true,
    setup: ({ url }, token) => ({
      where: 'Run this in a terminal.',
      text: `claude mcp add --transport http --scope user inkwarden "${url}/mcp"${token ? ` --header "Authorization: Bearer ${token}"` : ''}`,
      then: token
        ? 'Start Claude Code again.'
        : `In Claude Code, type /mcp and sign in to inkwarden. ${consent}`,
    }),
  },
  {
    name: 'Cursor',
    signsIn: () => true,
    setup: (address, token) => ({
      where: `Paste this into ~/.cursor/mcp.json. ${beside}`,
      text: json({ mcpServers: { inkwarden: remote(address, token) } }),
      then: token
        ? 'Start Cursor again.'
        : `In Cursor’s list of MCP servers, sign in to inkwarden. ${consent}`,
    }),
  },
  {
    name: 'VS Code',
    signsIn: () => true,
    setup: (address, token) => ({
      where: `Run the command “MCP: Open User Configuration” and paste this. ${beside}`,
      text: json({ servers: { inkwarden: { type: 'http', ...remote(address, token) } } }),
      then: `Choose Start above the entry.${token ? '' : ` ${consent}`}`,
    }),
  },
  {
    name: 'LM Studio',
    signsIn: () => false,
    setup: (address, token) => ({
      where: `In the Program tab, choose Install, then Edit mcp.json, and paste this. ${beside}`,
      text: json({ mcpServers: { inkwarden: remote(address, token) } }),
      then: 'Save it, and turn inkwarden on in a chat with a model that can use tools.',
    }),
  },
  {
    name: 'Another client',
    signsIn: () => true,
    setup: ({ url }, token) => ({
      where: `Add a Streamable HTTP server with this address${token ? ' and header' : ''}.`,
      text: `${url}/mcp${token ? `\nAuthorization: Bearer ${token}` : ''}`,
      then: token ? 'Start the client again.' : `Sign in from the client. ${consent}`,
    }),
  },
]
