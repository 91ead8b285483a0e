// Times importing each book given, as text and as .docx, through the CLI and over HTTP, against the first book.
// node bench/import.mjs SHORT.txt LONG.txt   (set DATABASE_URL to an empty database for PostgreSQL)
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { median } from './lib/harness.mjs'
import { withServer } from './lib/served.mjs'

const runs = Number(process.env.RUNS ?? 3)
const books = process.argv.slice(2)
const table = {}

await withServer(async ({ folder, cli, request, api, upload }) => {
  const [workspace] = (await api('/session')).workspaces

  /** A preview and then the import, as the app does. Meanwhile, the longest that anyone else waits for an answer. */
  async function overHttp(path, waits) {
    const form = new FormData()
    form.append('file', new Blob([readFileSync(path)]), basename(path))
    const imports = `/workspaces/${workspace.id}/imports`
    const importing = upload(`${imports}/preview`, form).then(() => upload(`${imports}?own=true`, form))
    importing.catch(() => {})
    for (let result; ;) {
      const asked = performance.now()
      await request('/healthz')
      waits.push(performance.now() - asked)
      result = await Promise.race([importing, pause(25)])
      if (result) return result
    }
  }

  for (const book of books) {
    const { projectId, ...expected } = JSON.parse(cli('import', book, '--json'))
    const docx = join(folder, 'book.docx')
    cli('export', projectId, '--format', 'docx', '--out', docx)
    const waits = []
    const ways = {
      'CLI, text': () => JSON.parse(cli('import', book, '--json')),
      'CLI, .docx': () => JSON.parse(cli('import', docx, '--json')),
      'HTTP with a preview, text': () => overHttp(book, waits),
      'HTTP with a preview, .docx': () => overHttp(docx, waits),
    }
    for (const [way, work] of Object.entries(ways)) {
      const times = []
      for (let run = 0; run < runs; run++) {
        // The CLI blocks this process, which then has yet to notice the connections that the server closed.
        await pause(100)
        const started = performance.now()
        const { chapters, words } = await work()
        times.push(performance.now() - started)
        assert.deepEqual({ chapters, words }, expected, way)
      }
      const row = (table[way] ??= {})
      row[basename(book)] = Math.round(median(times))
      row['last / first'] = Number((row[basename(book)] / row[basename(books[0])]).toFixed(1))
    }
    ;(table['Longest wait of another request'] ??= {})[basename(book)] = Math.round(Math.max(...waits))
    console.log(`${basename(book)}: ${expected.chapters} chapters and ${expected.words} words, every way`)
  }
})
console.log(
  `Milliseconds, the median of ${runs}. The claim: the last book takes at most 10 times as long as the first.`,
)
console.table(table)
