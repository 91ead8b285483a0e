import { runGranted } from '@inkwarden/agent-client/mcp'
import { scriptedModel } from '@inkwarden/agent-client/testing'
import { newId } from '@inkwarden/protocol'
import { sql as raw } from 'kysely'
import test from 'tape'
import { modelServer } from '../../../../test/support/model-server.js'
import { storeProject, readProject } from '#src/authority/planting.js'
import { tableNames } from '#src/db/migrate.js'
import { book } from '../support/book.js'
import { call, director, jobsOf } from '../support/jobs.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer({ env: { AI_ALLOW_PRIVATE_URLS: 'true', RATE_LIMIT_FACTOR: '1000' } })
const { sql } = server.database
test.onFinish(() => server.close())

/** The tables in which a word stands, as text or in an update's bytes. */
async function holding(word) {
  const pattern = `${word}|${Buffer.from(word).toString('hex')}`
  const searches = tableNames.map(
    (name) => raw`select ${raw.lit(name)} as name from ${raw.id(name)} t where t::text ~ ${pattern}`,
  )
  const { rows } = await raw`${raw.join(searches, raw` union `)} order by name`.execute(sql)
  return rows.map(({ name }) => name)
}

/** A book with a diary, whose text and synopsis hold `word`. */
async function withDiary(word) {
  const [b, note] = [await book(server), newId()]
  const fields = { kind: 'scene', title: 'Diary', synopsis: `About ${word}.` }
  await b.send({ type: 'note.create', note, parent: null, fields, text: `I buried ${word} by the wall.` })
  return { b, note, destroy: () => b.send({ type: 'note.trash', note }, { type: 'trash.empty' }) }
}

async function chat(b, turns, request) {
  const run = await b.run('auto', request)
  const model = scriptedModel(turns)
  await runGranted({ url: server.url, grant: run.grant, model })
  return { ...run, model }
}

const answerOf = async (run) => (await run.get()).events.findLast(({ type }) => type === 'reply').message.text

test('no table keeps the words of a note that is deleted for good, and its chats go on', async (t) => {
  const word = 'Xanthippe'
  const { b, note, destroy } = await withDiary(word)
  const telling = { text: `It is about ${word}.` }
  const earlier = await chat(b, [{ text: 'Hello.' }])
  const { chatId } = earlier
  const reader = await chat(b, [{ calls: [call('read', { note: 'Diary' })] }, telling], { chatId })
  await chat(b, [telling], { chatId })
  await chat(b, [{ calls: [call('search', { query: 'buried' })] }, telling])
  await chat(b, [telling], { openNote: note, selection: word })
  await chat(b, [{ calls: [call('write_text', { note: 'Diary', text: `Poor ${word}.` })] }, telling])
  await chat(b, [
    { calls: [call('edit_text', { note: 'Diary', find: 'I buried her by the wall', replace: 'x' })] },
    telling,
  ])
  const lister = await chat(b, [{ calls: [call('outline', {})] }, { text: 'Nine notes.' }])
  const apart = await chat(b, [{ calls: [call('read', { note: 'Tom' })] }, { text: 'He mends.' }])
  const untouched = await apart.get()
  const live = await b.run('auto', { mentions: [note] })
  await live.append(
    { type: 'compaction', messages: [{ role: 'user', text: word }] },
    { type: 'text', text: word },
  )
  await b.api('POST /api/projects/:project/notes/:note/versions', { params: { note }, body: { title: word } })
  t.deepEqual(await holding(word), [
    'cards',
    'entries',
    'records',
    'run_events',
    'runs',
    'text_updates',
    'versions',
  ])

  await destroy()
  t.deepEqual(await holding(word), [])
  t.equal((await failure(live.append({ type: 'text', text: word }))).code, 'run_over')
  t.equal((await live.get()).state, 'stopped')
  t.deepEqual([await answerOf(earlier), await answerOf(lister)], ['Hello.', 'Nine notes.'])
  t.match(await answerOf(reader), /deleted for good/)
  t.deepEqual(await apart.get(), untouched)

  const later = await chat(b, [{ text: 'Still here.' }], { chatId })
  t.equal(later.model.requests[0].messages.filter(({ role }) => role === 'user').length, 4)
  t.equal(
    (await reader.api('GET /api/runs/:run/sent')).parts.find(({ kind }) => kind === 'request').text,
    'Please.',
  )
  await b.send({ type: 'note.trash', note: b.ids.Scraps }, { type: 'trash.empty' })
  t.equal(await answerOf(later), 'Still here.')
})

test('a guided run loses the passages that were found for it', async (t) => {
  const word = 'Wilhelmina'
  const { b, destroy } = await withDiary(word)
  const model = await modelServer(() => ({ text: word }))
  t.teardown(() => model.close())
  await b.api('PUT /api/model', {
    body: { provider: 'ollama', baseUrl: model.url, model: 'scripted', guided: true },
  })
  const { run } = await b.api('POST /api/projects/:project/runs', {
    body: { message: 'Who was buried by the wall?', mode: 'ask' },
  })
  await server.services.runs.follow(b.owner.id, run.id, () => {})
  t.ok((await holding(word)).includes('runs'))
  await destroy()
  t.deepEqual(await holding(word), [])
})

test('a desk session loses the words at once, and its branch when that closes', async (t) => {
  const word = 'Yevgenia'
  const { b, destroy } = await withDiary(word)
  const model = await modelServer(
    director({
      plan: () => ({ text: JSON.stringify({ phases: [{ title: 'Look', instruction: 'Look' }] }) }),
      Look: [
        [call('read', { note: 'Diary' })],
        [call('write_text', { note: 'Diary', text: word })],
        { text: word },
      ],
    }),
  )
  t.teardown(() => model.close())
  await b.api('PUT /api/model', { body: { provider: 'ollama', baseUrl: model.url, model: 'scripted' } })
  const { id } = await b.api('POST /api/projects/:project/desks', { body: { message: 'Go', task: true } })
  const { branch, steps } = await jobsOf(b).until(id, 'done')
  t.equal(steps.at(-1).answer, word)

  await destroy()
  t.deepEqual(
    (await holding(word)).filter((table) => /^(run|job)/.test(table)),
    [],
  )
  await b.api('DELETE /api/projects/:project/branches/:branch', { params: { branch: branch.id } })
  t.deepEqual(await holding(word), [])
})

test('a note that arrived in an archive’s trash goes too, once no branch needs it', async (t) => {
  const word = 'Zenobia'
  const { b, note } = await withDiary(word)
  const { owner } = b
  await b.send({ type: 'note.trash', note })
  const archive = await readProject(server.database, owner.id, b.projectId, true)
  await b.api('DELETE /api/projects/:project')
  const projectId = await storeProject(server.database, owner.id, owner.workspaceId, archive, {
    trusted: true,
  })
  const { branches, cards } = server.services.authority
  const { id: branchId } = await branches.fork(owner.id, projectId, 'Desk')
  await cards.send(owner.id, { projectId, branchId: 'main' }, [{ type: 'trash.empty' }])
  await branches.discard(owner.id, { projectId, branchId })
  t.deepEqual(await holding(word), [])
})
