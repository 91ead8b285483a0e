import { joinNotes, newId, plainTypes, references, targetsOf } from '@inkwarden/protocol'
import fc from 'fast-check'
import test from 'tape'
import { sampleProject } from '#src/index.js'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })
test.onFinish(() => server.close())

const storyOf = async (b) => (await b.read()).story
const present = (story) => [...plainTypes, 'note'].flatMap((type) => story.all(type))
const dangling = (records) => {
  const ids = new Set(records.map(({ id }) => id))
  return records.filter((record) =>
    references[record.type].some((reference) => targetsOf(record, reference).some((id) => !ids.has(id))),
  )
}

test('no run of trashing, restoring, removing and undoing leaves a dangling reference', async (t) => {
  const step = fc.tuple(
    fc.constantFrom('trash', 'trash', 'restore', 'remove', 'remove', 'undo', 'empty'),
    fc.nat(),
  )
  let reversible = 0
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { minLength: 8, maxLength: 14 }),
      fc.boolean(),
      async (steps, mayEmpty) => {
        const b = await book(server, { project: sampleProject() })
        const first = await storyOf(b)
        // The ids are random, so records are picked by their place in the sample.
        const order = [...first.binder.map(({ note }) => note.id), ...b.seed.records.map(({ id }) => id)]
        const cards = []
        const undo = (card) => b.api('POST /api/cards/:card/undo', { params: { card } })
        for (const [verb, at] of steps) {
          const story = await storyOf(b)
          const pick = (wanted) =>
            ((all) => all[at % all.length])(
              order.filter((id) => story.records.has(id) && wanted(story.records.get(id))),
            )
          const note = pick((record) => record.type === 'note' && story.has(record.id) === (verb === 'trash'))
          const command = {
            trash: note && { type: 'note.trash', note },
            restore: note && { type: 'note.restore', note },
            empty: mayEmpty && note && { type: 'trash.empty', note },
            remove: {
              type: 'record.remove',
              record: pick((record) => record.type !== 'note' && story.has(record.id)),
            },
          }[verb]
          if (command) cards.push((await b.send(command)).id)
          else if (verb === 'undo' && cards.length > 0)
            await undo(...cards.splice(mayEmpty ? at % cards.length : -1, 1))
          const after = await storyOf(b)
          if (dangling([...after.records.values()]).length + dangling(present(after)).length > 0) return false
        }
        if (mayEmpty) return true
        for (const card of cards.reverse()) await undo(card)
        reversible++
        t.deepEqual(present(await storyOf(b)), present(first), 'undoing it all is exact')
        return true
      },
    ),
    { seed: 5, numRuns: 6 },
  )
  t.ok(reversible > 0)
})

test('what a trashed note took comes back with it, but not before its other notes', async (t) => {
  const b = await book(server)
  const { Tom, 'Mara Quill': Mara, Arrival } = b.ids
  await b.send(
    {
      type: 'record.create',
      record: newId(),
      of: 'relationship',
      fields: { from: Tom, to: Mara, label: 'friends' },
    },
    { type: 'note.update', note: Arrival, fields: { viewpoint: Tom } },
    { type: 'note.lock', note: Arrival, locked: true },
  )
  const seen = async () =>
    ((story) => [story.all('relationship').length, story.note(Arrival).viewpoint])(await storyOf(b))
  await b.send({ type: 'note.trash', note: Tom }, { type: 'note.trash', note: Mara })
  t.deepEqual(await seen(), [0, undefined])
  await b.send({ type: 'note.restore', note: Tom })
  t.deepEqual(await seen(), [0, Tom])
  await b.send({ type: 'note.restore', note: Mara })
  t.deepEqual(await seen(), [1, Tom])
})

test('emptying one trashing deletes its text and leaves the others', async (t) => {
  const b = await book(server)
  const { Tom, Cast, 'Mara Quill': Mara } = b.ids
  await b.send({ type: 'note.trash', note: Tom }, { type: 'note.trash', note: Cast })
  await b.send({ type: 'trash.empty', note: Cast })
  const { records } = await storyOf(b)
  t.deepEqual(
    [Cast, Mara, Tom].map((id) => records.has(id)),
    [false, false, true],
  )
  t.deepEqual(
    await server.database.sql.selectFrom('textUpdates').select('noteId').where('noteId', '=', Mara).execute(),
    [],
  )
  await b.send({ type: 'note.restore', note: Tom })
  t.equal(await b.text('Tom'), 'He mends nets.')
})

test('the ledger keeps no words of a note that is deleted for good, and the rest can still be undone', async (t) => {
  const b = await book(server)
  const run = await b.run('auto')
  await run.call('create_note', {
    title: 'Diary',
    kind: 'note',
    text: 'A secret lamps.',
    synopsis: 'Secret.',
  })
  await run.call('edit_text', { note: 'Diary', find: 'A secret', replace: 'More secret' })
  await run.call('comment', { note: 'Diary', text: 'So secret.', quote: 'secret' })
  await run.call('replace_all', { find: 'lamps', replace: 'gulls' })
  await run.call('move_text', { note: 'Diary', to: 'Scraps' })
  await run.call('move_text', { note: 'Scraps', first: 'More secret', to: 'Diary' })
  await run.finish()
  const note = (await storyOf(b)).all('note').find(({ title }) => title === 'Diary').id
  await b.send(
    { type: 'comment.add', note, comment: 'removed1', text: 'Once secret.' },
    { type: 'comment.remove', comment: 'removed1' },
  )
  const [{ waitingOn }] = await (
    await b.run('suggest')
  ).batch([['update_note', { note, synopsis: 'A secret.' }]])
  await b.send({ type: 'note.trash', note }, { type: 'trash.empty' })

  const { sql } = server.database
  const cards = sql.selectFrom('cards').where('projectId', '=', b.projectId)
  const entries = sql.selectFrom('entries').where('cardId', 'in', cards.select('id'))
  const kept = [...(await cards.selectAll().execute()), ...(await entries.selectAll().execute())]
  t.deepEqual(
    kept.filter((row) => /More secret|A secret|So secret|Once secret|Secret\./.test(JSON.stringify(row))),
    [],
  )
  t.equal((await b.answer(waitingOn, true)).state, 'stale')
  const { left } = await run.api('POST /api/runs/:run/undo')
  t.match(await b.text('Arrival'), /counted the lamps/)
  t.match(left.join(), /deleted for good/)
})

test('a lock binds a canvas’s cards, and the release that a locked note names', async (t) => {
  const b = await book(server)
  const [canvas, card, release] = [newId(), newId(), newId()]
  await b.send(
    { type: 'record.create', record: release, of: 'release', fields: { title: 'One', order: 1 } },
    { type: 'note.create', note: canvas, parent: null, fields: { kind: 'canvas', title: 'Board', release } },
    { type: 'record.create', record: card, of: 'canvasCard', fields: { canvas, text: 'Fog', x: 0, y: 0 } },
    { type: 'note.lock', note: canvas, locked: true },
  )
  t.equal((await failure(b.send({ type: 'record.update', record: card, fields: { x: 5 } }))).code, 'locked')
  t.equal((await failure(b.send({ type: 'record.remove', record: release }))).code, 'locked')
})

test('a record’s server-set fields cannot be sent, and undo keeps a record that has been put to use', async (t) => {
  const b = await book(server)
  const thread = newId()
  const made = await b.send({ type: 'record.create', record: thread, of: 'thread', fields: { name: 'Fog' } })
  for (const fields of [
    { trusted: false },
    { id: newId() },
    { type: 'setup' },
    { name: null },
    { colour: 'mauve' },
  ])
    t.equal(
      (await failure(b.send({ type: 'record.update', record: thread, fields }))).code,
      'bad_request',
      JSON.stringify(fields),
    )
  t.equal((await failure(b.send({ type: 'record.remove', record: b.ids.Tom }))).code, 'invalid_change')
  await b.send({
    type: 'record.create',
    record: newId(),
    of: 'cell',
    fields: { thread, scene: b.ids.Arrival, text: 'It thickens.' },
  })
  const { left } = await b.api('POST /api/cards/:card/undo', { params: { card: made.id } })
  t.deepEqual(left, ['The thread “Fog” stays, because the cell of “Fog” in “Arrival” refers to it.'])
})

test('a scene that is joined to another leaves it its knowledge, cells and setups', async (t) => {
  const b = await book(server, { project: sampleProject() })
  const [first, second] = [b.ids['What Edith Knew'], b.ids['The Drum']]
  const about = (story, id) =>
    ['knowledge', 'setup', 'thread'].map((type) => story.referringTo(id, type).length)
  const before = await storyOf(b)
  const card = await b.send(...joinNotes(first, second))
  const after = await storyOf(b)
  t.deepEqual(
    [about(before, second), about(after, first)],
    [
      [3, 1, 1],
      [3, 1, 1],
    ],
  )
  t.deepEqual(
    after.referringTo(first, 'cell').map(({ text }) => text),
    ['He wrote it at noon.\nTwelve minutes past eight.'],
  )
  t.deepEqual((await b.api('POST /api/cards/:card/undo', { params: { card: card.id } })).left, [])
  t.deepEqual(present(await storyOf(b)), present(before))
  await b.api('POST /api/cards/:card/redo', { params: { card: card.id } })
  t.deepEqual(present(await storyOf(b)), present(after))
})

test('a change that says what it began from keeps what others have written since', async (t) => {
  const b = await book(server)
  const update = (fields, was) => b.send({ type: 'note.update', note: b.ids.Tom, fields, was })
  const tom = async () => (await storyOf(b)).note(b.ids.Tom)
  const was = { synopsis: 'He waits.', properties: { Eyes: 'grey', Hat: 'wool', Boat: 'none' } }
  await update(was)
  await update({
    synopsis: 'He waits. It rains.',
    properties: { Eyes: 'grey eyes', Hat: 'old wool', Dog: 'Pip' },
  })
  await update({ synopsis: 'Tom waits.', properties: { Eyes: 'pale grey', Boat: 'none', Age: '40' } }, was)
  const { synopsis, properties } = await tom()
  t.deepEqual(
    [synopsis, properties],
    ['Tom waits. It rains.', { Eyes: 'pale grey eyes', Age: '40', Hat: 'old wool', Dog: 'Pip' }],
  )

  await update({ arc: 'long '.repeat(300) })
  const tooLong = await failure(update({ arc: 'wide '.repeat(300) }, { arc: null }))
  t.deepEqual([tooLong.code, (await tom()).arc], ['too_large', 'long '.repeat(300)])

  const record = newId()
  const fields = { from: b.ids.Tom, to: b.ids['Mara Quill'], label: 'friend', remark: 'Since school.' }
  await b.send({ type: 'record.create', record, of: 'relationship', fields })
  for (const remark of ['Since school. Mostly.', null])
    await b.send({ type: 'record.update', record, fields: { remark }, was: { remark: fields.remark } })
  t.match((await storyOf(b)).records.get(record).remark, /^Mostly\.$/, 'emptying takes only what was seen')
})

test('a name that could not be stored is refused, and not dropped', async (t) => {
  const b = await book(server)
  const refusal = async (command) => (await failure(b.send(command))).message
  const setting = (json) => ({ type: 'note.update', note: b.ids.Tom, fields: JSON.parse(json) })
  t.match(await refusal(setting('{"properties": {"__proto__": "x"}}')), /“__proto__”/)
  t.match(await refusal(setting('{"states": {" __proto__ ": "x"}}')), /“__proto__”/)
  t.match(await refusal(setting('{"properties": {"Hat": "x", "Hat ": "y"}}')), /“Hat” twice/)
  const fields = JSON.parse('{"name": "Tide", "__proto__": "x"}')
  t.match(await refusal({ type: 'record.create', record: newId(), of: 'thread', fields }), /“__proto__”/)
})
