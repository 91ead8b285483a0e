import fc from 'fast-check'
import test from 'tape'
import { book } from '../support/book.js'
import { testDatabase } from '../support/database.js'
import { failure, testServer } from '../support/server.js'

const database = await testDatabase()
const start = () => testServer({ database, env: { RATE_LIMIT_FACTOR: '1000' } })
let server = await start()
test.onFinish(() => server.close().then(() => database.close()))

/** Nothing but the database carries over. */
async function restart(b) {
  await server.close()
  b.server = server = await start()
}

const undo = (run) => run.api('POST /api/runs/:run/undo')
const redo = (run) => run.api('POST /api/runs/:run/redo')

const calls = [
  ['edit_text', { note: 'Arrival', find: 'counted the lamps', replace: 'watched the last lamps' }],
  ['edit_text', { note: 'Arrival', find: 'that night', replace: 'on Friday' }],
  ['write_text', { note: 'Arrival', text: 'Nobody came.\n\nShe waited.' }],
  ['edit_text', { note: 'The Key', find: 'A brass key lay under the mat.', replace: '' }],
  ['write_text', { note: 'Tom', text: 'Born inland.', where: 'start' }],
  ['update_note', { note: 'Tom', synopsis: 'A witness.', tags: ['suspect'] }],
  ['update_note', { note: 'Tom', synopsis: 'A liar.' }],
  ['move_note', { note: 'Harbour', parent: 'Cast' }],
  ['create_note', { title: 'Fog', kind: 'lore', text: 'Thick.' }],
  ['create_note', { title: 'Mist', kind: 'lore', parent: 'Fog' }],
  ['trash_note', { note: 'Cast' }],
]

/** Makes the calls one by one, allowing every card. Some fail, which is part of the test. */
async function play(b, mode, chosen) {
  let run = await b.run(mode)
  for (const call of chosen) {
    const { waitingOn } = await run.call(...call)
    if (!waitingOn) continue
    await b.answer(waitingOn, true)
    run = await run.resume()
  }
  await run.finish()
  return run
}

const runs = fc.tuple(
  fc.constantFrom('suggest', 'auto'),
  fc.shuffledSubarray(calls, { minLength: 3 }),
  fc.constantFrom(undefined, 'accept', 'reject'),
)

async function resolveAll(b, decision) {
  for (const { note } of decision ? (await b.read()).story.binder : []) {
    await b.send({ type: 'text.resolve', note: note.id, decision })
  }
}

test('where nobody has edited since, undo and redo are exact, after a restart', async (t) => {
  await fc.assert(
    fc.asyncProperty(runs, async ([mode, chosen, decision]) => {
      const b = await book(server)
      const before = await b.snapshot()
      const run = await play(b, mode, chosen)
      await resolveAll(b, decision)
      const after = await b.snapshot()
      await restart(b)
      t.deepEqual((await undo(run)).left, [])
      t.deepEqual(await b.snapshot(), before)
      await restart(b)
      t.deepEqual((await redo(run)).left, [])
      t.deepEqual(await b.snapshot(), after)
    }),
    { seed: 5, numRuns: 12 },
  )
})

test('what was typed since survives', async (t) => {
  await fc.assert(
    fc.asyncProperty(runs, fc.nat(25), async ([mode, chosen, decision], at) => {
      const b = await book(server)
      const before = await b.text('Arrival')
      const run = await play(b, mode, chosen)
      await resolveAll(b, decision)
      await b.type('Arrival', '§', { paragraph: 1, at })
      await restart(b)
      await undo(run)
      const after = await b.text('Arrival', 'proposed')
      t.equal(after.split('§').length, 2)
      t.equal(after.replace('§', ''), before)
    }),
    { seed: 6, numRuns: 8 },
  )
})

test('a new note that someone has written in, renamed or filled stays, and the undo says so', async (t) => {
  const b = await book(server)
  const titles = ['Typed', 'Renamed', 'Filled', 'Untouched']
  const run = await play(
    b,
    'auto',
    titles.map((title) => ['create_note', { title, kind: 'note', text: 'By the agent.' }]),
  )
  const [typed, renamed, filled] = (await b.read()).story.children(null).slice(-4)
  await b.type(typed.id, 'Mine.')
  await b.send(
    { type: 'note.update', note: renamed.id, fields: { title: 'Kept' } },
    { type: 'note.move', note: b.ids.Scraps, parent: filled.id },
  )
  t.deepEqual(
    (await undo(run)).left.filter((line) => line.includes('stays')),
    [
      '“Filled” stays, because other notes are in it.',
      '“Kept” stays, because it has been changed since.',
      '“Typed” stays, because it has been written in since.',
    ],
  )
  t.deepEqual((await b.titles()).slice(-4), ['Typed', 'Kept', 'Filled', 'Scraps'])
  t.equal(await b.text(typed.id), 'Mine.')
})

test('a field changed since and a locked note are named, and the rest is undone', async (t) => {
  const b = await book(server)
  const run = await play(b, 'auto', [calls[1], calls[5], ['write_text', { note: 'Harbour', text: 'Gulls.' }]])
  await b.send(
    { type: 'note.update', note: b.ids.Tom, fields: { synopsis: 'Mine.' } },
    { type: 'note.lock', note: b.ids.Arrival, locked: true },
  )
  t.deepEqual(await undo(run), {
    reversed: 2,
    left: [
      '“Tom” keeps its synopsis, which has changed since.',
      'Not undone: Edit “Arrival”. “Arrival” is locked.',
    ],
  })
  const { synopsis, tags } = (await b.snapshot())[b.ids.Tom]
  t.deepEqual([synopsis, tags, await b.text('Harbour')], ['Mine.', [], 'Tar and salt.'])
  await b.send({ type: 'note.lock', note: b.ids.Arrival, locked: false })
  t.deepEqual(await undo(run), { reversed: 1, left: [] }, 'what was left can be undone later')
  t.deepEqual(await undo(run), { reversed: 0, left: [] })
})

test('an undo never makes a cycle or an orphan', async (t) => {
  const b = await book(server)
  const run = await play(b, 'auto', [
    ['move_note', { note: 'Tom', parent: 'top' }],
    ['trash_note', { note: 'Arrival' }],
  ])
  await b.send(
    { type: 'note.move', note: b.ids.Cast, parent: b.ids.Tom },
    { type: 'note.trash', note: b.ids['Part One'] },
  )
  const before = await b.snapshot()
  const { reversed, left } = await undo(run)
  t.equal(reversed, 0)
  t.match(left.join('\n'), /in the trash.*\n.*inside itself/)
  t.deepEqual(await b.snapshot(), before)
})

test('accepting two runs’ suggestions at once leaves each to be undone alone', async (t) => {
  const b = await book(server)
  const first = await play(b, 'suggest', [calls[0]])
  await play(b, 'suggest', [calls[1]])
  await resolveAll(b, 'accept')
  await undo(first)
  t.equal(
    await b.text('Arrival'),
    'The ferry came in *late* on Friday.\n\nMara counted the lamps on the quay.',
  )
})

test('only the run’s person may undo it, once it has stopped, while they may edit', async (t) => {
  const b = await book(server)
  const guest = await server.person()
  await server.share(b.owner, b.projectId, guest, 'editor')
  const run = await b.run('auto', { as: guest })
  await run.call(...calls[1])
  t.equal((await failure(undo(run))).code, 'run_active')
  await run.finish()
  t.equal((await failure(b.api('POST /api/runs/:run/undo', { params: { run: run.id } }))).code, 'not_found')
  await b.api('PUT /api/projects/:project/people/:person', {
    params: { person: guest.id },
    body: { role: 'viewer' },
  })
  t.equal((await failure(undo(run))).code, 'forbidden')
})

test('a run keeps a version before and after, and a full quota refuses its edit but not typing', async (t) => {
  const b = await book(server)
  await play(b, 'auto', calls.slice(0, 3))
  const versions = await b.api('GET /api/projects/:project/notes/:note/versions', {
    params: { note: b.ids.Arrival },
  })
  t.deepEqual(
    versions.map(({ title, words }) => [title, words]),
    [
      ['AI, for Ada', 19],
      ['Before AI · for Ada', 14],
    ],
  )

  await database.sql
    .updateTable('workspaces')
    .set({ storageQuota: 1 })
    .where('id', '=', b.owner.workspaceId)
    .execute()
  t.equal((await (await b.run('auto')).call(...calls[4])).error, 'storage_full')
  await b.type('Tom', ' Still.')
  t.equal(await b.text('Tom'), 'He mends nets. Still.')
})
