import { once } from 'node:events'
import express from 'express'
import test from 'tape'
import { WebSocket } from 'ws'
import { createInkwarden, readSettings } from '#src/index.js'
import { testDatabase } from '../support/database.js'
import { apiClient, failure } from '../support/server.js'

const database = await testDatabase()
const inkwarden = await createInkwarden({
  database,
  settings: readSettings({}),
  authenticate: ({ headers }) => headers['x-email'] && { email: headers['x-email'], name: headers['x-name'] },
})
const server = express()
  .use(express.json())
  .use('/writing', inkwarden.app)
  .get('/writing/about', (_request, response) => response.send('The host’s own page'))
  .listen(0, '127.0.0.1')
server.on('upgrade', (request, socket, head) => {
  if (!inkwarden.upgrade(request, socket, head)) socket.end('HTTP/1.1 418 The host’s own\r\n\r\n')
})
await once(server, 'listening')
const url = `http://127.0.0.1:${server.address().port}/writing`
const as = (email, name = 'Ada') => apiClient(url, { 'x-email': email, 'x-name': name })

test('the host’s sign-in replaces set-up and passwords', async (t) => {
  const visitor = apiClient(url)
  t.deepEqual(await visitor('GET /api/session'), { state: 'signed-out' })
  const body = { email: 'ada@example.com', name: 'Not Ada', password: 'a long password' }
  t.equal((await failure(visitor('POST /api/setup', { body }))).code, 'forbidden')
  t.equal((await failure(visitor('POST /api/session', { body }))).code, 'forbidden')
})

test('a person is made once, however many requests come first, and follows their name', async (t) => {
  const sessions = await Promise.all(
    Array.from({ length: 6 }, () => as('Ada@example.com')('GET /api/session')),
  )
  t.equal(new Set(sessions.map(({ person }) => person.id)).size, 1)
  const { person, workspaces } = await as('ada@example.com', 'Ada L')('GET /api/session')
  t.deepEqual(person, { id: sessions[0].person.id, email: 'ada@example.com', name: 'Ada L' })
  t.deepEqual(
    workspaces.map(({ role }) => role),
    ['owner'],
  )
  t.equal((await as('ben@example.com', '')('GET /api/session')).person.name, 'ben')
})

test('routes, links and sockets work under the prefix', async (t) => {
  const ada = as('ada@example.com')
  const [{ id: workspace }] = (await ada('GET /api/session')).workspaces
  const { projectId } = await ada('POST /api/workspaces/:workspace/projects', {
    params: { workspace },
    body: { title: 'Quay' },
  })
  const params = { project: projectId }
  t.equal((await failure(as('ben@example.com')('GET /api/projects/:project', { params }))).code, 'not_found')
  const invitation = await ada('POST /api/projects/:project/invitations', {
    params,
    body: { role: 'editor' },
  })
  t.ok(invitation.url.startsWith(`${url}/join/`))

  const socket = new WebSocket(`${url}/ws/projects/${projectId}`, {
    headers: { 'x-email': 'ada@example.com' },
  })
  t.equal(JSON.parse((await once(socket, 'message'))[0]).type, 'access')
  socket.close()
})

test('the host’s own routes and sockets are left alone', async (t) => {
  const page = await fetch(`${url}/about`, { headers: { origin: 'https://other.example' } })
  t.deepEqual([await page.text(), page.headers.get('x-frame-options')], ['The host’s own page', null])
  t.match(String(await once(new WebSocket(`${url}/live`), 'error')), /418/)
})

test('closing leaves the host’s database open', async (t) => {
  server.close()
  await inkwarden.close()
  t.equal((await database.sql.selectFrom('users').select('id').execute()).length, 2)
  await database.close()
})
