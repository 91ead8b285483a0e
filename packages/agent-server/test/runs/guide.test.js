import test from 'tape'
import { book } from '../support/book.js'
import { testServer } from '../support/server.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })

const filler = (count) =>
  Array.from({ length: count }, (_, line) => `The tide rose and fell, as it had ${line} times before.`).join(
    '\n\n',
  )
const b = await book(server, {
  seed: [
    [
      'Chapter 1. The Quay',
      'chapter',
      `${filler(300)}\n\nMr. Finch hid the deed in a biscuit tin. Nobody saw.\n\n${filler(300)}`,
    ],
    ['Chapter 2. The Reef', 'chapter', `${filler(100)}\n\nTom rowed a green dinghy out to the reef.`],
    ['Tom', 'character', 'He mends nets.'],
  ],
})
await b.api('PUT /api/model', {
  body: { provider: 'ollama', baseUrl: server.url, model: 'weak', guided: true },
})

test.onFinish(() => server.close())

async function guideFor(message, { mode = 'auto', open = 'Chapter 2. The Reef', ...rest } = {}) {
  return (await b.run(mode, { tour: false, message, openNote: b.ids[open], ...rest })).grant.setup.guide
}

test('a question can be answered from a note’s typed fields', async (t) => {
  await b.send({ type: 'note.update', note: b.ids.Tom, fields: { age: 41 } })
  t.match((await guideFor('What age is Tom?')).question, /\(Tom\) Age: 41\./)
})

test('every form fits the tool that it fills in', async (t) => {
  const { guide, tools } = (
    await b.run('auto', {
      tour: false,
      message: 'make the dinghy red',
      openNote: b.ids['Chapter 2. The Reef'],
    })
  ).grant.setup
  for (const { tool, schema, fixed } of Object.values(guide.changes).filter((form) => form.tool)) {
    const { properties } = tools.find(({ name }) => name === tool).parameters
    const unknown = Object.entries({ ...schema.properties, ...fixed }).filter(
      ([name, field]) =>
        !properties[name] || field.enum?.some((value) => properties[name].enum?.includes(value) === false),
    )
    t.deepEqual(unknown, [], tool)
  }
})

test('a question gets the passages that matter, not the chapter, and no forms', async (t) => {
  const { question, sort, changes } = await guideFor('Where is the deed hidden?')
  t.match(question, /\(Chapter 1\. The Quay\) .*Mr\. Finch hid the deed in a biscuit tin/)
  t.ok(question.length < 2_500)
  t.deepEqual([sort, changes], [undefined, {}])
  t.equal((await guideFor('Who owns the zeppelin?')).question, undefined)
  t.deepEqual((await guideFor('trash this', { mode: 'ask' })).changes, {})
})

test('an edit looks in the note that is named, else the open one, else the selection', async (t) => {
  const first = async (...given) => (await guideFor(...given)).changes.edit.passages[0]
  t.deepEqual(await first('in chapter 1 make the biscuit tin a teapot'), {
    text: 'Mr. Finch hid the deed in a biscuit tin.',
    arguments: { note: 'Chapter 1. The Quay' },
  })
  t.equal((await first('make the dinghy red')).text, 'Tom rowed a green dinghy out to the reef.')
  t.equal((await first('make it gloomier', { selection: 'out to the reef' })).text, 'out to the reef')
})

test('the note to change is fixed by the server wherever the request leaves no doubt', async (t) => {
  const note = async (action, message) => (await guideFor(message)).changes[action].fixed?.note
  t.equal(await note('trash', 'trash this note'), 'Chapter 2. The Reef')
  t.equal(await note('trash', 'get rid of Tom'), 'Tom')
  t.equal(
    await note('trash', 'get rid of the old draft'),
    undefined,
    'a trash never falls back on the open note',
  )
  t.equal(await note('add', 'add: Tom went home.'), 'Chapter 2. The Reef')
  t.equal(await note('add', 'add to Tom: He is forty.'), 'Tom')
  t.equal(await note('rename', 'call chapter 1 "Landfall"'), 'Chapter 1. The Quay')
})

test('a plain question needs no question mark, and a change may begin like one', async (t) => {
  const sorts = async (message) => (await guideFor(message)).sort !== undefined
  for (const message of [
    'how much did Tom pay',
    'where is the deed',
    'tell me about Tom',
    'did I name the dog',
  ])
    t.notOk(await sorts(message), message)
  for (const message of [
    'where it says green put red',
    'have Tom row faster',
    'can you make it red?',
    'how about a red dinghy',
  ])
    t.ok(await sorts(message), message)
})

test('dictated words are added as typed, and an order to write is not', async (t) => {
  const dictated = async (message) => (await guideFor(message)).changes.add.fixed.text
  t.equal(await dictated('add to Tom: He said, “No.” Then he left.'), 'He said, “No.” Then he left.')
  t.equal(await dictated('end it with "Nobody came." please'), 'Nobody came.')
  t.equal(await dictated('last line: "Nobody came."'), 'Nobody came.')
  for (const message of [
    'add a paragraph: Describe the storm.',
    'add a line where he says "Get out."',
    'add more: something about gulls',
  ])
    t.equal(await dictated(message), undefined, message)
})

test('a request that quotes the text cannot become a rename', async (t) => {
  const { rename } = (await guideFor('in ch one, biscuit tin -> teapot')).changes
  t.deepEqual([rename.tool, rename.passages[0].arguments.note], ['edit_text', 'Chapter 1. The Quay'])
})

test('after a no, a guided run has nothing left to try', async (t) => {
  const run = await b.run('auto', { tour: false, message: 'get rid of Tom' })
  await b.answer((await run.call('trash_note', { note: 'Tom' })).waitingOn, false)
  const { sort, question, changes, otherwise } = (await run.resume()).grant.setup.guide
  t.deepEqual([sort, question, changes, otherwise], [undefined, undefined, {}, 'Nothing was changed.'])
})

test('instructions and examples are the same bytes for every request', async (t) => {
  const guides = [await guideFor('Who is Tom?'), await guideFor('make the dinghy red', { mode: 'suggest' })]
  t.equal(
    new Set(guides.map(({ instructions, examples }) => JSON.stringify([instructions, examples]))).size,
    1,
  )
})
