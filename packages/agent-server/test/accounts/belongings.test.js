import { assetRules } from '@inkwarden/protocol'
import { sql as raw } from 'kysely'
import test from 'tape'
import { book } from '../support/book.js'
import { published } from '../support/bus.js'
import { picture } from '../support/picture.js'
import { apiClient, cookiesFrom, failure, post, testServer } from '../support/server.js'

const server = await testServer()
const { sql } = server.database
test.onFinish(() => server.close())

const outcome = async (promise) => (await failure(promise))?.code ?? 'ok'

/** A book, with ways to bring people in and to send and fetch its pictures. */
async function gallery(options) {
  const story = await book(server, options)
  const { owner, projectId, ids } = story
  const address = `${server.url}/api/projects/${projectId}`
  const workspace = { workspace: owner.workspaceId }
  return Object.assign(story, {
    async guest(role) {
      const person = await server.person(role)
      await server.share(owner, projectId, person, role)
      return person
    },
    async upload(title, body, { as = owner, type = 'application/octet-stream' } = {}) {
      const headers = { cookie: as.cookie, 'content-type': type }
      const response = await fetch(`${address}/notes/${ids[title]}/image?name=a.png`, {
        method: 'PUT',
        headers,
        body,
      })
      const reply = await response.json()
      return reply.error?.code ?? reply
    },
    imageOf: async (title) => (await story.read()).story.storedNote(ids[title]).image,
    fetch: (asset, as = owner, headers = {}) =>
      fetch(`${address}/assets/${asset}`, {
        headers: { cookie: as.cookie, ...headers },
        cache: 'force-cache',
      }),
    stored: async () => (await owner.api('GET /api/workspaces/:workspace', { params: workspace })).storage,
    reverse: (card, direction) =>
      owner.api(`POST /api/cards/:card/${direction}`, { params: { card: card.id } }),
  })
}

const { length: bytes } = picture(1)

test('a picture is typed by its content, and served only to readers and never as a page', async (t) => {
  const story = await gallery()
  const [viewer, stranger] = [await story.guest('viewer'), await server.person()]
  await story.upload('Tom', picture(1))
  const asset = await story.imageOf('Tom')
  const response = await story.fetch(asset, viewer)
  t.deepEqual(Buffer.from(await response.arrayBuffer()), picture(1))
  t.equal(response.headers.get('content-type'), 'image/gif', 'whatever its name says')
  t.equal(response.headers.get('x-content-type-options'), 'nosniff')
  t.equal(response.headers.get('content-disposition'), 'attachment')
  t.match(response.headers.get('content-security-policy'), /default-src 'none'.*sandbox/)

  const held = { 'if-none-match': response.headers.get('etag'), 'cache-control': 'max-age=0' }
  t.equal((await story.fetch(asset, viewer, held)).status, 304)
  t.equal((await story.fetch(asset, stranger, held)).status, 404)
  t.equal((await story.fetch(asset, { cookie: '' })).status, 401)

  const theirs = await gallery({ owner: stranger })
  const { name, kind, hash } = (await story.read()).story.find('asset', asset)
  await theirs.send({ type: 'record.create', record: asset, of: 'asset', fields: { name, kind, hash } })
  t.equal((await theirs.fetch(asset)).status, 404, 'a hash opens nothing in another project')
})

test('a refused picture leaves nothing behind', async (t) => {
  const story = await gallery()
  await story.send({ type: 'note.lock', note: story.ids.Harbour, locked: true })
  const before = await story.snapshot()
  for (const [code, ...upload] of [
    ['bad_file', 'Tom', '<svg xmlns="http://www.w3.org/2000/svg"></svg>'],
    ['bad_file', 'Tom', '%PDF-1.7\n'],
    ['bad_file', 'Tom', ''],
    ['too_large', 'Tom', Buffer.concat([picture(1), Buffer.alloc(assetRules.image.bytes)])],
    ['bad_request', 'Tom', picture(1), { type: 'text/plain' }],
    ['forbidden', 'Tom', picture(1), { as: await story.guest('commenter') }],
    ['not_found', 'Tom', picture(1), { as: await server.person() }],
    ['locked', 'Harbour', picture(1)],
    ['invalid_change', 'Arrival', picture(1)],
  ]) {
    t.equal(await story.upload(...upload), code)
  }
  t.deepEqual([await story.snapshot(), (await story.stored()).assets], [before, 0])
})

test('pictures and versions share the quota, across a workspace’s projects', async (t) => {
  const story = await gallery()
  const sibling = await gallery({ owner: story.owner })
  await server.services.accounts.workspaces.setQuota(story.owner.workspaceId, 2 * bytes)
  await story.upload('Tom', picture(1))
  const raced = await Promise.all([story.upload('Harbour', picture(2)), sibling.upload('Tom', picture(3))])
  t.equal(raced.filter((reply) => reply === 'storage_full').length, 1, 'of two at once, one fits')
  t.equal((await story.upload('Mara Quill', picture(1))).state, 'applied', 'the same bytes are held once')
  t.deepEqual(await story.stored(), { versions: 0, assets: 2 * bytes })
  const version = { params: { note: story.ids.Arrival }, body: { title: 'Draft' } }
  t.equal(
    await outcome(story.api('POST /api/projects/:project/notes/:note/versions', version)),
    'storage_full',
  )
})

test('emptying the trash frees the pictures that no note uses and no undo needs', async (t) => {
  const story = await gallery()
  const held = async () => (await story.stored()).assets / bytes
  await story.upload('Tom', picture(1))
  await story.upload('Tom', picture(2))
  await story.upload('Harbour', picture(3))
  const undone = await story.upload('Mara Quill', picture(4))
  await story.reverse(undone, 'undo')
  await story.send({ type: 'note.trash', note: story.ids.Harbour })
  t.equal(await held(), 4)
  await story.send({ type: 'trash.empty', note: story.ids.Harbour })
  t.equal(await held(), 3, 'a note takes its own picture')
  await story.send({ type: 'trash.empty' })
  t.equal(await held(), 2, 'and emptying takes the replaced one')
  await story.reverse(undone, 'redo')
  for (const title of ['Tom', 'Mara Quill']) t.ok((await story.fetch(await story.imageOf(title))).ok, title)
})

test('a manager deletes a project, and nothing of it stays', async (t) => {
  const story = await gallery()
  const kept = await gallery({ owner: story.owner })
  await story.upload('Tom', picture(1))
  const run = await story.run('auto')
  await run.call('write_text', { note: 'Arrival', text: 'More.' })
  await (await story.client('auto')).call('write_text', { note: 'The Key', text: 'More.' })
  const remove = (as) => outcome(story.api('DELETE /api/projects/:project', { as }))
  t.deepEqual(
    [await remove(await story.guest('member')), await remove(await story.guest('editor'))],
    ['forbidden', 'forbidden'],
  )

  const heard = await published(server.database, () => remove(story.owner))
  t.ok(
    heard.some(({ type, runId }) => type === 'stop' && runId === run.id),
    'its runs are stopped',
  )
  t.ok(heard.some(({ type, projectId }) => type === 'access' && projectId === story.projectId))
  t.equal(await remove(story.owner), 'not_found')
  const { rows } =
    await raw`select table_name as name from information_schema.columns where column_name = 'project_id'`.execute(
      sql,
    )
  for (const { name } of rows) {
    t.deepEqual(
      await sql.selectFrom(name).selectAll().where('projectId', '=', story.projectId).execute(),
      [],
      name,
    )
  }
  t.equal(await kept.text('Harbour'), 'Tar and salt.')
})

test('open invitations are listed and revoked, by managers only', async (t) => {
  const story = await gallery()
  const sibling = await gallery({ owner: story.owner })
  const invite = async (where, role) =>
    (await where.api('POST /api/projects/:project/invitations', { body: { role } })).url.split('/').at(-1)
  const list = (where, as) => where.api('GET /api/projects/:project/invitations', { as })
  const revoke = (where, { id }, as) =>
    outcome(
      where.api('DELETE /api/projects/:project/invitations/:invitation', { as, params: { invitation: id } }),
    )
  const opens = (code) => outcome(server.api('GET /api/invitations/:code', { params: { code } }))
  const member = await story.guest('member')
  const codes = [
    await invite(story, 'viewer'),
    await invite(sibling, 'admin'),
    await invite(sibling, 'editor'),
  ]

  const open = await list(story)
  t.deepEqual(open.map(({ role }) => role).sort(), ['admin', 'viewer'], 'all that lead into this project')
  t.equal(await opens(open[0].id), 'not_found', 'an id is not a link')
  t.deepEqual(
    [await outcome(list(story, member)), await revoke(story, open[0], member)],
    ['forbidden', 'forbidden'],
  )
  t.equal(await revoke(await gallery(), open[0]), 'not_found', 'nor by the manager of another workspace')
  for (const invitation of open) await revoke(story, invitation)
  t.deepEqual(await Promise.all(codes.map(opens)), ['not_found', 'not_found', 'ok'])
})

test('a workspace is shown to its members, and its managers change them', async (t) => {
  const story = await gallery()
  const { owner } = story
  const [member, guest] = [await story.guest('member'), await story.guest('editor')]
  const params = { workspace: owner.workspaceId }
  const roles = async (as) =>
    (await as.api('GET /api/workspaces/:workspace', { params })).members.map(({ role }) => role)
  const give = (by, { id }, role) =>
    outcome(
      by.api(`${role ? 'PUT' : 'DELETE'} /api/workspaces/:workspace/members/:person`, {
        params: { ...params, person: id },
        body: { role },
      }),
    )
  t.deepEqual([await roles(member), await outcome(roles(guest))], [['owner', 'member'], 'not_found'])
  t.equal(await give(member, member, 'admin'), 'forbidden')
  t.equal(await give(owner, guest, 'member'), 'not_found', 'a guest joins only by invitation')
  t.equal(await give(owner, member, 'owner'), 'bad_request')
  await give(owner, member, 'admin')
  t.deepEqual([await give(member, owner, 'member'), await give(member, owner)], ['forbidden', 'forbidden'])
  t.deepEqual(await roles(owner), ['owner', 'admin'])
  await give(owner, member)
  t.equal(await outcome(story.api('GET /api/projects/:project', { as: member })), 'not_found')
})

test('a new password takes the present one, and ends every session', async (t) => {
  const ada = await server.person('Ada')
  const signIn = (password) => post(`${server.url}/api/session`, { email: ada.email, password })
  const elsewhere = apiClient(server.url, { cookie: cookiesFrom(await signIn(ada.password)) })
  const states = () =>
    Promise.all([ada.api, elsewhere].map(async (api) => (await api('GET /api/session')).state))
  const change = (current, password) =>
    outcome(ada.api('PUT /api/account/password', { body: { current, password } }))
  t.equal(await change('a guess', 'a new password'), 'wrong_password')
  t.equal(await change(ada.password, 'iloveyou'), 'bad_request')
  t.deepEqual(await states(), ['signed-in', 'signed-in'])
  t.equal(await change(ada.password, 'a new password'), 'ok')
  t.deepEqual(await states(), ['signed-out', 'signed-out'])
  t.deepEqual([(await signIn(ada.password)).status, (await signIn('a new password')).status], [401, 200])
})
