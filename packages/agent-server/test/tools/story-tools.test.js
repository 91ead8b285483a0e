import fc from 'fast-check'
import { paginate } from '#src/tools/pages.js'
import test from 'tape'
import { book } from '../support/book.js'
import { testServer } from '../support/server.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })
test.onFinish(() => server.close())

const long = Array.from(
  { length: 300 },
  (_, line) => `Line ${line} of the long watch, and the sea is still the sea.`,
).join('\n\n')
const seed = [
  [
    'Book One',
    'folder',
    '',
    [
      ['Chapter 1. The Quay', 'chapter', long],
      ['Night', 'scene', 'One.'],
    ],
  ],
  [
    'Book Two',
    'folder',
    '',
    [
      ['Chapter 10: The Reef', 'chapter', 'Rocks, rocks and more rocks.'],
      ['Night', 'scene', 'Two.'],
    ],
  ],
  ['Cast', 'folder', '', [['Mara Quill', 'character', 'She keeps the light.']]],
]

test('a note is named by title, alias, part of a heading, path or handle', async (t) => {
  const b = await book(server, { seed })
  const client = await b.client('ask')
  const first = async (note) => (await client.call('read', { note })).text.split(' (')[0]
  for (const name of ['mara quill', 'Mara', '[[Mara Quill]]', '“Mara”', `#${b.ids['Mara Quill']}`])
    t.equal(await first(name), '[[Mara Quill]]', name)
  for (const name of ['Chapter 1', 'the quay', 'CHAPTER I', 'Book One/Chapter I.'])
    t.equal(await first(name), '[[Chapter 1. The Quay]]', name)
  t.equal(await first('Chapter 10'), '[[Chapter 10: The Reef]]')
  const second = `Night #${b.ids.Night}`
  for (const name of ['Book Two/Night', second]) t.equal(await first(name), `[[${second}]]`)
  const { isError, text } = await client.call('read', { note: 'Night' })
  t.ok(isError)
  t.ok(text.includes(`#${b.ids.Night} (scene “Night” in “Book Two”)`), text)
  t.ok((await client.call('outline')).text.includes(`  - ${second} (scene, 1 word`))
})

test('read gives fields by name, canon, release and open comments, and lists flag what is outside the story', async (t) => {
  const b = await book(server)
  const { Arrival, Harbour, Scraps, Tom } = b.ids
  const comment = (comment, text, more) => ({ type: 'comment.add', note: Arrival, comment, text, ...more })
  await b.send(
    {
      type: 'record.create',
      record: 'release1',
      of: 'release',
      fields: { title: 'Book One', order: 1, ships: b.ids['Part One'] },
    },
    { type: 'note.update', note: Arrival, fields: { viewpoint: Tom, location: Harbour, timeOfDay: 'night' } },
    { type: 'note.canon', note: Arrival, canon: 'retconned', reason: 'No ferry runs.' },
    { type: 'note.canon', note: Scraps, canon: 'non-canon' },
    comment('comment1', 'How many?', { quote: 'the lamps' }),
    comment('comment2', 'Nine.', { replyTo: 'comment1' }),
    comment('comment3', 'Settled.'),
    { type: 'comment.resolve', comment: 'comment3', resolved: true },
  )
  const run = await b.run('ask')
  t.deepEqual((await run.call('read', { note: 'Arrival' })).text.split(/\n+/), [
    '[[Arrival]] (scene, 14 words, retconned)',
    ...['Canon: retconned', 'Retconned because: No ferry runs.'],
    ...['Viewpoint: Tom', 'Location: Harbour', 'Time of day: night', 'Release: Book One'],
    ...['The ferry came in *late* that night.', 'Mara counted the lamps on the quay.'],
    ...['[Open comments]', '- Ada, on “the lamps”: How many?', '  - Ada: Nine.'],
  ])
  t.match((await run.call('outline', {})).text, /- Scraps \(note, 3 words, non-canon\)/)
  t.match((await run.call('search', { query: 'quay' })).text, /^\[\[Arrival]] \(retconned\) /)
})

test('pages cover the text exactly, within their size, and split no character', (t) => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom('word ', 'End. ', '\n\n', '海', '。', '😀', 'x'.repeat(90)), {
        maxLength: 900,
        size: 'max',
      }),
      fc.integer({ min: 50, max: 3000 }),
      (parts, tokens) => {
        const text = parts.join('')
        const pages = paginate(text, tokens).map(({ start, end }) => text.slice(start, end))
        return pages.join('') === text && pages.every((page) => page.isWellFormed() && page.length <= 6_001)
      },
    ),
    { seed: 1, numRuns: 200 },
  )
  t.pass('holds')
  t.end()
})

test('a whole note can be replaced only after every page has been read', async (t) => {
  const b = await book(server, { seed })
  const client = await b.client('auto')
  const replace = () => client.call('write_text', { note: 'Chapter 1', text: 'Short.', where: 'replace' })
  t.match(
    (await client.call('read', { note: 'Chapter 1' })).text,
    /\[Page 1 of 3\. For more, call again with page 2\.\]$/,
  )
  await client.call('read', { note: 'Chapter 1', page: 3 })
  t.match((await replace()).text, /Read every page/)
  for (const page of [2, 3]) await client.call('read', { note: 'Chapter 1', page })
  t.notOk((await replace()).isError)
  t.equal(await b.text('Chapter 1. The Quay'), 'Short.')
})

test('search finds what was typed a moment ago, and leaves out the trash', async (t) => {
  const b = await book(server, { seed })
  const client = await b.client('ask')
  const search = async () => (await client.call('search', { query: 'zeppelin' })).text
  t.match(await search(), /Nothing found/)
  await b.type('Mara Quill', ' She saw a Zeppelin.')
  t.match(await search(), /\[\[Mara Quill\]\].*Zeppelin/)
  await b.send({ type: 'note.trash', note: b.ids.Cast })
  t.match(await search(), /Nothing found/)
})

test('a new note joins its kind unless it is given a place', async (t) => {
  const b = await book(server, { seed })
  const client = await b.client('auto')
  await client.call('create_note', { title: 'Tom', kind: 'character', synopsis: null })
  await client.call('create_note', { title: 'Dawn', kind: 'scene', after: 'Chapter 1' })
  await client.call('move_note', { note: 'Mara', after: 'Tom' })
  const { story } = await b.read()
  const inside = (title) => story.children(b.ids[title]).map((note) => note.title)
  t.deepEqual(
    [inside('Cast'), inside('Book One')],
    [
      ['Tom', 'Mara Quill'],
      ['Chapter 1. The Quay', 'Dawn', 'Night'],
    ],
  )
})

test('several edits and every match, in one call; properties merge', async (t) => {
  const b = await book(server, { seed })
  const client = await b.client('auto')
  t.ok(
    (await client.call('edit_text', { note: 'The Reef', find: 'rocks', replace: 'weed' })).isError,
    'two matches need `all`',
  )
  await client.call('edit_text', {
    note: 'The Reef',
    find: 'rocks',
    replace: 'weed',
    all: true,
    more: [{ find: 'more', replace: 'yet more' }],
  })
  t.match(await b.text('Chapter 10: The Reef'), /, weed and yet more weed\.$/)
  await client.call('update_note', { note: 'Mara', properties: { age: 41, eyes: 'grey' } })
  await client.call('update_note', { note: 'Mara', properties: { eyes: '', hair: 'red' } })
  const { age, properties } = (await b.snapshot())[b.ids['Mara Quill']]
  t.deepEqual([age, properties], [41, { hair: 'red' }])
})

test('text that is only suggested counts for the model, and must be read before it is replaced', async (t) => {
  const b = await book(server, { seed })
  const [suggester, other] = [await b.client('suggest'), await b.client('auto')]
  t.match((await suggester.call('write_text', { note: 'Cast', text: 'One two three.' })).text, /has 3 words/)
  const replace = () => other.call('write_text', { note: 'Cast', text: 'Four.', where: 'replace' })
  t.match((await replace()).text, /Read every page/)
  t.match((await other.call('read', { note: 'Cast' })).text, /\(folder, 3 words\)/)
  t.notOk((await replace()).isError)
})

test('a note’s details are paged along with its text', async (t) => {
  const b = await book(server, { seed })
  const client = await b.client('auto')
  const properties = { past: 'tide '.repeat(1_900), future: 'reef '.repeat(1_900) }
  await client.call('update_note', { note: 'Mara', properties })
  const replace = () => client.call('write_text', { note: 'Mara', text: 'Gone.', where: 'replace' })
  const pages = []
  while (!pages.at(-1)?.includes('the last.]') && pages.length < 6) {
    t.ok((await replace()).isError)
    pages.push((await client.call('read', { note: 'Mara', page: pages.length + 1 })).text)
  }
  t.ok(pages.every((page) => page.length < 6_200))
  t.equal(pages.join(' ').match(/tide|reef|She keeps the light/g).length, 3_801)
  t.notOk((await replace()).isError)
})

test('a note goes exactly where it is put, also beside one that came back from the trash', async (t) => {
  for (const before of ['Tom', 'Mara Quill']) {
    const b = await book(server, { seed })
    const client = await b.client('auto')
    await b.send({ type: 'note.trash', note: b.ids['Mara Quill'] })
    await client.call('create_note', { title: 'Tom', kind: 'character', parent: 'Cast' })
    await b.send({ type: 'note.restore', note: b.ids['Mara Quill'] })
    const [first, second] = (await b.titles()).slice(-2)
    await client.call('move_note', { note: 'The Reef', before })
    const reef = 'Chapter 10: The Reef'
    t.deepEqual(
      (await b.titles()).slice(-3),
      before === first ? [reef, first, second] : [first, reef, second],
    )
  }
})

test('one call writes 60,000 characters at most, counting every match', async (t) => {
  const b = await book(server, { seed })
  const client = await b.client('auto')
  const before = await b.snapshot()
  const doubling = { find: 'light', replace: 'light light' }
  for (const given of [
    { note: 'Chapter 1', find: 'watch', replace: 'long '.repeat(100) },
    { note: 'Mara', ...doubling, more: Array(15).fill(doubling) },
  ]) {
    t.match((await client.call('edit_text', { ...given, all: true })).text, /60,?000 characters/)
  }
  t.deepEqual(await b.snapshot(), before)
})

test('an Auto edit of words that are only suggested stays a suggestion, and says so', async (t) => {
  const b = await book(server)
  const edit = async (mode, find, replace) =>
    (await (await b.client(mode)).call('edit_text', { note: 'Tom', find, replace })).text
  await edit('suggest', 'nets', 'sails')
  t.match(await edit('auto', 'sails', 'ropes'), /^Done, as a suggestion/)
  t.match(await edit('auto', 'He', 'Tom'), /^Done: /)
  t.deepEqual([await b.text('Tom'), await b.text('Tom', 'proposed')], ['Tom mends nets.', 'Tom mends ropes.'])
})
