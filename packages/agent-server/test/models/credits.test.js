import { randomUUID } from 'node:crypto'
import test from 'tape'
import { workspacePlan } from '#src/cli/plan.js'
import { creditsFor, creditsOf } from '#src/models/credits.js'
import { failure } from '../support/server.js'
import { model, sharedDatabase, writer } from './support.js'

const serve = await sharedDatabase(test)

/** A turn that reports 2,000 tokens in and 300 out: 4 credits. */
const answer = {
  frames: [{ message: { content: 'Yes.' }, done: true, prompt_eval_count: 2_000, eval_count: 300 }],
}

async function hosted(t, env = {}) {
  const endpoint = await model(t, () => answer)
  const house = {
    AI_PROVIDER: 'ollama',
    AI_BASE_URL: endpoint.url,
    AI_MODEL_AGENT: 'house',
    AI_API_KEY: 'sk-the-operators-key',
  }
  return { endpoint, server: await serve(t, { ...house, ...env }) }
}

const plan = ({ services }, person, plan) =>
  workspacePlan.run({ as: person.email, plan }, { services, print() {} })
const overview = (person, project = person.projectId) => person.api('GET /api/model', { query: { project } })
const usage = (person, query) => person.api('GET /api/model/usage', { query })

async function run({ services }, person, project = person.projectId) {
  const started = await person.api('POST /api/projects/:project/runs', {
    params: { project },
    body: { message: 'Is it lit?' },
  })
  return services.runs.follow(person.id, started.run.id, () => {})
}

function record({ services, database }, person, runId, source, input) {
  const entry = { userId: person.id, workspaceId: person.workspaceId, runId, model: 'house', source }
  return services.models.record(database.sql, { ...entry, usage: { input, output: 0 } })
}

test('a credit is a thousand tokens in or two hundred out, rounded up', (t) => {
  const costs = [
    [0, 0],
    [1, 0],
    [1_000, 0],
    [1_001, 0],
    [0, 200],
    [0, 201],
    [2_000, 300],
  ]
  t.deepEqual(
    costs.map(([input, output]) => creditsFor({ input, output })),
    [0, 1, 1, 2, 1, 2, 4],
  )
  t.end()
})

test('without plans: a person’s own model, else the instance’s, which may be private and costs nothing', async (t) => {
  const { server, endpoint } = await hosted(t)
  const ada = await writer(server)
  const instance = { source: 'instance', calledBy: 'server', provider: 'ollama', model: 'house' }
  t.deepEqual((await overview(ada)).choice, instance, 'named, without its address or key')
  t.equal((await run(server, ada)).state, 'done')
  t.equal(endpoint.requests[0].headers.authorization, 'Bearer sk-the-operators-key')
  const { entries, credits } = await usage(ada)
  const [{ id, createdAt, ...entry }] = entries
  t.deepEqual(entry, { model: 'house', source: 'instance', usage: { input: 2_000, output: 300 }, credits: 0 })
  t.equal(credits, undefined)

  await ada.api('PUT /api/model', { body: { provider: 'ollama', baseUrl: endpoint.url, model: 'mine' } })
  const { choice, fallback } = await overview(ada)
  t.deepEqual([choice.source, fallback], ['own', instance])
  const forced = await server.services.models.open(ada.id, ada.projectId, { instance: true })
  t.deepEqual([forced.choice.source, forced.model.name], ['instance', 'house'])
})

test('the operator can settle Guided for the instance’s model', async (t) => {
  for (const guided of [true, false]) {
    const { server } = await hosted(t, { AI_GUIDED: String(guided) })
    t.equal((await overview(await writer(server))).choice.guided, guided)
  }
})

test('with no instance model there is none', async (t) => {
  const server = await serve(t)
  const ada = await writer(server)
  t.equal((await overview(ada)).choice, null)
  const error = await failure(server.services.models.open(ada.id, ada.projectId, { instance: true }))
  t.match(error.remedy, /AI_PROVIDER and AI_MODEL_AGENT/)
})

test('a guest uses only their own model, even with a Pro workspace of their own', async (t) => {
  for (const env of [{}, { AI_PLANS: 'true' }]) {
    const { server, endpoint } = await hosted(t, env)
    const [ada, guest] = [await writer(server), await writer(server)]
    for (const person of [ada, guest]) await plan(server, person, 'pro')
    await server.share(ada, ada.projectId, guest, 'editor')
    t.equal((await overview(guest, ada.projectId)).choice, null)
    t.equal((await usage(guest, { project: ada.projectId })).credits, undefined)
    t.equal((await failure(run(server, guest, ada.projectId))).code, 'no_model')
    t.match((await failure(server.services.models.open(guest.id, ada.projectId))).message, /guest/)
    t.deepEqual(endpoint.seen, [])
    await guest.api('PUT /api/model', { body: { provider: 'ollama', baseUrl: endpoint.url, model: 'mine' } })
    t.equal((await overview(guest, ada.projectId)).choice.source, 'own')
  }
})

test('with plans, Pro’s members share its credits and Free has no model', async (t) => {
  const { server } = await hosted(t, { AI_PLANS: 'true' })
  const [ada, ben] = [await writer(server), await writer(server)]
  await server.share(ada, ada.projectId, ben, 'member')
  t.equal(await plan(server, ada), 'free')
  t.equal((await failure(run(server, ada))).code, 'no_model')

  t.match(await plan(server, ada, 'pro'), /^pro: 1500 of 1500 credits left until 1 /)
  t.equal((await overview(ben, ada.projectId)).choice.source, 'credits')
  t.equal((await overview(ben)).choice, null, 'in Pro’s projects only')
  await run(server, ada)
  await run(server, ben, ada.projectId)
  const { entries, credits } = await usage(ada)
  t.deepEqual(
    [entries.map((entry) => entry.credits), credits.left],
    [[4], 1_492],
    'each sees only their own runs',
  )

  t.equal(await plan(server, ada, 'free'), 'free')
  t.equal((await overview(ada)).choice, null)
})

test('spent credits say when they return, and none roll over', async (t) => {
  const { server, endpoint } = await hosted(t, { AI_PLANS: 'true' })
  const ada = await writer(server)
  await plan(server, ada, 'pro')
  await record(server, ada, randomUUID(), 'credits', 1_499_000)
  t.equal((await run(server, ada)).state, 'done', 'the last credit starts a run')
  const error = await failure(run(server, ada))
  t.equal(error.code, 'no_credits')
  t.match(error.message, /return on 1 \w+ \d{4}\.$/)
  t.equal(endpoint.requests.length, 1)

  const { sql } = server.database
  await sql
    .updateTable('usage')
    .set({ createdAt: new Date('2020-12-31T23:59:59Z') })
    .where('userId', '=', ada.id)
    .execute()
  const on = (moment) => creditsOf(sql, ada.workspaceId, new Date(moment))
  t.deepEqual(await on('2020-12-31T23:59:59Z'), {
    allowance: 1_500,
    left: 0,
    returnsAt: '2021-01-01T00:00:00.000Z',
  })
  t.equal((await on('2021-01-01T00:00:00Z')).left, 1_500)
  t.equal((await on('2021-03-01T00:00:00Z')).left, 1_500)
})

test('a run that fails or is stopped still costs what it used', async (t) => {
  const search = { function: { name: 'search', arguments: { query: 'lamp' } } }
  const first = { frames: [{ ...answer.frames[0], message: { tool_calls: [search] } }] }
  let reached
  const held = new Promise((resolve) => (reached = resolve))
  const turns = [
    () => first,
    () => ({ status: 400, body: { error: 'No.' } }),
    () => first,
    () => (reached(), { hold: new Promise(() => {}) }),
  ]
  const endpoint = await model(t, (_body, index) => turns[index]())
  const { server } = await hosted(t, { AI_PLANS: 'true', AI_BASE_URL: endpoint.url })
  const ada = await writer(server)
  await plan(server, ada, 'pro')
  t.equal((await run(server, ada)).state, 'failed')
  const params = { project: ada.projectId }
  const started = await ada.api('POST /api/projects/:project/runs', { params, body: { message: 'Again' } })
  await held
  await ada.api('POST /api/runs/:run/stop', { params: { run: started.run.id } })
  const { entries } = await usage(ada)
  t.deepEqual(
    entries.map(({ credits }) => credits >= 4),
    [true, true],
  )
})

test('a run is charged once for its totals, and only for the part that ran on credits', async (t) => {
  const { server } = await hosted(t, { AI_PLANS: 'true' })
  const ada = await writer(server)
  const runId = randomUUID()
  const charged = async (source, input) => {
    await record(server, ada, runId, source, input)
    return (await usage(ada)).entries.map(({ credits }) => credits)
  }
  t.deepEqual(await charged('credits', 400), [1])
  t.deepEqual(await charged('credits', 800), [1])
  t.deepEqual(await charged('credits', 3_000), [3])
  t.deepEqual(await charged('credits', 3_000), [3])
  t.deepEqual(await charged('own', 9_000), [3])
  t.deepEqual(await charged('credits', 11_000), [5])
})

test('the history comes in pages, newest first', async (t) => {
  const server = await serve(t)
  const ada = await writer(server)
  for (let input = 1; input <= 53; input++) await record(server, ada, randomUUID(), 'own', input)
  const first = await usage(ada)
  t.deepEqual([first.entries.length, first.entries[0].usage.input, first.more], [50, 53, true])
  const rest = await usage(ada, { before: first.entries.at(-1).id })
  t.deepEqual([rest.entries.map((entry) => entry.usage.input), rest.more], [[3, 2, 1], false])
  t.equal((await failure(usage(ada, { before: 'soon' }))).code, 'bad_request')
})
