import test from 'tape'
import { addressOf, guest, noteClient } from '../../collab/clients.js'
import { callTool } from '../../support/book.js'
import { call, director, promised } from '../../support/jobs.js'
import { signIn } from '../../support/oauth-client.js'
import { picture } from '../../support/picture.js'
import { apiClient, cookiesFrom, failure, post } from '../../support/server.js'
import { eventsOf, front, newBook, one, publicUrl, script, two } from './stage.js'

test('one server’s set-up link works on the other, and makes one owner', async (t) => {
  const [, path] = await one.printed(/open \S+(\/setup\/\S+)\n/)
  const cookie = cookiesFrom(await fetch(two.url + path, { redirect: 'manual' }))
  const claim = ({ url }, index, headers = { cookie }) =>
    post(
      `${url}/api/setup`,
      { name: 'Ada', email: `ada${index}@example.com`, password: 'lamps along the quay' },
      headers,
    )
  if (front.url === publicUrl) t.equal((await claim(front, 0, {})).status, 403, 'not without it')
  const answers = await Promise.all([claim(one, 1), claim(two, 2)])
  t.deepEqual(answers.map(({ ok }) => ok).sort(), [false, true])
  const session = { cookie: cookiesFrom(answers.find(({ ok }) => ok)) }
  for (const { url } of [one, two])
    t.equal((await apiClient(url, session)('GET /api/session')).state, 'signed-in')
})

test('typing and cursors cross, and so do a demotion, a removal and a sign-out', async (t) => {
  const b = await newBook(t)
  const [address, ben] = [await addressOf(b, 'Arrival'), await guest(b, 'editor')]
  const [here, there] = [
    await noteClient(t, one.url, b.owner, address),
    await noteClient(t, two.url, ben, address),
  ]
  here.type(' Gulls rose.', 0)
  there.type(' Nine burned.', 1)
  await there.until(() => there.text(0).endsWith('Gulls rose.'))
  await here.until(() => here.text(1).endsWith('Nine burned.'))
  here.point(3)
  there.point(5)
  await Promise.all([there.sees('Ada@3'), here.sees('Ben@5')])

  await b.on(one)('PUT /api/projects/:project/people/:person', { person: ben.id }, { role: 'viewer' })
  t.equal(await there.until(there.readOnly), 'forbidden')
  await b.on(one)('DELETE /api/projects/:project/people/:person', { person: ben.id })
  t.equal(await there.until(() => there.closes[0]), 4404)
  await b.on(two)('DELETE /api/session')
  t.equal(await here.until(() => here.closes[0]), 4401)
})

test('a run on one server is followed and stopped from the other', async (t) => {
  const b = await newBook(t)
  const asked = promised()
  script.play = (body) => (asked.resolve({ body }), { text: 'The tide turned', hold: promised() })
  const run = await b.start(one, 'Describe the harbour')
  await b.runOnce(two, run, ({ events }) => events.some(({ text }) => text?.includes('tide')))
  await b.on(two)('POST /api/runs/:run/stop', { run })
  await (
    await asked
  ).body.closed
  t.equal((await b.on(one)('GET /api/runs/:run', { run })).state, 'stopped')
})

test('a card answered on both servers at once applies once, and its run goes on', async (t) => {
  const b = await newBook(t)
  script.play = director({ 'Bin the scraps': [[call('trash_note', { note: 'Scraps' })]] })
  const run = await b.start(one, 'Bin the scraps')
  const { cards } = await b.runOnce(two, run, ({ events }) => events.at(-1)?.outcome === 'waiting')
  const answer = (server) =>
    failure(b.on(server)('POST /api/cards/:card/answer', { card: cards[0].id }, { allow: [true] }))
  const refusals = await Promise.all([one, two].map(answer))
  t.deepEqual(refusals.map((error) => error?.code).sort(), ['already_answered', undefined])
  await b.runOnce(two, run, 'done')
  t.notOk((await b.titles()).includes('Scraps'))
})

test('each step of OAuth may reach another server, and a revoked token stops on both', async (t) => {
  const b = await newBook(t)
  let turn = 0
  const byTurns = (url, init) => fetch(String(url).replace(publicUrl, [one, two][turn++ % 2].url), init)
  const consent = async (url) => {
    const page = await fetch(url.replace(publicUrl, one.url), { redirect: 'manual' })
    const request = new URL(page.headers.get('location')).searchParams.get('request')
    return (await b.on(two)('POST /api/consent', {}, { request, allow: { projectIds: [b.projectId] } }))
      .redirect
  }
  const { client, held } = await signIn(`${publicUrl}/mcp`, consent, { fetch: byTurns })
  await client.close()
  const read = ({ url }) => callTool(url, held.tokens.access_token, 'read', { note: 'Harbour' })
  for (const server of [one, two]) t.match((await read(server)).text, /Tar and salt/)

  const { connections } = await b.on(one)('GET /api/connections')
  await b.on(one)('DELETE /api/connections/:connection', { connection: connections[0].id })
  for (const server of [two, one]) t.equal((await failure(read(server)))?.status, 401)
})

test('what one server imports or generates, the other exports and serves', async (t) => {
  const b = await newBook(t)
  const headers = { cookie: b.owner.cookie }
  const body = new FormData()
  body.append('file', new Blob(['# Fog\n\nThe lighthouse was dark.']), 'Undertow.md')
  const imports = `${one.url}/api/workspaces/${b.owner.workspaceId}/imports?own=true`
  const { projectId } = await (await fetch(imports, { method: 'POST', headers, body })).json()
  const exported = await fetch(`${two.url}/api/projects/${projectId}/export?format=md`, { headers })
  t.match(await exported.text(), /The lighthouse was dark/)

  const { asset } = (
    await eventsOf(await b.stream(one, 'Tom', 'tries', { prompt: 'A man mending nets' }))
  ).at(-1)
  const served = await fetch(`${two.url}/api/projects/${b.projectId}/assets/${asset}`, { headers })
  t.deepEqual(Buffer.from(await served.arrayBuffer()), picture(1))
})
