import { once } from 'node:events'
import { register } from 'node:module'
import { setImmediate as settled } from 'node:timers/promises'
import { apiClient } from '@inkwarden/agent-client/api'
import { scriptedModel } from '@inkwarden/agent-client/testing'
import express from 'express'
import test from 'tape'
import { book } from '../packages/agent-server/test/support/book.js'
import { failure, testServer } from '../packages/agent-server/test/support/server.js'
import { modelServer } from './support/model-server.js'

register('../packages/agent-client/test/svelte/runes-hook.js', import.meta.url)
const { ServerChat } = await import('@inkwarden/agent-client/svelte')
// A page has these, for `pagehide`.
globalThis.addEventListener = globalThis.removeEventListener = () => {}

const instanceModel = await modelServer(() => ({ text: 'At once.' }))
let signedIn
const server = await testServer({
  authenticate: () => signedIn,
  env: { AI_PROVIDER: 'ollama', AI_BASE_URL: instanceModel.url, AI_MODEL_AGENT: 'scripted' },
})
const host = express().use('/under/here', server.app).listen(0, '127.0.0.1')
await once(host, 'listening')
const url = `http://127.0.0.1:${host.address().port}/under/here/`
test.onFinish(() => Promise.all([host.close().closeAllConnections(), server.close(), instanceModel.close()]))

async function ownBook() {
  const b = await book(server)
  signedIn = { email: b.owner.email }
  return b
}

async function idle(chat) {
  while (chat.busy) await settled()
}

test('the client fills in a route, and throws the server’s error or says that none came', async (t) => {
  const { projectId: project } = await ownBook()
  const api = apiClient(url)
  const { hits } = await api('GET /api/projects/:project/search', {
    params: { project },
    query: { q: 'tar & salt' },
  })
  t.deepEqual(
    hits.map(({ title }) => title),
    ['Harbour'],
  )
  const strayed = api('GET /api/projects/:project', { params: { project: '../session' } })
  t.equal((await failure(strayed)).code, 'not_found', 'a parameter stays one segment')
  t.equal((await failure(apiClient(`${url}elsewhere`)('GET /api/session'))).code, 'server_unreachable')
  t.equal(await failure(api('GET /api/session', { signal: AbortSignal.abort('enough') })), 'enough')
})

test('a loop in the page goes on after an answer, and its turn is undone and redone', async (t) => {
  const b = await ownBook()
  await b.api('PUT /api/model', { body: { provider: 'ollama', baseUrl: instanceModel.url, model: 'own' } })
  const trash = (note) => ({ name: 'trash_note', arguments: { note } })
  const model = scriptedModel([{ calls: [trash('Scraps'), trash('Harbour')] }, { text: 'One went.' }])
  let saves = 0
  const chat = new ServerChat({
    url,
    projectId: b.projectId,
    model: () => model,
    whenSaved: async () => saves++,
  })
  const left = async () => (await b.titles()).filter((title) => ['Harbour', 'Scraps'].includes(title))

  const turn = await chat.send('Tidy up.')
  await idle(chat)
  t.deepEqual([turn.state, turn.run.place], ['waiting', 'browser'])
  const [card] = turn.run.cards
  t.equal((await chat.answer(card, [true, false])).state, 'applied')
  await idle(chat)
  t.deepEqual(
    [turn.state, turn.transcript.parts.at(-1).text, await left()],
    ['done', 'One went.', ['Harbour']],
  )
  t.equal((await failure(chat.answer(card, true))).code, 'already_answered')

  await chat.undo(turn)
  t.deepEqual([turn.run.cards[0].state, await left()], ['undone', ['Harbour', 'Scraps']])
  await chat.redo(turn, card.id)
  t.deepEqual([turn.run.cards[0].state, await left()], ['applied', ['Harbour']])
  t.equal(saves, 6, 'the run, its resumption, both answers, the undo and the redo waited for saving')

  const reopened = new ServerChat({ url, projectId: b.projectId, chatId: chat.id })
  await reopened.reload()
  t.deepEqual(
    reopened.turns.map(({ message }) => message),
    ['Tidy up.'],
  )
  t.equal(await reopened.send('Again.'), undefined)
  t.equal(reopened.error.code, 'no_model', 'a page with no model cannot take a grant')
})

test('a server’s run that ends before its start is answered needs no signal', async (t) => {
  const b = await ownBook()
  const { runs } = server.services
  const start = runs.start.bind(runs)
  const restore = t.capture(runs, 'start', async (userId, ...rest) => {
    const started = await start(userId, ...rest)
    await runs.follow(userId, started.run.id, () => {})
    return started
  }).restore
  t.teardown(restore)
  const chat = new ServerChat({ url, projectId: b.projectId })
  const turn = await chat.send('Quick.')
  await idle(chat)
  t.deepEqual([turn.state, turn.transcript.parts.at(-1).text], ['done', 'At once.'])
})
