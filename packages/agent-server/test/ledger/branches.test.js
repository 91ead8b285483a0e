import assert from 'node:assert/strict'
import { compile, newId } from '@inkwarden/protocol'
import fc from 'fast-check'
import test from 'tape'
import { brokenBy } from '#src/story/integrity.js'
import { ownObjectionTo } from '#src/story/validity.js'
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

test('paragraphs moved into a note that main has locked stay where they were, if the person says so', async (t) => {
  const { b, send, merge } = await forked()
  await send({ type: 'text.move', note: b.ids.Arrival, to: b.ids.Scraps, where: 'end' })
  await b.send({ type: 'note.lock', note: b.ids.Scraps, locked: true })
  const before = await b.snapshot()
  const { conflicts } = await merge()
  t.deepEqual(
    conflicts.map(({ about }) => about),
    ['lock', 'moved text'],
  )
  t.ok((await merge(Object.fromEntries(conflicts.map(({ id }) => [id, 'main'])))).card)
  t.deepEqual(await b.snapshot(), before)
})

test('a lock holds back only its part of an undone merge, which can be undone later', async (t) => {
  const { b, send, merge } = await forked()
  const { Arrival, Scraps, Tom } = b.ids
  await send(
    { type: 'text.move', note: Arrival, to: Scraps, where: 'end' },
    {
      type: 'note.create',
      note: 'thequay2',
      parent: null,
      fields: { kind: 'location', title: 'Quay' },
      text: 'Wet.',
    },
    update(b, { location: 'thequay2' }),
    { type: 'text.write', note: Tom, text: 'And sails.', where: 'end' },
    { type: 'note.create', note: 'anaside2', parent: null, fields: { kind: 'note', title: 'Aside' } },
  )
  const before = await b.snapshot()
  const params = { card: (await merge()).card.id }
  const merged = await b.snapshot()
  const reverse = (direction) => b.api(`POST /api/cards/:card/${direction}`, { params })
  const lock = (locked) => b.send({ type: 'note.lock', note: Arrival, locked })

  await lock(true)
  t.deepEqual((await reverse('undo')).left, [
    'Part of the merge was not undone. “Arrival” is locked. That also holds back “Quay”, “Scraps”.',
  ])
  await lock(false)
  const { anaside2: _, ...held } = merged
  t.deepEqual(await b.snapshot(), { ...held, [Tom]: before[Tom] }, 'the moved paragraphs are not lost')
  t.deepEqual((await reverse('undo')).left, [])
  t.deepEqual(await b.snapshot(), before)

  await lock(true)
  t.match((await reverse('redo')).left.join(), /^Part of the merge was not redone. “Arrival” is locked/)
  await lock(false)
  t.deepEqual((await reverse('redo')).left, [])
  t.deepEqual(await b.snapshot(), merged)
})

test('a review, a merge, an undo and a redo each give the continuity findings that they bring about', async (t) => {
  const dying = (b, died) => ({ type: 'note.update', note: b.ids.Tom, fields: { died } })
  const { b, send, merge, review } = await forked()
  const death = await b.send(dying(b, '1880'))
  await send(update(b, { viewpoint: b.ids.Tom, date: '1889' }))
  const levels = ({ findings = [] }) => findings.map(({ level }) => level)
  const reverse = (direction, { id }) => b.api(`POST /api/cards/:card/${direction}`, { params: { card: id } })
  t.deepEqual(levels(await review()), ['contradiction'])
  t.deepEqual(levels((await merge()).card), ['contradiction'])
  t.deepEqual(levels(await reverse('undo', death)), [])
  t.deepEqual(levels(await reverse('redo', death)), ['contradiction'])
  t.deepEqual(levels(await reverse('undo', await b.send(dying(b, '1900')))), ['contradiction'])
})

test('a merge puts no place inside itself, and keeps the version from before a retcon', async (t) => {
  const { b, send, merge } = await forked((b) =>
    b.send({
      type: 'note.create',
      note: 'island01',
      parent: null,
      fields: { kind: 'location', title: 'Island' },
    }),
  )
  await send(
    { type: 'note.update', note: b.ids.Harbour, fields: { location: 'island01' } },
    { type: 'note.canon', note: b.ids.Tom, canon: 'retconned', reason: 'He drowned.' },
  )
  await b.send({ type: 'note.update', note: 'island01', fields: { location: b.ids.Harbour } })
  t.match((await merge()).remarks.join(), /“Harbour” would be part of itself/)
  t.equal((await b.snapshot())[b.ids.Harbour].location, undefined)
  const versions = database.sql.selectFrom('versions').select(['kind', 'branchId'])
  t.deepEqual(await versions.where('noteId', '=', b.ids.Tom).execute(), [
    { kind: 'before-retcon', branchId: 'main' },
  ])
})

test('a rewind names a redo made since its checkpoint', async (t) => {
  const { b, send, checkpoint, rewind } = await forked()
  const params = { card: (await send(update(b, { title: 'Landfall' }))).id }
  await b.api('POST /api/cards/:card/undo', { params })
  const mark = await checkpoint('One')
  await b.api('POST /api/cards/:card/redo', { params })
  t.match((await rewind(mark)).handEdits.join(), /^Redo: /)
})

/** Enough records for removals to have followers. */
const plotted = async (b) => {
  await b.api('PATCH /api/projects/:project', { body: { branchingEnabled: true } })
  await b.send(
    { type: 'note.create', note: 'chapter0', parent: null, fields: { kind: 'chapter', title: 'One' } },
    {
      type: 'note.create',
      note: 'chapter1',
      parent: b.ids['Part One'],
      fields: { kind: 'chapter', title: 'Two' },
    },
    ...[0, 1].flatMap((at) => [
      {
        type: 'record.create',
        record: `counter${at}`,
        of: 'variable',
        fields: { name: `v${at}`, kind: 'number' },
      },
      {
        type: 'scene.write',
        scene: `graphed${at}`,
        chapter: `chapter${at}`,
        fields: { title: `Scene ${at}` },
        beats: [
          { kind: 'narration', text: 'Fog.' },
          { kind: 'set', variable: `v${at}`, value: 'v0 + 1' },
        ],
      },
    ]),
  )
  await b.send(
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
}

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
  'carry',
  'comment',
  'beat',
  'rewrite',
  'edge',
  'shift',
  'unscene',
  'variable',
  'name',
]
const steps = fc.array(fc.tuple(fc.constantFrom(...verbs), fc.nat(11), fc.nat(11)), {
  minLength: 6,
  maxLength: 14,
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
    const graphed = `graphed${x % 2}`
    const variables = (await b.read(branchId)).story.all('variable')
    const { id: variable, name } = variables[y % variables.length]
    const command = {
      carry: { type: 'text.move', note: scene, to: other, where: 'end' },
      comment: {
        type: 'comment.add',
        note: scene,
        comment: id,
        text: word,
        quote: x % 2 ? 'ferry' : 'brass',
      },
      beat: {
        type: 'scene.write',
        scene: graphed,
        beats: [
          { kind: 'narration', text: word },
          { kind: 'set', variable: name, value: `${name} + 1` },
        ],
      },
      rewrite: {
        type: 'scene.write',
        scene: graphed,
        replace: true,
        beats: [
          y % 2
            ? { kind: 'line', speaker: b.ids.Tom, text: word }
            : { kind: 'set', variable: name, value: '1' },
        ],
      },
      edge: {
        type: 'scene.write',
        scene: graphed,
        edges: [{ to: `graphed${y % 2}`, label: word, condition: `${name} > 1` }],
      },
      shift: { type: 'scene.move', scenes: [graphed], chapter: `chapter${y % 2}` },
      unscene: { type: 'record.remove', record: graphed },
      variable: {
        type: 'record.create',
        record: id,
        of: 'variable',
        fields: { name: `v${x % 4}`, kind: 'number' },
      },
      name: { type: 'record.update', record: variable, fields: { name: `v${x % 4}` } },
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
      else if (verb === 'type') {
        if (await b.text(scene, 'settled', branchId)) await b.type(scene, ` ${word}`, { branchId })
      } else if (last) await undo.card(b.owner.id, last.id, 'undo')
      if (verb === 'create') made.push(id)
      words.push(word)
    } catch (error) {
      if (
        !['unknown_note', 'invalid_change', 'not_found', 'text_not_found', 'text_ambiguous'].includes(
          error.code,
        )
      )
        throw error
    }
  }
  return words
}

const holds = (t, claim, seed, ...parts) =>
  fc
    .assert(fc.asyncProperty(...parts), { seed, numRuns: Number(process.env.RUNS ?? 8), endOnFailure: true })
    .then(
      () => t.pass(claim),
      (error) => t.fail(`${error.message}\n${error.cause?.stack}`),
    )

/** A merge copies words to new cells, so an anchor is compared by the words that it holds. */
async function seen(b, branchId) {
  const [all, { view }] = [await b.snapshot(branchId), await b.read(branchId)]
  const { texts } = server.services.authority.ledger
  for (const comment of Object.values(all).filter(({ anchor }) => anchor)) {
    const { doc } = await texts.get(
      database.sql,
      view.branch,
      comment.note,
      view.heads.get(comment.note).revision,
    )
    all[comment.id] = { ...comment, anchor: placeOf(doc, comment.anchor)?.text }
  }
  return all
}

test('random work on a branch', async (t) => {
  await holds(
    t,
    'a rewind equals its checkpoint, and a merge into an untouched main equals the branch',
    71,
    steps,
    steps,
    async (first, later) => {
      const { b, id, checkpoint, rewind, merge } = await forked(plotted)
      const [made, main] = [[], await seen(b)]
      await act(b, id, first, made)
      const [mark, marked] = [await checkpoint('One'), await seen(b, id)]
      await act(b, id, later, made)
      const edited = await seen(b, id)
      const asked = await rewind(mark)
      if (!asked.rewound) {
        assert.deepEqual(await seen(b, id), edited)
        assert.ok((await rewind(mark, asked.state)).rewound)
      } else assert.deepEqual(edited, marked, 'hand edits were dropped unnamed')
      assert.deepEqual(await seen(b, id), marked)
      assert.deepEqual(await seen(b), main)
      const { card } = await merge()
      assert.deepEqual(await seen(b), marked)
      await b.api('POST /api/cards/:card/undo', { params: { card: card.id } })
      assert.deepEqual(await seen(b), main)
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
      const sides = [await b.read(), await b.read(id)]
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
      for (const record of [...story.all('beat'), ...story.all('variable')])
        assert.equal(ownObjectionTo(story, record), undefined)
      const unknown = ({ story }) => compile(story).findings.filter(({ rule }) => rule === 'unknown-variable')
      if (sides.flatMap(unknown).length === 0)
        for (const { message } of unknown({ story })) assert.ok(outcome.remarks.join().includes(message))
      const present = (snapshot, has) => JSON.stringify(Object.values(snapshot).filter(has))
      const after = present(await b.snapshot(), ({ id }) => story.has(id))
      const before = present(main, ({ id }) => sides[0].story.has(id))
      const overruled = outcome.conflicts.filter(({ choice }) => choice === 'branch')
      const shown = (word) =>
        overruled.some(
          ({ about, main }) => main.includes(word) || ['trash', 'removal', 'moved text'].includes(about),
        )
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
