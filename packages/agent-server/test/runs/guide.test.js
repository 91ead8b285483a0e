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

test('instructions and examples are the same bytes for every request', async (t) => {
  const guides = [await guideFor('Who is Tom?'), await guideFor('make the dinghy red', { mode: 'suggest' })]
  t.equal(
    new Set(guides.map(({ instructions, examples }) => JSON.stringify([instructions, examples]))).size,
    1,
  )
})
