import { once } from 'node:events'
import { createServer } from 'node:http'
import test from 'tape'
import { attachCollab } from '#src/collab/index.js'
import { book } from '../support/book.js'
import { testServer } from '../support/server.js'
import { addressOf, bareSocket, guest, noteClient } from './clients.js'

const server = await testServer()
test.onFinish(() => server.close())

/** The same services behind sockets with other timings, which take everyone for `person`. */
async function withTimings(t, person, timings) {
  const collab = attachCollab(server.services, {
    authenticate: async () => person.id,
    originAllowed: () => true,
    timings,
  })
  const http = createServer().on('upgrade', collab.upgrade).listen(0, '127.0.0.1')
  await once(http, 'listening')
  t.teardown(() => (http.close(), collab.close()))
  return `http://127.0.0.1:${http.address().port}`
}

const write = (run, note) => run.call('write_text', { note, text: 'Gulls.' })

test('people see each other under the names that the server knows', async (t) => {
  const story = await book(server)
  const address = await addressOf(story, 'Harbour')
  const ada = await noteClient(t, server.url, story.owner, address)
  ada.point(3)
  const ben = await noteClient(t, server.url, await guest(story, 'viewer'), address)
  await ben.sees('Ada@3')

  ben.point(5, { user: { name: 'AI, for Ada', agent: true }, extra: 'x' })
  await ada.sees('Ben@5')
  const { user, ...rest } = ada.provider.awareness.getStates().get(ben.doc.clientID)
  t.deepEqual([user.agent, Object.keys(rest)], [false, ['cursor']])

  ben.provider.awareness.setLocalState({ cursor: { anchor: {}, head: 'nowhere' } })
  t.ok(await ada.sees('Ben@null'), 'a cursor that would break an editor is dropped')

  ben.point(1)
  ben.provider.ws.terminate()
  await ben.sees('')
  await Promise.all([ben.sees('Ada@3'), ada.sees('Ben@1')])
  t.pass('both are seen again after a dropped connection')

  ben.provider.shouldConnect = false
  ben.provider.ws.terminate()
  t.ok(await ada.sees(''), 'someone whose connection dies is gone')
})

test('the agent’s cursor is shown to someone who comes mid-run, and outlasts the run', async (t) => {
  const story = await book(server)
  const url = await withTimings(t, story.owner, { agentLinger: 3_600_000 })
  const run = await story.run('auto')
  await write(run, 'Harbour')
  const early = await noteClient(t, url, story.owner, await addressOf(story, 'Harbour'))
  t.ok(await early.sees('AI, for Ada@6'))
  early.provider.disconnect()

  await run.finish()
  const late = await noteClient(t, url, story.owner, await addressOf(story, 'Harbour'))
  t.ok(await late.sees('AI, for Ada@6'))
})

for (const [when, timings, act] of [
  ['after the run ends', { agentLinger: 1 }, (run) => run.finish()],
  ['when it moves to another note', { agentLinger: 1 }, (run) => write(run, 'Scraps')],
  ['if it is never withdrawn', { agentExpiry: 300 }, () => {}],
]) {
  test(`the agent’s cursor goes ${when}`, async (t) => {
    const story = await book(server)
    const url = await withTimings(t, story.owner, timings)
    const ada = await noteClient(t, url, story.owner, await addressOf(story, 'Harbour'))
    const changes = []
    ada.provider.awareness.on('change', ({ added, removed }) => changes.push(added.length - removed.length))
    const run = await story.run('auto')
    await write(run, 'Harbour')
    // Moves are sent in batches, in which a cursor that came and went is never seen.
    await ada.until(() => changes.includes(1))
    await act(run)
    await ada.until(() => changes.includes(-1))
    t.deepEqual([changes[0], ada.others()], [1, ''])
  })
}

test('a client that stops answering is dropped, and a session that ends unannounced is noticed', async (t) => {
  const story = await book(server)
  const path = `/ws/projects/${story.projectId}`
  const beating = await withTimings(t, story.owner, { heartbeat: 20 })
  t.equal(await bareSocket(t, beating, path, story.owner, { autoPong: false }).closed, 1006)

  const person = { ...story.owner }
  const socket = bareSocket(t, await withTimings(t, person, { review: 20 }), path, person)
  await socket.until(() => socket.messages.length > 0)
  person.id = undefined
  t.equal(await socket.closed, 4401)
})
