import test from 'tape'
import { hashToken } from '#src/accounts/credentials.js'
import { setupPath } from '#src/http/session-routes.js'
import { book } from '../support/book.js'
import { published } from '../support/bus.js'
import { apiClient, cookiesFrom, failure, post, testServer } from '../support/server.js'

const server = await testServer({
  env: { RATE_LIMIT_FACTOR: '0.2', TRUST_PROXY: 'loopback', LOG_LEVEL: 'silent' },
})
const { sql } = server.database
test.onFinish(() => server.close())

const password = 'caf\u00e9 au lait'
const account = (name) => ({ email: `${name}@example.com`, name, password })
const sessionOf = (cookie, url = server.url) => apiClient(url, { cookie })('GET /api/session')
const signIn = (body, headers) => post(`${server.url}/api/session`, body, headers)
/** As a proxy would pass on a sender's address. */
const from = (address) => ({ 'x-forwarded-for': address })
let owner

test('a malformed first account is refused and claims nothing', async (t) => {
  const error = await failure(
    server.api('POST /api/setup', { body: { ...account('ada'), password: 'short' } }),
  )
  t.match(error.message, /password needs at least 8 characters/)
  for (const weak of ['Password1', 'xyxyxyxyxy', 'Inkwarden2027!', 'ADA@example.com', 'ada-1815-12-10']) {
    const { message } = await failure(
      server.api('POST /api/setup', { body: { ...account('ada'), password: weak } }),
    )
    t.match(message, /easy to guess/, weak)
  }
  t.deepEqual(await server.api('GET /api/session'), { state: 'new' })
})

test('of several first visits at once, one becomes the owner and gets the sample', async (t) => {
  const responses = await Promise.all(
    ['ada', 'ben', 'cy'].map((name) => post(`${server.url}/api/setup`, account(name))),
  )
  t.deepEqual(responses.map(({ status }) => status).sort(), [200, 409, 409])
  const winner = responses.find(({ ok }) => ok)
  const { person, workspaces, projects } = await sessionOf(cookiesFrom(winner))
  owner = person
  t.deepEqual(
    workspaces.map(({ role, aiEnabled }) => [role, aiEnabled]),
    [['owner', false]],
  )
  t.deepEqual(
    projects.map(({ id }) => id),
    [(await winner.json()).projectId],
  )
  for (const table of ['users', 'workspaces', 'projects']) {
    t.equal((await sql.selectFrom(table).selectAll().execute()).length, 1, `one row in ${table}`)
  }
  t.deepEqual(await server.api('GET /api/session'), { state: 'signed-out' })
})

test('signing in gives a cookie that scripts cannot read and the database does not hold', async (t) => {
  const response = await signIn({
    email: ` ${owner.email.toUpperCase()}`,
    password: password.normalize('NFD'),
  })
  for (const each of response.headers.getSetCookie()) t.match(each, /; HttpOnly; SameSite=Lax$/)
  const cookie = cookiesFrom(response)
  t.deepEqual((await sessionOf(cookie)).person, owner)
  const stored = await Promise.all(
    ['sessions', 'users'].map((table) => sql.selectFrom(table).selectAll().execute()),
  )
  t.notOk(JSON.stringify(stored).includes(cookie.split(/[=;]/)[1]))
  t.match(stored[1][0].passwordHash, /^scrypt\$/)
})

test('a wrong password and an unknown address get the same answer', async (t) => {
  const wrong = await signIn({ email: owner.email, password: 'not this one' })
  const unknown = await signIn({ email: 'nobody@example.com', password })
  t.equal(wrong.status, 401)
  t.deepEqual(await wrong.json(), await unknown.json())
})

test('guessing is throttled for that account and network alone', async (t) => {
  const { email, password: right } = await server.person()
  await Promise.all(
    Array.from({ length: 2 }, (_, host) => signIn({ email, password: 'a guess' }, from(`2001:db8::${host}`))),
  )
  const refused = await signIn({ email, password: right }, from('2001:db8::9'))
  t.equal(refused.status, 429)
  t.ok(Number(refused.headers.get('retry-after')) > 0)
  t.ok((await signIn({ email: owner.email, password }, from('2001:db8::9'))).ok)
  t.ok((await signIn({ email, password: right }, from('2001:db8:1::9'))).ok)
})

test('guessing from many networks closes an account to new browsers, and not to its owner’s', async (t) => {
  const { email, password } = await server.person()
  const own = { cookie: cookiesFrom(await signIn({ email, password })) }
  const another = {
    cookie: cookiesFrom(await signIn({ email: owner.email, password: account('').password })),
  }
  const { rates } = server.services
  // All but two are counted without the cost of a hash.
  for (let { left } = await rates.allowance('account', hashToken(email)); left > 2; left--)
    await rates.consume('account', hashToken(email))
  const statuses = []
  for (const host of [1, 2, 3])
    statuses.push((await signIn({ email, password: 'a guess' }, from(`192.0.2.${host}`))).status)
  t.deepEqual(statuses, [401, 401, 429])
  t.equal((await signIn({ email, password }, another)).status, 429, 'another account’s pass is none')
  t.equal((await signIn({ email, password }, own)).status, 200)
})

test('a sign-in that a change of password overtakes starts no session', async (t) => {
  const { accounts } = server.services
  const { id, password } = await server.person()
  const proof = await accounts.confirm(id, password)
  await accounts.setPassword(id, 'quite another password')
  t.equal((await failure(accounts.sessions.start(id, proof)))?.code, 'wrong_password')
})

test('a person sees their sessions, and ending them ends a copy of their own and its run token', async (t) => {
  const b = await book(server)
  const { id, password, cookie, api } = b.owner
  await server.services.accounts.sessions.start(id, { address: '192.0.2.7' })
  const listed = async (api) =>
    (await api('GET /api/account/sessions')).map(({ address, current }) => [address, current])
  t.deepEqual(await listed(api), [
    ['192.0.2.7', false],
    [undefined, true],
  ])
  const run = await b.run('ask')
  const end = (current) =>
    fetch(`${server.url}/api/account/sessions`, {
      method: 'DELETE',
      headers: { cookie, 'content-type': 'application/json' },
      body: JSON.stringify({ current }),
    })
  t.equal((await end('a guess')).status, 401)
  const renewed = apiClient(server.url, { cookie: cookiesFrom(await end(password)) })
  t.deepEqual(await listed(renewed), [['127.0.0.1', true]])
  t.deepEqual(await api('GET /api/session'), { state: 'signed-out' })
  t.equal((await run.call('outline', {})).error, 'run_over')

  const client = await b.client('ask')
  await server.services.accounts.shutOut(id)
  t.deepEqual(
    [(await renewed('GET /api/session')).state, (await failure(client.call('outline'))).status],
    ['signed-out', 401],
  )
})

test('security events are logged with who and where, and nothing that was typed', async (t) => {
  const { log } = server.services
  const [person, lines] = [await server.person(), []]
  const logged = new Promise((resolve) => {
    const keep = (line) => line.security && lines.push(JSON.parse(JSON.stringify(line))) === 3 && resolve()
    Object.assign(log, { info: keep, warn: keep })
  })
  await signIn({ email: person.email, password: 'a guess' }, from('192.0.2.9'))
  await failure(person.api('POST /api/invitations/:code', { params: { code: 'a-code' } }))
  await failure(
    person.api('GET /api/projects/:project/search', {
      params: { project: person.id },
      query: { q: 'a word' },
    }),
  )
  await logged
  const by = { userId: person.id, outcome: 'not_found', ip: '127.0.0.1' }
  t.deepEqual(lines, [
    {
      security: 'sign-in',
      outcome: 'wrong_password',
      route: 'POST /api/session',
      account: person.id,
      ip: '192.0.2.9',
    },
    { security: 'joining', route: 'POST /api/invitations/:code', ...by },
    { security: 'refusal', route: 'GET /api/projects/:project/search', ids: [person.id], ...by },
  ])
})

test('signing out ends the session on the server and tells open sockets', async (t) => {
  const person = await server.person()
  const messages = await published(server.database, () => person.api('DELETE /api/session'))
  t.deepEqual(messages, [{ type: 'access', userId: person.id }])
  t.deepEqual(await person.api('GET /api/session'), { state: 'signed-out' })
})

test('a session is renewed by use for 90 days, and not once it has expired', async (t) => {
  const person = await server.person()
  const expireIn = (hours) =>
    sql
      .updateTable('sessions')
      .set({ expiresAt: new Date(Date.now() + hours * 3_600_000) })
      .where('userId', '=', person.id)
      .execute()
  await expireIn(1)
  const response = await fetch(`${server.url}/api/session`, { headers: { cookie: person.cookie } })
  t.equal(cookiesFrom(response), person.cookie)
  const { expiresAt } = await sql
    .selectFrom('sessions')
    .selectAll()
    .where('userId', '=', person.id)
    .executeTakeFirst()
  t.equal(Math.round((expiresAt - Date.now()) / 86_400_000), 30)
  const aged = sql.updateTable('sessions').where('userId', '=', person.id)
  await aged.set({ createdAt: new Date(Date.now() - 91 * 86_400_000) }).execute()
  await expireIn(1)
  await person.api('GET /api/session')
  t.deepEqual(await person.api('GET /api/session'), { state: 'signed-out' })
  await aged.set({ createdAt: new Date() }).execute()
  await expireIn(-1)
  t.deepEqual(await person.api('GET /api/session'), { state: 'signed-out' })
})

test('a published server is claimed only through its set-up link, and keeps its own cookie', async (t) => {
  const other = await testServer({ env: { PUBLIC_URL: 'https://write.example.com' } })
  t.teardown(() => other.close())
  const claimVia = async (path) => {
    const visit = await fetch(other.url + path, { redirect: 'manual' })
    return post(`${other.url}/api/setup`, account('dee'), { cookie: cookiesFrom(visit) })
  }
  t.equal((await claimVia('/healthz')).status, 403)
  t.equal((await claimVia('/setup/a-guess')).status, 403)
  const claimed = await claimVia(await setupPath(other.services))
  t.match(claimed.headers.getSetCookie()[0], /^__Host-.*; Path=\/;.*; Secure/)
  t.equal(await setupPath(other.services), undefined)

  const here = await server.person()
  const jar = `${here.cookie}; ${cookiesFrom(claimed)}`
  t.equal((await sessionOf(jar)).person.id, here.id)
  t.equal((await sessionOf(jar, other.url)).person.name, 'dee')
})
