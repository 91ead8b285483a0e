// What a fork, a review and a merge cost in a novel, beside the sample. The two take turns on one server, and the
// notes that change are the same in both. A fork is timed as a writer makes one, by giving the desk a task.
// node bench/branches.mjs war-and-peace.txt   (set DATABASE_URL to an empty database for PostgreSQL)
import assert from 'node:assert/strict'
import { fromRoot, median, quantile, report, rotate } from './lib/harness.mjs'
import { withServer } from './lib/served.mjs'

const [runs, warmUps] = [20, 3]
const changed = [1, 8, 32]
const noteId = (index) => `bench${String(index).padStart(3, '0')}`
const paragraphs = Array.from(
  { length: 40 },
  (_, index) => `Lamp ${index} ${'burned all night, '.repeat(6)}and then went out.`,
)

await withServer(async ({ url, api, importBook }) => {
  const books = [fromRoot('../packages/agent-server/sample'), process.argv[2]].map((path) => ({
    project: `/projects/${importBook(path)}`,
    times: {},
  }))
  // A model that only a browser would call. No tab is open, so each session stays as it was forked.
  await api('/model', { provider: 'ollama', baseUrl: `${url}/api/no-model`, model: 'none' }, 'PUT')

  /** Sends a command for each of the first `count` notes. */
  async function change({ project }, query, count, command) {
    for (let from = 0; from < count; from += 8) {
      const ids = Array.from({ length: Math.min(8, count - from) }, (_, index) => noteId(from + index))
      await api(`${project}/commands${query}`, { commands: ids.map((note) => ({ note, ...command(note) })) })
    }
  }
  const edit = (side, turn) => () => ({
    type: 'text.edit',
    edits: [{ find: `${side} says ${turn}.`, replace: `${side} says ${turn + 1}.` }],
  })

  for (const book of books) {
    const { records, words } = await api(book.project)
    console.log(
      `${records.length} records, ${Object.values(words).reduce((sum, count) => sum + count)} words`,
    )
    await change(book, '', changed.at(-1), (title) => ({
      type: 'note.create',
      parent: null,
      fields: { kind: 'scene', title },
      text: ['Main says 0.', ...paragraphs, 'The branch says 0.'].join('\n\n'),
    }))
  }

  // From the most notes down, so that every note of a round has had as many edits as the others.
  let turn = 0
  for (const count of changed.toReversed()) {
    for (let run = -warmUps; run < runs; run++, turn++) {
      for (const book of rotate(books, turn)) {
        async function time(call, work) {
          const started = performance.now()
          const reply = await work()
          if (run >= 0) (book.times[call] ??= []).push(performance.now() - started)
          return reply
        }
        const { id, branch } = await time('fork', () =>
          api(`${book.project}/desks`, { message: 'Go.', task: true }),
        )
        await api(`/jobs/${id}/stop`, {})
        await change(book, `?branch=${branch.id}`, count, edit('The branch', turn))
        await change(book, '', count, edit('Main', turn))
        const path = `${book.project}/branches/${branch.id}`
        const { changes, state } = await time(`review, ${count} changed`, () => api(`${path}/review`, {}))
        const { card } = await time(`merge, ${count} changed`, () =>
          api(`${path}/merge`, { reviewed: state }),
        )
        assert.deepEqual([changes.length, card.state], [count, 'applied'])
      }
    }
  }

  const shown = (all) => [median(all), quantile(all, 0.95)].map((ms) => ms.toFixed(1)).join(' / ')
  const calls = [
    'fork',
    ...['review', 'merge'].flatMap((call) => changed.map((count) => `${call}, ${count} changed`)),
  ]
  console.log(
    '\nMilliseconds: median / 95th percentile. The ratio is of medians. A changed note is edited on both sides.\n',
  )
  report(
    calls.map((call) => {
      const [sample, novel] = books.map(({ times }) => times[call])
      const ratio = (median(novel) / median(sample)).toFixed(2)
      return {
        Call: call,
        Sample: shown(sample),
        Novel: shown(novel),
        Ratio: ratio,
        Target: call === 'fork' ? '1.5' : '',
      }
    }),
  )
})
