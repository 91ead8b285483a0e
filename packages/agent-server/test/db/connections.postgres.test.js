import { sql as raw } from 'kysely'
import test from 'tape'
import { openDatabase } from '#src/db/database.js'
import { createLog } from '#src/log.js'
import { modelServer } from '../../../../test/support/model-server.js'
import { book } from '../support/book.js'
import { nextMessage } from '../support/bus.js'
import { administer, emptyPostgres } from '../support/database.js'
import { call, promised } from '../support/jobs.js'
import { failure, testServer } from '../support/server.js'

const { url, drop } = await emptyPostgres()
const name = new URL(url).pathname.slice(1)
const cutConnections = () =>
  administer(`select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = '${name}'`)
let databases = []
test.onFinish(() => Promise.all(databases.map((database) => database.close())).then(drop))

async function relays(from, to) {
  const runId = crypto.randomUUID()
  const heard = nextMessage(to, (message) => message.runId === runId)
  await from.bus.publish(from.sql, { type: 'stop', runId })
  return (await heard).runId === runId
}

test('several processes can start on an empty database at once, and hear each other', async (t) => {
  databases = await Promise.all(Array.from({ length: 4 }, () => openDatabase({ url }, createLog('silent'))))
  t.ok(await relays(databases[0], databases[3]))
})

test('lost connections fail only the work in hand, and the bus comes back with a gap', async (t) => {
  const [first, second] = databases
  const gaps = Promise.all(
    [first, second].map((database) => nextMessage(database, ({ type }) => type === 'gap')),
  )
  const cut = first.sql.transaction().execute(async (tx) => {
    await tx.insertInto('secrets').values({ name: 'half', value: 'done' }).execute()
    await administer(`alter database ${name} allow_connections false`)
    await cutConnections()
    await raw`select 1`.execute(tx)
  })
  t.equal((await failure(cut)).code, 'server_unreachable')
  t.equal((await failure(raw`select 1`.execute(first.sql))).code, 'server_unreachable', 'while it is down')

  await administer(`alter database ${name} allow_connections true`)
  await gaps
  t.ok(await relays(first, second))
  t.deepEqual(await first.sql.selectFrom('secrets').selectAll().execute(), [])
})

test('a run waits for the database to come back, and people are told meanwhile', async (t) => {
  const [asked, hold, refused] = [promised(), promised(), promised()]
  const calls = [call('write_text', { note: 'Tom', text: 'He waits.' })]
  const model = await modelServer((_, turn) =>
    turn > 0 ? { text: 'Done.' } : (asked.resolve(), { calls, hold }),
  )
  const env = { AI_PROVIDER: 'ollama', AI_MODEL_AGENT: 'scripted', AI_BASE_URL: model.url }
  const server = await testServer({ database: databases[0], env })
  t.teardown(() => server.close().then(model.close))
  const { runs, transcripts } = server.services
  const b = await book(server)
  const { run } = await b.api('POST /api/projects/:project/runs', { body: { message: 'Go.', mode: 'auto' } })
  await asked

  await administer(`alter database ${name} allow_connections false`)
  await cutConnections()
  const append = transcripts.append.bind(transcripts)
  transcripts.append = (...given) => append(...given).finally(refused.resolve)
  hold.resolve()
  await refused
  const { status, message } = await failure(b.api('GET /api/projects/:project'))
  t.deepEqual([status, message], [503, 'The server has lost its database.'])

  await administer(`alter database ${name} allow_connections true`)
  t.equal((await runs.follow(b.owner.id, run.id, () => {})).state, 'done')
  t.equal(await b.text('Tom'), 'He mends nets.\n\nHe waits.')
})

test('a wrong address is explained without its password', async (t) => {
  const wrong = Object.assign(new URL(url), { pathname: 'no_such_database', password: 'hunter2' })
  const error = await openDatabase({ url: wrong.href }, createLog('silent')).catch((error) => error)
  t.match(error.message, /^PostgreSQL cannot be reached: /)
  t.doesNotMatch(error.message, /hunter2/)
  t.match(await openDatabase({ url: 'story.db' }).catch(String), /must start with postgres:\/\//)
})
