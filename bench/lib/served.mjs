// A server in a process of its own, reached as its users reach it: by the CLI, the HTTP API and MCP.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { prepare } from '../../scripts/prepare.js'
import { fromRoot } from './harness.mjs'

export const bin = fromRoot('../bin/inkwarden.js')
export const account = { email: 'writer@example.com', password: 'a long enough password' }

/** A new server with one account, on the empty database at `databaseUrl`, or on the embedded one if that is empty. */
export async function startServer({
  databaseUrl = process.env.DATABASE_URL ?? '',
  env: settings,
  parent = tmpdir(),
  stderr = 'inherit',
  flags = [],
} = {}) {
  await prepare('command')
  const env = { ...process.env, RATE_LIMIT_FACTOR: '1000', DATABASE_URL: databaseUrl, ...settings }
  const folder = mkdtempSync(join(parent, 'inkwarden-bench-'))
  const where = databaseUrl ? [] : ['--data', join(folder, 'data')]
  const run = (args, input) =>
    execFileSync(process.execPath, [...flags, bin, ...args, ...where], {
      input,
      env,
      maxBuffer: 1e9,
      stdio: 'pipe',
      encoding: 'utf8',
    })
  const cli = (...args) => run([...args, '--as', account.email])
  let server, url, cookie

  /** It keeps the port that it was first given. */
  async function start() {
    const port = url ? new URL(url).port : '0'
    server = spawn(process.execPath, [...flags, bin, 'serve', '--port', port, ...where], {
      env,
      stdio: ['ignore', 'pipe', stderr],
    })
    const failed = once(server, 'exit').then(([code]) => `The server exited with ${code}.`)
    const said = String(await Promise.race([once(server.stdout, 'data'), failed]))
    url = /http:\S+/.exec(said)?.[0]
    if (!url) throw new Error(said)
  }

  async function stop(signal) {
    if (server?.kill(signal)) await once(server, 'exit')
  }

  async function close() {
    await stop()
    rmSync(folder, { recursive: true })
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

  /** A function that calls a tool with this token and gives its text. */
  const toolsWith = (token) => async (name, given) => {
    const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: given } }
    return (await request('/mcp', { authorization: `Bearer ${token}` }, call)).result.content[0].text
  }

  try {
    run(['user', 'add', account.email], account.password)
    await start()
    ;({ cookie } = await request('/api/session', {}, account))
  } catch (error) {
    await close()
    throw error
  }
  return {
    /** For files of the benchmark's own. Closing removes it. */
    folder,
    /** The environment, and the arguments that name the database, for a command of one's own. */
    env,
    where,
    url,
    cookie,
    get pid() {
      return server.pid
    },
    start,
    stop,
    close,
    restart: () => stop().then(start),
    cli,
    request,
    toolsWith,
    api: (path, body, method) => request(`/api${path}`, { cookie }, body, method),
    upload: async (path, form) =>
      (await fetch(`${url}/api${path}`, { method: 'POST', headers: { cookie }, body: form })).json(),
  }
}

/** Runs `work` against `startServer(options)`. */
export async function withServer(work, options) {
  const server = await startServer(options)
  try {
    return await work(server)
  } finally {
    await server.close()
  }
}
