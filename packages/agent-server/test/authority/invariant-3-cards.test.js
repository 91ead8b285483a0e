import fc from 'fast-check'
import test from 'tape'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })
test.onFinish(() => server.close())

const writes = [
  ['edit_text', { note: 'Arrival', find: 'lamps', replace: 'gulls' }],
  ['write_text', { note: 'The Key', text: 'She pocketed it.' }],
  ['update_note', { note: 'Tom', synopsis: 'A witness.' }],
  ['move_note', { note: 'Harbour', before: 'Cast' }],
  ['create_note', { title: 'Fog', kind: 'lore', text: 'Thick.' }],
]
const faults = [
  ['edit_text', { note: 'Arrival', find: 'no such words', replace: 'x' }],
  ['write_text', { note: 'Nowhere', text: 'x' }],
  ['move_note', { note: 'Cast', parent: 'Tom' }],
  ['update_note', { note: 'Tom', status: 'perfect' }],
  ['read', { note: 'Tom' }],
]
const options = { seed: 3, numRuns: 12 }

test('one bad operation, anywhere, refuses the whole card', async (t) => {
  const b = await book(server)
  const before = await b.snapshot()
  const { revision } = (await b.read()).view
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(writes),
      fc.constantFrom(...faults),
      fc.nat(),
      fc.constantFrom('suggest', 'auto'),
      async (good, bad, place, mode) => {
        const at = place % (good.length + 1)
        const results = await (await b.run(mode)).batch(good.toSpliced(at, 0, bad))
        t.ok(results.every(({ error }, index) => error && (error === 'not_applied') === (index !== at)))
        t.deepEqual(await b.snapshot(), before)
      },
    ),
    options,
  )
  t.equal((await b.read()).view.revision, revision)
})

test('a card applies once, however often and however fast it is re-sent', async (t) => {
  const b = await book(server)
  const run = await b.run('auto')
  const answers = await Promise.all([1, 2, 3, 4].map(() => run.batch(writes, 'key-1')))
  for (const answer of answers) t.deepEqual(answer, answers[0])
  t.equal((await run.get()).cards.length, 1)
  t.equal((await b.text('The Key')).match(/pocketed/g).length, 1)

  const trash = [['trash_note', { note: 'Scraps' }]]
  t.deepEqual(await run.batch(trash, 'key-2'), await run.batch(trash, 'key-2'), 'a waiting one too')
  const body = {
    commands: [{ type: 'text.write', note: b.ids.Tom, text: 'Once.', where: 'end' }],
    key: 'key-1',
  }
  for (let sent = 0; sent < 2; sent++) await b.api('POST /api/projects/:project/commands', { body })
  t.equal(await b.text('Tom'), 'He mends nets.\n\nOnce.', 'and a person’s')
})

test('the allowed lines apply exactly as they would alone', async (t) => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.boolean(), { minLength: 5, maxLength: 5 }), async (allow) => {
      const [asked, direct] = [await book(server), await book(server)]
      const before = await asked.snapshot()
      const [{ waitingOn }] = await (await asked.run('suggest')).batch(writes)
      t.deepEqual(await asked.snapshot(), before, 'nothing happens while it waits')
      await asked.answer(waitingOn, ...allow)
      if (allow.includes(true))
        await (await direct.run('auto')).batch(writes.filter((_, line) => allow[line]))
      const outcome = async (b) => [
        await b.titles(),
        Object.values(await b.snapshot())
          .map(({ title, synopsis, proposed }) => `${title} ${synopsis} ${proposed}`)
          .sort(),
      ]
      t.deepEqual(await outcome(asked), await outcome(direct))
      t.equal(
        await asked.text('Arrival'),
        before[asked.ids.Arrival].settled.trim(),
        'and text is still only suggested',
      )
    }),
    { ...options, numRuns: 6 },
  )
})

test('a later line may use what an earlier one creates, and falls with it', async (t) => {
  const b = await book(server)
  const calls = [
    ['create_note', { title: 'Part Two', kind: 'folder' }],
    ['create_note', { title: 'Storm', kind: 'scene', parent: 'Part Two' }],
    ['write_text', { note: 'Storm', text: 'Rain.' }],
    ['update_note', { note: 'Scraps', title: 'Ideas' }],
  ]
  const [{ waitingOn }] = await (await b.run('suggest')).batch(calls)
  const card = await b.answer(waitingOn, false, true, true, true)
  t.deepEqual(
    card.lines.map(({ declined }) => declined),
    [true, true, true, false],
  )
  t.deepEqual((await b.titles()).slice(-2), ['Harbour', 'Ideas'])
})

test('a later line may point at a paragraph that an earlier one writes, and falls with it', async (t) => {
  const b = await book(server)
  const answered = async (calls, ...allow) =>
    b.answer((await (await b.run('suggest')).batch(calls))[0].waitingOn, ...allow)
  const card = await answered(
    [
      ['create_note', { title: 'Storm', kind: 'scene', text: 'Rain.\n\nA gun.\n\nAn aside.' }],
      ['set_setup', { name: 'Gun', planted_in: 'Storm', quote: 'A gun' }],
      ['move_text', { note: 'Storm', first: 'An aside', to: 'Scraps' }],
    ],
    ...[true, true, true],
  )
  t.equal(card.state, 'applied', card.problem)
  const reading = await b.read()
  const [{ plantedIn, plantedBlock }] = reading.story.all('setup')
  t.equal(plantedBlock, (await reading.blocks(plantedIn, 'settled'))[1].attrs.id)
  t.equal(await b.text('Scraps'), 'An old idea.\n\nAn aside.')

  const { lines } = await answered(
    [
      ['write_text', { note: 'Arrival', text: 'A bell rang.' }],
      ['set_setup', { name: 'Bell', planted_in: 'Arrival', quote: 'A bell' }],
      ['replace_all', { find: 'bell', replace: 'gong' }],
      ['set_setup', { name: 'Lamps', planted_in: 'Arrival', quote: 'the lamps' }],
    ],
    ...[false, true, true, true],
  )
  t.deepEqual(
    lines.map(({ declined }) => declined),
    [true, true, true, false],
  )
})

const update = (note, fields) => (b) => b.send({ type: 'note.update', note: b.ids[note], fields })
const trashPart = ['trash_note', { note: 'Part One' }]
const editBrief = ['edit_text', { note: 'Story brief', find: 'No adverbs', replace: 'Few adverbs' }]

for (const [name, call, meanwhile, expected] of [
  [
    'the field has changed',
    ['update_note', { note: 'Tom', title: 'Thomas' }],
    update('Tom', { title: 'Tam' }),
    'stale',
  ],
  [
    'another field has changed',
    ['update_note', { note: 'Tom', title: 'Thomas' }],
    update('Tom', { synopsis: 'New.' }),
    'applied',
  ],
  [
    'the target is gone',
    ['update_note', { note: 'Tom', title: 'Thomas' }],
    (b) => b.send({ type: 'note.trash', note: b.ids.Tom }),
    'stale',
  ],
  [
    'the note has moved',
    ['move_note', { note: 'Tom', parent: 'top' }],
    (b) => b.send({ type: 'note.move', note: b.ids.Tom, parent: b.ids.Scraps }),
    'stale',
  ],
  ['the span has changed', editBrief, (b) => b.type('Story brief', 'more ', { at: 15 }), 'stale'],
  ['other words have changed', editBrief, (b) => b.type('Story brief', ' Be kind.'), 'applied'],
  ['text in the subtree has changed', trashPart, (b) => b.type('The Key', '!'), 'stale'],
  [
    'the subtree has grown',
    trashPart,
    (b) => b.send({ type: 'note.move', note: b.ids.Scraps, parent: b.ids.Arrival }),
    'stale',
  ],
  ['a note outside the subtree has changed', trashPart, (b) => b.type('Tom', '!'), 'applied'],
]) {
  test(`a card is ${expected} when ${name}`, async (t) => {
    const b = await book(server)
    const [{ waitingOn }] = await (
      await b.run('suggest')
    ).batch([['write_text', { note: 'Harbour', text: 'Gulls.' }], call])
    await meanwhile(b)
    const before = await b.snapshot()
    const card = await b.answer(waitingOn, true, true)
    t.equal(card.state, expected, card.problem)
    if (expected === 'stale') t.deepEqual(await b.snapshot(), before, 'and none of it applies')
    else t.match(await b.text('Harbour', 'proposed'), /Gulls/)
  })
}

test('a ninth call is refused', async (t) => {
  const run = await (await book(server)).run('auto')
  t.equal((await run.batch(Array(9).fill(writes[1])))[0].error, 'too_large')
  t.equal((await failure(run.finish()))?.code, undefined)
})

const inPart = (b) => b.read().then(({ story }) => story.children(b.ids['Part One']).length)

for (const [name, calls, untouched] of [
  [
    'a property',
    [
      ['update_note', { note: 'Tom', properties: { guilty: 'yes' } }],
      ['update_note', { note: 'Tom', properties: { age: '40' } }],
    ],
    async (b) => !(await b.snapshot())[b.ids.Tom].properties.guilty,
  ],
  [
    'a move out of a folder that is then trashed',
    [
      ['move_note', { note: 'Arrival', parent: 'top' }],
      ['trash_note', { note: 'Part One' }],
    ],
    async (b) => (await inPart(b)) === 2,
  ],
  [
    'a trash inside a folder that is then trashed',
    [
      ['trash_note', { note: 'Arrival' }],
      ['trash_note', { note: 'Part One' }],
    ],
    async (b) => (await inPart(b)) === 2,
  ],
]) {
  test(`refusing ${name} is not got round by the next line`, async (t) => {
    const b = await book(server)
    const [{ waitingOn }] = await (await b.run('suggest')).batch(calls)
    await b.answer(waitingOn, false, true)
    t.ok(await untouched(b))
  })
}

test('a trash is stale if a note that the card moves into it has changed', async (t) => {
  const b = await book(server)
  const calls = [['move_note', { note: 'Scraps', parent: 'Part One' }], trashPart]
  const propose = async () => (await (await b.run('suggest')).batch(calls))[0].waitingOn
  const card = await propose()
  await b.type('Scraps', ' A new one.')
  t.equal((await b.answer(card, true, true)).state, 'stale')
  t.equal((await b.answer(await propose(), true, true)).state, 'applied')
})

test('a refused line stays refused when the rest of its card is stale', async (t) => {
  const b = await book(server)
  const client = await b.client('suggest')
  const calls = [
    { tool: 'trash_note', arguments: { note: 'Scraps' } },
    { tool: 'trash_note', arguments: { note: 'Tom' } },
  ]
  const send = async () => (await client.call('batch', { calls, idempotency_key: 'k' })).text
  const [, card] = /card (\S+) at/.exec(await send())
  await b.type('Tom', '!')
  await b.answer(card, false, true)
  t.match(await send(), /^1\. The writer said no.*\n2\. Not done/)
})

test('a key that is used again for something else is refused, not reported as done', async (t) => {
  const b = await book(server)
  const client = await b.client('auto')
  const first = await client.call('write_text', { note: 'Tom', text: 'One.', idempotency_key: 'k' })
  t.deepEqual(await client.call('write_text', { idempotency_key: 'k', text: 'One.', note: 'Tom' }), first)
  const other = await client.call('write_text', { note: 'Tom', text: 'Two.', idempotency_key: 'k' })
  t.ok(other.isError)
  t.match(other.text, /key was used for another/)
  t.equal(await b.text('Tom'), 'He mends nets.\n\nOne.')
})

test('a call that changes nothing asks nothing, and is not among the run’s changes', async (t) => {
  const b = await book(server)
  const run = await b.run('suggest')
  const same = ['update_note', { note: 'Tom', title: 'Tom' }]
  for (const call of [
    same,
    ['move_note', { note: 'Harbour', after: 'Cast' }],
    ['move_note', { note: 'Harbour', before: 'Scraps' }],
    ['move_note', { note: 'Tom', parent: 'Cast' }],
  ]) {
    t.match((await run.call(...call)).text, /Nothing changed/)
  }
  await run.batch([same, writes[0]])
  await run.finish()
  await run.api('POST /api/runs/:run/undo')
  t.deepEqual(
    (await run.get()).cards.map(({ state, lines }) => [state, lines.map(({ summary }) => summary)]),
    [['undone', ['Edit “Arrival”']]],
  )
})
