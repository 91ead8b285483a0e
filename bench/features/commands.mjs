import { execFile, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { join } from 'node:path'
import { promisify } from 'node:util'
import pg from 'pg'
import { account, bin } from '../lib/served.mjs'
import { fixture, rowsThrough } from './timing.mjs'

const cli = rowsThrough('CLI', { runs: 3, warmUps: 0 })

/** Gives all that the program prints. */
export async function execute(program, args, { env, input = '' } = {}) {
  const running = promisify(execFile)(program, args, { env, maxBuffer: 1e9 })
  running.child.stdin.end(input)
  const { stdout, stderr } = await running
  return stdout + stderr
}

/** An `inkwarden` command on the server's database, or on the one that `place` gives. */
export function inkwarden({ server }, args, { place = server, env, input } = {}) {
  return execute(process.execPath, [bin, ...args, ...place.where], { env: { ...place.env, ...env }, input })
}
export const asWriter = ['--as', account.email]

/** Gives the new project's id. */
export async function importBook(server, path) {
  const printed = await inkwarden({ server }, ['import', path, '--own', '--ai', '--json', ...asWriter])
  return JSON.parse(printed.split('\n')[0]).projectId
}

/** Where there is nothing yet, of the same kind as the server's database. */
async function emptyPlace({ server, databaseUrl }) {
  const name = `bench_${randomUUID().slice(0, 8)}`
  if (!databaseUrl) return { env: server.env, where: ['--data', join(server.folder, name)] }
  const client = new pg.Client(databaseUrl)
  await client.connect()
  await client.query(`create database ${name}`).finally(() => client.end())
  return { env: { ...server.env, DATABASE_URL: new URL(name, databaseUrl).href }, where: [] }
}

/** Runs a program until it first prints something. */
async function untilItSpeaks(args, env, input = '') {
  const child = spawn(process.execPath, [bin, ...args], { env, stdio: ['pipe', 'pipe', 'inherit'] })
  const exited = once(child, 'exit')
  child.stdin.write(input)
  const said = String(await Promise.race([once(child.stdout, 'data'), exited]))
  return { said, end: () => (child.kill(), exited) }
}
const end = (_, program) => program.end()

const bareNode = 'Floor: `node -p 1`'
const whole = true

export const starting = [
  cli(bareNode, /1/, () => execute(process.execPath, ['-p', '1']), { whole, runs: 5 }),
  cli('`--version`', /^\d/, (book) => inkwarden(book, ['--version']), {
    whole,
    runs: 5,
    against: [bareNode],
  }),
  cli(
    '`serve`, the very first time',
    /running at/,
    (_, { env, where }) => untilItSpeaks(['serve', '--port', '0', ...where], env),
    { whole, runs: 1, before: emptyPlace, after: end },
  ),
  cli('`serve`', /ok/, ({ server }) => server.start().then(() => server.request('/healthz')), {
    whole,
    before: ({ server }) => server.stop(),
  }),
]

/** A command on PostgreSQL opens the database itself, whether or not a server is running. */
export const withoutServer = (row) => ({
  ...row,
  feature: `${row.feature}, with no server`,
  on: 'PGlite',
  runs: 1,
  watched: false,
  before: async (book, turn) => {
    const given = await row.before?.(book, turn)
    await book.server.stop()
    return given
  },
  after: ({ server }) => server.start(),
})

const backupFile = ({ server }) => join(server.folder, 'all.backup')
const backUp = (book) => inkwarden(book, ['backup', backupFile(book)])
const backedUp = fixture(backUp)
const modelOf = ({ model }) => ({ AI_PROVIDER: 'ollama', AI_BASE_URL: model.url, AI_MODEL_AGENT: 'scripted' })

const createToken = cli(
  '`token create`',
  /^\S+\n$/,
  (book) => inkwarden(book, ['token', 'create', '--project', book.id, ...asWriter]),
  { whole, against: [bareNode] },
)
const ask = cli('`ask`', /ferry/, (book) =>
  inkwarden(book, ['ask', book.id, 'What happens?', '--mode', 'ask', ...asWriter], {
    env: { ...modelOf(book), AI_GUIDED: 'false' },
  }),
)
const backup = cli('`backup` of both books', /Backed up/, backUp, { whole, runs: 1, watched: true })
const addUser = cli(
  '`user add`',
  /^Added/,
  (book) => inkwarden(book, ['user', 'add', `${randomUUID()}@example.com`], { input: account.password }),
  { whole, runs: 1 },
)
const outline = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'outline', arguments: {} } }

export const commands = [
  ...[addUser, createToken, { ...ask, whole }, backup].flatMap((row) => [row, withoutServer(row)]),
  cli(
    '`restore` of both books',
    /2 projects/,
    (book, place) => inkwarden(book, ['restore', backupFile(book)], { place }),
    {
      whole,
      runs: 1,
      before: (book) => backedUp(book).then(() => emptyPlace(book)),
    },
  ),
  cli(
    '`mcp`, until its first answer',
    /Manuscript/,
    ({ server }, token) =>
      untilItSpeaks(
        ['mcp'],
        { ...server.env, INKWARDEN_URL: server.url, INKWARDEN_TOKEN: token },
        `${JSON.stringify(outline)}\n`,
      ),
    { whole, before: ({ token }) => token(), after: end, against: [bareNode] },
  ),
]
