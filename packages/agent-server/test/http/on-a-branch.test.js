import test from 'tape'
import { addressOf, guest, noteClient } from '../collab/clients.js'
import { book } from '../support/book.js'
import { picture } from '../support/picture.js'
import { failure, testServer } from '../support/server.js'

const server = await testServer()
test.onFinish(() => server.close())

/** A book with a branch. `on` calls one of the project's routes there, and `main` on main. */
async function forked() {
  const b = await book(server)
  const { id: branch } = await server.services.authority.branches.fork(b.owner.id, b.projectId, 'agent/run-')
  const caller =
    (branch) =>
    (route, { query, params, ...rest } = {}) =>
      b.api(route.replace(' ', ' /api/projects/:project'), {
        query: { ...query, branch },
        params: { note: b.ids.Arrival, ...params },
        ...rest,
      })
  const on = caller(branch)
  return {
    b,
    branch,
    on,
    main: caller(undefined),
    send: (...commands) => on('POST /commands', { body: { commands } }),
    raw: (path, { as = b.owner, headers, ...init } = {}) =>
      fetch(`${server.url}/api/projects/${b.projectId}${path}`, {
        ...init,
        headers: { cookie: as.cookie, ...headers },
      }),
  }
}

const write = (note, text) => ({ type: 'text.write', note, text, where: 'end' })
const update = (note, fields) => ({ type: 'note.update', note, fields })
const release = (record, title, order) => ({
  type: 'record.create',
  record,
  of: 'release',
  fields: { title, order },
})

test('search, links, continuity and the horizon read the branch, and main keeps its own', async (t) => {
  const { b, on, main, send } = await forked()
  const { Arrival, Tom, Harbour, 'The Key': key } = b.ids
  const both = (ask) => Promise.all([main, on].map(ask))
  const found = (q) =>
    both(async (call) => (await call('GET /search', { query: { q } })).hits.map(({ title }) => title))
  const linking = (note, asOf) =>
    both(async (call) => {
      const { incoming } = await call('GET /notes/:note/links', { params: { note }, query: { asOf } })
      return incoming.map(({ from }) => from)
    })
  const rules = () => both(async (call) => (await call('GET /continuity')).findings.map(({ rule }) => rule))

  t.deepEqual([await found('walrus'), await linking(Tom), await rules()], Array(3).fill([[], []]))
  await send(
    write(Arrival, 'A walrus met [[Tom]].'),
    update(Arrival, { date: '1900-05-01' }),
    update(Tom, { died: '1890' }),
  )
  await b.send(write(key, 'A walrus left the [[Harbour]].'))
  t.deepEqual(await found('walrus'), [['The Key'], ['Arrival']])
  t.deepEqual(await linking(Tom), [[], [Arrival]])
  t.deepEqual(await linking(Harbour), [[key], []], 'what main gained after the fork is not there')
  t.deepEqual(await rules(), [[], ['after-death']])
  t.deepEqual(
    await both(async (call) => {
      const { notes } = await call('POST /replace/preview', { body: { find: 'walrus', replace: 'seal' } })
      return notes.map(({ noteId }) => noteId)
    }),
    [[key], [Arrival]],
  )
  t.deepEqual(
    (await on('GET /changes', { query: { after: 0 } })).records.length,
    (await on('GET ')).records.length,
    'changes from the beginning are everything',
  )

  await send(
    release('bookone1', 'One', 1),
    release('booktwo2', 'Two', 2),
    update(Tom, { release: 'bookone1' }),
    update(Arrival, { release: 'booktwo2' }),
  )
  const asOf = async (asOf) =>
    (await on('GET /continuity', { query: { asOf } })).findings.map(({ rule }) => rule)
  t.deepEqual([await asOf('bookone1'), await asOf('booktwo2')], [[], ['after-death']])
  t.equal((await failure(linking(Tom, 'bookone1'))).code, 'not_found', 'main has no such release')
  t.deepEqual(await both(async (call) => (await call('GET /first-mentions')).map(({ note }) => note)), [
    [],
    [b.ids['Mara Quill']],
  ])
})

test('versions, pictures and exports are the branch’s own, and only editors reach any of it', async (t) => {
  const { b, branch, on, main, send, raw } = await forked()
  const [ben, before] = [await guest(b, 'editor'), await b.snapshot()]
  const onMain = await main('POST /notes/:note/versions', { body: { title: 'First' } })
  await send(write(b.ids.Arrival, 'A walrus.'), { type: 'note.trash', note: b.ids['The Key'] })
  const version = await on('POST /notes/:note/versions', { body: { title: 'Second' } })
  const titles = async (call) => (await call('GET /notes/:note/versions')).map(({ title }) => title)
  t.deepEqual([await titles(main), await titles(on)], [['First'], ['Second', 'First']])
  const removal = await failure(on('DELETE /versions/:version', { params: { version: onMain.id } }))
  t.match(removal.remedy, /back to main/)

  const upload = { method: 'PUT', headers: { 'content-type': 'application/octet-stream' }, body: picture(1) }
  await raw(`/notes/${b.ids.Tom}/image?branch=${branch}`, upload)
  const asset = (await b.read(branch)).story.note(b.ids.Tom).image
  const status = async (path, init) => (await raw(path, init)).status
  t.deepEqual(
    [await status(`/assets/${asset}`), await status(`/assets/${asset}?branch=${branch}`)],
    [404, 200],
  )

  const exported = async (query) =>
    (await (await raw(`/export?format=md${query}`)).text()).match(/walrus|brass/g)
  t.deepEqual([await exported(''), await exported(`&branch=${branch}`)], [['brass'], ['walrus']])
  const inline = { body: { request: { action: 'continue' }, text: 'See [[The Key]].' } }
  const linked = async (call) => JSON.stringify(await call('POST /notes/:note/inline/draft', inline))
  t.deepEqual([/noteLink/.test(await linked(main)), /noteLink/.test(await linked(on))], [true, false])
  const chat = await failure(on('POST /runs', { body: { message: 'Hello', tour: true } }))
  t.match(chat.message, /works on main/)
  t.deepEqual(await b.snapshot(), before, 'main is as it was')
  t.equal(await status('?branch=a&branch=b'), 400)

  const comment = (comment) => ({
    as: ben,
    body: { commands: [{ type: 'comment.add', note: b.ids.Arrival, comment, text: 'Hm.' }] },
  })
  const card = await on('POST /commands', comment('comment1'))
  await b.api('PUT /api/projects/:project/people/:person', {
    params: { person: ben.id },
    body: { role: 'commenter' },
  })
  const asked = { as: ben, params: { version: version.id, asset }, query: { q: 'walrus', format: 'md' } }
  const reads = [
    '',
    '/changes',
    '/search',
    '/continuity',
    '/mentions',
    '/first-mentions',
    '/jobs',
    '/branches',
  ]
  const more = ['/export', '/export/summary', '/assets/:asset', '/versions/:version']
  const ofNote = ['links', 'sheet', 'versions'].map((part) => `/notes/:note/${part}`)
  const refusals = await Promise.all(
    [
      ...[...reads, ...more, ...ofNote].map((path) => on(`GET ${path}`, asked)),
      on('POST /replace/preview', { as: ben, body: { find: 'walrus', replace: '' } }),
      on('POST /commands', comment('comment2')),
      b.api('POST /api/cards/:card/undo', { as: ben, params: { card: card.id } }),
    ].map(failure),
  )
  t.deepEqual([...new Set(refusals.map((error) => error?.code))], ['forbidden'])
  t.equal((await failure(main('GET /versions/:version', asked))).code, 'not_found')
  const address = { ...(await addressOf(b, 'Arrival')), branchId: branch, epoch: (await on('GET ')).epoch }
  const client = await noteClient(t, server.url, ben, address)
  t.deepEqual(
    [client.signals.map(({ error }) => error.code), client.doc.store.clients.size],
    [['forbidden'], 0],
  )
})
