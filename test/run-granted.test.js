import { runGranted } from '@inkwarden/agent-client/mcp'
import { scriptedModel } from '@inkwarden/agent-client/testing'
import test from 'tape'
import { testServer } from '../packages/agent-server/test/support/server.js'
import { smallBook } from './support/room.js'

const server = await testServer()
test.onFinish(() => server.close())

const append = (note, text) => ({ name: 'write_text', arguments: { note, text } })
const done = { text: 'Done.' }

/** A run for a tab's loop, in a new project. */
async function granted(mode) {
  const { id, workspaceId, api } = await server.person()
  const { projects } = server.services.authority
  const provenance = { origin: 'person', trusted: true, ai: true }
  const project = await projects.create(id, workspaceId, { title: 'Ferry', notes: smallBook() }, provenance)
  await api('PUT /api/model', { body: { provider: 'ollama', baseUrl: server.url, model: 'scripted' } })
  const { run, grant } = await api('POST /api/projects/:project/runs', {
    params: { project },
    body: { message: 'Go', mode },
  })
  const params = { run: run.id }
  return {
    api,
    params,
    stored: () => api('GET /api/runs/:run', { params }),
    story: async () => JSON.stringify(await projects.contents(id, project)),
    loop: (model, options) => runGranted({ url: server.url, grant, model, ...options }),
  }
}

test('when answers are lost on the way back, everything is sent again and nothing is applied or stored twice', async (t) => {
  const { loop, stored, story } = await granted('auto')
  const lost = new Set()
  const credentials = new Set()
  async function flaky(url, init) {
    credentials.add(init.credentials)
    const response = await fetch(url, init)
    if (lost.has(url)) return response
    lost.add(url)
    await response.text()
    throw new TypeError('Failed to fetch')
  }
  const model = scriptedModel([
    { calls: [append('Arrival', 'Gulls cried.'), append('Breakfast', 'Toast.')] },
    done,
  ])
  const { outcome } = await loop(model, { fetch: flaky })
  const run = await stored()
  t.deepEqual([outcome, run.state, lost.size, [...credentials]], ['done', 'done', 2, ['omit']])
  t.deepEqual(
    run.cards.map((card) => card.lines.length),
    [2],
  )
  t.equal((await story()).split('Gulls cried.').length - 1, 1)
  t.equal(run.events.filter(({ type }) => type === 'reply').length, 2)
})

test('a run waits on its card, and goes on with the answer', async (t) => {
  const { loop, stored, api, params } = await granted('suggest')
  const model = scriptedModel([{ calls: [{ name: 'trash_note', arguments: { note: 'Mara' } }] }, done])
  t.equal((await loop(model)).outcome, 'waiting')
  const [card] = (await stored()).cards
  await api('POST /api/cards/:card/answer', { params: { card: card.id }, body: { allow: [true] } })
  const { grant } = await api('POST /api/runs/:run/resume', { params })
  t.equal((await loop(model, { grant })).outcome, 'done')
  t.deepEqual(
    model.requests[1].messages.map(({ role, failed }) => failed ?? role),
    ['user', 'assistant', 'tool'],
  )
})

test('a run that is stopped elsewhere ends, and still hands in its words and their cost', async (t) => {
  const { loop, stored, api, params } = await granted('ask')
  const model = scriptedModel(async ({ onEvent }) => {
    await api('POST /api/runs/:run/stop', { params })
    onEvent({ type: 'text', text: 'Once' })
    return new Promise(() => {})
  })
  t.equal((await loop(model)).outcome, 'stopped')
  const { events, usage } = await stored()
  t.deepEqual([events.at(-2).message.text, events.at(-1).outcome, usage.input > 0], ['Once', 'stopped', true])
})

test('an Ask run is offered no write tool, and a call to one never reaches the server', async (t) => {
  const { loop, story } = await granted('ask')
  const model = scriptedModel([{ calls: [append('Arrival', 'Gulls cried.')] }, done])
  t.equal((await loop(model)).outcome, 'done')
  t.notOk(model.requests[0].tools.some((tool) => tool.writes))
  t.match(model.requests[1].messages.at(-1).text, /no tool named write_text/)
  t.doesNotMatch(await story(), /Gulls/)
})

test('a refused token fails the run with the server’s reason', async (t) => {
  const setup = { instructions: '', tools: [], messages: [{ role: 'user', text: 'Go' }], maxSteps: 1 }
  const grant = { token: 'wrong', from: 0, setup }
  const { error } = await runGranted({ url: server.url, grant, model: scriptedModel([done]) })
  t.equal(error.code, 'unauthenticated')
})
