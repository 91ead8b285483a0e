import { newId } from '@inkwarden/protocol'
import test from 'tape'
import { linksOf } from '#src/authority/links.js'
import { checkStory } from '#src/story/continuity.js'
import { sampleProject } from '#src/transfer/sample.js'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer()
test.onFinish(() => server.close())

const continuity = 'GET /api/projects/:project/continuity'
const update = (note, fields) => ({ type: 'note.update', note, fields })
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule)

test('a write is told of the slips that it brings about, and `check` of all', async (t) => {
  const b = await book(server)
  const { Arrival, Tom, Harbour } = b.ids
  const dated = await b.send(
    update(Tom, { died: 'June 1889' }),
    update(Arrival, { date: '1890' }),
    update(b.ids['The Key'], { date: 'some day' }),
  )
  t.deepEqual(rulesOf(dated), ['unreadable-date'])

  const run = await b.run('suggest')
  const check = async (given) => (await run.call('check', given)).text
  t.match(await check({ my_changes: true }), /no changes/)
  const slip = '“Tom” is present in “Arrival” (1890), after their death (June 1889).'
  const written = await run.call('write_text', { note: 'Arrival', text: '[[Tom]] waved.' })
  t.ok(written.text.endsWith(`\nNew contradiction: ${slip}`), 'also when it is only suggested')
  t.doesNotMatch(
    (await run.call('write_text', { note: 'Arrival', text: '[[Tom]] left.' })).text,
    /New/,
    'once',
  )

  const [heading, first, second, coverage] = (await check({})).split('\n')
  t.equal(heading, 'Checked the project: 1 contradiction, 1 note.')
  t.equal(first, `- contradiction (after-death): ${slip}`)
  t.match(second, /^- note \(unreadable-date\): The date of “The Key”/)
  t.match(coverage, /1 of 2 scenes is dated/)
  t.match(await check({ my_changes: true }), /^Checked the changes: 1 contradiction\.\n/)
  t.match(
    await check({ note: 'Part One' }),
    /^Checked “Part One”: 1 contradiction, 1 note\./,
    'with what is inside',
  )
  t.match(await check({ note: 'Cast' }), /^Checked “Cast”: 1 contradiction\./)
  t.match(await check({ note: Harbour }), /^Checked “Harbour”: no findings\.\n.*1 of 2 scenes is dated/)

  await b.send({ type: 'note.trash', note: Tom })
  t.deepEqual(rulesOf(await b.api(continuity)), ['unreadable-date'], 'the trash is left out')
  t.deepEqual(rulesOf(await b.send({ type: 'note.restore', note: Tom })), ['after-death'])
})

test('a card that waits shows the slips that it would bring, and keeps those of what is allowed', async (t) => {
  const b = await book(server)
  await b.send(update(b.ids.Tom, { died: '1889' }))
  const run = await b.run('suggest')
  await run.batch([
    ['update_note', { note: 'Arrival', properties: { date: '1890', viewpoint: 'Tom' } }],
    ['update_note', { note: 'The Key', properties: { date: 'some day' } }],
  ])
  const [card] = (await run.get()).cards
  t.deepEqual(rulesOf(card), ['after-death', 'unreadable-date'])
  t.deepEqual(rulesOf(await b.answer(card.id, true, false)), ['after-death'])
})

test('many findings are capped in a write and paged in a check', async (t) => {
  const scenes = Array.from({ length: 32 }, (_, n) => [`Day ${n}`, 'scene', 'Quiet.'])
  const b = await book(server, { seed: [...scenes, ['Tom', 'character', '']] })
  const updates = scenes.map(([title]) => update(b.ids[title], { date: '1890', viewpoint: b.ids.Tom }))
  for (let at = 0; at < updates.length; at += 8) await b.send(...updates.slice(at, at + 8))
  const client = await b.client('auto')
  const { text } = await client.call('update_note', { note: 'Tom', properties: { died: '1889' } })
  t.equal(text.match(/New contradiction/g).length, 5)
  t.match(text, /27 more/)
  const pages = [await client.call('check'), await client.call('check', { page: 2 })]
  t.deepEqual(
    pages.map(({ text }) => text.match(/^- /gm).length),
    [30, 2],
  )
  t.match(pages[0].text, /Page 1 of 2/)
})

test('the routes follow the text, and show nothing past a horizon or to a stranger', async (t) => {
  const b = await book(server)
  const { Arrival, Tom, 'Mara Quill': Mara } = b.ids
  const about = (what, note, more) =>
    b.api(`GET /api/projects/:project/notes/:note/${what}`, { params: { note }, ...more })
  const mentioned = (query) => b.api('GET /api/projects/:project/mentions', { query })
  t.deepEqual(
    (await about('links', Mara)).mentionedIn[0].first[0].sentence,
    'Mara counted the lamps on the quay.',
  )
  await b.type('Arrival', ' Tom slept.')
  t.deepEqual(
    (await mentioned()).map(({ note, count }) => [note, count]),
    [
      [Tom, 2],
      [Mara, 1],
    ],
  )

  const [early, late] = [newId(), newId()]
  const release = (record, order) => ({
    type: 'record.create',
    record,
    of: 'release',
    fields: { title: `Book ${order}`, order },
  })
  const card = await b.send(
    release(early, 1),
    release(late, 2),
    { type: 'note.release', releases: { [Arrival]: early, [Mara]: early, [Tom]: late } },
    { type: 'text.write', note: Arrival, where: 'end', text: '[[Tom]] met [[Mara]].' },
  )
  t.deepEqual(rulesOf(card), ['later-release'])
  t.deepEqual(
    (await about('sheet', Tom)).map(({ scene }) => scene),
    [Arrival],
  )

  const query = { asOf: early }
  const shown = [
    await b.api(continuity, { query }),
    await mentioned(query),
    await about('links', Arrival, { query }),
  ]
  t.deepEqual(
    shown[2].outgoing.map(({ to }) => to),
    [Mara],
  )
  t.notOk([Tom, late, b.ids['The Key']].some((id) => JSON.stringify(shown).includes(id)))
  t.equal((await failure(about('sheet', Tom, { query }))).code, 'unknown_note')
  t.equal((await about('links', Arrival)).outgoing.length, 2, 'the whole view is as it was')
  t.equal((await failure(b.api(continuity, { as: await server.person() }))).code, 'not_found')
})

test('a branch has findings of its own', async (t) => {
  const b = await book(server)
  const { Arrival, Tom } = b.ids
  await b.send(update(Tom, { died: '1889' }), update(Arrival, { date: '1890' }))
  const { branches, cards } = server.services.authority
  const { id: branchId } = await branches.fork(b.owner.id, b.projectId, 'draft-')
  const write = { type: 'text.write', note: Arrival, where: 'end', text: '[[Tom]] waved.' }
  const card = await cards.send(b.owner.id, { projectId: b.projectId, branchId }, [write])
  const found = async (branch) => rulesOf(checkStory(await linksOf(await b.read(branch))))
  t.deepEqual([rulesOf(card), await found(branchId), await found()], [['after-death'], ['after-death'], []])
})

test('the sample’s planted slips are found, and no others', async (t) => {
  const b = await book(server, { project: sampleProject() })
  t.deepEqual(rulesOf(await b.api(continuity)), [
    'two-places',
    'life-dates',
    'secret-too-early',
    'later-release',
    'open-setup',
  ])
})
