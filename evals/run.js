import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { createModel, defaultBaseUrls } from '@inkwarden/agent-client'
import { openHarness } from './harness.js'
import { cpuSecondsOf, modelFetch } from './meters.js'
import { reportOf, verdictOf } from './report.js'
import { tasks } from './tasks/index.js'

const { env } = process
const { values: options } = parseArgs({
  options: {
    provider: { type: 'string', default: env.AI_PROVIDER ?? 'ollama' },
    model: { type: 'string', default: env.AI_MODEL_AGENT ?? '' },
    url: { type: 'string', default: env.AI_BASE_URL ?? '' },
    context: { type: 'string', default: '8192' },
    book: { type: 'string', multiple: true, default: [] },
    'cpu-of': { type: 'string' },
    paths: { type: 'string', default: 'native,guided' },
    set: { type: 'string', default: 'tuning' },
    only: { type: 'string', default: '' },
    every: { type: 'string', default: '1' },
    tasks: { type: 'string' },
    prices: { type: 'string', default: '3,15' },
    json: { type: 'string' },
    markdown: { type: 'string' },
  },
})

function refuse(message) {
  console.error(`${message} docs/evals.md lists the options.`)
  process.exit(2)
}

const paths = options.paths.split(',')
const [input, output] = options.prices.split(',').map(Number)
if (!options.model) refuse('Name a model with --model or AI_MODEL_AGENT.')
if (!['tuning', 'holdout', 'all'].includes(options.set)) refuse('--set is tuning, holdout or all.')
if (!paths.every((path) => ['native', 'guided', 'baseline'].includes(path)))
  refuse('A path is native, guided or baseline.')
if (!(input >= 0 && output >= 0)) refuse('--prices is two numbers, such as 3,15.')
if (!/^[1-9]\d*$/.test(options.every)) refuse('--every is a whole number above 0.')
if (!options.book.every((given) => /^\w+=./.test(given)))
  refuse('--book is a name and a path, as in hound=FILE.')

const { fetch, reuses } = modelFetch()

async function baseline() {
  const { baselineFor } = await import('../bench/baseline.mjs').catch(() =>
    refuse('The baseline needs Node 22 or later, and `npm ci` in bench/.'),
  )
  const address = (options.url || defaultBaseUrls[options.provider]).replace(/\/$/, '')
  return baselineFor({
    baseURL: /\/v1$/.test(address) ? address : `${address}/v1`,
    apiKey: env.AI_API_KEY,
    model: options.model,
    fetch,
  })
}

const { provider, context } = options
const setUp = { provider, model: options.model, context }
const saved =
  options.json && existsSync(options.json)
    ? JSON.parse(await readFile(options.json, 'utf8'))
    : { ...setUp, rows: [] }
if (Object.keys(setUp).some((name) => saved[name] !== setUp[name]))
  refuse(`${options.json} holds the results of another model or context size.`)

const model = createModel({
  provider,
  model: options.model,
  baseUrl: options.url || undefined,
  apiKey: env.AI_API_KEY,
  contextTokens: Number(context),
  idleSeconds: Infinity,
  fetch,
})
const harness = await openHarness({
  manuscripts: Object.fromEntries(options.book.map((given) => given.split(/=(.*)/s, 2))),
  clock: options['cpu-of'] && cpuSecondsOf(options['cpu-of']),
  baseline: paths.includes('baseline') && (await baseline()),
})
const nameOf = ({ book, kind, through, holdout, message }) =>
  `${book} ${kind}${holdout ? ' (holdout)' : ''}: ${through ?? message}`
const chosen = (options.tasks ? (await import(pathToFileURL(options.tasks).href)).tasks : tasks)
  .filter((task) => harness.has(task.book) && new RegExp(options.only, 'i').test(nameOf(task)))
  .filter((task) => options.set === 'all' || Boolean(task.holdout) === (options.set === 'holdout'))
  .filter((_, at) => at % Number(options.every) === 0)

// One path, mode and open note at a time, so that the model server's prompt cache is used.
const place = ({ book, kind, horizon, open }) => `${kind === 'sorting'} ${horizon} ${book} ${open}`
const rows = []
for (const path of paths) {
  for (const task of chosen.toSorted((a, b) => place(a).localeCompare(place(b)))) {
    let row = saved.rows.find((each) => each.path === path && each.task === nameOf(task))
    if (!row) {
      const outcome = await harness.attempt(task, model, path)
      row = { path, task: nameOf(task), kind: task.kind, ...outcome, reuses: reuses.splice(0) }
      saved.rows.push(row)
      if (options.json) await writeFile(options.json, JSON.stringify(saved, null, 2))
    }
    rows.push(row)
    console.error(
      `${rows.length}/${chosen.length * paths.length} ${path} ${verdictOf(row)} (${row.seconds.toFixed(0)} s): ${row.task}`,
    )
  }
}
await harness.close()

const report = reportOf(options.model, rows, { input, output })
if (options.markdown) await writeFile(options.markdown, `${report}\n`)
console.log(report)
