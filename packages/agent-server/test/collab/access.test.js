import { noteSocketPath } from '@inkwarden/protocol'
import test from 'tape'
import { book } from '../support/book.js'
import { testServer } from '../support/server.js'
import { addressOf, bareSocket, guest, noteClient } from './clients.js'

const server = await testServer()
test.onFinish(() => server.close())

async function arrival(t, role) {
  const story = await book(server)
  const address = await addressOf(story, 'Arrival')
  const person = await guest(story, role)
  const params = { person: person.id }
  return {
    ...{ story, address, person },
    ben: await noteClient(t, server.url, person, address),
    setRole: (to) => story.api('PUT /api/projects/:project/people/:person', { params, body: { role: to } }),
    remove: () => story.api('DELETE /api/projects/:project/people/:person', { params }),
  }
}

test('a socket that cannot open says why, and is sent no text', async (t) => {
  const { story, address } = await arrival(t, 'viewer')
  const stranger = await server.person()
  for (const [what, person, change, options, code, close] of [
    ['signed out', undefined, {}, {}, 'unauthenticated', 4401],
    ['a stranger', stranger, {}, {}, 'not_found', 4404],
    ['an unknown project', story.owner, { projectId: 'nothing' }, {}, 'not_found', 4404],
    ['an unknown branch', story.owner, { branchId: 'nothing' }, {}, 'not_found', 4404],
    ['an unknown note', story.owner, { noteId: 'zzzzzzzz' }, {}, 'not_found', 4404],
    ['another schema', story.owner, {}, { schema: 0 }, 'conflict', 4409],
  ]) {
    const { signals, closes, doc } = await noteClient(
      t,
      server.url,
      person,
      { ...address, ...change },
      options,
    )
    t.deepEqual(
      [signals.map(({ error }) => error.code), closes, doc.store.clients.size],
      [[code], [close], 0],
      what,
    )
  }

  const foreign = bareSocket(t, server.url, noteSocketPath(address), story.owner, {
    origin: 'https://other.example',
  })
  const lost = bareSocket(t, server.url, `/ws/projects/${story.projectId}/other`, story.owner)
  await Promise.all([foreign.closed, lost.closed])
  t.match(foreign.error.message, /403/, 'another site')
  t.match(lost.error.message, /404/, 'an unknown path')
})

test('a viewer follows the text, and their typing is refused with the reason', async (t) => {
  const { story, ben } = await arrival(t, 'viewer')
  t.equal(ben.readOnly(), 'forbidden')
  await story.type('Arrival', ' Rain.')
  await ben.until(() => ben.text().endsWith('Rain.'))
  ben.type(' Mine.')
  const { type, error } = await ben.save()
  t.deepEqual([type, error.message], ['refused', 'A viewer cannot change this project.'])
  t.doesNotMatch(await story.text('Arrival'), /Mine/)
})

test('a change of role or lock reaches an open socket, both ways', async (t) => {
  const { story, ben, setRole } = await arrival(t, 'editor')
  const lock = (locked) => story.send({ type: 'note.lock', note: story.ids.Arrival, locked })
  for (const [change, code] of [
    [() => setRole('commenter'), 'forbidden'],
    [() => setRole('editor'), null],
    [() => lock(true), 'locked'],
    [() => lock(false), null],
  ]) {
    await change()
    await ben.until(() => ben.readOnly() === code)
  }
  ben.type(' Mine.')
  await ben.save()
  t.match(await story.text('Arrival'), /Mine/)
  t.deepEqual(ben.closes, [], 'on the same connection')
})

test('typing that outruns the news of a demotion is refused by the gate', async (t) => {
  const { story, ben, person } = await arrival(t, 'editor')
  await server.database.sql
    .updateTable('guests')
    .set({ role: 'viewer' })
    .where('userId', '=', person.id)
    .execute()
  ben.type(' Mine.')
  const { type, error } = await ben.save()
  t.deepEqual([type, error.code], ['refused', 'forbidden'])
  t.doesNotMatch(await story.text('Arrival'), /Mine/)
})

for (const [what, act, code, projectClose] of [
  [
    'trashing an ancestor',
    ({ story }) => story.send({ type: 'note.trash', note: story.ids['Part One'] }),
    'not_found',
  ],
  ['removing the person', ({ remove }) => remove(), 'not_found', 4404],
  ['signing out', ({ person }) => person.api('DELETE /api/session'), 'unauthenticated', 4401],
  [
    'a removal missed during a gap in the bus',
    async ({ person }) => {
      const { sql, bus } = server.database
      await sql.deleteFrom('guests').where('userId', '=', person.id).execute()
      await bus.publish(sql, { type: 'gap' })
    },
    'not_found',
    4404,
  ],
]) {
  test(`${what} closes open sockets`, async (t) => {
    const scene = await arrival(t, 'editor')
    const signals = bareSocket(t, server.url, `/ws/projects/${scene.story.projectId}`, scene.person)
    await signals.until(() => signals.messages.length > 0)
    await act(scene)
    t.equal((await scene.ben.signal('closed')).error.code, code)
    if (projectClose) t.equal(await signals.closed, projectClose)
  })
}

test('the project socket tells everyone of revisions, and only its person of a run', async (t) => {
  const story = await book(server)
  const person = await guest(story, 'editor')
  const [ada, ben] = [story.owner, person].map((who) =>
    bareSocket(t, server.url, `/ws/projects/${story.projectId}`, who),
  )
  const all = (socket, wanted) => socket.messages.filter(({ type }) => type === wanted)
  for (const socket of [ada, ben]) await socket.until(() => all(socket, 'access').length === 1)

  const run = await story.run('auto')
  await run.finish()
  const [signal] = await ada.until(() => all(ada, 'run').length > 0 && all(ada, 'run'))
  t.deepEqual(signal, { type: 'run', chatId: run.chatId, runId: run.id })

  const { sql, bus } = server.database
  const commit = { type: 'commit', projectId: story.projectId, branchId: 'main', recordsChanged: false }
  await sql.transaction().execute(async (together) => {
    for (let revision = 101; revision <= 300; revision++) await bus.publish(together, { ...commit, revision })
  })
  await ben.until(() => ben.messages.at(-1).revision === 300)
  t.ok(all(ben, 'revision').length < 200, 'a rush is coalesced, and ends on the latest')
  t.deepEqual(all(ben, 'run'), [])
})

test('word counts come with the signal for as long as nothing but text changes', async (t) => {
  const story = await book(server)
  const socket = bareSocket(t, server.url, `/ws/projects/${story.projectId}`, story.owner)
  const told = (revision) =>
    socket.until(() => socket.messages.find((signal) => signal.revision === revision))
  const ada = await noteClient(t, server.url, story.owner, await addressOf(story, 'Harbour'))
  const { revision } = await story.api('GET /api/projects/:project')
  await told(revision)
  ada.type(' And rope.')
  t.deepEqual((await told(revision + 1)).typed, { after: revision, words: { [story.ids.Harbour]: 5 } })

  await story.send({ type: 'note.update', note: story.ids.Harbour, fields: { synopsis: 'Wet.' } })
  t.equal((await told(revision + 2)).typed, undefined)
})

test('the project socket tells the owner when someone joins', async (t) => {
  const story = await book(server)
  const socket = bareSocket(t, server.url, `/ws/projects/${story.projectId}`, story.owner)
  const signals = () => socket.messages.filter(({ type }) => type === 'access').length
  await socket.until(() => signals() === 1)
  await guest(story, 'viewer')
  t.ok(await socket.until(() => signals() > 1))
})
