import fc from 'fast-check'
import test from 'tape'
import { z } from 'zod'
import { defineTool } from '#src/index.js'
import { fromMarkdown } from '#src/text/markdown.js'
import { Toolbox } from '#src/tools/toolbox.js'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'

/** An embedder's tool that knows nothing of horizons, and tells all that it can reach. */
const dump = defineTool({
  name: 'dump',
  description: 'Everything.',
  input: z.object({}),
  async read(_, { reading }) {
    const ids = [...reading.view.heads.keys(), 'hiddenaa'].sort()
    const texts = await Promise.all(ids.map((id) => reading.blocks(id, 'proposed')))
    const records = [...reading.story.records].sort()
    return { text: JSON.stringify([records, texts, ids.map(reading.words, reading)]) }
  },
})
const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' }, tools: [dump] })
/** Hundreds of calls are made, so they skip the transport. */
const toolbox = new Toolbox(server.services.authority, [dump])
const owner = await server.person('Ada')
await (
  await book(server, { owner })
).api('PUT /api/model', { body: { provider: 'ollama', baseUrl: server.url, model: 'weak', guided: true } })
test.onFinish(() => server.close())

const [one, two] = ['release1', 'release2']
const paragraphs = (id, ...texts) =>
  texts.filter(Boolean).map((each, index, all) => {
    const [text, reveal] = [each].flat()
    const [block] = fromMarkdown(text, { resolveLink: (name) => name })
    const shown = all.slice(0, index).filter((earlier) => !Array.isArray(earlier)).length
    return {
      ...block,
      attrs: { ...block.attrs, id: `${id}-${reveal ? 'held' : ''}${reveal ? index : shown}`, reveal },
    }
  })
const note = (id, kind, title, fields, texts = [], children = []) => ({
  id,
  fields: { kind, title, ...fields },
  blocks: paragraphs(id, ...texts),
  children,
})
const record = (type, id, fields) => ({ type, id, origin: 'person', trusted: true, ...fields })
const comment = (id, on, text, quote) =>
  record('comment', id, {
    ...{ note: on, text, author: 'Ada', createdAt: '2020-01-01T00:00:00.000Z', resolved: false },
    ...(quote && { anchor: { start: '', end: '', quote } }),
  })

/** All that `secret` gives is beyond Book One, and all that `loose` gives carries no release. */
function project({ secret, title, extra, reveal }, loose) {
  const maybe = (...items) => (extra ? items : [])
  const setup = { importance: 'minor', state: 'open', plantedIn: 'arrivala' }
  return {
    title: 'Book',
    notes: [
      note('briefaaa', 'note', 'Story brief', { release: one }, ['Past tense.', [secret, reveal]]),
      ...maybe(note('untagged', 'character', 'Tom', { aliases: [title] }, [secret])),
      note(
        'partonea',
        'folder',
        'Part One',
        {},
        [],
        [
          ...maybe(note('latescen', 'scene', title, { release: two, date: 'never' }, [secret])),
          note(
            'arrivala',
            'scene',
            'Arrival',
            { synopsis: loose, viewpoint: 'hiddenaa', date: '1889-03-03' },
            [
              'The ferry brought [[maraaaaa|Mara]] and [[hiddenaa|a stranger]].',
              [secret, reveal],
              'Tom counted the lamps.',
              extra && [`[[maraaaaa|Mara]] ${secret}`, 'never'],
            ],
          ),
        ],
      ),
      note(
        'parttwoa',
        'folder',
        title,
        { synopsis: secret },
        [],
        [
          note('hiddenaa', 'character', `${title} ferry`, { died: '1880' }, [
            `${secret} [[maraaaaa|Mara]] lamps`,
          ]),
          note(
            'maraaaaa',
            'character',
            'Mara',
            { release: one, aliases: [loose], properties: { fate: loose } },
            ['She keeps the light.'],
          ),
          note('tomaaaaa', 'character', 'Tom', { release: one, arc: loose }, ['He mends nets.']),
        ],
      ),
    ],
    records: [
      record('release', one, { title: 'Book One', order: 1, ships: 'partonea' }),
      record('release', two, { title: `After ${title}`, order: 2, ships: 'parttwoa' }),
      record('relationship', 'friendsa', { from: 'maraaaaa', to: 'tomaaaaa', label: 'friends' }),
      record('relationship', 'secretre', { from: 'maraaaaa', to: 'hiddenaa', label: title }),
      record('setup', 'paidlate', { ...setup, name: title, paidIn: 'arrivala', paidBlock: 'arrivala-held1' }),
      record('event', 'looseeve', { title: loose, start: '1890' }),
      comment('commenta', 'arrivala', loose),
      comment('commentb', 'arrivala', secret, secret),
      ...maybe(
        record('knowledge', 'knowsaaa', {
          character: 'tomaaaaa',
          secret: 'maraaaaa',
          scene: 'latescen',
          mistaken: false,
        }),
        record('setup', 'setuplat', { ...setup, name: title, paidIn: 'latescen' }),
        record('event', 'eventlat', { title, start: '1889', note: 'latescen' }),
        record('thread', 'threadla', {
          name: title,
          colour: 'red',
          axis: 'reading order',
          resolvedIn: 'latescen',
        }),
        record('cell', 'cellaaaa', { thread: 'threadla', scene: 'arrivala', text: secret }),
      ),
    ],
  }
}

/** Every value of each argument in turn, and each enum value with each note. */
function callsOf({ name, parameters: { properties = {}, required = [] } }) {
  const words = ['Arrival', 'Mara', 'Tom', 'ferry', 'zebra', '#hiddenaa', 'Part One']
  const { as_of, ...others } = properties
  const valuesOf = ({ type, enum: choices }) => choices ?? { string: words, boolean: [true] }[type] ?? [2]
  const bases = required.reduce(
    (all, key) => all.flatMap((given) => valuesOf(others[key]).map((value) => ({ ...given, [key]: value }))),
    [{}],
  )
  const optional = Object.entries(others)
    .filter(([key]) => !required.includes(key))
    .flatMap(([key, schema]) => valuesOf(schema).map((value) => ({ [key]: value })))
  return bases.flatMap((base) => [{}, ...optional].map((more) => [name, { ...base, ...more }]))
}

/** All that a model could be given, in a chat fixed at Book One or by calls that ask for it. */
async function everythingSent(seed, fixed) {
  const b = await book(server, { owner, project: seed })
  const request = { mentions: ['hiddenaa', 'maraaaaa'], openNote: 'arrivala' }
  const selection = seed.records.find(({ id }) => id === 'commentb').text
  const run = await b.run('auto', fixed ? { ...request, selection, horizon: one } : {})
  const row = await server.database.sql
    .selectFrom('runs')
    .selectAll()
    .where('id', '=', run.id)
    .executeTakeFirst()
  const known = { access: (await b.read()).access, chat: { exposure: [] } }
  const sent = fixed ? [run.grant.setup] : []
  const tools = run.grant.setup.tools.filter(({ writes }) => !writes)
  for (const [name, given] of tools.flatMap(callsOf)) {
    const as_of = fixed ? seed.records[1].title : 'book one'
    const [{ text }] = await toolbox.call(row, 4_000, name, { ...given, as_of }, known)
    sent.push(`${name} ${JSON.stringify(given)}\n${text}`)
  }
  if (!fixed) return sent
  const guided = {
    ...request,
    selection,
    horizon: one,
    tour: false,
    message: 'Who came on the ferry with Tom?',
  }
  return [...sent, (await b.run('auto', guided)).grant.setup]
}

const words = fc
  .array(fc.constantFrom('ferry', 'Mara', 'Tom', 'lamps', 'drowned', 'twin'), { minLength: 1, maxLength: 9 })
  .map((all) => `zebra ${all.join(' ')}`)
const hidden = fc.record({
  secret: words,
  title: fc.oneof(words, fc.constantFrom('Arrival', 'Mara')),
  reveal: fc.constantFrom(two, 'never', 'goneaway'),
})

for (const fixed of [true, false]) {
  test(`what is sent ${fixed ? 'in a chat with a horizon' : 'for as_of'} does not depend on what is hidden`, async (t) => {
    await fc.assert(
      fc.asyncProperty(hidden, hidden, words, async (a, b, loose) => {
        const first = await everythingSent(project({ ...a, extra: true }, 'Plain'), fixed)
        const second = await everythingSent(project({ ...b, extra: false }, fixed ? loose : 'Plain'), fixed)
        const differing = first.findIndex((each, at) => JSON.stringify(each) !== JSON.stringify(second[at]))
        t.deepEqual(first[differing], second[differing], `${first.length} results are the same`)
        t.match(JSON.stringify(first), /Tom counted the lamps/)
      }),
      { seed: 8, numRuns: 3, endOnFailure: true },
    )
  })
}

const plain = project({ secret: 'The twin drowned.', title: 'Twin', reveal: two, extra: true }, 'Loose')

test('a horizon shows what is out, and a read of it is no licence to rewrite the note', async (t) => {
  const b = await book(server, { owner, project: plain })
  const run = await b.run('auto')
  const text = async (name, given) => (await run.call(name, given)).text
  t.equal(
    await text('outline', { as_of: 'Book One' }),
    '- Story brief (note, 2 words)\n- Part One (folder)\n  - Arrival (scene, 11 words): Loose\n- Mara (character, 4 words)\n- Tom (character, 3 words)',
  )
  const later = await text('read', { note: 'Arrival', as_of: 'After Twin' })
  t.deepEqual(
    later.match(/^.*twin drowned.*$/gm).length,
    2,
    'the paragraph and its comment, but not what is never out',
  )
  t.match(await text('outline', { as_of: 'Book Nine' }), /use one of “Book One”, “After Twin”/)
  t.equal((await run.call('write_text', { note: 'Arrival', text: 'New.', where: 'replace' })).error, 'unread')
})

test('a filtered text is read again only when what it shows has changed', async (t) => {
  const b = await book(server, { owner, project: plain })
  const asOf = async () => (await b.read()).asOf({ release: one })
  const headOf = async () => (await asOf()).view.heads.get(b.ids.Arrival)
  const found = async (query) => (await (await asOf()).search(query, { offset: 0, limit: 9 })).total
  const head = await headOf()
  t.deepEqual([await found('drowned'), await found('fisherman')], [0, 0])
  await b.send({ type: 'note.update', note: b.ids.Tom, fields: { synopsis: 'A fisherman.' } })
  t.equal(await headOf(), head)
  t.equal(await found('fisherman'), 1)
  await b.send({ type: 'record.update', record: two, fields: { order: -1 } })
  t.notEqual(await found('drowned'), 0, 'the other release now comes first')
  await b.send({ type: 'record.update', record: two, fields: { order: 9 } })
  t.equal(await found('drowned'), 0)
})

test('a chat’s horizon is fixed, Ask only, and ends with its release', async (t) => {
  const b = await book(server, { owner, project: plain })
  const run = await b.run('auto', { horizon: two, mentions: ['untagged'] })
  const { chatId } = run
  t.deepEqual(
    [run.mode, run.shortened],
    ['ask', ['A mentioned note is beyond this chat’s horizon, and was not sent.']],
  )
  t.equal((await run.call('trash_note', { note: 'Arrival' })).error, 'unknown_tool')
  t.match((await run.call('read', { note: 'Arrival' })).text, /twin drowned/)
  t.doesNotMatch((await run.call('read', { note: 'Arrival', as_of: 'Book One' })).text, /twin/)
  await run.finish()
  t.equal((await failure(b.run('ask', { chatId, horizon: one }))).code, 'bad_request')

  const next = await b.run('auto', { chatId })
  t.equal(next.mode, 'ask')
  await b.send({ type: 'record.remove', record: two })
  t.equal((await next.call('outline', {})).error, 'not_found')
  await next.finish()
  t.match((await failure(b.run('ask', { chatId }))).message, /has been removed/)
})

test('a note is proposed for the release that first names it', async (t) => {
  const cast = ['Ivo', 'Nell', 'Ruth', 'Owen', 'Mill'].map((name) =>
    note(name.toLowerCase().padEnd(8, 'a'), name === 'Mill' ? 'location' : 'character', name),
  )
  const scenes = [
    note('lateraaa', 'scene', 'Later', { release: two }, ['Ivo waved.']),
    note('earlyaaa', 'scene', 'Early', { release: one, location: 'millaaaa' }, [
      'Ivo ran.',
      ['Nell hid.', two],
      ['Ruth lied.', 'never'],
    ]),
    note('draftaaa', 'scene', 'Draft', {}, ['Owen slept.']),
  ]
  const records = [one, two].map((id, order) => record('release', id, { title: id, order }))
  const b = await book(server, { owner, project: { title: 'Book', notes: [...scenes, ...cast], records } })
  t.deepEqual(await b.api('GET /api/projects/:project/first-mentions'), [
    { note: 'ivoaaaaa', release: one, scene: 'earlyaaa' },
    { note: 'nellaaaa', release: two, scene: 'earlyaaa' },
    { note: 'millaaaa', release: one, scene: 'earlyaaa' },
  ])
})
