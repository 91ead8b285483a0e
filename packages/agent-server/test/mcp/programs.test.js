import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createServer, request as send } from 'node:http'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js'
import test from 'tape'
import { endpointOf } from '#src/cli/mcp.js'
import { book } from '../support/book.js'
import { scratchFolder } from '../support/folder.js'
import { testServer } from '../support/server.js'

const server = await testServer()
const b = await book(server)
test.onFinish(() => server.close())

/** Passes requests to the server, with `headers` added. While `down` is set it drops them, as if nothing ran. */
async function relay(t, headers) {
  const own = createServer((request, response) => {
    if (own.down) return request.socket.destroy()
    const options = { method: request.method, headers: { ...request.headers, ...headers } }
    request.pipe(
      send(server.url + request.url, options, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ),
    )
  })
  await once(own.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => own.close().closeAllConnections())
  return Object.assign(own, { url: `http://127.0.0.1:${own.address().port}` })
}

test('the generic conformance scenarios pass', async (t) => {
  // The suite cannot send a token itself.
  const { url } = await relay(t, { authorization: `Bearer ${(await b.client('suggest')).token}` })
  const suite = fileURLToPath(import.meta.resolve('@modelcontextprotocol/conformance/dist/index.js'))
  const scenarios = [
    'server-initialize',
    'ping',
    'logging-set-level',
    'tools-list',
    'resources-list',
    'prompts-list',
    'server-sse-multiple-streams',
    'dns-rebinding-protection',
  ]
  // One process runs them all. It exits with a failure, for the scenarios that need fixture tools.
  const { stdout } = await promisify(execFile)(process.execPath, [suite, 'server', '--url', `${url}/mcp`], {
    cwd: scratchFolder(),
    env: { ...process.env, NODE_OPTIONS: '' },
  }).catch((error) => error)
  for (const scenario of scenarios) {
    // That one has nothing to check on a server without sessions.
    const passed = scenario.includes('-sse-') ? '\\d+' : '[1-9]\\d*'
    t.match(stdout, new RegExp(`✓ ${scenario}: ${passed} passed, 0 failed`), scenario)
  }
})

test('the stdio bridge says when no server runs, and carries calls once one does', async (t) => {
  const { id, token } = await b.client('auto')
  const between = Object.assign(await relay(t), { down: true })
  const home = scratchFolder()
  const bin = fileURLToPath(new URL('../../../../bin/inkwarden.js', import.meta.url))
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [...process.execArgv, bin, 'mcp'],
      env: {
        NODE_OPTIONS: process.env.NODE_OPTIONS ?? '',
        HOME: home,
        INKWARDEN_URL: between.url,
        INKWARDEN_TOKEN: token,
      },
    }),
  )
  t.teardown(() => client.close())
  const call = async (name, given) => {
    const { isError = false, content } = await client.callTool({ name, arguments: given })
    return `${isError}: ${content[0].text}`
  }
  const names = async () => (await client.listTools()).tools.map(({ name }) => name)

  t.deepEqual(await names(), ['status'])
  t.match(await call('outline'), /^true: Inkwarden is not running at http.*npm start/)
  const changed = new Promise((resolve) =>
    client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
  )
  between.down = false
  await call('status')
  await changed
  t.ok((await names()).includes('edit_text'))
  t.match(await call('write_text', { note: 'Tom', text: 'Line one.\n\n“Café”\u2028二.' }), /^false: Done/)
  t.match(await call('read', { note: 'Tom' }), /Line one\.\n\n“Café”\s二\./)

  await b.api('DELETE /api/connections/:connection', { params: { connection: id } })
  t.match(await call('outline'), /^true: Inkwarden refused: .*was revoked.*Connections page/)
  t.deepEqual(readdirSync(home), [], 'it makes no data folder')
})

test('INKWARDEN_URL is taken as people write it', (t) => {
  for (const given of ['http://localhost:4747', 'localhost:4747/', 'http://localhost:4747/mcp/'])
    t.equal(endpointOf(given), 'http://localhost:4747/mcp')
  t.equal(endpointOf('https://mcp/write'), 'https://mcp/write/mcp')
  t.throws(() => endpointOf('ftp://localhost'), /INKWARDEN_URL must be/)
  t.end()
})
