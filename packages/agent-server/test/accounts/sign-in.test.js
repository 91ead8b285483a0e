import test from 'tape'
import { setupPath } from '#src/http/session-routes.js'
import { published } from '../support/bus.js'
import { apiClient, cookiesFrom, failure, post, testServer } from '../support/server.js'

const server = await testServer({ env: { RATE_LIMIT_FACTOR: '0.2' } })
const { sql } = server.database
test.onFinish(() => server.close())

const password = 'caf\u00e9 au lait'
const account = (name) => ({ email: `${name}@example.com`, name, password })
const sessionOf = (cookie, url = server.url) => apiClient(url, { cookie })('GET /api/session')
const signIn = (body) => post(`${server.url}/api/session`, body)
let owner

test('a malformed first account is refused and claims nothing', async (t) => {
  const error = await failure(
    server.api('POST /api/setup', { body: { ...account('ada'), password: 'short' } }),
  )
  t.match(error.message, /password needs at least 8 characters/)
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
  t.match(response.headers.get('set-cookie'), /; HttpOnly; SameSite=Lax$/)
  const cookie = cookiesFrom(response)
  t.deepEqual((await sessionOf(cookie)).person, owner)
  const stored = await Promise.all(
    ['sessions', 'users'].map((table) => sql.selectFrom(table).selectAll().execute()),
  )
  t.notOk(JSON.stringify(stored).includes(cookie.split('=')[1]))
  t.match(stored[1][0].passwordHash, /^scrypt\$/)
})

test('a wrong password and an unknown address get the same answer', async (t) => {
  const wrong = await signIn({ email: owner.email, password: 'not this one' })
  const unknown = await signIn({ email: 'nobody@example.com', password })
  t.equal(wrong.status, 401)
  t.deepEqual(await wrong.json(), await unknown.json())
})

test('guessing is throttled for that account alone', async (t) => {
  const { email, password: right } = await server.person()
  await Promise.all(Array.from({ length: 4 }, () => signIn({ email, password: 'a guess' })))
  const refused = await signIn({ email, password: right })
  t.equal(refused.status, 429)
  t.ok(Number(refused.headers.get('retry-after')) > 0)
  t.ok((await signIn({ email: owner.email, password })).ok)
})

test('signing out ends the session on the server and tells open sockets', async (t) => {
  const person = await server.person()
  const messages = await published(server.database, () => person.api('DELETE /api/session'))
  t.deepEqual(messages, [{ type: 'access', userId: person.id }])
  t.deepEqual(await person.api('GET /api/session'), { state: 'signed-out' })
})

test('a session is renewed by use, and not once it has expired', async (t) => {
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
  t.match(claimed.headers.getSetCookie()[0], /; Secure/)
  t.equal(await setupPath(other.services), undefined)

  const here = await server.person()
  const jar = `${here.cookie}; ${cookiesFrom(claimed)}`
  t.equal((await sessionOf(jar)).person.id, here.id)
  t.equal((await sessionOf(jar, other.url)).person.name, 'dee')
})
