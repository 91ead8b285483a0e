import test from 'tape'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })
test.onFinish(() => server.close())

async function waiting() {
  const b = await book(server)
  const run = await b.run('auto')
  const call = { id: 'call00001', name: 'trash_note', arguments: { note: 'Part One' } }
  await run.append({
    type: 'reply',
    message: { role: 'assistant', text: '', calls: [call] },
    usage: { input: 1, output: 1 },
  })
  const result = await run.call(call.name, call.arguments)
  await run.append(
    { type: 'result', result: { ...result, callId: call.id } },
    { type: 'finish', outcome: 'waiting' },
  )
  return { b, run, card: result.waitingOn, stands: async () => (await b.titles()).includes('Arrival') }
}

test('a trash waits on a card that shows what it takes', async (t) => {
  const { run, stands } = await waiting()
  const { state, cards } = await run.get()
  t.equal(state, 'waiting')
  t.deepEqual(
    [cards[0].lines[0].summary, cards[0].lines[0].impact],
    ['Trash “Part One”', ['2 notes inside', '26 words']],
  )
  t.ok(await stands())
  t.equal(
    (await run.call('edit_text', { note: 'Tom', find: 'nets', replace: 'x' })).error,
    'run_over',
    'and the run cannot go on',
  )
  t.equal((await failure(run.resume())).code, 'run_over')
})

test('no bearer token can answer, even beside the right cookie', async (t) => {
  const { b, run, card, stands } = await waiting()
  for (const token of [run.grant.token, (await b.client('auto')).token]) {
    for (const cookie of [{}, { cookie: b.owner.cookie }]) {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...cookie }
      const response = await fetch(`${server.url}/api/cards/${card}/answer`, {
        method: 'POST',
        headers,
        body: '{"allow":[true]}',
      })
      t.notOk(response.ok)
    }
  }
  t.ok(await stands())
})

test('nobody else can answer, not even an admin, and an invented card is unknown', async (t) => {
  const { b, card, stands } = await waiting()
  const admin = await server.person()
  await server.share(b.owner, b.projectId, admin, 'admin')
  t.equal(
    (
      await failure(
        b.api('POST /api/cards/:card/answer', { as: admin, params: { card }, body: { allow: [true] } }),
      )
    ).code,
    'not_found',
  )
  t.equal((await failure(b.answer(crypto.randomUUID(), true))).code, 'not_found')
  t.equal((await failure(b.answer('nonsense', true))).code, 'not_found')
  t.ok(await stands())
})

test('an answer works once, and the run resumes knowing it', async (t) => {
  const { b, run, card, stands } = await waiting()
  const outcomes = await Promise.all([1, 2, 3].map(() => b.answer(card, true).catch((error) => error)))
  t.deepEqual(outcomes.map((outcome) => outcome.state ?? outcome.code).sort(), [
    'already_answered',
    'already_answered',
    'applied',
  ])
  t.notOk(await stands())
  const { setup } = (await run.resume()).grant
  t.equal(setup.messages.at(-1).text, 'Done: Trash “Part One”.')
  t.equal(setup.maxSteps, 39)
})

test('after a no, the model is told, and the server refuses the same operation', async (t) => {
  const { b, run, card, stands } = await waiting()
  t.equal((await b.answer(card, false)).state, 'declined')
  const resumed = await run.resume()
  t.match(resumed.grant.setup.messages.at(-1).text, /said no.*Do not try it again/)
  t.equal((await resumed.call('trash_note', { note: 'part one' })).error, 'declined')
  t.ok(await stands())
})

test('a new message counts as no', async (t) => {
  const { b, run, card, stands } = await waiting()
  const next = await b.run('auto', { chatId: run.chatId, message: 'Never mind.' })
  t.match(next.grant.setup.messages.find(({ role }) => role === 'tool').text, /said no/)
  t.equal((await failure(b.answer(card, true))).code, 'already_answered')
  t.equal((await next.call('trash_note', { note: 'Part One' })).error, 'declined')
  t.ok(await stands())
})

test('after 24 hours a card has expired, and the run can propose again', async (t) => {
  const { b, run, card, stands } = await waiting()
  await server.database.sql
    .updateTable('cards')
    .set({ createdAt: new Date(Date.now() - 25 * 3_600_000) })
    .where('id', '=', card)
    .execute()
  t.equal((await b.answer(card, true)).state, 'expired')
  t.ok(await stands())
  const resumed = await run.resume()
  t.match(resumed.grant.setup.messages.at(-1).text, /expired/)
  t.ok((await resumed.call('trash_note', { note: 'Part One' })).waitingOn)
  t.equal((await failure(run.resume()))?.code, 'run_over', 'the new card must be answered first')
})

test('a lock set while the card waited still binds', async (t) => {
  const { b, card, stands } = await waiting()
  await b.send({ type: 'note.lock', note: b.ids.Arrival, locked: true })
  t.equal((await b.answer(card, true)).state, 'stale')
  t.ok(await stands())
})

test('in Auto a sixth note asks once, and the brief always', async (t) => {
  const b = await book(server)
  let run = await b.run('auto')
  const touch = (note) => run.call('write_text', { note, text: 'More.' })
  for (const note of ['Arrival', 'The Key', 'Mara', 'Tom', 'Harbour', 'Arrival'])
    t.notOk((await touch(note)).waitingOn, note)
  await b.answer((await touch('Scraps')).waitingOn, true)
  run = await run.resume()
  t.notOk((await touch('Cast')).waitingOn)
  t.ok((await touch('Story brief')).waitingOn)
})

test('the brief cannot be replaced by the back door', async (t) => {
  const client = await (await book(server)).client('auto')
  for (const [name, given] of [
    ['create_note', { title: 'story BRIEF', kind: 'note' }],
    ['update_note', { note: 'Scraps', title: 'Story brief' }],
    ['update_note', { note: 'Story brief', title: 'Old' }],
    ['move_note', { note: 'Story brief', parent: 'Cast' }],
  ]) {
    t.match((await client.call(name, given)).text, /^Waiting/, name)
  }
})
