// node bench/limits.mjs [--only Socket] [--heap 512] [--memory 2048]
// Sends inputs at and past the limits to a server whose memory is capped, in MB, while someone else types.
// It needs Linux, for /proc and prlimit. Set DATABASE_URL to an empty database to use that.
import { execFileSync } from 'node:child_process'
import { setTimeout as delay } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { prepare } from '../scripts/prepare.js'
import { modelServer } from '../test/support/model-server.js'
import { report } from './lib/harness.mjs'
import { useOf } from './lib/process-use.mjs'
import { startServer } from './lib/served.mjs'
import { furnish } from './load/room.mjs'

// These import the built packages.
await prepare('packages')
const { Typist } = await import('./lib/typist.mjs')
const { cases } = await import('./limits/cases.mjs')
const { repetitions } = await import('./limits/repetitions.mjs')
const { stageOn } = await import('./limits/stage.mjs')

const option = (value) => ({ type: 'string', default: value })
const { values: flags } = parseArgs({
  options: { only: option(''), heap: option('512'), memory: option('2048') },
})
/** CPU seconds that one repetition may take. Work that is linear takes a fraction of this. */
const slow = 1.5
const patienceMilliseconds = 120_000

const turns = []
const model = await modelServer(() => (model.requests.splice(0), turns.shift() ?? { text: 'Done.' }))
const NODE_OPTIONS = `--max-old-space-size=${flags.heap}`
const server = await startServer({
  env: { NODE_OPTIONS, AI_PROVIDER: 'ollama', AI_BASE_URL: model.url, AI_MODEL_AGENT: 'scripted' },
})
const rows = []
const repeated = []
const failures = []
let latest
try {
  execFileSync('prlimit', [`--pid=${server.pid}`, `--data=${flags.memory * 2 ** 20}`])
  const { projects, people } = await furnish(server, { projects: 2, chapters: 2, people: 1 })
  const stage = await stageOn(server, projects[0].notes[0], turns, people[0])
  const other = await Typist.open(people[0], projects[1].notes[0])
  const waits = []
  other.onSaved = (time) => waits.push(time)
  setInterval(() => other.type('a', 1), 500).unref()

  // The repetitions come first, while the project is small and their cost is their own.
  for (const [name, expected, send] of [...repetitions, ...cases].filter(([name]) =>
    new RegExp(flags.only).test(name),
  )) {
    latest = name
    const before = useOf(server.pid)
    const answer = await Promise.race([
      send(stage).catch(String),
      delay(patienceMilliseconds, 'no answer', { ref: false }),
    ])
    if (other.lost || answer === 'no answer')
      throw new Error(`${name}: the server stopped serving (${other.lost ?? answer}).`)
    other.type('a', 1)
    while (other.saved < other.typed.length && !other.lost) await delay(5)
    const { cpu, memory } = useOf(server.pid)
    const seconds = cpu - before.cpu
    const passed = expected ? answer === expected : !/internal|Error/.test(answer) && seconds < slow
    if (!passed) failures.push(`${name}: ${answer}, in ${seconds.toFixed(1)} s`)
    const wait = Math.round(Math.max(...waits.splice(0)))
    const table = expected ? rows : repeated
    table.push({
      Input: name,
      Answer: answer,
      'CPU, s': seconds.toFixed(2),
      'Memory, MB': memory,
      'Another’s save, ms': wait,
    })
  }
  console.log(
    `${rows.length + repeated.length} inputs. The server’s memory peaked at ${useOf(server.pid).peak} MB.\n`,
  )
} catch (error) {
  failures.push(error.code === 'ENOENT' ? `The server died at ${latest}.` : error.message)
} finally {
  const slowest = repeated.sort((a, b) => b['CPU, s'] - a['CPU, s']).slice(0, 10)
  for (const table of [rows, slowest]) if (table.length > 0) report(table)
  await server.stop('SIGKILL')
  await Promise.all([server.close(), model.close()])
}
for (const failure of failures) console.error(`Failed: ${failure}`)
process.exit(failures.length > 0 ? 1 : 0)
