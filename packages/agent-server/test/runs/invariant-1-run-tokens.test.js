import { decodeJwt, SignJWT } from 'jose'
import { secret } from '#src/db/secrets.js'
import { callTool, postMcp } from '../support/book.js'
import test from 'tape'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '1000' } })
test.onFinish(() => server.close())

const reply = (text) => ({
  type: 'reply',
  message: { role: 'assistant', text, calls: [] },
  usage: { input: 1, output: 1 },
})
const edit = { note: 'Tom', find: 'nets', replace: 'sails' }

test('a run token names its audience, run, person and expiry, and nothing it may do', async (t) => {
  const b = await book(server)
  const run = await b.run('suggest')
  const { exp, ...claims } = decodeJwt(run.grant.token)
  t.deepEqual(claims, { aud: 'inkwarden:run', run: run.id, attempt: 1, sub: b.owner.id })
  t.ok(exp * 1000 > Date.now())
})

test('a token with another key, audience or person, or past its time, is refused', async (t) => {
  const b = await book(server)
  const claims = decodeJwt((await b.run('auto')).grant.token)
  const key = await secret(server.database.sql, 'run-tokens')
  const sign = (changes, signingKey = key) =>
    new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(signingKey))
  t.notOk((await callTool(server.url, await sign({}), 'outline')).isError, 'the control works')
  for (const token of [
    await sign({}, 'x'.repeat(32)),
    await sign({ aud: 'other' }),
    await sign({ exp: 1 }),
    'inkw_nothing',
    'nonsense',
  ]) {
    t.equal((await failure(callTool(server.url, token, 'outline'))).status, 401)
  }
  t.ok((await callTool(server.url, await sign({ sub: (await server.person()).id }), 'outline')).isError)
})

test('a run token opens no other route, and a cookie opens neither of its two', async (t) => {
  const b = await book(server)
  const run = await b.run('auto')
  const headers = { authorization: `Bearer ${run.grant.token}`, 'content-type': 'application/json' }
  for (const [method, path] of [
    ['GET', `/api/projects/${b.projectId}`],
    ['GET', `/api/runs/${run.id}`],
    ['POST', `/api/projects/${b.projectId}/commands`],
    ['POST', `/api/projects/${b.projectId}/runs`],
    ['POST', `/api/runs/${run.id}/resume`],
    ['PUT', '/api/model'],
  ]) {
    const { status } = await fetch(server.url + path, {
      method,
      headers,
      body: method === 'GET' ? undefined : '{}',
    })
    t.ok(status === 401 || status === 403, `${method} ${path.replace(/[\w-]{36}/, 'ID')}`)
  }
  const { cookie } = b.owner
  t.equal((await postMcp(server.url, { cookie }, { method: 'tools/list' })).status, 401)
  t.equal((await fetch(`${server.url}/transcript`, { method: 'POST', headers: { cookie } })).status, 401)
})

test('the mode is the server’s record, whatever the call says', async (t) => {
  const b = await book(server)
  const ask = await b.run('ask')
  t.equal((await ask.call('edit_text', edit)).error, 'unknown_tool')
  t.equal((await ask.batch([['edit_text', edit]]))[0].error, 'unknown_tool')
  const suggest = await b.run('suggest')
  t.equal((await suggest.call('edit_text', { ...edit, mode: 'auto' })).error, 'bad_request')
  await suggest.call('edit_text', edit)
  t.equal(await b.text('Tom'), 'He mends nets.')
  t.equal(await b.text('Tom', 'proposed'), 'He mends sails.')
})

test('what a run has read is the server’s record, whatever its transcript says', async (t) => {
  const b = await book(server)
  const run = await b.run('auto')
  const replace = { note: 'Tom', text: 'He is gone.', where: 'replace' }
  await run.append({ type: 'result', result: { callId: 'a', text: 'He mends nets.', summary: 'Read “Tom”' } })
  t.equal((await run.call('write_text', replace)).error, 'unread')
  await run.call('read', { note: 'Tom' })
  await b.type('Tom', ' Well.')
  t.equal((await run.call('write_text', replace)).error, 'unread', 'it has changed since')
  await run.call('read', { note: 'Tom' })
  t.equal((await run.call('write_text', replace)).error, undefined)
  t.equal(await b.text('Tom'), 'He is gone.')
})

test('the server counts model calls against the mode’s cap', async (t) => {
  const b = await book(server)
  for (const [mode, cap] of Object.entries({ ask: 16, suggest: 30, auto: 40 })) {
    const run = await b.run(mode)
    t.equal(run.grant.setup.maxSteps, cap)
    await run.append(...Array.from({ length: cap }, () => reply('x')))
    t.equal((await failure(run.append(reply('x')))).code, 'run_over')
  }
})

test('a token dies with its run, and when the run is taken up again', async (t) => {
  const b = await book(server)
  const endings = {
    finish: (run) => run.finish(),
    stop: (run) => run.api('POST /api/runs/:run/stop'),
    resume: async (run) => run.api('POST /api/runs/:run/interrupt').then(run.resume),
  }
  for (const [name, end] of Object.entries(endings)) {
    const run = await b.run('auto')
    await end(run)
    t.equal((await run.call('edit_text', edit)).error, 'run_over', name)
    t.equal((await run.call('read', { note: 'Tom' })).error, 'run_over')
    t.equal((await failure(run.append(reply('x')))).code, 'run_over')
  }
  t.equal(await b.text('Tom', 'proposed'), 'He mends nets.')
})

test('a switch, a demotion or a lock takes effect in the middle of a run', async (t) => {
  const b = await book(server)
  const guest = await server.person()
  await server.share(b.owner, b.projectId, guest, 'editor')
  const run = await b.run('auto', { as: guest })
  const errors = async () => [
    (await run.call('read', { note: 'Tom' })).error,
    (await run.call('edit_text', edit)).error,
  ]
  const switches = [
    ['PATCH /api/projects/:project', {}],
    ['PATCH /api/workspaces/:workspace', { workspace: b.owner.workspaceId }],
  ]
  for (const [route, params] of switches) {
    await b.api(route, { params, body: { aiEnabled: false } })
    t.deepEqual(await errors(), ['ai_off', 'ai_off'])
    t.equal((await failure(b.run('ask'))).code, 'ai_off')
    await b.api(route, { params, body: { aiEnabled: true } })
  }
  await b.send({ type: 'note.lock', note: b.ids.Tom, locked: true })
  t.deepEqual(await errors(), [undefined, 'locked'])
  await b.api('PUT /api/projects/:project/people/:person', {
    params: { person: guest.id },
    body: { role: 'viewer' },
  })
  t.deepEqual(await errors(), ['forbidden', 'forbidden'])
  t.equal(await b.text('Tom', 'proposed'), 'He mends nets.')
})

test('a transcript takes each event once, and only well-formed ones', async (t) => {
  const b = await book(server)
  const run = await b.run('ask')
  const headers = { authorization: `Bearer ${run.grant.token}`, 'content-type': 'application/json' }
  const post = (body) =>
    fetch(`${server.url}/transcript`, { method: 'POST', headers, body: JSON.stringify(body) })
  const odd = 'a \u0000 and half a pair \ud83d'
  await post({ from: 0, events: [reply(odd)] })
  await post({ from: 0, events: [reply(odd), reply('b')] })
  t.equal((await post({ from: 9, events: [reply('c')] })).status, 409)
  t.equal((await post({ from: 2, events: [{ type: 'approve' }] })).status, 400)
  const { events, usage } = await run.get()
  t.deepEqual(events, [reply(odd), reply('b')])
  t.deepEqual(usage, { input: 2, output: 2 })
})

test('after a compaction a note must be read again before it is replaced', async (t) => {
  const b = await book(server)
  const run = await b.run('auto')
  const replace = () => run.call('write_text', { note: 'Tom', text: 'He is gone.', where: 'replace' })
  await run.call('read', { note: 'Tom' })
  await run.append({ type: 'compaction', messages: [{ role: 'user', text: 'Please.' }] })
  t.equal((await replace()).error, 'unread')
  t.deepEqual((await run.get()).noteIds, [b.ids.Tom])
  await run.call('read', { note: 'Tom' })
  t.equal((await replace()).error, undefined)
})
