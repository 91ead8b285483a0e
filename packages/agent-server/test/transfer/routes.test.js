import { newId } from '@inkwarden/protocol'
import test from 'tape'
import { readProject, storeProject } from '#src/authority/planting.js'
import { Workshop } from '#src/transfer/workshop.js'
import { book } from '../support/book.js'
import { failure, testServer } from '../support/server.js'
import { docx, inspect, p, r, style } from './packages.js'

const server = await testServer()
test.onFinish(() => server.close())
const { database } = server

const picture = Buffer.from('R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=', 'base64')
const setQuota = (person, storageQuota) =>
  database.sql.updateTable('workspaces').set({ storageQuota }).where('id', '=', person.workspaceId).execute()
const projectsOf = (person) =>
  database.sql.selectFrom('projects').select('id').where('workspaceId', '=', person.workspaceId).execute()

async function upload(person, path, files, { corrections, workspaceId = person.workspaceId, headers } = {}) {
  const body = new FormData()
  for (const [name, bytes] of Object.entries(files)) body.append('file', new Blob([await bytes]), name)
  if (corrections) body.append('corrections', JSON.stringify(corrections))
  const url = `${server.url}/api/workspaces/${workspaceId}/imports${path}`
  const reply = await (
    await fetch(url, { method: 'POST', headers: { cookie: person.cookie, ...headers }, body })
  ).json()
  return reply.error ?? reply
}

const download = (person, projectId, format) =>
  fetch(`${server.url}/api/projects/${projectId}/export?format=${format}`, {
    headers: { cookie: person.cookie },
  })

test('a preview stores nothing, and an import takes its corrections and the answer', async (t) => {
  const [ada, stranger] = [await server.person('Ada'), await server.person()]
  const added = `<w:ins w:author="Ines">${r(' Fast.')}</w:ins>`
  const files = {
    'Marées.docx': docx([
      p('Ebb', style('Heading1')),
      p(r('Out.') + added),
      p('Flood', style('Heading1')),
      p('In.'),
    ]),
  }
  const { title, notes, words, suggestions } = await upload(ada, '/preview', files)
  t.deepEqual(
    [title, notes.map((note) => note.title), words, suggestions],
    ['Marées', ['Ebb', 'Flood'], 2, 1],
  )
  t.equal((await upload(ada, '/preview', { 'Sea/Lore/a.md': 'A', 'Sea/b.png': '' })).notes[1].kind, 'lore')

  const refusals = [
    [await upload(ada, '', files), 'bad_request'],
    [await upload(ada, '?own=true', {}), 'bad_request'],
    [await upload(ada, '?own=true', files, { corrections: { title: '' } }), 'bad_request'],
    [await upload(ada, '?own=true', { 'a.docx': 'PK\x03\x04' }), 'bad_file'],
    [
      await upload(ada, '?own=true', files, { headers: { origin: 'https://elsewhere.example' } }),
      'bad_origin',
    ],
    [await upload({ ...ada, cookie: '' }, '/preview', files), 'unauthenticated'],
    [await upload(stranger, '/preview', files, { workspaceId: ada.workspaceId }), 'not_found'],
  ]
  for (const [{ code }, expected] of refusals) t.equal(code, expected)
  t.deepEqual(await projectsOf(ada), [])

  const outline = [{ note: 0, title: 'Tides', kind: 'chapter', depth: 0 }]
  const { projectId, ...size } = await upload(ada, '?own=false', files, { corrections: { outline } })
  t.deepEqual(size, { chapters: 1, words: 3 })
  const params = { project: projectId }
  const [note] = (await ada.api('GET /api/projects/:project', { params })).records
  t.deepEqual([note.title, note.origin, note.trusted], ['Tides', 'import', false])
  const commands = [{ type: 'text.resolve', note: note.id, decision: 'accept' }]
  await ada.api('POST /api/projects/:project/commands', { params, body: { commands } })
  t.match(
    await (await download(ada, projectId, 'md')).text(),
    /Out\. Fast\./,
    'a tracked change can be accepted',
  )
})

test('a stored project comes back from its archive, trusted no more than the importer says', async (t) => {
  const original = await book(server)
  const { owner, ids, projectId, send } = original
  await original.api('POST /api/projects/:project/notes/:note/versions', {
    params: { note: ids.Arrival },
    body: { title: 'First' },
  })
  await fetch(`${server.url}/api/projects/${projectId}/notes/${ids.Tom}/image?name=Tom`, {
    method: 'PUT',
    headers: { cookie: owner.cookie, 'content-type': 'application/octet-stream' },
    body: picture,
  })
  await send(
    { type: 'comment.add', note: ids.Arrival, comment: newId(), text: 'How late?', quote: 'that night' },
    { type: 'text.edit', note: ids.Arrival, edits: [{ find: 'ferry', replace: 'last ferry' }] },
    { type: 'note.create', note: newId(), parent: null, fields: { kind: 'research', title: 'Clipping' } },
    { type: 'record.create', record: newId(), of: 'visualStyle', fields: { text: 'Ink wash' } },
    { type: 'note.trash', note: ids.Scraps },
    { type: 'note.lock', note: ids.Harbour, locked: true },
  )
  const facts = async (person, id) => {
    const { records, versions, assets, ...project } = await readProject(database, person.id, id, true)
    const { threads, text } = inspect({ ...project, records })
    return {
      records: records.map(({ anchor: _, ...record }) => record),
      versions,
      assets,
      threads,
      text: text('Arrival'),
    }
  }
  const before = await facts(owner, projectId)
  t.deepEqual([before.versions.length, before.assets.length, before.threads[0][1]], [1, 1, 'that night'])

  const viewer = await server.person('Vi')
  await server.share(owner, projectId, viewer, 'viewer')
  await setQuota(owner, 0)
  const files = { 'Book.inkwarden': await (await download(viewer, projectId, 'archive')).arrayBuffer() }
  t.equal(
    (await upload(owner, '?own=true', files)).code,
    'storage_full',
    'a full quota blocks only the import',
  )
  t.equal((await projectsOf(owner)).length, 1)
  await setQuota(owner, null)
  t.deepEqual(await facts(owner, (await upload(owner, '?own=true', files)).projectId), before)

  const { records } = await facts(viewer, (await upload(viewer, '?own=false', files)).projectId)
  t.deepEqual(
    records.filter(({ trusted, authorId }) => trusted || authorId),
    [],
    'and speaks for no other account',
  )
})

test('an export is named after its title, safely, and only for those who may read it', async (t) => {
  const { owner, projectId, api } = await book(server)
  await database.sql
    .updateTable('projects')
    .set({ title: '../Ebb"; x=y: 潮' })
    .where('id', '=', projectId)
    .execute()
  const { headers } = await download(owner, projectId, 'docx')
  t.match(
    headers.get('content-disposition'),
    /^attachment; filename="Ebb ; x=y \?\.docx"; filename\*=UTF-8''Ebb.*%E6%BD%AE\.docx$/,
  )
  t.equal((await download(await server.person(), projectId, 'epub')).status, 404)
  t.equal((await download(owner, projectId, 'pdf')).status, 400)
  t.deepEqual((await api('GET /api/projects/:project/export/summary')).leftOut, [
    'Story brief',
    'Mara Quill',
    'Tom',
    'Harbour',
    'Scraps',
  ])
})

test('stopped work leaves nothing, and holds up nobody', async (t) => {
  const ada = await server.person()
  const project = { title: 'Tides', records: [], texts: [], versions: [], assets: [] }
  await failure(
    storeProject(database, ada.id, ada.workspaceId, project, { trusted: true, signal: AbortSignal.abort() }),
  )
  t.deepEqual(await projectsOf(ada), [])

  const [workshop, stop] = [new Workshop(), new AbortController()]
  const stopped = failure(workshop.run('export', [project, 'md'], stop.signal))
  const next = workshop.run('export', [project, 'md'], new AbortController().signal)
  setImmediate(() => stop.abort())
  t.equal((await stopped).name, 'AbortError')
  t.match(Buffer.from(await next).toString(), /# Tides/)
})
