// npm test -- [--all] [part of a path ...]
//
// Runs each test file in its own process, in three suites: everything on PGlite, test/browser in Chromium, and on
// PostgreSQL the *.postgres.test.js files and again every file that opened a test database. A suite whose program
// is missing is skipped, which --all makes a failure. The packed install needs the npm registry, so it runs only
// with --all or when it is named.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { findChromium } from '../test/support/browser.js'
import { startPostgres } from './postgres.js'
import { prepare, root } from './prepare.js'
import { runTestFile } from './test-file.js'

const { values, positionals: filters } = parseArgs({
  options: { all: { type: 'boolean' } },
  allowPositionals: true,
})

const packed = 'test/packed.test.js'
const files = [
  'test',
  'evals',
  'examples',
  ...readdirSync(join(root, 'packages')).map((name) => `packages/${name}/test`),
]
  .filter((folder) => existsSync(join(root, folder)))
  .flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((path) => `${folder}/${path}`),
  )
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.test.js') && !path.includes('node_modules'))
  .filter((path) =>
    filters.length > 0 ? filters.some((filter) => path.includes(filter)) : values.all || path !== packed,
  )
  .sort()
if (files.length === 0) {
  console.error(`No test file matches ${filters.join(' or ')}.`)
  process.exit(1)
}

await prepare('packages', 'command', 'app')

const totals = { passed: 0, failed: 0, skipped: 0 }
const remarks = new Set()
const interrupt = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupt.abort())

/** A guess at how long a file takes, from its bytes and those of the parts in a folder of its name. */
function weightOf(path) {
  const folder = join(root, path.replace(/(\.postgres)?\.test\.js$/, ''))
  const parts = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.js')) : []
  const text = [join(root, path), ...parts.map((name) => join(folder, name))]
    .map((file) => readFileSync(file, 'utf8'))
    .join('')
  const startsProcesses =
    /^(test\/browser|evals)\/|\/cli\//.test(path) || /support\/(cli|example)\.js/.test(text)
  return text.length * (startsProcesses ? 20 : 1)
}

let postgres
/** What a suite's files need in their environment. Throws the reason why the suite cannot run. */
const suites = {
  Node: () => ({ DATABASE_URL: undefined }),
  Chromium() {
    if (!findChromium()) throw new Error('Chromium is not installed and CHROMIUM_PATH is not set')
    return { DATABASE_URL: undefined }
  },
  PostgreSQL: async () => ({
    DATABASE_URL: process.env.DATABASE_URL || (await (postgres ??= startPostgres())).url,
  }),
}

function suiteOf(path) {
  if (path.startsWith('test/browser/')) return 'Chromium'
  return path.endsWith('.postgres.test.js') ? 'PostgreSQL' : 'Node'
}

/** One queue for all suites, the heaviest first, so that no core idles until the very end. */
const waiting = files
  .map((path) => ({ path, suite: suiteOf(path), weight: weightOf(path) }))
  .sort((a, b) => b.weight - a.weight)

async function runFile({ path, suite }) {
  let env
  try {
    env = await suites[suite]()
  } catch (error) {
    totals[values.all ? 'failed' : 'skipped']++
    return void remarks.add(`The ${suite} suite did not run: ${error.message}.`)
  }
  // Node parses these at every start, and no other test leaves loopback.
  if (path !== packed) env.NODE_EXTRA_CA_CERTS = undefined
  const result = await runTestFile(path, env, interrupt.signal)
  for (const count of Object.keys(totals)) totals[count] += result[count]
  const figures = `${result.passed}, ${result.seconds.toFixed(1)} s`
  console.log(`${result.failed ? 'FAIL' : 'ok  '} ${suite.padEnd(10)} ${path} (${figures})`)
  if (result.report) console.log(result.report.replace(/^/gm, '     '))
  if (result.failed) remarks.add(`Failed on ${suite}: ${path}`)
  if (suite === 'Node' && result.usedDatabase) waiting.unshift({ path, suite: 'PostgreSQL' })
}

async function lane() {
  while (waiting.length > 0 && !interrupt.signal.aborted) await runFile(waiting.shift())
}

try {
  await Promise.all([lane(), lane()])
} finally {
  await (await postgres?.catch(() => undefined))?.stop()
}

console.log(
  ['', ...remarks, `${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`].join('\n'),
)
process.exitCode = totals.failed > 0 || interrupt.signal.aborted ? 1 : 0
