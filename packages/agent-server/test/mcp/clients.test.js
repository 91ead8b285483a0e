import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { postMcp } from '../support/book.js'
import test from 'tape'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })
test.onFinish(() => server.close())

async function connect(t, b, mode) {
  const headers = { authorization: `Bearer ${(await b.client(mode)).token}` }
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(
    new StreamableHTTPClientTransport(new URL('/mcp', server.url), { requestInit: { headers } }),
  )
  t.teardown(() => client.close())
  return client
}

const runsOf = async (b) =>
  (
    await b.api('GET /api/chats/:chat', {
      params: { chat: (await b.api('GET /api/projects/:project/chats'))[0].id },
    })
  ).runs

test('the SDK’s own client lists and calls the tools; Ask lists only those that read', async (t) => {
  const b = await book(server)
  const names = async (client) => (await client.listTools()).tools.map(({ name }) => name)
  t.deepEqual(await names(await connect(t, b, 'ask')), ['outline', 'search', 'read'])
  const client = await connect(t, b, 'auto')
  t.deepEqual((await names(client)).slice(3), [
    'edit_text',
    'write_text',
    'create_note',
    'update_note',
    'move_note',
    'trash_note',
    'batch',
  ])
  const { content } = await client.callTool({
    name: 'edit_text',
    arguments: { note: 'The Key', find: '"It\'s not mine,"', replace: '"It\'s not yours,"' },
  })
  t.equal(content[0].text, 'Done: Edit “The Key”. The note has 12 words.')
  t.match(await b.text('The Key'), /“It’s not yours,” said Tom/)
})

test('a token’s calls form a run, which the person can undo; a pause starts the next', async (t) => {
  const b = await book(server)
  const client = await b.client('auto')
  const add = (note) => client.call('write_text', { note, text: 'More.' })
  await Promise.all([add('Tom'), add('Harbour'), client.call('read', { note: 'Mara' })])
  const [first, ...others] = await runsOf(b)
  t.deepEqual([first.place, first.cards.length, first.noteIds.length, others], ['outside', 2, 3, []])

  await server.database.sql
    .updateTable('runs')
    .set({ activeAt: new Date(Date.now() - 11 * 60_000) })
    .where('id', '=', first.id)
    .execute()
  await add('Scraps')
  t.equal((await runsOf(b)).length, 2)
  await b.api('POST /api/runs/:run/undo', { params: { run: first.id } })
  t.deepEqual(
    [await b.text('Tom'), await b.text('Harbour'), await b.text('Scraps')],
    ['He mends nets.', 'Tar and salt.', 'An old idea.\n\nMore.'],
  )
})

test('a gated call gives the card and a link, and the person answers in the app', async (t) => {
  const b = await book(server)
  const client = await b.client('auto')
  const given = { note: 'Scraps', idempotency_key: 'k' }
  const { text, isError } = await client.call('trash_note', given)
  const [{ cards, chatId }] = await runsOf(b)
  t.notOk(isError)
  t.ok(text.includes(`card ${cards[0].id} at ${server.url}/p/${b.projectId}?chat=${chatId}`), text)
  await b.answer(cards[0].id, true)
  t.equal((await client.call('trash_note', given)).text, 'Done: Trash “Scraps”.')
})

test('a malformed request gets a clear error and changes nothing', async (t) => {
  const b = await book(server)
  const before = await b.snapshot()
  const client = await b.client('auto')
  const broken = await postMcp(server.url, { authorization: `Bearer ${client.token}` }, '{"jsonrpc":')
  t.deepEqual([broken.status, (await broken.json()).error.code], [400, -32700])
  for (const [name, given, message] of [
    ['burn', {}, /no tool called “burn”. The tools are: outline/],
    ['edit_text', { find: 'a', replace: 'b' }, /^note is missing\. edit_text takes: note, find/],
    [
      'edit_text',
      { note: 'Mara Quilt', find: 'a', replace: 'b' },
      /No note is called “Mara Quilt”\. Did you mean “Mara Quill”/,
    ],
    ['write_text', { note: 'Tom', text: 'x', position: 'start' }, /no argument “position”/],
    ['write_text', { note: 'Tom', text: ' \n' }, /text cannot be empty/],
    ['write_text', { note: 'Tom', text: 'x'.repeat(60_001) }, /60000/],
    ['create_note', { title: 'A\u0000B', kind: 'note' }, /title must be one line/],
    ['create_note', { title: 'A', kind: 'poem' }, /kind.*"scene"/],
    ['update_note', { note: 'Tom' }, /Give a title/],
    ['update_note', { note: 'Tom', properties: { ' ': 'x' } }, /name cannot be empty/],
    ['update_note', { note: 'Tom', properties: { age: null } }, /properties\.age must be text/],
    ['update_note', { note: 'Tom', title: 'Tam', constructor: 'x' }, /no argument “constructor”/],
    ['move_note', { note: 'Tom' }, /Say where/],
    ['read', { note: 'Tom', page: 2 }, /only one page/],
    ['batch', { calls: 'all' }, /calls/],
  ]) {
    const { isError, text } = await client.call(name, given)
    t.ok(isError)
    t.match(text, message)
  }
  t.deepEqual(await b.snapshot(), before)
})

test('a token is refused once AI is off or its person is removed', async (t) => {
  const b = await book(server)
  const guest = await server.person()
  await server.share(b.owner, b.projectId, guest, 'editor')
  const [theirs, mine] = [await b.client('ask', guest), await b.client('ask')]
  t.notOk((await theirs.call('outline')).isError)
  await b.api('DELETE /api/projects/:project/people/:person', { params: { person: guest.id } })
  t.equal(
    await theirs.call('outline').then(
      ({ isError }) => isError,
      () => true,
    ),
    true,
  )
  await b.api('PATCH /api/projects/:project', { body: { aiEnabled: false } })
  t.match((await mine.call('outline')).text, /turned off for this project/)
  t.equal((await failure(b.api('GET /api/projects/:project/chats'))).code, 'ai_off')
})

test('asking again while a card waits gives the same card', async (t) => {
  const b = await book(server)
  const client = await b.client('suggest')
  const create = (title) => client.call('create_note', { title, kind: 'lore' })
  t.deepEqual(await create('Fog'), await create('Fog'))
  await create('Rain')
  t.equal((await runsOf(b))[0].cards.length, 2)
})

test('a client’s run does not hide the person’s own last run in that chat', async (t) => {
  const b = await book(server)
  const client = await b.client('auto')
  await client.call('outline')
  const [{ id, chatId }] = await runsOf(b)
  await b.run('auto', { chatId })
  await b.api('POST /api/runs/:run/stop', { params: { run: id } })
  await client.call('outline')
  t.equal((await failure(b.run('auto', { chatId })))?.code, 'run_active')
})

test('a call past the rate limit is told how long to wait', async (t) => {
  const strict = await testServer({ env: { RATE_LIMIT_FACTOR: '0.005' } })
  t.teardown(() => strict.close())
  const client = await (await book(strict)).client('ask')
  for (let sent = 0; sent < 2; sent++) await client.call('outline')
  t.match((await client.call('outline')).text, /Too many tool calls.* Try again in \d+ (second|minute)/)
})
