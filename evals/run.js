import { writeFile } from 'node:fs/promises'
import { parseArgs } from 'node:util'
import { createModel } from '@inkwarden/agent-client'
import { openHarness } from './harness.js'
import { tasks } from './tasks.js'

const { env } = process
const { values: options } = parseArgs({
  options: {
    provider: { type: 'string', default: env.AI_PROVIDER ?? 'ollama' },
    model: { type: 'string', default: env.AI_MODEL_AGENT ?? '' },
    url: { type: 'string', default: env.AI_BASE_URL ?? '' },
    context: { type: 'string', default: '8192' },
    hound: { type: 'string' },
    paths: { type: 'string', default: 'native,guided' },
    only: { type: 'string', default: '' },
    tasks: { type: 'string' },
    json: { type: 'string' },
  },
})
if (!options.model) {
  console.error('Name a model with --model or AI_MODEL_AGENT. docs/guided.md lists the options.')
  process.exit(2)
}

const model = createModel({
  provider: options.provider,
  model: options.model,
  baseUrl: options.url || undefined,
  apiKey: env.AI_API_KEY,
  contextTokens: Number(options.context),
})
const harness = await openHarness(options)
const all = options.tasks
  ? (await import(new URL(options.tasks, `file://${process.cwd()}/`).href)).tasks
  : tasks
const chosen = all.filter(
  (task) =>
    harness.has(task.book) && new RegExp(options.only, 'i').test(`${task.book} ${task.kind} ${task.message}`),
)
const paths = options.paths.split(',')
const rows = chosen.map(({ book, kind, message }) => ({ book, kind, message }))
const verdict = ({ passed, wrongChange }) => (passed ? 'pass' : wrongChange ? 'WRONG CHANGE' : 'fail')

// One path and one open note at a time, so that the model server's prompt cache is used.
const place = ([, { book, open }]) => `${book} ${open}`
const order = [...chosen.entries()].sort((a, b) => place(a).localeCompare(place(b)))
for (const path of paths) {
  for (const [index, task] of order) {
    const result = (rows[index][path] = await harness.attempt(task, model, path === 'guided'))
    console.error(
      `${path} ${index + 1}/${chosen.length} ${verdict(result)} (${result.seconds.toFixed(0)} s): ${task.message}`,
    )
    if (options.json) await writeFile(options.json, JSON.stringify(rows, null, 2))
  }
}
await harness.close()

const line = (...cells) => console.log(`| ${cells.join(' | ')} |`)
const total = (label, measure) =>
  line(
    `**${label}**`,
    ...paths.map((path) => Math.round(rows.reduce((sum, row) => sum + Number(measure(row[path], row)), 0))),
  )
line(options.model, ...paths)
line('---', ...paths.map(() => '---'))
for (const row of rows) line(`${row.book}: ${row.message}`, ...paths.map((path) => verdict(row[path])))
total(`Passed, of ${rows.length}`, ({ passed }) => passed)
total('Wrong changes', ({ wrongChange }) => wrongChange)
total(
  'Questions that changed something',
  ({ wrongChange }, { kind }) => wrongChange && /question|inquiry/.test(kind),
)
total('Model calls', ({ calls }) => calls.length)
total('Seconds', ({ seconds }) => seconds)
