import test from 'tape'
import { book } from '../support/book.js'
import { testDatabase } from '../support/database.js'
import { failure, testServer } from '../support/server.js'

const database = await testDatabase()
let server = await testServer({ database })
test.onFinish(() => server.close().then(() => database.close()))

async function forked() {
  const b = await book(server)
  const authority = () => server.services.authority
  const { id } = await authority().branches.fork(b.owner.id, b.projectId, 'draft')
  return {
    b,
    id,
    send: (...commands) =>
      authority().cards.send(b.owner.id, { projectId: b.projectId, branchId: id }, commands),
    merge: (choices) => authority().branches.merge(b.owner.id, b.projectId, id, choices),
    discard: () => authority().branches.discard(b.owner.id, b.projectId, id),
    async restart() {
      await server.close()
      b.server = server = await testServer({ database })
    },
  }
}

const edit = (b, find, replace) => ({ type: 'text.edit', note: b.ids.Arrival, edits: [{ find, replace }] })
const update = (b, fields) => ({ type: 'note.update', note: b.ids.Arrival, fields })
const rows = async (table, projectId) =>
  (await database.sql.selectFrom(table).select('revision').where('projectId', '=', projectId).execute())
    .length

test('a fork copies nothing, and shows main as it stood, even after main’s log is compacted', async (t) => {
  const { b, id, restart } = await forked()
  t.deepEqual(
    [
      await rows('records', b.projectId),
      await rows('recordBases', b.projectId),
      await rows('textUpdates', b.projectId),
    ],
    [9, 0, 7],
  )
  const atFork = await b.snapshot()
  await b.send(update(b, { title: 'One' }), edit(b, 'The ferry', 'A barge'), {
    type: 'note.trash',
    note: b.ids.Cast,
  })
  await b.send(update(b, { title: 'Two' }))
  for (let key = 0; key < 205; key++) await b.type('Arrival', 'x')
  t.ok((await rows('textUpdates', b.projectId)) < 30, 'the log was compacted')
  const main = await b.snapshot()
  await restart()
  t.deepEqual(await b.snapshot(id), atFork)
  t.deepEqual(await b.snapshot(), main)
})

test('fork, edit both sides, merge, undo and redo, with a restart before each', async (t) => {
  const { b, id, send, merge, restart } = await forked()
  await send(edit(b, 'lamps', 'gulls'), update(b, { title: 'Landfall' }), {
    type: 'note.create',
    note: 'branched',
    parent: b.ids.Arrival,
    fields: { kind: 'note', title: 'Aside' },
    text: 'New.',
  })
  await b.type('Arrival', ' Twice.', { paragraph: 1, branchId: id })
  await b.type('Arrival', ' It rained.')
  await b.send(update(b, { synopsis: 'She lands.' }))
  const before = await b.snapshot()
  t.equal(before[b.ids.Arrival].title, 'Arrival', 'main is untouched by the branch')

  await restart()
  const { card } = await merge()
  const merged = await b.snapshot()
  t.equal(
    await b.text('Arrival'),
    'The ferry came in *late* that night. It rained.\n\nMara counted the gulls on the quay. Twice.',
  )
  t.deepEqual(
    [merged[b.ids.Arrival].title, merged[b.ids.Arrival].synopsis, await b.text('branched')],
    ['Landfall', 'She lands.', 'New.'],
  )
  t.equal((await failure(b.read(id))).code, 'not_found', 'the branch is closed')

  await restart()
  t.deepEqual((await b.api('POST /api/cards/:card/undo', { params: { card: card.id } })).left, [])
  t.deepEqual(await b.snapshot(), before)
  await restart()
  await b.api('POST /api/cards/:card/redo', { params: { card: card.id } })
  t.deepEqual(await b.snapshot(), merged)
})

test('a field or paragraph changed on both sides is shown, and nothing is merged', async (t) => {
  const { b, send, merge } = await forked()
  await send(edit(b, 'lamps', 'gulls'), update(b, { title: 'Theirs' }))
  await b.send(edit(b, 'quay', 'pier'), update(b, { title: 'Ours' }))
  const before = await b.snapshot()
  const { conflicts } = await merge()
  t.deepEqual(
    conflicts.map((conflict) => conflict.field ?? 'text'),
    ['title', 'text'],
  )
  t.deepEqual(await b.snapshot(), before)
})

test('a merge that would make a cycle or touch a locked note is refused', async (t) => {
  const cycle = await forked()
  await cycle.send({ type: 'note.move', note: cycle.b.ids.Cast, parent: cycle.b.ids.Scraps })
  await cycle.b.send({ type: 'note.move', note: cycle.b.ids.Scraps, parent: cycle.b.ids.Cast })
  t.match((await failure(cycle.merge())).message, /inside itself/)

  const { b, send, merge } = await forked()
  await send(edit(b, 'lamps', 'gulls'))
  await b.send({ type: 'note.lock', note: b.ids.Arrival, locked: true })
  t.equal((await failure(merge())).code, 'locked')
})

test('discarding leaves main as it was, and frees what was kept for the fork', async (t) => {
  const { b, send, discard } = await forked()
  await b.send(update(b, { title: 'Ours' }))
  const before = await b.snapshot()
  await send(edit(b, 'lamps', 'gulls'), { type: 'note.trash', note: b.ids.Cast })
  t.equal(await rows('recordBases', b.projectId), 1)
  await discard()
  t.deepEqual(await b.snapshot(), before)
  t.equal(await rows('recordBases', b.projectId), 0)
})
