import { Command, newId } from '@inkwarden/protocol'
import { gate, modes, projectRoles } from '@inkwarden/protocol/rules'
import { noProgress } from '#src/authority/run-record.js'
import test from 'tape'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'
import { passageCases } from './passage-cases.js'
import { sceneCases } from './scene-cases.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })
test.onFinish(() => server.close())

const plot = ({ ids }) =>
  [
    ['release1', 'release', { title: 'Book One', order: 1 }],
    ['thread01', 'thread', { name: 'The key', resolvedIn: ids.Arrival }],
    ['cell0001', 'cell', { thread: 'thread01', scene: ids.Arrival, text: 'It is lost.' }],
    ['event001', 'event', { title: 'The wreck', start: '1889', thread: 'thread01' }],
  ].map(([record, of, fields]) => ({ type: 'record.create', record, of, fields }))

/**
 * For each command: how to get ready for it, the command, and what must hold afterwards. `locks` is the title of a
 * note that it changes but does not name as `note`, `target` what else the gate is told, and `final` marks those
 * that cannot be undone.
 */
const cases = {
  ...passageCases,
  ...sceneCases,
  'note.canon': {
    command: ({ ids }) => ({
      type: 'note.canon',
      note: ids.Arrival,
      canon: 'retconned',
      reason: 'She walks.',
    }),
    result: async (b) =>
      (({ canon, retconReason }) => [canon, retconReason])((await b.snapshot())[b.ids.Arrival]),
    expected: ['retconned', 'She walks.'],
  },
  'job.plan': {
    command: () => ({ type: 'job.plan', title: 'Act two', steps: ['Write the storm.'] }),
    final: true,
    result: async (b) =>
      (await b.api('GET /api/projects/:project/jobs')).map(({ title, state }) => [title, state]),
    expected: [['Act two', 'planned']],
  },
  'note.release': {
    prepare: (b) => b.send(...plot(b)),
    command: ({ ids }) => ({
      type: 'note.release',
      releases: { [ids.Tom]: 'release1', [ids.Harbour]: 'release1' },
    }),
    locks: 'Tom',
    result: async (b) =>
      (await b.read()).story
        .referringTo('release1', 'note')
        .map(({ title }) => title)
        .sort(),
    expected: ['Harbour', 'Tom'],
  },
  'trash.empty': {
    prepare: (b) => b.send(...plot(b), { type: 'note.trash', note: b.ids.Arrival }),
    command: () => ({ type: 'trash.empty' }),
    final: true,
    result: async (b) => (({ cell0001, thread01 }) => [cell0001, thread01.resolvedIn])(await b.snapshot()),
    expected: [undefined, undefined],
  },
  'record.create': {
    command: ({ ids }) => ({
      type: 'record.create',
      record: 'newrec01',
      of: 'knowledge',
      fields: { character: ids.Tom, secret: ids.Scraps },
    }),
    result: async (b) => (await b.read()).story.all('knowledge').map(({ mistaken }) => mistaken),
    expected: [false],
  },
  'record.update': {
    prepare: (b) => b.send(...plot(b)),
    command: () => ({
      type: 'record.update',
      record: 'thread01',
      fields: { colour: 'red', resolvedIn: null },
    }),
    result: async (b) => (({ colour, resolvedIn }) => [colour, resolvedIn])((await b.snapshot()).thread01),
    expected: ['red', undefined],
  },
  'record.remove': {
    prepare: (b) => b.send(...plot(b)),
    command: () => ({ type: 'record.remove', record: 'thread01' }),
    target: { record: true, hasDependants: true },
    result: async (b) => (({ cell0001, event001 }) => [cell0001, event001.thread])(await b.snapshot()),
    expected: [undefined, undefined],
  },
  'note.create': {
    command: ({ ids }) => ({
      type: 'note.create',
      note: 'newnote1',
      parent: ids['Part One'],
      before: ids['The Key'],
      fields: { kind: 'scene', title: 'Fog' },
      text: 'It *rolled* in.',
    }),
    result: async (b) => [(await b.titles()).slice(2, 5), await b.text('newnote1')],
    expected: [['Arrival', 'Fog', 'The Key'], 'It *rolled* in.'],
  },
  'note.update': {
    command: ({ ids }) => ({
      type: 'note.update',
      note: ids.Arrival,
      fields: { title: 'Landfall', tags: ['sea'] },
    }),
    result: async (b) => (({ title, tags }) => [title, tags])((await b.snapshot())[b.ids.Arrival]),
    expected: ['Landfall', ['sea']],
  },
  'note.move': {
    command: ({ ids }) => ({ type: 'note.move', note: ids.Arrival, parent: ids['Part One'] }),
    result: async (b) => (await b.titles()).slice(2, 4),
    expected: ['The Key', 'Arrival'],
  },
  'note.trash': {
    command: ({ ids }) => ({ type: 'note.trash', note: ids['Part One'] }),
    result: (b) => b.titles(),
    expected: ['Story brief', 'Cast', 'Mara Quill', 'Tom', 'Harbour', 'Scraps'],
  },
  'note.restore': {
    prepare: (b) => b.send({ type: 'note.trash', note: b.ids.Tom }, { type: 'note.trash', note: b.ids.Cast }),
    command: ({ ids }) => ({ type: 'note.restore', note: ids.Cast }),
    result: async (b) => (await b.titles()).slice(4),
    expected: ['Cast', 'Mara Quill', 'Harbour', 'Scraps'],
  },
  'note.lock': {
    command: ({ ids }) => ({ type: 'note.lock', note: ids.Arrival, locked: true }),
    result: async (b) => (await b.snapshot())[b.ids.Arrival].locked,
    expected: true,
  },
  'note.vouch': {
    prepare: (b) => b.send({ type: 'note.update', note: b.ids.Arrival, fields: { kind: 'research' } }),
    command: ({ ids }) => ({ type: 'note.vouch', note: ids.Arrival }),
    result: async (b) => (await b.snapshot())[b.ids.Arrival].trusted,
    expected: true,
  },
  'text.edit': {
    command: ({ ids }) => ({
      type: 'text.edit',
      note: ids.Arrival,
      edits: [{ find: 'ferry came in late', replace: 'packet came in late' }],
    }),
    result: async (b) => (await b.text('Arrival')).split('\n')[0],
    expected: 'The packet came in *late* that night.',
  },
  'text.write': {
    command: ({ ids }) => ({ type: 'text.write', note: ids.Arrival, text: 'Nine.', where: 'end' }),
    result: async (b) => (await b.text('Arrival')).split('\n\n').slice(1),
    expected: ['Mara counted the lamps on the quay.', 'Nine.'],
  },
  'text.resolve': {
    prepare: async (b) =>
      (await b.client('suggest')).call('edit_text', { note: 'Arrival', find: 'lamps', replace: 'gulls' }),
    command: ({ ids }) => ({ type: 'text.resolve', note: ids.Arrival, decision: 'accept' }),
    result: async (b) => (await b.text('Arrival')).split('\n\n')[1],
    expected: 'Mara counted the gulls on the quay.',
  },
  'text.restore': {
    async prepare(b) {
      const version = await b.api('POST /api/projects/:project/notes/:note/versions', {
        params: { note: b.ids.Arrival },
        body: { title: 'First' },
      })
      await b.type('Arrival', ' Or so they said.')
      return version
    },
    command: ({ ids }, version) => ({ type: 'text.restore', note: ids.Arrival, version: version.id }),
    result: async (b) => (await b.text('Arrival')).split('\n')[0],
    expected: 'The ferry came in *late* that night.',
  },
}

test('every command has a case', (t) => {
  t.deepEqual(Object.keys(cases).sort(), Command.options.map((option) => option.shape.type.value).sort())
  t.end()
})

for (const [type, { prepare, command, result, expected, final }] of Object.entries(cases)) {
  test(`${type}: result, inverse and round trip`, async (t) => {
    const b = await book(server)
    const sent = command(b, await prepare?.(b))
    t.deepEqual(Command.parse(JSON.parse(JSON.stringify(sent))), sent, 'survives JSON')
    const before = await b.snapshot()
    const params = { card: (await b.send(sent)).id }
    t.deepEqual(await result(b), expected)
    const after = await b.snapshot()
    if (final) return t.equal((await b.api('POST /api/cards/:card/undo', { params })).reversed, 0)
    for (let round = 0; round < 2; round++) {
      t.deepEqual(await b.api('POST /api/cards/:card/undo', { params }), { reversed: 1, left: [] })
      t.deepEqual(await b.snapshot(), before, 'undo is exact')
      await b.api('POST /api/cards/:card/redo', { params })
      t.deepEqual(await b.snapshot(), after, 'redo is exact')
    }
  })
}

test('the server does what the gate says, for every role, mode, lock and command', async (t) => {
  const { cards } = server.services.authority
  const { sql } = server.database
  const owner = await server.person()
  const people = { owner }
  for (const role of projectRoles) people[role] = await server.person()

  for (const [type, { prepare, command, locks, target, final }] of Object.entries(cases)) {
    const wrong = []
    for (const locked of type === 'note.create' || type === 'note.restore' ? [false] : [false, true]) {
      const b = await book(server, { owner })
      const sent = command(b, await prepare?.(b))
      const note = b.ids[locks] ?? sent.note
      if (locked && !note) continue
      if (locked) await b.send({ type: 'note.lock', note, locked })
      const before = await b.snapshot()
      for (const [role, person] of Object.entries(people)) {
        if (person !== owner) await server.share(owner, b.projectId, person, role)
        for (const mode of [undefined, ...modes]) {
          const address = { projectId: b.projectId, branchId: 'main' }
          const fresh = { 'note.create': 'note', 'comment.add': 'comment' }[type]
          const next = fresh ? { ...sent, [fresh]: newId() } : sent
          // A viewer cannot start a run, so the row is made here: it is what a demotion leaves behind.
          const row = {
            ...address,
            id: crypto.randomUUID(),
            userId: person.id,
            mode,
            model: '',
            place: 'browser',
            state: 'running',
            request: '{}',
            progress: JSON.stringify(noProgress),
          }
          if (mode) await sql.insertInto('runs').values(row).execute()
          const card = await (
            mode
              ? cards.propose({ ...row, attempt: 1 }, [() => [next]])
              : cards.send(person.id, address, [next])
          ).catch((error) => error)
          const suggested = card.operations?.[0].line.suggested
          const got = card.code ?? (card.state === 'waiting' ? 'ask' : suggested ? 'suggest' : 'apply')

          const run = mode && { mode, notes: [], manyNotesAllowed: false }
          const verdict = gate(
            { role, switches: { workspace: true, project: true, branching: true }, run },
            type,
            {
              id: next.note,
              title: '',
              locked,
              othersWords: person !== owner && !('note' in sent),
              ...target,
            },
          )
          if (got !== (verdict.code ?? verdict.verdict)) wrong.push({ role, mode, locked, got })
          if (card.state === 'applied') {
            await sql.updateTable('runs').set({ state: 'done' }).where('id', '=', row.id).execute()
            await server.services.authority.undo.card(person.id, card.id, 'undo')
          }
        }
      }
      if (!final)
        t.deepEqual(await b.snapshot(), before, `${type}${locked ? ', locked' : ''}: nothing is left behind`)
    }
    t.deepEqual(wrong, [], type)
  }
})

test('a note cannot go inside itself, or under a note in the trash', async (t) => {
  const b = await book(server)
  const move = (note, parent) =>
    failure(b.send({ type: 'note.move', note: b.ids[note], parent: b.ids[parent] }))
  t.match((await move('Part One', 'Arrival')).message, /inside itself/)
  t.match((await move('Cast', 'Cast')).message, /inside itself/)
  await b.send({ type: 'note.trash', note: b.ids.Scraps })
  t.match((await move('Tom', 'Scraps')).message, /“Scraps” is in the trash/)
})

test('typing passes the gate too, and a demotion or lock takes effect at once', async (t) => {
  const b = await book(server)
  const guest = await server.person()
  await server.share(b.owner, b.projectId, guest, 'editor')
  await b.type('Tom', ' Often.', { as: guest })
  await b.api('PUT /api/projects/:project/people/:person', {
    params: { person: guest.id },
    body: { role: 'commenter' },
  })
  t.equal((await failure(b.type('Tom', ' No.', { as: guest }))).code, 'forbidden')
  await b.send({ type: 'note.lock', note: b.ids.Tom, locked: true })
  t.equal((await failure(b.type('Tom', ' No.'))).code, 'locked')
  t.match(
    (await failure(b.send({ type: 'note.trash', note: b.ids.Cast }))).message,
    /holds the locked note “Tom”/,
  )
  t.equal(await b.text('Tom'), 'He mends nets. Often.')
})

test('provenance is stored, and changing the kind does not clear it', async (t) => {
  const b = await book(server)
  await (await b.client('auto')).call('create_note', { title: 'Tides', kind: 'research' })
  const tides = async () => Object.values(await b.snapshot()).find(({ title }) => title === 'Tides')
  await b.send({ type: 'note.update', note: (await tides()).id, fields: { kind: 'lore' } })
  const { origin, trusted } = await tides()
  t.deepEqual({ origin, trusted }, { origin: 'agent', trusted: false })
  const forged = await failure(
    b.send({ type: 'note.update', note: (await tides()).id, fields: { trusted: true } }),
  )
  t.equal(forged.code, 'bad_request')
})
