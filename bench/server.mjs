// Times the server through its CLI, HTTP API and MCP endpoint, on each book given, as medians in one run.
// node bench/server.mjs BOOK.txt [BOOK.txt …]   (set DATABASE_URL to an empty database for PostgreSQL)
import { basename } from 'node:path'
import { withServer } from './lib/served.mjs'

const runs = 60
const table = {}

await withServer(async ({ cli, request, api, importBook, connect }) => {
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
    const projectId = await time('CLI import', () => importBook(book), 1)
    const tool = connect(projectId)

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
    const [run] = (await api(`/projects/${projectId}/inbox`)).runs
    await time(`HTTP undo a run of ${runs + 1} cards`, () => api(`/runs/${run.id}/undo`, {}), 1)
    await time('CLI export', () => cli('export', projectId, '--format', 'md'), 1)
  }
  console.log('Milliseconds: median / 95th percentile, or one run')
  console.table(table)
})
