import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import test from 'tape'
import { WebSocket } from 'ws'
import { scratchFolder } from '../support/folder.js'
import { failure, post, testServer } from '../support/server.js'

const appDirectory = join(scratchFolder(), '.hidden', 'build')
mkdirSync(join(appDirectory, '_app/immutable'), { recursive: true })
writeFileSync(join(appDirectory, 'index.html'), '<p>The app</p>')
writeFileSync(join(appDirectory, '_app/immutable/start.js'), '')

const server = await testServer({ appDirectory, env: { LOG_LEVEL: 'silent' } })
const { url, services } = server

const person = await server.person()
const { cookie } = person
const creation = { origin: 'person', trusted: true, ai: true }
const projectId = await services.authority.projects.create(
  person.id,
  person.workspaceId,
  { title: 'Quay', notes: [] },
  creation,
)
const { token } = await services.accounts.connections.create(person.id, {
  projectIds: [projectId],
  name: 'Test',
  mode: 'auto',
})
const projects = `${url}/api/workspaces/${person.workspaceId}/projects`
const refusal = async (response) => [response.status, (await response.json()).error.code]

test.onFinish(() => server.close())

test('a bearer token is refused however it or the path is spelt, and a proxy’s password is not', async (t) => {
  t.equal(
    (await fetch(`${url}/API/session`, { headers: { cookie, authorization: `bearer ${token}` } })).status,
    403,
  )
  t.ok(
    (await fetch(`${url}/api/projects/${projectId}`, { headers: { cookie, authorization: 'Basic eDp5' } }))
      .ok,
  )
})

test('another origin is refused on the API, on MCP and on sockets', async (t) => {
  const origin = 'https://other.example'
  t.deepEqual(await refusal(await post(projects, { title: 'Forged' }, { cookie, origin })), [
    403,
    'bad_origin',
  ])
  for (const path of ['/mcp', '/transcript']) {
    const response = await post(url + path, {}, { authorization: `Bearer ${token}`, origin })
    t.deepEqual(await refusal(response), [403, 'bad_origin'], path)
  }
  const open = (headers) =>
    new WebSocket(`${url}/ws/projects/${projectId}`, { headers: { cookie, ...headers } })
  t.match(String(await once(open({ origin }), 'error')), /403/)
  t.match(String(await once(open({ host: 'rebound.example' }), 'error')), /403/)
  t.equal((await once(open({ authorization: `Bearer ${token}` }), 'close'))[0], 4401)
  t.equal((await person.api('GET /api/session')).projects.length, 1)
})

test('a link from another site reaches the app, and not the API', async (t) => {
  const status = async (path, site) =>
    (await fetch(url + path, { headers: { cookie, 'sec-fetch-site': site } })).status
  const sites = ['cross-site', 'same-site', 'same-origin', 'none']
  const each = (path) => Promise.all(sites.map((site) => status(path, site)))
  t.deepEqual(await each(`/api/projects/${projectId}`), [403, 403, 200, 200])
  t.deepEqual(await each(`/p/${projectId}`), [200, 200, 200, 200])
})

test('whatever is not the app can neither run nor be framed, sniffed or embedded', async (t) => {
  for (const path of ['/api/session', '/api/nothing', '/mcp', '/mcp/authorize', '/healthz']) {
    const { headers } = await fetch(url + path)
    t.match(headers.get('content-security-policy'), /^default-src 'none';.*frame-ancestors 'none'/, path)
    t.deepEqual(
      ['x-content-type-options', 'cross-origin-resource-policy', 'referrer-policy'].map((name) =>
        headers.get(name),
      ),
      ['nosniff', 'same-origin', 'no-referrer'],
    )
  }
})

test('an unknown host name gets only the health check', async (t) => {
  const statuses = []
  for (const path of ['/', '/api/session', '/mcp', '/healthz']) {
    const [response] = await once(get(url + path, { headers: { host: 'rebound.example' } }), 'response')
    statuses.push(response.resume().statusCode)
  }
  t.deepEqual(statuses, [403, 403, 403, 200])
})

test('a faulty request is told what is wrong', async (t) => {
  const send = async (address, body, type = 'application/json') => {
    const response = await fetch(address, { method: 'POST', headers: { cookie, 'content-type': type }, body })
    return `${response.status} ${(await response.json()).error.message}`
  }
  t.match(await send(projects, '{"title": '), /^400 The body is not valid JSON/)
  t.match(await send(projects, '{"title": "Form"}', 'text/plain'), /^400 The body must be JSON/)
  t.match(await send(projects, '{}'), /^400 title is missing/)
  t.match(await send(projects, '[]'), /^400 /)
  t.match(await send(projects, JSON.stringify({ title: 'x'.repeat(9e6) })), /^413 .*8,388,608 bytes/)
  t.match(
    await send(`${url}/api/session`, JSON.stringify({ email: 'x'.repeat(20_000) })),
    /^413 .*16,384 bytes/,
  )
  t.match(await send(`${url}/api/invitations/%E0%A4`, '{}'), /^400 /)
  t.match(await send(`${url}/api/nothing`, '{}'), /^404 /)
})

test('an unexpected failure keeps its detail to the log', async (t) => {
  const { overview } = services.accounts
  services.accounts.overview = () => Promise.reject(new Error('a private detail'))
  t.teardown(() => (services.accounts.overview = overview))
  const error = await failure(person.api('GET /api/session'))
  t.deepEqual([error.status, error.code], [500, 'internal'])
  t.doesNotMatch(error.message, /private/)
})

test('pages fall back to the app, and files and API paths do not', async (t) => {
  for (const path of ['/', `/p/${projectId}?chat=1`, '/join/a.code']) {
    const page = await fetch(url + path)
    t.deepEqual([await page.text(), page.headers.get('cache-control')], ['<p>The app</p>', 'no-cache'], path)
    t.equal(
      page.headers.get('content-security-policy'),
      "base-uri 'none'; object-src 'none'; frame-ancestors 'none'",
    )
  }
  t.match((await fetch(`${url}/_app/immutable/start.js`)).headers.get('cache-control'), /immutable/)
  t.equal((await fetch(`${url}/api/session`)).headers.get('cache-control'), 'no-store')
  for (const path of ['/_app/immutable/gone.js', '/api/nothing', '/.well-known/openid-configuration']) {
    t.deepEqual(await refusal(await fetch(url + path)), [404, 'not_found'], path)
  }
})

test('the health check fails without its database', async (t) => {
  await server.database.close()
  t.equal((await fetch(`${url}/healthz`)).status, 503)
})
