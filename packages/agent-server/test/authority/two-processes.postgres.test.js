import test from 'tape'
import { openDatabase } from '#src/db/database.js'
import { book, callTool } from '../support/book.js'
import { apiClient, testServer } from '../support/server.js'

const env = { RATE_LIMIT_FACTOR: '1000' }
const one = await testServer({ env })
const database = await openDatabase({ url: one.database.url })
const two = await testServer({ env, database })
test.onFinish(async () => {
  await two.close()
  await database.close()
  await one.close()
})

const onBoth = (act) => Promise.allSettled([one, two, one, two].map(act))
const successes = (outcomes) => outcomes.flatMap(({ status, value }) => (status === 'fulfilled' ? value : []))

test('calls that race on two processes form one run, and each applies once', async (t) => {
  const b = await book(one)
  const { token } = await b.client('auto')
  const add = (server, text) =>
    callTool(server.url, token, 'write_text', { note: 'Tom', text, idempotency_key: text })
  await Promise.all(['Once.', 'Twice.', 'Thrice.'].map((text) => onBoth((server) => add(server, text))))
  const expected = ['He mends nets.', 'Once.', 'Thrice.', 'Twice.']
  for (b.server of [one, two]) t.deepEqual((await b.text('Tom')).split('\n\n').sort(), expected)

  const { runs } = await b.api('GET /api/projects/:project/inbox')
  t.deepEqual(
    runs.map(({ cards }) => cards.length),
    [3],
  )
})

test('an answer, a resume, an undo and a message that race on two processes each work once', async (t) => {
  const b = await book(one)
  const run = await b.run('suggest')
  const { waitingOn: card } = await run.call('create_note', { title: 'Fog', kind: 'lore', text: 'Thick.' })
  const race = async (route, body) => {
    const params = { card, run: run.id, project: b.projectId }
    const send = ({ url }) => apiClient(url, { cookie: b.owner.cookie })(route, { params, body })
    return successes(await onBoth(send))
  }
  const fogs = async () => (await b.titles()).filter((title) => title === 'Fog').length

  t.equal((await race('POST /api/cards/:card/answer', { allow: [true] })).length, 1)
  t.equal(await fogs(), 1)
  t.equal((await race('POST /api/runs/:run/resume')).length, 1)
  await run.api('POST /api/runs/:run/stop')
  t.deepEqual((await race('POST /api/runs/:run/undo')).map(({ reversed }) => reversed).sort(), [0, 0, 0, 1])
  t.equal(await fogs(), 0)
  const message = { chatId: run.chatId, message: 'Again.', tour: true }
  t.equal((await race('POST /api/projects/:project/runs', message)).length, 1)
})
