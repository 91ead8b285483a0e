// Times every feature through each interface, on the sample and on a novel, on both databases, and prints the tables
// of docs/performance.md.
// node bench/features.mjs BOOK.txt [--only PATTERN] [--databases pglite,postgresql] [--cpu]
import { availableParallelism, cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { startPostgres } from '../scripts/postgres.js'
import { prepare } from '../scripts/prepare.js'
import { withServer } from './lib/served.mjs'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    databases: { type: 'string', default: 'pglite,postgresql' },
    cpu: { type: 'boolean' },
  },
})
const [novel] = positionals
const titles = { pglite: 'PGlite', postgresql: 'PostgreSQL' }
const databases = values.databases.split(',').map((name) => titles[name])
if (!novel || databases.includes(undefined)) {
  console.error(
    'Usage: node bench/features.mjs BOOK.txt [--only PATTERN] [--databases pglite,postgresql] [--cpu]',
  )
  process.exit(2)
}

// These import the built packages.
await prepare('packages', 'command', 'app')
const { openBooks } = await import('./features/books.mjs')
const { sections } = await import('./features/sections.mjs')
const { printTables } = await import('./features/tables.mjs')
const { time } = await import('./features/timing.mjs')

const only = new RegExp(values.only, 'i')
const rows = Object.entries(sections)
  .flatMap(([section, all]) => all.map((row) => ({ ...row, section, results: {} })))
  .filter(({ section, through, feature }) => only.test(`${section} ${through} ${feature}`))
if (rows.length === 0) throw new Error(`No row matches ${only}.`)

for (const database of databases) {
  const postgres = database === 'PostgreSQL' ? await startPostgres({ durable: true }) : undefined
  async function timeRows(server) {
    const { books, endSection, close } = await openBooks(server, novel, {
      databaseUrl: postgres?.url,
      cpu: values.cpu,
    })
    try {
      let section
      for (const row of rows.filter(({ on = database }) => on === database)) {
        if (section !== row.section) await endSection()
        section = row.section
        const started = performance.now()
        try {
          row.results[database] = await time(row, books, values.cpu)
        } catch (error) {
          // Its cells stay empty, and the other rows still run.
          console.error(error)
          process.exitCode = 1
        }
        const seconds = ((performance.now() - started) / 1000).toFixed(1)
        console.error(`${database}, ${row.through}: ${row.feature} (${seconds} s)`)
      }
    } finally {
      await close()
    }
  }
  await withServer(timeRows, { databaseUrl: postgres?.url ?? '' }).finally(() => postgres?.stop())
}

console.log(
  `Node ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0].model.trim()}.\n`,
)
printTables(rows, databases)
