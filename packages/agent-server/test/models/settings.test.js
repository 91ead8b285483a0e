import test from 'tape'
import { failure } from '../support/server.js'
import { able, model, sharedDatabase, writer } from './support.js'

const serve = await sharedDatabase(test)
const privately = { AI_ALLOW_PRIVATE_URLS: 'true' }
const apiKey = 'sk-lighthouse-keeper-1234'

const save = (person, body) => person.api('PUT /api/model', { body })
const choiceOf = async (person) => (await person.api('GET /api/model')).choice
const at = (server) => ({ provider: 'compatible', baseUrl: `${server.url}/v1`, model: 'scripted' })
const rowOf = (server, person) =>
  server.database.sql
    .selectFrom('modelSettings')
    .selectAll()
    .where('userId', '=', person.id)
    .executeTakeFirst()

/** The key that a run of this person's would send to `endpoint`. */
async function keySent(server, person, endpoint) {
  const { model } = await server.services.models.open(person.id, person.projectId)
  await model.reply({ messages: [{ role: 'user', text: 'Hello' }] })
  return endpoint.requests.at(-1).headers.authorization
}

test('every route refuses a person who can use AI nowhere', async (t) => {
  const server = await serve(t, privately)
  const endpoint = await model(t, able)
  const body = at(endpoint)
  const calls = [
    ['GET /api/model'],
    ['PUT /api/model', { body }],
    ['DELETE /api/model'],
    ['GET /api/model/usage'],
    ['GET /api/model/caller', { query: { url: body.baseUrl } }],
    ...['list', 'guidance', 'test'].map((name) => [`POST /api/model/${name}`, { body }]),
  ]
  const refusals = async (api) => [
    ...new Set(await Promise.all(calls.map(async (call) => (await failure(api(...call)))?.code))),
  ]

  const owner = await writer(server)
  const reader = await writer(server, { ai: false })
  t.deepEqual(await refusals(server.api), ['unauthenticated'])
  t.deepEqual(await refusals(reader.api), ['ai_off'], 'both switches off')
  await server.share(owner, owner.projectId, reader, 'commenter')
  t.deepEqual(await refusals(reader.api), ['ai_off'], 'a commenter where it is on')
  const off = { body: { aiEnabled: false } }
  await owner.api('PATCH /api/workspaces/:workspace', { params: { workspace: owner.workspaceId }, ...off })
  t.deepEqual(await refusals(owner.api), ['ai_off'], 'the workspace’s switch off')
  const other = await writer(server)
  await other.api('PATCH /api/projects/:project', { params: { project: other.projectId }, ...off })
  t.deepEqual(await refusals(other.api), ['ai_off'], 'the project’s switch off')
  t.deepEqual(endpoint.seen, [])
})

test('with a project named, that project’s rules apply', async (t) => {
  const server = await serve(t)
  const [ada, ben] = [await writer(server), await writer(server)]
  const ask = () => failure(ben.api('GET /api/model', { query: { project: ada.projectId } }))
  t.equal((await ask()).code, 'not_found')
  await server.share(ada, ada.projectId, ben, 'viewer')
  t.equal((await ask()).code, 'forbidden')
  t.equal((await failure(ben.api('GET /api/model/usage', { query: { project: 'x' } }))).code, 'not_found')
})

test('a key is stored sealed, shown by its ending, and sent with a run', async (t) => {
  const server = await serve(t, privately)
  const endpoint = await model(t, able)
  const ada = await writer(server)
  const settings = {
    ...at(endpoint),
    fastModel: 'quick',
    contextTokens: 8_192,
    guided: true,
    guidedReason: 'small',
  }
  const saved = await save(ada, { ...settings, apiKey: ` ${apiKey}\n` })
  const expected = { ...settings, source: 'own', calledBy: 'server', keyEnding: '1234' }
  t.deepEqual(saved.choice, expected)
  t.deepEqual(await choiceOf(ada), expected)
  t.notOk(JSON.stringify(await rowOf(server, ada)).includes('lighthouse'))
  t.equal(await keySent(server, ada, endpoint), `Bearer ${apiKey}`)

  t.equal(
    (await save(ada, { ...at(endpoint), apiKey: 'tiny' })).choice.keyEnding,
    '',
    'none of a short key is shown',
  )
  await ada.api('DELETE /api/model')
  t.equal(await choiceOf(ada), null)
  t.equal(await rowOf(server, ada), undefined)
})

test('a saved key goes only to the address that it was saved for', async (t) => {
  const server = await serve(t, privately)
  const [first, second] = [await model(t, able), await model(t, able)]
  const ada = await writer(server)
  await save(ada, { ...at(first), apiKey })
  await save(ada, { ...at(first), baseUrl: `${first.url}/v1/`, model: 'another' })
  t.equal(await keySent(server, ada, first), `Bearer ${apiKey}`, 'kept for the same address')

  await ada.api('POST /api/model/test', { body: at(first) })
  t.equal(first.requests.at(-1).headers.authorization, `Bearer ${apiKey}`, 'Test uses it there')
  await ada.api('POST /api/model/test', { body: at(second) })
  t.equal((await save(ada, at(second))).choice.keyEnding, undefined)
  await keySent(server, ada, second)
  t.deepEqual(
    second.requests.map(({ headers }) => headers.authorization),
    [undefined, undefined, undefined],
    'and nowhere else',
  )

  await save(ada, { ...at(first), apiKey })
  await save(ada, { ...at(first), apiKey: '' })
  t.equal(await keySent(server, ada, first), undefined, 'an empty key clears it')
})

test('a row that is copied or redirected does not decrypt, and a new key mends it', async (t) => {
  const server = await serve(t, privately)
  const [first, second] = [await model(t, able), await model(t, able)]
  const [ada, ben] = [await writer(server), await writer(server)]
  await save(ada, { ...at(first), apiKey })
  const row = await rowOf(server, ada)
  const { sql } = server.database
  await sql
    .insertInto('modelSettings')
    .values({ ...row, userId: ben.id, settings: JSON.stringify(row.settings) })
    .execute()
  const moved = JSON.stringify({ ...row.settings, ...at(second) })
  await sql.updateTable('modelSettings').set({ settings: moved }).where('userId', '=', ada.id).execute()
  for (const person of [ben, ada])
    t.match((await failure(keySent(server, person, first))).message, /cannot be decrypted/)
  t.deepEqual([first.seen, second.seen], [[], []])
  await save(ben, { ...at(first), apiKey: 'sk-a-key-of-his-own' })
  t.equal(await keySent(server, ben, first), 'Bearer sk-a-key-of-his-own')
})

test('a local address is the browser’s: the server takes no key for it and never calls it', async (t) => {
  const endpoint = await model(t, able)
  // Being the operator's address too does not open it to a person's own settings.
  const server = await serve(t, {
    AI_PROVIDER: 'compatible',
    AI_BASE_URL: `${endpoint.url}/v1`,
    AI_MODEL_AGENT: 'house',
  })
  const ada = await writer(server)
  const body = at(endpoint)
  t.deepEqual(await ada.api('GET /api/model/caller', { query: { url: endpoint.url } }), {
    calledBy: 'browser',
  })
  t.match((await failure(save(ada, { ...body, apiKey }))).message, /stays in the browser/)
  t.equal((await save(ada, body)).choice.calledBy, 'browser')
  t.equal((await failure(keySent(server, ada, endpoint))).code, 'address_refused')
  for (const name of ['list', 'guidance', 'test']) {
    t.equal((await failure(ada.api(`POST /api/model/${name}`, { body }))).code, 'address_refused', name)
  }
  t.deepEqual(endpoint.seen, [])
})

test('an address saved while private ones were allowed is refused once they are not', async (t) => {
  const endpoint = await model(t, able)
  const ada = await writer(await serve(t, privately))
  await save(ada, at(endpoint))
  t.equal((await failure(keySent(await serve(t), ada, endpoint))).code, 'address_refused')
  t.deepEqual(endpoint.seen, [])
})

test('bad settings are refused with their cause, and the saved ones stay', async (t) => {
  const server = await serve(t)
  const ada = await writer(server)
  // Saving makes no request, to the provider or to a name server.
  const good = { provider: 'anthropic', model: 'a-model', apiKey }
  const { choice } = await save(ada, good)
  t.equal(choice.calledBy, 'server')
  const refusals = [
    [{ provider: 'openai', apiKey: undefined }, /OpenAI needs an API key/],
    [{ baseUrl: 'http://ada:hunter2@localhost' }, /^baseUrl cannot hold a name or password/],
    [{ baseUrl: 'localhost:11434' }, /^baseUrl must be a full address/],
    [{ apiKey: 'sk-two\nlines' }, /^apiKey can hold only ASCII/],
    [{ model: ' ' }, /^model cannot be empty/],
    [{ model: 'a\u0000b' }, /control characters/],
    [{ contextTokens: 10 }, /at least 1,024/],
    [{ provider: 'other' }, /^provider/],
  ]
  for (const [change, reason] of refusals)
    t.match((await failure(save(ada, { ...good, ...change }))).message, reason)
  t.deepEqual(await choiceOf(ada), choice)

  const bare = await writer(await serve(t, { AI_KEY_SECRET: '' }))
  t.match((await failure(save(bare, good))).message, /AI_KEY_SECRET is not set/)
})

test('the server lists, judges and tests a model that it calls', async (t) => {
  const ada = await writer(await serve(t, privately))
  const endpoint = await model(t, able, { routes: { '/api/show': { capabilities: ['completion'] } } })
  t.deepEqual(await ada.api('POST /api/model/list', { body: at(endpoint) }), { models: ['scripted'] })
  const ollama = { provider: 'ollama', baseUrl: endpoint.url, model: 'scripted' }
  t.deepEqual(await ada.api('POST /api/model/guidance', { body: ollama }), { guided: 'no-tools' })
  t.equal(endpoint.requests.length, 0, 'no tokens so far')
  const { checks, guided } = await ada.api('POST /api/model/test', { body: at(endpoint) })
  t.deepEqual([checks.map(({ result }) => result), guided], [['passed', 'passed', 'passed'], false])
  t.equal(await choiceOf(ada), null, 'Test saves nothing')
})

test('a refused key is reported without being repeated, and is not a lost session', async (t) => {
  const ada = await writer(await serve(t, privately))
  const endpoint = await model(t, () => ({
    status: 401,
    body: { error: { message: `Incorrect API key: ${apiKey}` } },
  }))
  const error = await failure(ada.api('POST /api/model/test', { body: { ...at(endpoint), apiKey } }))
  t.deepEqual([error.code, error.status], ['model_key_refused', 502])
  t.notOk(error.message.includes(apiKey))
})

test('giving up on a test stops the model', async (t) => {
  const server = await serve(t, privately)
  const ada = await writer(server)
  const stop = new AbortController()
  const endpoint = await model(t, () => (stop.abort(), { text: 'rea', hold: new Promise(() => {}) }))
  const headers = { cookie: ada.cookie, 'content-type': 'application/json' }
  const init = { method: 'POST', headers, body: JSON.stringify(at(endpoint)), signal: stop.signal }
  t.equal((await failure(fetch(`${server.url}/api/model/test`, init))).name, 'AbortError')
  await endpoint.requests[0].closed
  t.equal(endpoint.requests.length, 1)
})

test('12 tests and 30 saves are allowed, then the wait is given', async (t) => {
  const server = await serve(t, privately)
  const [ada, ben] = [await writer(server), await writer(server)]
  const body = at(await model(t, able))
  for (const [name, allowed] of [
    ['POST /api/model/test', 12],
    ['PUT /api/model', 30],
  ]) {
    for (let use = 0; use < allowed; use++) await ada.api(name, { body })
    const error = await failure(ada.api(name, { body }))
    t.equal(error.code, 'rate_limited', name)
    t.ok(error.retryAfter > 0)
    t.equal(await failure(ben.api(name, { body })), undefined, 'someone else is unaffected')
  }
})
