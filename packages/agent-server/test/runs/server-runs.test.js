import { limits } from '@inkwarden/protocol'
import test from 'tape'
import { z } from 'zod'
import { modelServer } from '../../../../test/support/model-server.js'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'

const env = { AI_ALLOW_PRIVATE_URLS: 'true', RATE_LIMIT_FACTOR: '1000' }
const server = await testServer({ env })
test.onFinish(() => server.close())

const call = (name, given) => ({ name, arguments: given })
const edit = call('edit_text', { note: 'Tom', find: 'nets', replace: 'sails' })

async function scripted(t, script, { on = server, provider = 'ollama', contextTokens, ...options } = {}) {
  const model = await modelServer(script, { contextTokens })
  t.teardown(() => model.close())
  const b = await book(on, options)
  await b.api('PUT /api/model', { body: { provider, baseUrl: model.url, model: 'scripted' } })
  const start = async (body) =>
    (await b.api('POST /api/projects/:project/runs', { body: { message: 'Go.', mode: 'auto', ...body } })).run
  const follow = (run, onEvent = () => {}) => b.server.services.runs.follow(b.owner.id, run.id, onEvent)
  return { b, model, start, follow, ask: async (body) => follow(await start(body)) }
}

/** Resolves once the run has streamed some text. */
const streaming = (follow, run) =>
  new Promise((resolve) => follow(run, (event) => event.type === 'text' && resolve()).catch(() => {}))
const forever = new Promise(() => {})

for (const provider of ['ollama', 'compatible']) {
  test(`the loop runs on the server (${provider}), and a turn’s writes are one card`, async (t) => {
    const turns = [
      { calls: [call('read', { note: 'Mara' })] },
      { calls: [edit, call('update_note', { note: 'Tom', status: 'final' })] },
      { text: 'Done.' },
    ]
    const { b, model, ask } = await scripted(t, turns, { provider })
    const run = await ask()
    t.deepEqual(
      [run.place, run.state, run.cards.map(({ lines, step }) => [lines.length, step])],
      ['server', 'done', [[2, 2]]],
    )
    t.deepEqual(run.noteIds, [b.ids['Mara Quill'], b.ids.Tom])
    t.ok(run.usage.input > 0)
    t.equal(await b.text('Tom'), 'He mends sails.')
    t.notOk(JSON.stringify(model.requests).includes('batch'), 'the model never sees batch')
  })
}

test('a model that stays silent for AI_IDLE_SECONDS fails the run, and is hung up on', async (t) => {
  const on = await testServer({ database: server.database, env: { ...env, AI_IDLE_SECONDS: '1' } })
  t.teardown(() => on.close())
  const { model, ask } = await scripted(t, [{ text: 'Well, ', hold: forever }], { on })
  const { state, error } = await ask()
  t.deepEqual([state, error.code], ['failed', 'model_silent'])
  await model.requests[0].closed
})

test('a server run waits on its card and goes on by itself', async (t) => {
  const { b, ask, follow } = await scripted(t, [
    { calls: [call('trash_note', { note: 'Scraps' })] },
    { text: 'Gone.' },
  ])
  const run = await ask()
  t.equal(run.state, 'waiting')
  await b.answer(run.cards[0].id, true)
  const { state, events } = await follow(run)
  t.deepEqual([state, events.findLast(({ type }) => type === 'reply').message.text], ['done', 'Gone.'])
})

test('a dead model server gives a clear error and changes nothing', async (t) => {
  const { b, model, ask } = await scripted(t, [])
  await model.close()
  const before = await b.snapshot()
  const { state, error, message } = await ask()
  t.deepEqual([state, error.code, message], ['failed', 'model_unreachable', 'Go.'])
  t.deepEqual(await b.snapshot(), before)
})

test('Stop ends the request to the model, and a second message must wait for it', async (t) => {
  const { b, model, start, follow } = await scripted(t, [{ text: 'Well, ', hold: forever }])
  const run = await start()
  await streaming(follow, run)
  t.equal((await failure(start({ chatId: run.chatId }))).code, 'run_active')
  await b.api('POST /api/runs/:run/stop', { params: { run: run.id } })
  await model.requests[0].closed
  t.equal((await follow(run)).state, 'stopped')
})

test('a run that a shutdown interrupts can be continued', async (t) => {
  const first = await testServer({ env, database: server.database })
  const { b, start, follow } = await scripted(
    t,
    [{ calls: [edit] }, { text: 'Now ', hold: forever }, { text: 'Done.' }],
    { on: first },
  )
  const run = await start()
  await streaming(follow, run)
  await first.close()
  b.server = server
  t.equal((await follow(run)).state, 'interrupted')
  await b.api('POST /api/runs/:run/resume', { params: { run: run.id } })
  const { state, cards } = await follow(run)
  t.deepEqual([state, cards.length], ['done', 1])
})

test('a run stops at its mode’s cap', async (t) => {
  const { model, ask } = await scripted(t, (_, number) => ({
    calls: [call('search', { query: `word${number}` })],
  }))
  t.equal((await ask({ mode: 'ask' })).state, 'capped')
  t.equal(model.requests.length, 16)
})

test('invariant 10: instructions and tools are the same bytes for a mode, and history only grows', async (t) => {
  const script = (_, number) =>
    [
      { calls: [call('read', { note: 'Tom' })] },
      { calls: [call('trash_note', { note: 'Scraps' })] },
      { text: 'Kept.' },
    ][number] ?? { text: 'Yes.' }
  const { b, model, ask, follow } = await scripted(t, script)
  const run = await ask({ mentions: [b.ids.Harbour], openNote: b.ids.Arrival })
  await b.answer(run.cards[0].id, false)
  await follow(run)
  await b.type('Story brief', ' Be brief.')
  await ask({ chatId: run.chatId, message: 'And now?', openNote: b.ids['The Key'], selection: 'brass' })
  await ask({ chatId: run.chatId, message: 'Thanks.' })
  t.equal(model.requests.length, 5)
  for (const [index, { messages }] of model.requests.slice(0, -1).entries()) {
    t.equal(
      JSON.stringify(model.requests[index + 1].messages.slice(0, messages.length)),
      JSON.stringify(messages),
      `request ${index + 1} begins the next`,
    )
  }

  const other = await scripted(t, [{ text: 'Yes.' }], {
    owner: await server.person('Someone Else'),
    seed: [['Only', 'note', 'Other.']],
  })
  await other.ask()
  const prefixes = [...model.requests, ...other.model.requests].map(({ messages, tools }) =>
    JSON.stringify([messages[0], tools]),
  )
  t.equal(new Set(prefixes).size, 1, 'across people, projects, briefs and runs')
  t.match(
    model.requests[0].messages[1].content,
    /^<document>\nStory brief:\nPast tense[^]*Tar and salt[^]*\n\nGo\.$/,
    'what varies comes after',
  )
  t.match(model.requests[3].messages.at(-1).content, /Be brief/, 'a changed brief is sent again')
})

test('at most 60 messages are sent, and the older half goes at once', async (t) => {
  const { b, model, ask } = await scripted(t, () => ({ text: 'Yes.' }))
  let chatId
  for (let count = 0; count < 32; count++) ({ chatId } = await ask({ chatId, message: `Message ${count}` }))
  t.deepEqual(
    model.requests.slice(-3).map(({ messages }) => messages.length - 1),
    [59, 31, 33],
  )
  t.ok(
    model.requests.every(({ messages }) => JSON.stringify(messages).includes('No adverbs')),
    'the brief is always among them',
  )
  t.equal((await b.api('GET /api/chats/:chat', { params: { chat: chatId } })).runs.length, 30)
})

test('what goes with a message shrinks to a small context, visibly', async (t) => {
  const long = 'The tide came in and the tide went out again. '.repeat(600)
  const seed = [
    ['Story brief', 'note', long],
    ...Array.from({ length: 12 }, (_, index) => [`Note ${index}`, 'scene', `${index} ${long}`]),
  ]
  const { b, model, ask } = await scripted(t, [{ text: 'Yes.' }], { seed, contextTokens: 8_192 })
  const run = await ask({ mentions: Object.values(b.ids).slice(1), selection: long.slice(0, 12_000) })
  t.equal(run.state, 'done')
  t.equal(run.shortened.length, 14)
  t.ok(JSON.stringify(model.requests[0]).length / 4 < 7_000)
})

test('chats are private, even from the owner; deleting one erases its words and keeps its changes', async (t) => {
  const b = await book(server)
  const member = await server.person()
  await server.share(b.owner, b.projectId, member, 'member')
  const run = await b.run('auto', {
    as: member,
    message: 'A secret wish for a rather different ending than the one we have now agreed',
  })
  await run.call(edit.name, edit.arguments)
  await run.append({ type: 'text', text: 'A secret answer' })
  await run.finish()
  const params = { chat: run.chatId, run: run.id }
  t.deepEqual(await b.api('GET /api/projects/:project/chats'), [])
  for (const route of [
    'GET /api/chats/:chat',
    'DELETE /api/chats/:chat',
    'GET /api/runs/:run',
    'POST /api/runs/:run/stop',
  ]) {
    t.equal((await failure(b.api(route, { params }))).code, 'not_found', route)
  }
  t.equal((await failure(b.run('ask', { chatId: run.chatId }))).code, 'not_found')
  const [{ title }] = await b.api('GET /api/projects/:project/chats', { as: member })
  t.equal(title, 'A secret wish for a rather different ending than the one we…')

  await b.api('DELETE /api/chats/:chat', { params, as: member })
  const rows = await Promise.all(
    ['runs', 'runEvents', 'chats'].map((table) =>
      server.database.sql.selectFrom(table).selectAll().execute(),
    ),
  )
  t.notOk(JSON.stringify(rows).includes('secret'))
  t.equal(await b.text('Tom'), 'He mends sails.')
})

test('a tool that throws fails the run without showing its error', async (t) => {
  const read = () => Promise.reject(new Error('connect to db.internal failed'))
  const tools = [{ name: 'weather', description: 'Weather.', input: z.object({}), read }]
  const on = await testServer({ env, tools })
  t.teardown(() => on.close())
  const { state, error } = await (await scripted(t, [{ calls: [call('weather', {})] }], { on })).ask()
  t.deepEqual(
    [state, error.code, error.message],
    ['failed', 'internal', 'The server failed while handling this.'],
  )
})

test('a reply that is too long or too deep to store fails its run at once', async (t) => {
  const nested = '['.repeat(100_000) + ']'.repeat(100_000)
  const deep = `<tool_call>{"name":"search","arguments":{"query":"a","page":${nested}}}</tool_call>`
  const { ask } = await scripted(t, [{ text: 'x'.repeat(limits.runCharacters) }, { text: deep }])
  for (const run of [await ask(), await ask()])
    t.deepEqual([run.state, run.error.code], ['failed', 'too_large'])
})
