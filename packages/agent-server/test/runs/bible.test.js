import test from 'tape'
import { modelServer } from '../../../../test/support/model-server.js'
import { book } from '../support/book.js'
import { jobsOf, lastUserText, promised } from '../support/jobs.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer({ env: { AI_ALLOW_PRIVATE_URLS: 'true', RATE_LIMIT_FACTOR: '1000' } })
test.onFinish(() => server.close())

const seed = [
  [
    'Landfall',
    'chapter',
    'On 3 March 1889 Mara Quill came to *Port Ennor*.\n\n“Old Tom Ash died in 1880,” said Dr. Lund.',
  ],
  ['The Quay', 'chapter', 'It was 1890. On the quay Tom Ash mended nets, and Mara watched.'],
  ['Mara', 'character', ''],
]
const replies = {
  'On 3 March': {
    characters: [
      { name: 'Mara Quill', mention: 'Mara Quill came to', present: true },
      { name: 'Tom Ash', mention: 'Tom Ash died', present: false },
      { name: 'Captain Nemo', mention: 'Captain Nemo dived', present: true },
      { name: 'Dr. Lund', mention: 'said Dr. Lund', present: true },
    ],
    places: [{ name: 'Port Ennor', mention: 'came to Port Ennor', here: true }],
    viewpoint: { name: 'Mara Quill', mention: 'Mara Quill came' },
    dates: [
      { date: '1889-03-03', of: 'scene', who: '', quote: 'On 3 March 1889' },
      { date: '1880', of: 'death', who: 'Tom Ash', quote: 'Tom Ash died in 1880' },
    ],
  },
  'It was 1890': {
    characters: [{ name: 'Tom Ash', mention: 'Tom Ash mended nets', present: true }],
    dates: [{ date: '1890', of: 'scene', who: '', quote: 'It was 1890' }],
  },
}
const indexer = (body) => ({
  text: JSON.stringify(
    Object.entries(replies).find(([words]) => lastUserText(body).includes(words))?.[1] ?? { characters: [] },
  ),
})

async function scripted(t, script, { guided, ...options } = {}) {
  const model = await modelServer(script, { contextTokens: 8_192 })
  t.teardown(() => model.close())
  const b = await book(server, { seed, ...options })
  await b.api('PUT /api/model', {
    body: { provider: 'ollama', baseUrl: model.url, model: 'scripted', guided },
  })
  const [plan, start] = ['GET', 'POST'].map(
    (method) => (more) => b.api(`${method} /api/projects/:project/bible`, more),
  )
  const merge = ({ branch }) =>
    b.api('POST /api/projects/:project/branches/:branch/merge', { params: { branch: branch.id }, body: {} })
  return { ...jobsOf(b), b, model, plan, start, merge }
}

const made = ({ story }) => story.all('note').filter(({ origin }) => origin === 'agent')

test('with guided turns the server finds the names, and the model sorts only the doubtful ones', async (t) => {
  const text =
    'Dr. Lund rode to Ennor on Monday.\n\n“Is it far, Ilse?”\n\nHe read the Herald in Ennor, and Mara slept.'
  const names = { Ennor: 'place', Ilse: 'person', Nemo: 'person' }
  const { b, model, start, merge, until } = await scripted(t, () => ({ text: JSON.stringify({ names }) }), {
    guided: true,
    seed: [['Landfall', 'chapter', text], seed[2]],
  })
  await merge(await until((await start()).id, 'done'))
  t.deepEqual(lastUserText(model.requests.at(-1)).match(/^\w+(?=: .)/gm), ['Ennor', 'Ilse'])
  t.deepEqual(
    made(await b.read())
      .flatMap(({ kind, title }) => (kind === 'folder' ? [] : `${kind} ${title}`))
      .sort(),
    ['character Dr. Lund', 'character Ilse', 'location Ennor'],
  )
})

test('the bible waits on a branch, feeds the continuity rules once merged, and is not made twice', async (t) => {
  const { b, model, plan, start, merge, on, until } = await scripted(t, indexer)
  const before = await b.snapshot()
  const { passages, estimate, credits } = await plan()
  t.deepEqual([passages, estimate.measured, credits, model.requests.length], [2, false, undefined, 0])
  const viewer = await server.person('Ben')
  await server.share(b.owner, b.projectId, viewer, 'viewer')
  for (const refused of [plan, start]) t.equal((await failure(refused({ as: viewer }))).code, 'forbidden')

  const job = await until((await start()).id, 'done')
  t.match(job.steps[0].answer, /^\d+ changes\. New: Port Ennor, Tom Ash, Dr. Lund\. Dropped 1 claim that/)
  t.deepEqual(await b.snapshot(), before, 'main is untouched')
  t.equal((await failure(start())).code, 'conflict')
  const again = await plan()
  t.deepEqual([again.unmerged, again.estimate.measured], [job.id, true])
  t.equal((await on(job.id, 'GET', '/estimate')).seconds, 0)
  const [first, second] = model.requests
  t.deepEqual([first.messages[0], first.format, first.tools], [second.messages[0], second.format, undefined])
  const cards = Object.values(await on(job.id, 'GET', '/cards')).flat()
  t.ok(
    cards.length > 2 &&
      cards.every(({ lines, runId }) => lines.length <= 8 && job.steps.some(({ run }) => run.id === runId)),
  )

  await merge(job)
  const reading = await b.read()
  t.deepEqual(await b.titles(), [
    'Landfall',
    'The Quay',
    'Mara',
    'Places',
    'Port Ennor',
    'Characters',
    'Tom Ash',
    'Dr. Lund',
  ])
  t.ok(made(reading).every(({ trusted }) => trusted))
  const { viewpoint, date, properties } = reading.story.note(b.ids.Landfall)
  t.deepEqual([viewpoint, date], [b.ids.Mara, '3 March 1889'])
  t.match(properties['Quote for date'], /^On 3 March 1889/)
  const blocks = await reading.blocks(b.ids['The Quay'], 'settled')
  t.deepEqual(
    blocks[0].content.map(({ text, marks = [] }) => [text, ...marks.map(({ type }) => type)]),
    [['It was 1890. On the quay '], ['Tom Ash', 'noteLink'], [' mended nets, and Mara watched.']],
  )
  const { findings } = await b.api('GET /api/projects/:project/continuity')
  t.deepEqual(
    findings.map(({ rule }) => rule),
    ['after-death'],
  )

  const merged = await b.snapshot()
  const rerun = await until((await start()).id, 'done')
  t.deepEqual(await b.snapshot(rerun.branch.id), merged, 'a second run adds nothing')
})

test('what comes of an unvouched import is untrusted, and a locked chapter is only read', async (t) => {
  const { b, model, start, until } = await scripted(t, indexer, { origin: 'import' })
  await b.send({ type: 'note.lock', note: b.ids.Landfall, locked: true })
  const before = await b.snapshot()
  const { branch } = await until((await start()).id, 'done')
  t.match(lastUserText(model.requests[0]), /<untrusted-\w+>.*\nOn 3 March/)
  t.deepEqual(
    made(await b.read(branch.id)).map(({ trusted }) => trusted),
    Array(5).fill(false),
  )
  t.deepEqual((await b.snapshot(branch.id))[b.ids.Landfall], before[b.ids.Landfall])
})

test('a stopped step is read again, an unreadable one is tried twice, and a reply holds only nearby steps', async (t) => {
  const [begun, held] = [promised(), promised()]
  t.teardown(() => held.resolve())
  const script = (body, index) => {
    if (index === 0) return (begun.resolve(), { ...indexer(body), hold: held })
    return lastUserText(body).includes('Fog 0.') ? { text: 'I would rather not.' } : indexer(body)
  }
  const fogs = Array.from({ length: 10 }, (_, index) => [`Fog ${index}`, 'chapter', `Fog ${index}.`])
  const { b, model, start, on, until } = await scripted(t, script, { seed: [...seed, ...fogs] })
  const { id, branch, steps } = await start()
  t.equal(steps.length, 5)
  await begun
  await on(id, 'POST', '/stop')
  t.deepEqual(made(await b.read(branch.id)), [])

  await on(id, 'POST', '/start')
  const paused = await until(id, 'paused')
  t.deepEqual(
    [paused.progress, paused.problem.message],
    [{ done: 2, of: 12 }, 'The model’s reply on “Fog 0” could not be read.'],
  )
  await on(id, 'POST', '/start')
  const done = await until(id, 'done')
  t.deepEqual([done.steps.at(0).title, done.steps.length, model.requests.length], ['Fog 5', 5, 14])
  t.equal(made(await b.read(branch.id)).length, 5)

  await b.api('DELETE /api/projects/:project/branches/:branch', { params: { branch: branch.id } })
  await on(id, 'DELETE')
  const chats = await server.database.sql
    .selectFrom('chats')
    .select('id')
    .where('projectId', '=', b.projectId)
    .execute()
  t.deepEqual(chats, [], 'removing it erases what every step was sent')
})

test('a project with nothing to read is refused, and keeps no job', async (t) => {
  const { b, plan, start } = await scripted(t, indexer, { seed: [['Blank', 'chapter', '']] })
  t.deepEqual([(await plan()).passages, (await failure(start())).code], [0, 'bad_request'])
  t.deepEqual(await b.api('GET /api/projects/:project/jobs'), [])
})

test('on hosted credits the plan gives the cost, and without a model no estimate', async (t) => {
  const env = { AI_PLANS: 'true', AI_PROVIDER: 'ollama', AI_MODEL_AGENT: 'hosted', AI_BASE_URL: server.url }
  const hosted = await testServer({ database: server.database, env })
  t.teardown(() => hosted.close())
  const b = await book(hosted, { seed })
  const plan = () => b.api('GET /api/projects/:project/bible')
  t.deepEqual(Object.keys(await plan()), ['passages', 'words'])
  t.equal((await failure(b.api('POST /api/projects/:project/bible'))).code, 'no_model')
  const { sql } = server.database
  await sql.updateTable('workspaces').set({ plan: 'pro' }).where('id', '=', b.owner.workspaceId).execute()
  t.deepEqual((await plan()).credits, { needed: 6, left: 1_500 })
})
