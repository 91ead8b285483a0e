import fc from 'fast-check'
import { sql } from 'kysely'
import test from 'tape'
import * as Y from 'yjs'
import { book } from '../support/book.js'
import { testServer } from '../support/server.js'
import { addressOf, guest, noteClient } from './clients.js'

const server = await testServer({ env: { LOG_LEVEL: 'silent' } })
test.onFinish(() => server.close())

const original = 'Tar and salt.'

async function harbour(t) {
  const story = await book(server)
  const address = await addressOf(story, 'Harbour')
  const person = await guest(story, 'editor')
  const open = (who, options) => noteClient(t, server.url, who, address, options)
  const revision = async () => (await story.api('GET /api/projects/:project')).revision
  return { story, address, person, open, revision, ada: await open(story.owner), ben: await open(person) }
}

test('while its commit waits, typing is neither shown to others nor called saved', async (t) => {
  const { story, ada, ben } = await harbour(t)
  let saving
  await server.database.sql.transaction().execute(async (held) => {
    await held.selectFrom('projects').select('id').where('id', '=', story.projectId).forUpdate().execute()
    ada.type(' And rope.')
    saving = ada.save()
    // Each socket keeps its order, so once the cursors have crossed, the server has taken the typing in.
    ada.point(1)
    await ben.sees('Ada@1')
    ben.point(2)
    await ada.sees('Ben@2')
    t.equal(ben.text(), original)
    t.notOk(ada.signals.some(({ type }) => type === 'saved'))
  })
  t.equal((await saving).type, 'saved')
  t.equal(await story.text('Harbour'), 'Tar and salt. And rope.')
  t.ok(await ben.until(() => ben.text() === 'Tar and salt. And rope.'))
})

test('typing whose commit fails reaches nobody, and is stored once the database takes it', async (t) => {
  const { story, ada, ben } = await harbour(t)
  const { sql: database } = server.database
  await sql`alter table text_updates add constraint no_room check (false) not valid`.execute(database)
  ada.type(' And rope.')
  const answer = await ada.save()
  t.deepEqual([answer.type, answer.error.code], ['closed', 'internal'])
  await ben.save()
  t.equal(ben.text(), original)
  t.equal(await story.text('Harbour'), original)

  await sql`alter table text_updates drop constraint no_room`.execute(database)
  await ben.until(() => ben.text() !== original)
  t.equal(await story.text('Harbour'), 'Tar and salt. And rope.', 'the client came back by itself')
})

test('typing and deleting while offline arrive on reconnecting, even under typing that races the handshake', async (t) => {
  const { story, ada } = await harbour(t)
  ada.paragraph().delete(12, 1)
  await ada.save()
  const offline = async (act) => {
    ada.provider.disconnect()
    act()
    ada.provider.connect()
    await ada.until(() => ada.provider.synced)
    t.equal((await ada.save()).type, 'saved')
  }
  await offline(() => ada.paragraph().delete(8, 4))
  t.equal(
    await story.text('Harbour'),
    'Tar and',
    'a deletion next to an earlier one is not taken for old news',
  )

  ada.provider.on('status', ({ status }) => status === 'connected' && ada.type('!'))
  await offline(() => ada.type('rope'))
  t.equal(await story.text('Harbour'), 'Tar and rope!')
})

test('opening a note writes nothing, with or without a cache', async (t) => {
  const { story, ada, open, revision } = await harbour(t)
  ada.paragraph().delete(0, 4)
  await ada.save()
  const before = await revision()
  const doc = new Y.Doc()
  Y.applyUpdate(doc, Y.encodeStateAsUpdate(ada.doc))
  t.equal((await (await open(await guest(story, 'viewer'), { doc })).save()).type, 'saved')
  t.equal((await (await open(story.owner)).save()).type, 'saved')
  t.equal(await revision(), before)
})

test('text cached under another epoch is refused before any of it is read', async (t) => {
  const { story, ada, address } = await harbour(t)
  const doc = new Y.Doc()
  Y.applyUpdate(doc, Y.encodeStateAsUpdate(ada.doc))
  doc.getXmlFragment('text').get(0).get(0).insert(0, 'Old ')
  const stale = await noteClient(t, server.url, story.owner, { ...address, epoch: 'earlier' }, { doc })
  t.deepEqual([stale.signals.map(({ error }) => error?.code), stale.closes], [['stale'], [4409]])
  t.equal(await story.text('Harbour'), original)
})

test('through any typing and dropped connections, what is called saved is what is stored and shown', async (t) => {
  const { story, ada, ben } = await harbour(t)
  const clients = [ada, ben]
  const act = fc.record({
    who: fc.nat(1),
    kind: fc.constantFrom('type', 'type', 'delete', 'drop', 'return', 'save'),
    at: fc.nat(),
    words: fc.stringMatching(/^[a-z]{1,4}$/),
  })
  const online = (client) => (client.provider.connect(), client.until(() => client.provider.synced))
  const property = fc.asyncProperty(fc.array(act, { maxLength: 30, size: 'max' }), async (acts) => {
    for (const { who, kind, at, words } of acts) {
      const client = clients[who]
      const offset = at % client.paragraph().length
      if (kind === 'type') client.paragraph().insert(offset + 1, words)
      if (kind === 'delete' && offset > 0) client.paragraph().delete(offset, 1)
      if (kind === 'drop') client.provider.disconnect()
      if (kind === 'return') client.provider.connect()
      if (kind === 'save' && client.provider.synced) await client.save()
    }
    for (const client of [...clients, ada]) await online(client).then(client.save)
    const [{ content }] = await (await story.read()).blocks(story.ids.Harbour, 'settled')
    return ada.text() === content[0].text && ben.text() === content[0].text
  })
  await fc.assert(property, { seed: 7, numRuns: 12, endOnFailure: true })
  t.deepEqual(
    clients.flatMap(({ signals }) => signals.filter(({ error }) => error)),
    [],
    'and nothing is refused',
  )
})

test('a burst larger than the backlog is slowed, not lost', async (t) => {
  const { story, ada, revision } = await harbour(t)
  const before = await revision()
  for (let key = 0; key < 3_000; key++) ada.type('x')
  await ada.save()
  t.equal(await story.text('Harbour'), original + 'x'.repeat(3_000))
  t.ok((await revision()) - before < 1_000, 'and its commits are grouped')
})
