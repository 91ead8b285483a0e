import { createModel } from '@inkwarden/agent-client'
import { runGranted } from '@inkwarden/agent-client/mcp'
import test from 'tape'
import { modelServer } from '../../../../test/support/model-server.js'
import { longJob } from '#src/runs/jobs/long-job.js'
import { book } from '../support/book.js'
import { call, director, jobsOf, lastUserText, promised } from '../support/jobs.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer({ env: { AI_ALLOW_PRIVATE_URLS: 'true', RATE_LIMIT_FACTOR: '1000' } })
test.onFinish(() => server.close())

async function scripted(t, script, on = server) {
  const model = await modelServer(director(script))
  t.teardown(() => model.close())
  const b = await book(on)
  await b.api('PUT /api/model', { body: { provider: 'ollama', baseUrl: model.url, model: 'scripted' } })
  return { b, model, ...jobsOf(b) }
}

const scene = (title, text) => call('create_note', { title, kind: 'scene', text })
const states = (job) => job.steps.map(({ kind, state }) => `${kind} ${state}`)

test('a job waits to be started, runs each step alone, and is undone as one', async (t) => {
  const { b, model, plan, on, until } = await scripted(t, {
    'Write Fog': [[scene('Fog', 'It came.')], [call('write_text', { note: 'Fog', text: 'It stayed.' })]],
    'Mend Tom': [
      [call('edit_text', { note: 'Tom', find: 'nets', replace: 'sails' })],
      [call('trash_note', { note: 'Scraps' })],
    ],
  })
  const before = await b.snapshot()
  const { id, state } = await plan('suggest', ['Write Fog', 'Mend Tom'])
  t.deepEqual([state, model.requests.length], ['planned', 0])
  t.equal((await failure(on(id, 'GET', '', { as: await joined(b) }))).code, 'not_found', 'it is private')

  await on(id, 'POST', '/start')
  const job = await until(id, 'done')
  t.deepEqual(
    job.steps.map(({ noteIds }) => noteIds.length),
    [1, 1],
  )
  const fog = job.steps[0].noteIds[0]
  t.equal(await b.text(fog), 'It came.\n\nIt stayed.', 'its own notes are written without asking')
  t.deepEqual(
    [await b.text('Tom'), await b.text('Tom', 'proposed')],
    ['He mends nets.', 'He mends sails.'],
    'existing text gets suggestions',
  )
  t.match(model.requests.at(-1).messages.at(-1).content, /A job cannot trash/)
  t.match(lastUserText(model.requests.at(-1)), /1\. \(done\) Create the scene “Fog”.*\n2\. \(NOW\) Mend Tom/)
  t.equal((await b.api('GET /api/projects/:project/chats')).length, 1, 'its steps are no chats')

  const after = await b.snapshot()
  t.deepEqual((await on(id, 'POST', '/undo')).left, [])
  t.deepEqual([await b.snapshot(), (await on(id, 'GET')).undone], [before, true])
  await on(id, 'POST', '/redo')
  await on(id, 'DELETE')
  t.deepEqual([await b.snapshot(), await b.api('GET /api/projects/:project/jobs')], [after, []])
})

async function joined(b, role = 'editor') {
  const person = await b.server.person('Ben')
  await b.server.share(b.owner, b.projectId, person, role)
  return person
}

test('Pause waits for the step in flight, and a failed step pauses with its reason', async (t) => {
  const [begun, held] = [promised(), promised()]
  let broken = true
  const { plan, on, until } = await scripted(t, {
    One: [() => (begun.resolve(), { text: 'Done.', hold: held })],
    Two: [
      () => (broken ? { status: 404, body: { error: "model 'scripted' not found" } } : { text: 'Done.' }),
    ],
  })
  const { id } = await plan('auto', ['One', 'Two'])
  await on(id, 'POST', '/start')
  await begun
  t.equal((await on(id, 'POST', '/pause')).state, 'pausing')
  t.equal((await failure(on(id, 'DELETE'))).code, 'run_active')
  held.resolve()
  t.deepEqual(states(await until(id, 'paused')), ['work done', 'work pending'])
  await on(id, 'POST', '/start')
  const failed = await until(id, 'paused')
  t.deepEqual(states(failed), ['work done', 'work failed'])
  t.match(failed.problem.message, /scripted/)
  broken = false
  await on(id, 'POST', '/start')
  t.equal((await until(id, 'done')).problem, undefined)
})

test('a fault in the server pauses a job, where trying again would go on for ever', async (t) => {
  const { plan, on, until } = await scripted(t, {})
  const { id } = await plan('auto', ['One'])
  longJob.finish = ({ job }) => {
    job.branchId = 'unstored'
    throw new TypeError('A fault.')
  }
  await on(id, 'POST', '/start')
  const paused = await until(id, 'paused').finally(() => delete longJob.finish)
  t.deepEqual([paused.problem.code, states(paused)], ['internal', ['work failed']])
  await on(id, 'POST', '/start')
  t.deepEqual(states(await until(id, 'done')), ['work done'])
})

test('a step that cannot go on after its card ends its run, so that it is never run twice', async (t) => {
  const { b, plan, on, until } = await scripted(t, {
    Brief: [[call('write_text', { note: 'Story brief', text: 'No rain.' })]],
  })
  const { id } = await plan('auto', ['Brief'])
  await on(id, 'POST', '/start')
  const { steps } = await until(id, ({ waiting }) => waiting)
  const [[card]] = Object.values(await on(id, 'GET', '/cards'))
  await b.api('DELETE /api/model')
  await b.answer(card.id, true)
  const { job } = await on(id, 'POST', '/next', { body: {} })
  t.deepEqual([job.state, job.problem.code], ['paused', 'no_model'])
  t.deepEqual(job.steps[0].run, { ...steps[0].run, state: 'stopped' })
})

test('a job planned after untrusted text asks, and goes on once it is answered', async (t) => {
  const { b, plan, on, until } = await scripted(t, { Write: [[scene('Fog')]] })
  await b.send({ type: 'note.update', note: b.ids.Scraps, fields: { kind: 'research' } })
  const { id } = await plan('auto', ['Write'], (run) => run.call('read', { note: 'Scraps' }))
  await on(id, 'POST', '/start')
  await until(id, ({ steps }) => steps[0].run?.state === 'waiting')
  t.notOk((await b.titles()).includes('Fog'))
  const [[card]] = Object.values(await on(id, 'GET', '/cards'))
  await b.answer(card.id, true)
  await until(id, 'done')
  t.ok((await b.titles()).includes('Fog'))
})

test('one tab at a time runs a step, and a rerun after it closes repeats nothing', async (t) => {
  const inTabs = await testServer({ database: server.database })
  t.teardown(() => inTabs.close())
  const { b, model, plan, on } = await scripted(
    t,
    {
      Write: [[scene('Fog', 'Again.'), scene('Rain')], [call('write_text', { note: 'Fog', text: 'Twice.' })]],
    },
    inTabs,
  )
  const { id } = await plan('auto', ['Write'])
  await on(id, 'POST', '/start')
  const offers = await Promise.all([1, 2, 3].map(() => on(id, 'POST', '/next', { body: {} })))
  const [{ started }, ...others] = offers.filter((offer) => offer.started)
  t.deepEqual(others, [])
  const first = b.loop(started)
  await first.call('create_note', { title: 'Fog', kind: 'scene', text: 'It came.' })
  await first.api('POST /api/runs/:run/interrupt')

  const { grant } = (await on(id, 'POST', '/next', { body: {} })).started
  t.match(grant.setup.messages[0].text, /Look at what exists first.*\nCreate the scene “Fog”/)
  t.equal(
    (await first.call('create_note', { title: 'Late', kind: 'note' })).error,
    'run_over',
    'the old tab has lost its lease',
  )
  await runGranted({
    url: inTabs.url,
    grant,
    model: createModel({ provider: 'ollama', baseUrl: model.url, model: 'scripted' }),
  })
  const { job } = await on(id, 'POST', '/next', { body: {} })
  t.deepEqual(
    [job.state, (await b.titles()).filter((title) => /Fog|Rain/.test(title))],
    ['done', ['Fog', 'Rain']],
  )
  t.equal(
    await b.text(job.steps[0].noteIds[0]),
    'It came.',
    'it may not add to what it wrote without reading it',
  )
})

const phases = (...titles) => ({
  text: JSON.stringify({ phases: titles.map((title) => ({ title, instruction: `Do ${title}` })) }),
})

test('the desk answers a question from main, and works on a task on a branch', async (t) => {
  const [begun, held] = [promised(), promised()]
  const plans = [phases('Fog', 'Rain'), phases('Fog', 'Snow')]
  const { b, model, on, until } = await scripted(t, {
    sort: (text) => ({ text: text.includes('?') ? 'I am not sure.' : '{"kind":"task"}' }),
    plan: () => plans.shift(),
    'Who is Tom?': [{ text: 'He mends nets.' }],
    'Do Fog': [
      [scene('Fog', 'It came.'), call('trash_note', { note: 'Scraps' })],
      () => (begun.resolve(), { text: 'Done.', hold: held }),
    ],
    'Do Snow': [[scene('Snow')]],
  })
  const main = await b.snapshot()
  const { id } = await b.api('POST /api/projects/:project/desks', { body: { message: 'Who is Tom?' } })
  const answered = await until(id, 'done')
  t.deepEqual(
    [states(answered), answered.steps[2].answer, answered.branch],
    [['message done', 'sort done', 'answer done'], 'He mends nets.', undefined],
  )

  await on(id, 'POST', '/messages', { body: { message: 'Add weather.' } })
  await begun
  const { branch } = await on(id, 'POST', '/messages', { body: { message: 'Snow, not rain.' } })
  t.match(branch.name, /^agent\/run-\w{8}$/)
  const onBranch = (route, body, as) =>
    b.api(`POST /api/projects/:project/branches/:branch/${route}`, {
      params: { branch: branch.id },
      body,
      as,
    })
  t.equal((await failure(onBranch('merge', {}))).code, 'run_active')
  held.resolve()
  const job = await until(id, 'done')
  t.deepEqual(
    job.steps.slice(3).map(({ kind, title }) => (kind === 'work' ? title : kind)),
    ['message', 'sort', 'plan', 'Fog', 'message', 'plan', 'Snow'],
  )
  t.match(
    lastUserText(model.requests.findLast(({ format }) => format)),
    /Phase “Fog” is done: Create the scene “Fog”.*Trash “Scraps”.*\nThe writer: Snow, not rain\.[^]*Rain: Do Rain/,
  )
  t.deepEqual(await b.snapshot(), main, 'main is untouched')

  const ben = await joined(b)
  t.deepEqual(
    (await on(id, 'GET', '', { as: ben })).steps.filter(({ run }) => run),
    [],
    'another editor sees the thread, and not the runs',
  )
  t.equal(
    (await failure(on(id, 'POST', '/messages', { as: ben, body: { message: 'Hail.' } }))).code,
    'forbidden',
  )
  t.equal((await failure(on(id, 'GET', '', { as: await joined(b, 'commenter') }))).code, 'forbidden')
  const { checkpoints, handEdits } = await onBranch('review', {}, ben)
  t.deepEqual([checkpoints.map(({ name }) => name), handEdits], [['Start', 'Fog', 'Snow'], []])
  t.deepEqual(await onBranch('rewind', { checkpoint: checkpoints[1].id }), { rewound: true })
  t.deepEqual(
    Object.keys(await on(id, 'GET', '/cards')),
    [job.steps.find(({ title }) => title === 'Fog').id],
    'the ledger loses the rewound phase',
  )

  const { card } = await onBranch('merge', {})
  t.deepEqual(
    (await b.titles()).filter((title) => /Fog|Snow|Scraps/.test(title)),
    ['Fog'],
  )
  t.deepEqual((await on(id, 'GET')).branch.card, { id: card.id, state: 'applied' })
  await b.api('POST /api/cards/:card/undo', { params: { card: card.id } })
  t.deepEqual(await b.snapshot(), main)
})

test('Resume takes up a request that was stopped while it was being planned', async (t) => {
  const begun = promised()
  const plans = [() => (begun.resolve(), { text: '{', hold: promised() }), () => phases('Fog')]
  const { b, on, until } = await scripted(t, { plan: () => plans.shift()() })
  const { id } = await b.api('POST /api/projects/:project/desks', { body: { message: 'Fog.', task: true } })
  await begun
  await on(id, 'POST', '/stop')
  await on(id, 'POST', '/start')
  t.deepEqual(states(await until(id, 'done')), ['message done', 'plan stopped', 'plan done', 'work done'])
})

test('Stop ends a phase at once, and the budget ends a desk that would never finish', async (t) => {
  const begun = promised()
  let count = 0
  const { b, on, until } = await scripted(t, {
    plan: () => phases(`Part ${++count}`, 'More'),
    'Do Part 1': [[scene('Fog')], () => (begun.resolve(), { text: 'And', hold: promised() })],
  })
  const { id } = await b.api('POST /api/projects/:project/desks', {
    body: { message: 'Go on for ever.', task: true },
  })
  await begun
  const stopped = await on(id, 'POST', '/stop', { as: await joined(b) })
  t.deepEqual(
    [stopped.state, states(stopped)],
    ['paused', ['message done', 'plan done', 'work stopped', 'work pending']],
  )
  t.ok(stopped.steps[2].checkpoint)
  await on(id, 'POST', '/start')
  const { steps } = await until(id, 'done')
  t.deepEqual(
    [steps.filter(({ kind, run }) => kind === 'work' && run).length, steps.at(-1).state],
    [10, 'pending'],
  )
})
