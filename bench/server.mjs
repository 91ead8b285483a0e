// Times the server through its CLI, HTTP API and MCP endpoint, on each book given, as medians in one run.
// node bench/server.mjs BOOK.txt [BOOK.txt …]   (set DATABASE_URL to an empty database for PostgreSQL)
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { prepare } from '../scripts/prepare.js'

const bin = fileURLToPath(new URL('../bin/inkwarden.js', import.meta.url))
const account = { email: 'writer@example.com', password: 'a long enough password' }
const runs = 60
const env = { ...process.env, RATE_LIMIT_FACTOR: '1000' }
const data = mkdtempSync(join(tmpdir(), 'inkwarden-bench-'))
const where = env.DATABASE_URL ? [] : ['--data', data]
const cli = (args, input) =>
  String(
    execFileSync(process.execPath, [bin, ...args, ...where], {
      input,
      env,
      maxBuffer: 1e9,
      stdio: ['pipe', 'pipe', 'ignore'],
    }),
  )

await prepare()
cli(['user', 'add', account.email], account.password)
const server = spawn(process.execPath, [bin, 'serve', '--port', '0', ...where], {
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
})
const url = /http:\S+/.exec(await once(server.stdout, 'data'))[0]

async function request(path, headers, body) {
  const init = body && { method: 'POST', body: JSON.stringify(body) }
  const accept = 'application/json, text/event-stream'
  const response = await fetch(url + path, {
    ...init,
    headers: { 'content-type': 'application/json', accept, ...headers },
  })
  const reply = await response.json()
  if (!response.ok || reply.result?.isError) throw new Error(JSON.stringify(reply))
  return Object.assign(reply, { cookie: response.headers.get('set-cookie')?.split(';')[0] })
}

const table = {}
try {
  const { cookie } = await request('/api/session', {}, account)
  for (const book of process.argv.slice(2)) {
    async function time(label, work, count = runs) {
      const times = []
      let result
      for (let run = 0; run < count; run++) {
        const started = performance.now()
        result = await work(run)
        times.push(performance.now() - started)
      }
      times.sort((a, b) => a - b)
      const at = (share) => times[Math.floor(share * count)].toFixed(count > 1 ? 1 : 0)
      ;(table[label] ??= {})[basename(book)] = count > 1 ? `${at(0.5)} / ${at(0.95)}` : at(0)
      return result
    }
    const as = ['--as', account.email]
    const { projectId } = JSON.parse(
      await time('CLI import', () => cli(['import', book, ...as, '--own', '--ai', '--json']), 1),
    )
    const authorization = `Bearer ${cli(['token', 'create', ...as, '--project', projectId, '--mode', 'auto']).trim()}`
    const api = (path, body) => request(`/api${path}`, { cookie }, body)
    const tool = (name, given) =>
      request(
        '/mcp',
        { authorization },
        { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: given } },
      )

    await time('HTTP floor: /healthz', () => request('/healthz'))
    const { records, words } = await time('HTTP open the project', () => api(`/projects/${projectId}`))
    const { id: note } = records
      .filter(({ kind }) => kind === 'chapter')
      .sort((a, b) => Math.abs(words[a.id] - 3_500) - Math.abs(words[b.id] - 3_500))[0]
    await time('HTTP rename', (run) =>
      api(`/projects/${projectId}/commands`, {
        commands: [{ type: 'note.update', note, fields: { title: `Title ${run}` } }],
      }),
    )
    await time('MCP outline', () => tool('outline', {}))
    await time('MCP read', () => tool('read', { note }))
    await time('MCP first search', () => tool('search', { query: 'letter' }), 1)
    await time('MCP search', (run) =>
      tool('search', { query: ['dark night', 'letter father', 'horse road morning'][run % 3] }),
    )
    await tool('write_text', { note, text: 'The marker is w0.' })
    await time('MCP edit_text', (run) =>
      tool('edit_text', { note, find: `marker is w${run}`, replace: `marker is w${run + 1}` }),
    )
    const [chat] = await api(`/projects/${projectId}/chats`)
    const [run] = (await api(`/chats/${chat.id}`)).runs
    await time(`HTTP undo a run of ${runs + 1} cards`, () => api(`/runs/${run.id}/undo`, {}), 1)
    await time('CLI export', () => cli(['export', projectId, ...as, '--format', 'md']), 1)
  }
  console.log('Milliseconds: median / 95th percentile, or one run')
  console.table(table)
} finally {
  server.kill()
  await once(server, 'exit')
  rmSync(data, { recursive: true })
}
