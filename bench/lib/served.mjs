// A server in a process of its own, reached as its users reach it: by the CLI, the HTTP API and MCP.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { prepare } from '../../scripts/prepare.js'
import { fromRoot } from './harness.mjs'

const bin = fromRoot('../bin/inkwarden.js')
const account = { email: 'writer@example.com', password: 'a long enough password' }
const env = { ...process.env, RATE_LIMIT_FACTOR: '1000' }

/** Runs `work` against a new server, on the embedded database or on the empty one that DATABASE_URL names. */
export async function withServer(work) {
  await prepare()
  const folder = mkdtempSync(join(tmpdir(), 'inkwarden-bench-'))
  const where = env.DATABASE_URL ? [] : ['--data', join(folder, 'data')]
  const run = (args, input) =>
    execFileSync(process.execPath, [bin, ...args, ...where], {
      input,
      env,
      maxBuffer: 1e9,
      stdio: 'pipe',
      encoding: 'utf8',
    })
  const cli = (...args) => run([...args, '--as', account.email])
  let server, url

  async function start() {
    server = spawn(process.execPath, [bin, 'serve', '--port', '0', ...where], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    url = /http:\S+/.exec(await once(server.stdout, 'data'))[0]
  }

  async function stop() {
    if (server?.kill()) await once(server, 'exit')
  }

  async function request(path, headers, body, method = 'POST') {
    const accept = 'application/json, text/event-stream'
    const response = await fetch(url + path, {
      ...(body && { method, body: JSON.stringify(body) }),
      headers: { 'content-type': 'application/json', accept, ...headers },
    })
    const reply = await response.json()
    if (!response.ok || reply.result?.isError) throw new Error(JSON.stringify(reply))
    return Object.assign(reply, { cookie: response.headers.get('set-cookie')?.split(';')[0] })
  }

  try {
    run(['user', 'add', account.email], account.password)
    await start()
    const { cookie } = await request('/api/session', {}, account)
    await work({
      /** For files of the benchmark's own. It is removed afterwards. */
      folder,
      cli,
      request,
      url,
      api: (path, body, method) => request(`/api${path}`, { cookie }, body, method),
      upload: async (path, form) =>
        (await fetch(`${url}/api${path}`, { method: 'POST', headers: { cookie }, body: form })).json(),
      restart: () => stop().then(start),
      importBook: (path) => JSON.parse(cli('import', path, '--own', '--ai', '--json')).projectId,
      /** A function that calls a tool in Auto mode and gives its text. */
      connect(projectId) {
        const authorization = `Bearer ${cli('token', 'create', '--project', projectId, '--mode', 'auto').trim()}`
        return async (name, given) => {
          const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: given } }
          return (await request('/mcp', { authorization }, call)).result.content[0].text
        }
      },
    })
  } finally {
    await stop()
    rmSync(folder, { recursive: true })
  }
}
