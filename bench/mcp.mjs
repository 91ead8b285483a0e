// Calls a second over MCP: Inkwarden's authenticated `read` of the sample's longest note, beside a trivial tool on
// the SDK's stock stateless server and on a tuned one. The servers take turns, and every reply is checked.
// node bench/mcp.mjs [--clients 16] [--seconds 3] [--rounds 3] [--book FILE]   (DATABASE_URL selects PostgreSQL)
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync } from 'node:fs'
import { Agent, request } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { prepare } from '../scripts/prepare.js'
import { median, quantile, report, rotate, start } from './lib/harness.mjs'

const text = (value) => ({ type: 'string', default: value })
const { values } = parseArgs({
  options: { clients: text('16'), seconds: text('3'), rounds: text('3'), book: { type: 'string' } },
})
const [clients, seconds, rounds] = [values.clients, values.seconds, values.rounds].map(Number)
const warmUps = 2

let lastId = 0
function call({ port, call: params, expected }, agent, token) {
  const id = ++lastId
  const headers = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'mcp-protocol-version': '2025-06-18',
    ...(token && { authorization: `Bearer ${token}` }),
  }
  return new Promise((resolve, reject) => {
    const sent = request(
      { host: '127.0.0.1', port, path: '/mcp', method: 'POST', agent, headers },
      (response) => {
        let body = ''
        response.setEncoding('utf8').on('data', (part) => (body += part))
        response.on('end', () => resolve(body))
      },
    )
    sent.on('error', reject).end(JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params }))
  }).then((body) => {
    // The SDK's default is one server-sent event.
    const reply = JSON.parse(body.replace(/^event: message\ndata: /, ''))
    assert.ok(reply.id === id && reply.result?.content[0].text.includes(expected), body)
  })
}

/** Each client makes its next call as soon as it has its answer. */
async function measure({ server, agent, tokens }) {
  const waits = []
  const cpuBefore = await server.ask('cpu')
  const began = performance.now()
  const client = async (_, index) => {
    while (performance.now() - began < seconds * 1_000) {
      const asked = performance.now()
      await call(server.ready, agent, server.ready.tokens?.[index % tokens])
      waits.push(performance.now() - asked)
    }
  }
  await Promise.all(Array.from({ length: clients }, client))
  const rate = (1_000 * waits.length) / (performance.now() - began)
  const cpu = (1_000 * ((await server.ask('cpu')) - cpuBefore)) / waits.length
  return { rate, cpu, p50: median(waits), p99: quantile(waits, 0.99) }
}

if (!process.execArgv.join().includes('inkwarden-source')) await prepare('packages')
const directory = mkdtempSync(join(tmpdir(), 'inkwarden-bench-'))
const database = process.env.DATABASE_URL ? { url: process.env.DATABASE_URL } : { directory }
const launch = (kind) =>
  start('lib/mcp-server.mjs', [kind, JSON.stringify({ database, book: values.book, tokens: clients })])
const [stock, tuned, inkwarden] = await Promise.all(['stock', 'tuned', 'inkwarden'].map(launch))
const entries = [
  { name: 'Stock SDK server, trivial tool', server: stock },
  { name: 'Tuned SDK server, trivial tool', server: tuned },
  { name: 'Inkwarden `read`, one token', server: inkwarden, tokens: 1 },
  { name: 'Inkwarden `read`, a token for each client', server: inkwarden, tokens: clients },
].map((entry) => ({ ...entry, agent: new Agent({ keepAlive: true }), samples: [] }))

try {
  for (let round = 0; round < warmUps + rounds; round++)
    for (const entry of rotate(entries, round)) entry.samples.push(await measure(entry))
} finally {
  for (const server of [stock, tuned, inkwarden]) server.stop()
  rmSync(directory, { recursive: true, force: true, maxRetries: 5 })
}

const middle = ({ samples }, key) => median(samples.slice(warmUps).map((sample) => sample[key]))
console.log(
  `Clients: ${clients}. Database: ${database.url ? 'PostgreSQL' : 'embedded'}. Medians of ${rounds} rounds.\n`,
)
report(
  entries.map((entry) => ({
    Server: entry.name,
    'Calls a second': middle(entry, 'rate').toFixed(0),
    'Times stock': (middle(entry, 'rate') / middle(entries[0], 'rate')).toFixed(2),
    'p50 ms': middle(entry, 'p50').toFixed(1),
    'p99 ms': middle(entry, 'p99').toFixed(1),
    'Server CPU µs a call': middle(entry, 'cpu').toFixed(0),
  })),
)
