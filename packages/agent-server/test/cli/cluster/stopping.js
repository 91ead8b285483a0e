import { once } from 'node:events'
import { request } from 'node:http'
import { json } from 'node:stream/consumers'
import test from 'tape'
import { addressOf, noteClient } from '../../collab/clients.js'
import { call, director, promised } from '../../support/jobs.js'
import { eventsOf, front, images, newBook, nginx, one, script, two } from './stage.js'

const scene = (title) => call('create_note', { title, kind: 'scene' })

test('a stopping server says so, ends its streams and hands over its editors, runs and jobs', async (t) => {
  const b = await newBook(t)
  const stepHeld = promised()
  let stopped = false
  const held = (then) => () => (stopped ? then : { text: 'The tide', hold: promised() })
  const play = director({
    'Describe the harbour': [held({ text: 'Done.' })],
    One: [[scene('Fog')], () => (stepHeld.resolve(), held({ calls: [scene('Rain')] })())],
    Two: [[scene('Snow')]],
  })
  script.play = (body) => (body.tools?.length ? play(body) : held()())

  const run = await b.start(one, 'Describe the harbour')
  await b.runOnce(one, run, ({ events }) => events.length > 0)
  await b.send({ type: 'job.plan', title: 'Weather', steps: ['One', 'Two'] })
  const [{ id: job }] = await b.on(one)('GET /api/projects/:project/jobs')
  await b.on(one)('POST /api/jobs/:job/start', { job })
  await stepHeld
  images.turns.push({ hold: promised() })
  const streams = await Promise.all([
    b.stream(one, 'Arrival', 'inline', { action: 'continue', before: 'The ferry' }),
    b.stream(one, 'Tom', 'tries', { prompt: 'A man mending nets' }),
    images.next(),
  ])
  // nginx takes its servers in turn, so each gets an editor.
  const address = await addressOf(b, 'Arrival')
  const editors = [
    await noteClient(t, front.url, b.owner, address),
    await noteClient(t, front.url, b.owner, address),
  ]

  one.kill('SIGTERM')
  await one.printed(/"msg":"stopping"/)
  const health = await fetch(`${one.url}/healthz`)
  t.deepEqual([health.status, await health.json()], [503, { ok: false, reason: 'stopping' }])
  t.equal((await b.on(one)('GET /api/session')).state, 'signed-in', 'it serves during its notice')

  let keys = 0
  const typing = setInterval(() => editors.forEach((editor, index) => editor.type('§', index)) ?? keys++, 5)
  stopped = true
  const { code } = await one.kill('SIGINT').finally(() => clearInterval(typing))
  t.equal(code, 0)
  for (const response of streams.slice(0, 2))
    t.equal((await eventsOf(response)).at(-1).error?.code, 'server_unreachable')

  if (nginx)
    t.deepEqual(
      editors.map(({ closes }) => closes.length > 0).sort(),
      [false, true],
      'one editor had to move',
    )
  for (const editor of editors) {
    await editor.until(() => editor.provider.synced)
    t.equal((await editor.save()).type, 'saved')
  }
  t.equal((await b.text('Arrival')).match(/§/g).length, 2 * keys)

  t.equal((await b.api('GET /api/runs/:run', { params: { run } })).state, 'interrupted')
  await b.api('POST /api/runs/:run/resume', { params: { run } })
  await b.runOnce(two, run, 'done')
  await b.until(two, async () => (await b.on(two)('GET /api/jobs/:job', { job })).state === 'done')
  t.deepEqual((await b.titles()).filter((title) => /Fog|Rain|Snow/.test(title)).sort(), [
    'Fog',
    'Rain',
    'Snow',
  ])
})

test('a request under way is answered before its server ends', async (t) => {
  const { owner } = await newBook(t)
  const headers = { cookie: owner.cookie, 'content-type': 'application/json', expect: '100-continue' }
  const sending = request(`${two.url}/api/workspaces/${owner.workspaceId}/projects`, {
    method: 'POST',
    headers,
  })
  await once(sending, 'continue')
  const ended = two.kill('SIGTERM')
  await two.printed(/"msg":"stopping"/)
  while (await fetch(`${two.url}/healthz`).catch(() => false));
  const [response] = await once(sending.end(JSON.stringify({ title: 'Undertow' })), 'response')
  t.ok((await json(response)).projectId)
  t.equal((await ended).code, 0)
})
