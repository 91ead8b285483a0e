import assert from 'node:assert/strict'
import { newId } from '@inkwarden/protocol'
import fc from 'fast-check'
import test from 'tape'
import { brokenBy } from '#src/story/integrity.js'
import { placeOf } from '#src/text/index.js'
import { book } from '../support/book.js'
import { testDatabase } from '../support/database.js'
import { failure, testServer } from '../support/server.js'

const database = await testDatabase()
let server = await testServer({ database })
test.onFinish(() => server.close().then(() => database.close()))

async function forked(prepare) {
  const b = await book(server)
  await prepare?.(b)
  const authority = () => server.services.authority
  const { id } = await authority().branches.fork(b.owner.id, b.projectId, 'draft-')
  const on = (route, body) => b.api(route, { params: { branch: id }, body })
  return {
    b,
    id,
    send: (...commands) =>
      authority().cards.send(b.owner.id, { projectId: b.projectId, branchId: id }, commands),
    merge: (choices) => on('POST /api/projects/:project/branches/:branch/merge', { choices }),
    review: (choices) => on('POST /api/projects/:project/branches/:branch/review', { choices }),
    rewind: (checkpoint, confirmed) =>
      on('POST /api/projects/:project/branches/:branch/rewind', { checkpoint: checkpoint.id, confirmed }),
    discard: () => on('DELETE /api/projects/:project/branches/:branch'),
    checkpoint: (name) =>
      authority().branches.checkpoint(b.owner.id, { projectId: b.projectId, branchId: id }, name),
    on,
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
    conflicts.map(({ about, main, branch }) => [about, main, branch]),
    [
      ['title', 'Ours', 'Theirs'],
      ['text', 'Mara counted the lamps on the pier.', 'Mara counted the gulls on the quay.'],
    ],
  )
  t.deepEqual(await b.snapshot(), before)
  await b.send(update(b, { title: 'Ours again' }))
  const choices = { [conflicts[0].id]: 'branch', [conflicts[1].id]: 'branch' }
  const again = await merge(choices)
  t.deepEqual(
    again.conflicts.map(({ choice }) => choice),
    [undefined, 'branch'],
    'a choice about an older state is asked for again',
  )
  await merge({ ...choices, [again.conflicts[0].id]: 'main' })
  t.deepEqual(
    [(await b.snapshot())[b.ids.Arrival].title, (await b.text('Arrival')).split('\n\n')[1]],
    ['Ours again', 'Mara counted the gulls on the quay.'],
  )
})

test('moves that would make a cycle keep main’s, and a locked note can only be left out', async (t) => {
  const { b, send, merge } = await forked()
  await send({ type: 'note.move', note: b.ids.Cast, parent: b.ids.Scraps }, edit(b, 'lamps', 'gulls'))
  await b.send(
    { type: 'note.move', note: b.ids.Scraps, parent: b.ids.Cast },
    { type: 'note.lock', note: b.ids.Arrival, locked: true },
  )
  const before = await b.snapshot()
  const { conflicts, remarks } = await merge()
  t.deepEqual(
    conflicts.map(({ about, sides }) => [about, sides]),
    [['lock', ['main']]],
  )
  t.match(remarks.join(), /“Cast” stays where main has it/)
  t.notOk((await merge({ [conflicts[0].id]: 'branch' })).card)
  t.ok((await merge({ [conflicts[0].id]: 'main' })).card)
  t.deepEqual(await b.snapshot(), before)
})

test('the review lists each change, and a merge refuses what was not reviewed', async (t) => {
  const { b, id, send, review, on } = await forked()
  await send(
    edit(b, 'lamps', 'grey gulls'),
    { type: 'comment.add', note: b.ids.Arrival, comment: 'comment1', text: 'Terns?', quote: 'grey gulls' },
    { type: 'note.trash', note: b.ids.Cast },
    { type: 'note.canon', note: b.ids.Scraps, canon: 'non-canon' },
  )
  const { changes, state } = await review()
  t.deepEqual(
    changes.map(({ summary, impact, changesCanon }) => [summary, impact, changesCanon]),
    [
      ['Trash “Cast”', ['2 notes inside'], false],
      ['Change “Arrival”', undefined, false],
      ['Change “Scraps”', undefined, true],
      ['Add a comment on “Arrival”', undefined, false],
    ],
  )
  await b.type('Harbour', ' Rope.', { branchId: id })
  const merge = (reviewed) => on('POST /api/projects/:project/branches/:branch/merge', { reviewed })
  t.equal((await failure(merge(state))).code, 'stale')
  await merge((await review()).state)
  const { story, view } = await b.read()
  const { doc } = await server.services.authority.ledger.texts.get(
    database.sql,
    view.branch,
    b.ids.Arrival,
    view.revision,
  )
  t.equal(
    placeOf(doc, story.find('comment', 'comment1').anchor).text,
    'grey gulls',
    'a comment on the branch’s words keeps them',
  )
})

/** Enough records for removals to have followers. */
const plotted = (b) =>
  b.send(
    {
      type: 'record.create',
      record: 'thread01',
      of: 'thread',
      fields: { name: 'Key', resolvedIn: b.ids['The Key'] },
    },
    {
      type: 'record.create',
      record: 'cell0001',
      of: 'cell',
      fields: { thread: 'thread01', scene: b.ids.Arrival, text: 'Lost.' },
    },
    {
      type: 'record.create',
      record: 'event001',
      of: 'event',
      fields: { title: 'Wreck', start: '1889', thread: 'thread01' },
    },
  )

const verbs = [
  'create',
  'rename',
  'move',
  'move',
  'trash',
  'restore',
  'empty',
  'write',
  'type',
  'type',
  'cell',
  'viewpoint',
  'remove',
  'undo',
]
const steps = fc.array(fc.tuple(fc.constantFrom(...verbs), fc.nat(11), fc.nat(11)), {
  minLength: 4,
  maxLength: 10,
})

/** Does what it can of some steps on one side. Returns the words it wrote, each of which is written only once. */
async function act(b, branchId, todo, made) {
  const { cards, undo } = server.services.authority
  const words = []
  let last
  for (const [verb, x, y] of todo) {
    const word = `w${made.length}x${newId(4)}`
    const notes = [...Object.values(b.ids), ...made]
    const [note, other, id] = [notes[x % notes.length], notes[y % notes.length], newId()]
    const scene = b.ids[x % 2 ? 'Arrival' : 'The Key']
    const command = {
      create: { type: 'note.create', note: id, parent: note, fields: { kind: 'note', title: word } },
      rename: { type: 'note.update', note, fields: { title: word } },
      move: { type: 'note.move', note, parent: other },
      trash: { type: 'note.trash', note },
      restore: { type: 'note.restore', note },
      empty: { type: 'trash.empty' },
      write: { type: 'text.write', note, text: word, where: y % 2 ? 'end' : 'start' },
      cell: {
        type: 'record.create',
        record: id,
        of: 'cell',
        fields: { thread: 'thread01', scene, text: word },
      },
      viewpoint: {
        type: 'note.update',
        note: scene,
        fields: { viewpoint: b.ids[y % 2 ? 'Tom' : 'Mara Quill'] },
      },
      remove: { type: 'record.remove', record: ['thread01', 'cell0001', 'event001'][x % 3] },
    }[verb]
    try {
      if (command) last = await cards.send(b.owner.id, { projectId: b.projectId, branchId }, [command])
      else if (verb === 'type') await b.type(scene, ` ${word}`, { branchId })
      else if (last) await undo.card(b.owner.id, last.id, 'undo')
      if (verb === 'create') made.push(id)
      words.push(word)
    } catch (error) {
      if (!['unknown_note', 'invalid_change', 'not_found'].includes(error.code)) throw error
    }
  }
  return words
}

const holds = (t, claim, seed, ...parts) =>
  fc
    .assert(fc.asyncProperty(...parts), { seed, numRuns: Number(process.env.RUNS ?? 8), endOnFailure: true })
    .then(() => t.pass(claim))

test('random work on a branch', async (t) => {
  await holds(
    t,
    'a rewind equals its checkpoint, and a merge into an untouched main equals the branch',
    71,
    steps,
    steps,
    async (first, later) => {
      const { b, id, checkpoint, rewind, merge } = await forked(plotted)
      const [made, main] = [[], await b.snapshot()]
      await act(b, id, first, made)
      const [mark, marked] = [await checkpoint('One'), await b.snapshot(id)]
      await act(b, id, later, made)
      const edited = await b.snapshot(id)
      const asked = await rewind(mark)
      if (!asked.rewound) {
        assert.deepEqual(await b.snapshot(id), edited)
        assert.ok((await rewind(mark, asked.state)).rewound)
      } else assert.deepEqual(edited, marked, 'hand edits were dropped unnamed')
      assert.deepEqual(await b.snapshot(id), marked)
      assert.deepEqual(await b.snapshot(), main)
      const { card } = await merge()
      assert.deepEqual(await b.snapshot(), marked)
      await b.api('POST /api/cards/:card/undo', { params: { card: card.id } })
      assert.deepEqual(await b.snapshot(), main)
    },
  )

  await holds(
    t,
    'work on both sides: a discard leaves main, and a merge loses nothing of it unshown',
    72,
    steps,
    steps,
    fc.infiniteStream(fc.constantFrom(0, 1)),
    async (ours, theirs, coin) => {
      const { b, id, merge } = await forked(plotted)
      const spare = await server.services.authority.branches.fork(b.owner.id, b.projectId, 'spare-')
      const made = []
      const [words] = await Promise.all([
        act(b, 'main', ours, made),
        act(b, id, theirs, made),
        act(b, spare.id, theirs.slice(0, 3), []),
      ])
      const main = await b.snapshot()
      await b.api('DELETE /api/projects/:project/branches/:branch', { params: { branch: spare.id } })
      assert.deepEqual(await b.snapshot(), main)

      const choices = {}
      let outcome = await merge()
      while (!outcome.card) {
        assert.deepEqual(await b.snapshot(), main)
        for (const { id, sides } of outcome.conflicts) choices[id] ??= sides[coin.next().value % sides.length]
        outcome = await merge(choices)
      }
      const { story } = await b.read()
      assert.equal(brokenBy(story, story.records.keys()), undefined)
      const present = (snapshot, has) => JSON.stringify(Object.values(snapshot).filter(has))
      const after = present(await b.snapshot(), ({ id }) => story.has(id))
      const before = present(main, (record) => record.trashedWith === null)
      const overruled = outcome.conflicts.filter(({ choice }) => choice === 'branch')
      const shown = (word) =>
        overruled.some(({ about, main }) => main.includes(word) || about === 'trash' || about === 'removal')
      assert.deepEqual(
        words.filter((word) => before.includes(word) && !after.includes(word) && !shown(word)),
        [],
      )
    },
  )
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

test('the text of a note that is deleted for good under an open branch goes when that closes', async (t) => {
  const { b, id, send, discard } = await forked()
  const note = b.ids.Scraps
  await send({ type: 'text.write', note, text: 'A confession.', where: 'end' })
  await b.send({ type: 'note.trash', note }, { type: 'trash.empty' })
  t.equal(await b.text('Scraps', 'settled', id), 'An old idea.\n\nA confession.')
  await discard()
  const { sql } = database
  t.deepEqual(await sql.selectFrom('textUpdates').select('revision').where('noteId', '=', note).execute(), [])
  const cards = await sql.selectFrom('cards').selectAll().where('projectId', '=', b.projectId).execute()
  t.doesNotMatch(JSON.stringify(cards), /confession/)
  t.equal(await b.text('Tom'), 'He mends nets.')
})
