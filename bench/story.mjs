// How the cost of a call grows with the book: a novel with 300 linked characters and every scene dated, beside its
// first tenth with 30. The two take turns on one server, and the note that is read and edited is the same in both.
// node bench/story.mjs war-and-peace.txt   (set DATABASE_URL to an empty database for PostgreSQL)
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { median, quantile, report, rotate } from './lib/harness.mjs'
import { withServer } from './lib/served.mjs'
import { chaptersOf, writeBook } from './lib/story-book.mjs'

const [runs, warmUps] = [100, 20]
const chapters = chaptersOf(readFileSync(process.argv[2], 'utf8'))
const lengthOf = (texts) => texts.join('').length
const tenth = chapters.slice(
  0,
  chapters.findIndex((_, end) => lengthOf(chapters.slice(0, end)) >= lengthOf(chapters) / 10),
)
/** One that overlaps the next, so that an edit has another scene to be checked against. */
const note = `Scene ${3 * Math.floor(tenth.length / 6) + 1}`
const queries = [
  'dark night',
  'letter father',
  'horse road morning',
  'he said that',
  'the',
  'Why does the prince go to war?',
]

await withServer(async ({ folder, api, restart, importBook, connect }) => {
  const books = Object.entries({ tenth: [tenth, 30], whole: [chapters, 300] }).map(
    ([name, [texts, characters]]) => {
      const { names, links } = writeBook(join(folder, name), texts, characters)
      const projectId = importBook(join(folder, name))
      console.log(
        `${name}: ${texts.length} scenes, ${lengthOf(texts)} characters of text, ${names.length} in the cast, ${links} links`,
      )
      return { projectId, names, tool: connect(projectId) }
    },
  )
  const rows = []

  /** `work` gives a reply, which must match `expected`. */
  async function time(call, target, expected, work, count = runs) {
    const times = new Map(books.map((book) => [book, []]))
    for (let run = 0; run < (count > 1 ? count + warmUps : 1); run++) {
      for (const book of rotate(books, run)) {
        const started = performance.now()
        const reply = await work(book, run)
        times.get(book).push(performance.now() - started)
        assert.match(typeof reply === 'string' ? reply : JSON.stringify(reply), expected)
      }
    }
    const [small, large] = [...times.values()].map((all) => all.slice(-count))
    const shown = (all) =>
      (count > 1 ? [median(all), quantile(all, 0.95)] : all).map((ms) => ms.toFixed(1)).join(' / ')
    const ratio = (median(large) / median(small)).toFixed(2)
    rows.push({ Call: call, Tenth: shown(small), Whole: shown(large), Ratio: ratio, Target: target })
  }
  const edit = ({ tool }, find, replace) => tool('edit_text', { note, find, replace })

  for (const { tool } of books) await tool('write_text', { note, text: 'The marker is w0. Nobody comes.' })
  await restart()
  await time('first read after a start', '', /words/, ({ tool }) => tool('read', { note }), 1)
  await time('first edit_text', '', /^Done/, (book) => edit(book, 'Nobody comes', 'No one came'), 1)
  await time('first search', '', /letter/i, ({ tool }) => tool('search', { query: 'letter' }), 1)
  await time('first check', '', /two-places|after-death/, ({ tool }) => tool('check', {}), 1)

  await time('read', '1.5', /words/, ({ tool }) => tool('read', { note }))
  await time('edit_text', '1.5, and 25 ms', /^Done/, (book, run) =>
    edit(book, `is w${run}.`, `is w${run + 1}.`),
  )
  // The tenth name is of someone who has died by then.
  await time('edit_text that makes or mends a slip', '1.5', /^Done/, (book, run) => {
    const words = ['No one came', `[[${book.names[9]}]] came by`]
    return edit(book, words[run % 2], words[(run + 1) % 2])
  })
  await time('search', '10, and 50 ms', /\[\[/, ({ tool }, run) =>
    tool('search', { query: queries[run % queries.length] }),
  )
  await time('check', '10', /scenes are dated/, ({ tool }) => tool('check', {}))
  await time('update_note, a date', '', /^Done/, ({ tool }, run) =>
    tool('update_note', { note, properties: { date: `1805-07-0${1 + (run % 2)} 12:00` } }),
  )
  const mentions = ({ projectId }) => api(`/projects/${projectId}/mentions`)
  await time('first list of unlinked mentions', '', /^\[/, mentions, 1)
  await time('list of unlinked mentions', '', /^\[/, mentions)

  console.log('\nMilliseconds: median / 95th percentile, or one run. The ratio is of medians.\n')
  report(rows)
})
