// npm test -- [--all] [part of a path ...]
//
// Runs each test file in its own process, in three suites: everything on PGlite, test/browser in Chromium, and on
// PostgreSQL the *.postgres.test.js files and again every file that opened a test database. A suite whose program
// is missing is skipped, which --all makes a failure.
import { existsSync, readdirSync, statSync } from 'node:fs'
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

const files = [
  'test',
  'evals',
  'examples',
  'app/test',
  ...readdirSync(join(root, 'packages')).map((name) => `packages/${name}/test`),
]
  .filter((folder) => existsSync(join(root, folder)))
  .flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((path) => `${folder}/${path}`),
  )
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.test.js') && !path.includes('node_modules'))
  .filter((path) => filters.length === 0 || filters.some((filter) => path.includes(filter)))
  .sort()
if (files.length === 0) {
  console.error(`No test file matches ${filters.join(' or ')}.`)
  process.exit(1)
}

await prepare('packages', 'app')

const totals = { passed: 0, failed: 0, skipped: 0 }
const remarks = []
const interrupt = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupt.abort())

/** The bytes of a test file, and of the journeys in a folder of its name. Tests of the command line start many processes. */
function weightOf(path) {
  const folder = join(root, path.replace('.test.js', ''))
  const parts = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []
  const bytes = [join(root, path), ...parts].reduce((sum, file) => sum + statSync(file).size, 0)
  return /\/cli\/|^evals\//.test(path) ? bytes * 100 : bytes
}

/** Two files at a time, the heaviest first so that no core idles at the end. Returns those that opened a test database. */
async function runSuite(suite, paths, url) {
  if (paths.length > 0) console.log(`\n${suite}`)
  const waiting = paths.toSorted((a, b) => weightOf(b) - weightOf(a))
  const withDatabase = []
  const worker = async () => {
    while (waiting.length > 0 && !interrupt.signal.aborted) {
      const path = waiting.shift()
      const result = await runTestFile(path, { DATABASE_URL: url }, interrupt.signal)
      for (const count of Object.keys(totals)) totals[count] += result[count]
      console.log(
        `${result.failed ? 'FAIL' : 'ok  '} ${path} (${result.passed}, ${result.seconds.toFixed(1)} s)`,
      )
      if (result.report) console.log(result.report.replace(/^/gm, '     '))
      if (result.failed) remarks.push(`Failed on ${suite}: ${path}`)
      if (result.usedDatabase) withDatabase.push(path)
    }
  }
  await Promise.all([worker(), worker()])
  return withDatabase
}

function skipSuite(suite, paths, reason) {
  if (paths.length === 0) return
  totals[values.all ? 'failed' : 'skipped'] += paths.length
  remarks.push(`The ${suite} suite did not run (${paths.length} files): ${reason}.`)
}

const inBrowser = files.filter((path) => path.startsWith('test/browser/'))
const onlyPostgres = files.filter((path) => path.endsWith('.postgres.test.js') && !inBrowser.includes(path))
const rest = files.filter((path) => !inBrowser.includes(path) && !onlyPostgres.includes(path))

const onPostgres = [...onlyPostgres, ...(await runSuite('Node and PGlite', rest))]

if (findChromium()) await runSuite('Chromium', inBrowser)
else skipSuite('Chromium', inBrowser, 'Chromium is not installed and CHROMIUM_PATH is not set')

if (process.env.DATABASE_URL) {
  await runSuite('PostgreSQL', onPostgres, process.env.DATABASE_URL)
} else if (onPostgres.length > 0 && !interrupt.signal.aborted) {
  await startPostgres().then(
    ({ url, stop }) => runSuite('PostgreSQL', onPostgres, url).finally(stop),
    (error) => skipSuite('PostgreSQL', onPostgres, error.message),
  )
}

console.log(
  ['', ...remarks, `${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`].join('\n'),
)
process.exitCode = totals.failed > 0 || interrupt.signal.aborted ? 1 : 0
