import test from 'tape'
import { sampleProject } from '#src/index.js'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })
test.onFinish(() => server.close())

/** An Auto run whose every card is allowed, so that the five-note rule is out of the way. */
async function agent(b) {
  let run = await b.run('auto')
  const call = async (name, given) => {
    const result = await run.call(name, given)
    if (!result.waitingOn) return result
    const card = (await run.get()).cards.at(-1)
    await b.answer(card.id, ...card.lines.map(() => true))
    run = await run.resume()
    return { ...result, card }
  }
  return { call, lookup: async (what, more) => (await call('lookup', { what, ...more })).text.split('\n') }
}

test('typed fields are set by name, and anything else is a property', async (t) => {
  const b = await book(server)
  const { call, lookup } = await agent(b)
  const update = (note, properties) => call('update_note', { note, properties })
  await update('Arrival', {
    POV: 'Mara',
    location: '[[Harbour]]',
    date: '3 March 1889',
    time_of_day: 'Night',
    mood: 'grey',
  })
  t.deepEqual(await lookup('scenes', { note: 'Mara' }), [
    '[[Arrival]] (viewpoint: Mara Quill; location: Harbour; date: 3 March 1889; time of day: night)',
  ])
  t.deepEqual((await b.snapshot())[b.ids.Arrival].properties, { mood: 'grey' })
  await update('Arrival', { viewpoint: '' })
  t.notOk('viewpoint' in (await b.snapshot())[b.ids.Arrival])
  await update('Tom', { age: 31, state: 'Act 1: hopeful' })
  await update('Tom', { state: 'Act 2: bitter' })
  const { age, states } = (await b.snapshot())[b.ids.Tom]
  t.deepEqual({ age, states }, { age: 31, states: { 'Act 1': 'hopeful', 'Act 2': 'bitter' } })

  t.match(
    (await update('Arrival', { viewpoint: 'Harbour' })).text,
    /“Harbour” is a location, and “viewpoint” takes a character/,
  )
  t.match((await update('Arrival', { setting: 'underwater' })).text, /inside.*outside/)
  t.match((await update('Arrival', { duration: 'a while' })).text, /length of time/)
  t.match((await update('Harbour', { 'part of': 'Harbour' })).text, /part of itself/)
  t.match((await update('Tom', { canon: 'retconned' })).text, /set_canon/)
  const foreign = await failure(
    b.send({ type: 'note.update', note: b.ids.Harbour, fields: { born: '1850' } }),
  )
  t.match(foreign.message, /A location has no born/)
})

test('a faction change says which factions are new and what the list will be', async (t) => {
  const b = await book(server)
  await (await agent(b)).call('create_note', { title: 'Keepers', kind: 'faction' })
  const run = await b.run('suggest')
  await run.call('update_note', { note: 'Tom', properties: { factions: ['keepers', 'Net, Line and Pot'] } })
  const [card] = (await run.get()).cards
  t.deepEqual(
    card.lines.map(({ command, needs, impact }) => [command, needs, impact]),
    [
      ['note.create', [], undefined],
      [
        'note.update',
        [0],
        ['New faction: “Net, Line and Pot”', 'Will belong to “Keepers”, “Net, Line and Pot”'],
      ],
    ],
  )
  await b.answer(card.id, false, true)
  t.notOk((await b.snapshot())[b.ids.Tom].factions, 'the change falls with the faction')
  const again = await (
    await run.resume()
  ).call('update_note', { note: 'Tom', properties: { factions: 'Net' } })
  t.ok(again.waitingOn, 'another request is put to the writer')
})

test('each record tool adds, changes and removes', async (t) => {
  const b = await book(server)
  const { call, lookup } = await agent(b)
  const before = await b.snapshot()

  await call('set_relationship', { note: 'Mara', other: 'Tom', label: 'aunt', reverse: 'nephew' })
  await call('set_relationship', { note: 'Tom', other: 'Mara', label: 'nephew', remark: 'They quarrel.' })
  t.deepEqual(await lookup('relationships'), [
    '[[Mara Quill]] is aunt of [[Tom]], who is nephew of [[Mara Quill]]. They quarrel.',
  ])
  await call('set_relationship', { note: 'Tom', other: 'Mara', label: 'rivals', remark: '' })
  t.deepEqual(await lookup('relationships', { note: 'Tom' }), ['[[Tom]] and [[Mara Quill]]: rivals.'])

  await call('set_knowledge', { character: 'Tom', secret: 'Scraps', mistaken: true })
  await call('set_knowledge', { character: 'Tom', secret: 'Scraps', scene: 'The Key' })
  t.deepEqual(await lookup('knowledge', { scene: 'Arrival' }), [
    '[[Tom]] is mistaken about [[Scraps]] from the start.',
  ])
  t.equal(
    (await lookup('knowledge', { scene: 'Part One' }))[0],
    '[[Tom]] knows [[Scraps]] from [[The Key]] on.',
  )

  await call('set_thread', { name: 'The key', scene: 'The Key', text: 'It is found.' })
  await call('set_thread', { name: 'the key', scene: 'Arrival', text: 'It is lost.', resolved_in: 'The Key' })
  t.deepEqual(await lookup('threads'), [
    '“The key”, resolved in [[The Key]]',
    '  [[Arrival]]: It is lost.',
    '  [[The Key]]: It is found.',
  ])

  await call('set_event', { title: 'The wreck', start: '1889-03-03', thread: 'The key' })
  await call('set_event', { title: 'The founding', start: '-0044', note: 'Harbour' })
  t.match(
    (await call('set_event', { title: 'The wreck', end: '1888' })).text,
    /would end \(1888\) before it starts/,
  )
  t.match((await call('set_event', { title: 'Soon', start: 'soonish' })).text, /not a date/)
  t.deepEqual(await lookup('timeline'), [
    '-0044: event “The founding”, see [[Harbour]]',
    '1889-03-03: event “The wreck”, thread “The key”',
  ])

  await call('set_setup', { name: 'Lamps', planted_in: 'Arrival', quote: 'counted the lamps' })
  await call('set_setup', { name: 'Lamps', paid_in: 'The Key' })
  t.deepEqual(await lookup('setups'), [
    '“Lamps”: paid off, minor, planted in [[Arrival]], paid off in [[The Key]]',
  ])
  const reading = await b.read()
  t.equal(
    reading.story.all('setup')[0].plantedBlock,
    (await reading.blocks(b.ids.Arrival, 'settled'))[1].attrs.id,
  )

  await call('set_release', { title: 'Book One', ships: 'Part One' })
  await call('set_release', { title: 'Book 2', rename: 'Book Two' })
  t.deepEqual(await lookup('releases'), ['1. “Book One”, ships [[Part One]]', '2. “Book Two”'])

  await call('create_note', { title: 'Board', kind: 'canvas' })
  await call('set_canvas', { canvas: 'Board', card: 'Tom', arrow_to: 'Who lit it?', label: 'asks' })
  await call('set_canvas', { canvas: 'Board', card: 'who lit it?', arrow_to: 'Mara' })
  t.deepEqual(await lookup('canvases'), [
    '[[Board]]:',
    '  [[Tom]] → “Who lit it?” (asks)',
    '  “Who lit it?” → [[Mara Quill]]',
    '  [[Mara Quill]]',
  ])

  const { card } = await call('set_thread', { name: 'The key', remove: true })
  t.deepEqual(
    card.lines[0].impact.sort(),
    ['1 event with it as “thread”', '2 plot grid cells'],
    'a record with dependants asks',
  )
  for (const [name, given] of [
    ['set_relationship', { note: 'Mara', other: 'Tom' }],
    ['set_knowledge', { character: 'Tom', secret: 'Scraps' }],
    ['set_knowledge', { character: 'Tom', secret: 'Scraps' }],
    ['set_event', { title: 'The wreck' }],
    ['set_event', { title: 'The founding' }],
    ['set_setup', { name: 'Lamps' }],
    ['set_release', { title: 'Book One' }],
    ['set_release', { title: 'Book Two' }],
    ['set_canvas', { canvas: 'Board', card: 'Who lit it?' }],
    ['set_canvas', { canvas: 'Board', card: 'Tom' }],
    ['set_canvas', { canvas: 'Board', card: 'Mara' }],
  ]) {
    await call(name, { ...given, remove: true })
  }
  t.deepEqual(
    Object.values(await b.snapshot())
      .filter(({ id }) => !before[id])
      .map(({ title }) => title),
    ['Board'],
  )
})

test('a retcon asks, needs a reason, and keeps a version only if it is allowed', async (t) => {
  const b = await book(server)
  const run = await b.run('auto')
  const versions = async () =>
    (await b.api('GET /api/projects/:project/notes/:note/versions', { params: { note: b.ids.Arrival } })).map(
      ({ kind }) => kind,
    )
  t.match((await run.call('set_canon', { note: 'Arrival', canon: 'retconned' })).text, /Give a reason/)
  const { waitingOn } = await run.call('set_canon', {
    note: 'Arrival',
    canon: 'retconned',
    reason: 'She walks.',
  })
  t.deepEqual(await versions(), [])
  await b.answer(waitingOn, true)
  t.deepEqual(await versions(), ['before-retcon'])
})

test('a deletion in the sample shows all that it takes, and goes stale if that changes', async (t) => {
  const b = await book(server, { project: sampleProject() })
  const run = await b.run('auto')
  const { waitingOn } = await run.call('trash_note', { note: 'Hester' })
  const [{ impact }] = (await run.get()).cards[0].lines
  for (const count of [
    '10 appearances',
    '2 relationships',
    '3 knowledge records',
    '10 scenes with it as “viewpoint”',
  ])
    t.ok(impact.includes(count), count)
  const [relationship] = (await b.read()).story.referringTo(b.ids['Hester Lorne'], 'relationship')
  await b.send({ type: 'record.update', record: relationship.id, fields: { remark: 'New.' } })
  t.equal((await b.answer(waitingOn, true)).state, 'stale')
})

test('removing a release says how many notes an earlier one will reveal', async (t) => {
  const b = await book(server)
  const { call } = await agent(b)
  await call('set_release', { title: 'First', ships: 'Part One' })
  await call('set_release', { title: 'Second' })
  for (const note of ['The Key', 'Tom'])
    await call('update_note', { note, properties: { release: 'Second' } })
  const { card } = await call('set_release', { title: 'Second', remove: true })
  t.equal(card.lines[0].impact.at(-1), '1 note will be revealed by an earlier release')
})

test('the sample’s links and a character’s sheet', async (t) => {
  const { lookup } = await agent(await book(server, { project: sampleProject() }))
  const links = await lookup('links', { note: 'The Brass Rule' })
  t.match(
    links[0],
    /^\[\[Seventeen Feet Two]] links to \[\[The Brass Rule]]: Next to that, square to the edge/,
  )
  t.ok(links.some((line) => line.startsWith('[[The Brass Rule]] links to [[The Tide Log]]: It lies across')))
  t.equal(
    (await lookup('sheet', { note: 'Tull' }))[0],
    '[[The Crossing]]: 1926-10-22 14:30; aged 54; at [[The Wade]]; is mistaken about [[The true hour]]',
  )
  t.match((await lookup('sheet', { note: 'Skerrow' }))[0], /Only a character has a sheet/)
})

test('a careless call removes nothing that it does not name, and is told what it emptied', async (t) => {
  const b = await book(server)
  const { call, lookup } = await agent(b)
  const text = async (name, given) => (await call(name, given)).text
  await call('set_relationship', { note: 'Tom', other: 'Mara', label: 'cousins' })
  const remove = (given) => text('set_relationship', { other: 'Mara', remove: true, ...given })
  t.match(await remove({ note: 'Mara Quill' }), /two different notes/)
  t.match(await remove({ note: 'Tom', label: 'rivals' }), /1 relationship: “cousins”/)
  t.deepEqual(await lookup('relationships'), ['[[Tom]] and [[Mara Quill]]: cousins.'])

  await call('set_event', { title: 'Storm', start: '1889', end: '1890', note: 'Arrival' })
  t.match(await text('set_event', { title: 'Storm', start: '', end: '' }), /Now empty: end\.$/)
  await call('set_thread', { name: 'Key', scene: 'Arrival', text: '', resolved_in: 'The Key' })
  t.deepEqual(await lookup('threads'), ['“Key”, resolved in [[The Key]]'])
  await call('create_note', { title: 'Board', kind: 'canvas' })
  t.match(await text('set_canvas', { canvas: 'Board', card: 'Fog', arrow_to: 'fog' }), /two different cards/)
  t.match(await text('write_text', { note: 'Board', text: 'Lost words.' }), /shows no text/)
})

test('details that are given as properties reach their own fields, and a faction is made once', async (t) => {
  const b = await book(server)
  const { call } = await agent(b)
  const properties = {
    Synopsis: 'A boy.',
    aliases: ['Ive', 'Boy, the'],
    status: 'alive',
    factions: 'Guild, guild',
  }
  await call('create_note', { title: 'Ivo', kind: 'character', properties })
  await call('update_note', { note: 'Tom', properties: { status: 'Final', factions: 'none' } })
  const { story } = await b.read()
  const { synopsis, aliases, properties: own } = story.all('note').find(({ title }) => title === 'Ivo')
  t.deepEqual([synopsis, aliases, own], ['A boy.', ['Ive', 'Boy, the'], { status: 'alive' }])
  t.equal(story.note(b.ids.Tom).status, 'final')
  t.deepEqual((await b.titles()).slice(-2), ['Scraps', 'Guild'])
})
