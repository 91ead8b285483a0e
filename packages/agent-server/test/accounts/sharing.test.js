import { randomUUID } from 'node:crypto'
import test from 'tape'
import { accessOf } from '#src/accounts/access.js'
import { published } from '../support/bus.js'
import { apiClient, cookiesFrom, failure, post, testServer } from '../support/server.js'

const server = await testServer()
const { sql } = server.database
test.onFinish(() => server.close())

const createProject = async (owner) => {
  const request = { params: { workspace: owner.workspaceId }, body: { title: 'Harbour' } }
  return (await owner.api('POST /api/workspaces/:workspace/projects', request)).projectId
}

/** An owner's project, with one person in each of the given roles. */
async function room(...roles) {
  const owner = await server.person('Olive')
  const project = await createProject(owner)
  const people = { owner }
  for (const role of roles) {
    people[role] = await server.person(role)
    await server.share(owner, project, people[role], role)
  }
  return { ...people, project }
}

const roleOf = (person, project) =>
  accessOf(sql, person.id, project).then(
    ({ role }) => role,
    ({ code }) => code,
  )
const setRole = (by, project, person, role) =>
  by.api('PUT /api/projects/:project/people/:person', {
    params: { project, person: person.id },
    body: { role },
  })
const remove = (by, project, person) =>
  by.api('DELETE /api/projects/:project/people/:person', { params: { project, person: person.id } })
const accept = (person, code) => person.api('POST /api/invitations/:code', { params: { code } })
async function invite(by, project, role) {
  const { url } = await by.api('POST /api/projects/:project/invitations', {
    params: { project },
    body: { role },
  })
  return url.replace(`${server.url}/join/`, '')
}

test('only owners and admins manage', async (t) => {
  const { project, ...people } = await room('viewer', 'commenter', 'editor', 'member', 'admin')
  const { owner } = people
  const subject = await server.person()
  const params = { project, workspace: owner.workspaceId }
  const expected = {
    owner: ['ok', 'ok'],
    admin: ['ok', 'ok'],
    member: ['forbidden', 'forbidden'],
    editor: ['forbidden', 'not_found'],
    commenter: ['forbidden', 'not_found'],
    viewer: ['forbidden', 'not_found'],
    stranger: ['not_found', 'not_found'],
  }
  for (const [role, [inProject, inWorkspace]] of Object.entries(expected)) {
    const person = people[role] ?? (await server.person())
    await server.share(owner, project, subject, 'viewer')
    const outcome = async (promise) => (await failure(promise))?.code ?? 'ok'
    const outcomes = [
      await outcome(person.api('PATCH /api/projects/:project', { params, body: { aiEnabled: true } })),
      await outcome(invite(person, project, 'viewer')),
      await outcome(setRole(person, project, subject, 'editor')),
      await outcome(remove(person, project, subject)),
      await outcome(person.api('PATCH /api/workspaces/:workspace', { params, body: { aiEnabled: true } })),
    ]
    t.deepEqual(outcomes, [inProject, inProject, inProject, inProject, inWorkspace], role)
  }
})

test('a forbidden, a missing and a malformed project look the same', async (t) => {
  const { project } = await room()
  const stranger = await server.person()
  const answers = []
  for (const id of [project, randomUUID(), "'; --", '\0']) {
    const error = await failure(
      stranger.api('GET /api/projects/:project/people', { params: { project: id } }),
    )
    answers.push(`${error.status} ${JSON.stringify(error)}`)
  }
  t.equal(new Set(answers).size, 1)
  t.match(answers[0], /^404 /)
})

test('a member sees every project of the workspace, and a guest only theirs', async (t) => {
  const { owner, member, editor, project } = await room('member', 'editor')
  const second = await createProject(owner)
  const visible = async (person) =>
    (await person.api('GET /api/session')).projects.map(({ id, role }) => [id, role])
  t.deepEqual(await visible(member), [
    [second, 'member'],
    [project, 'member'],
  ])
  t.deepEqual(await visible(editor), [[project, 'editor']])
  t.equal((await accessOf(sql, editor.id, project)).guest, true)
  const people = await editor.api('GET /api/projects/:project/people', { params: { project } })
  t.deepEqual(
    people,
    Object.entries({ owner, member, editor }).map(([role, { id, email, name }]) => ({
      id,
      email,
      name,
      role,
    })),
  )
})

test('both switches start off, and every change of access is published', async (t) => {
  const { owner, editor, project } = await room('editor')
  const { workspaceId } = owner
  const params = { project, workspace: workspaceId }
  const switches = async () => (await accessOf(sql, editor.id, project)).switches
  t.deepEqual(await switches(), { workspace: false, project: false, branching: false })
  const messages = await published(server.database, async () => {
    await owner.api('PATCH /api/projects/:project', { params, body: { aiEnabled: true } })
    t.deepEqual(await switches(), { workspace: false, project: true, branching: false })
    await owner.api('PATCH /api/workspaces/:workspace', { params, body: { aiEnabled: true } })
    await owner.api('PATCH /api/projects/:project', { params, body: { title: 'Quay' } })
    await owner.api('PATCH /api/projects/:project', { params, body: {} })
    t.deepEqual(await switches(), { workspace: true, project: true, branching: false })
    await setRole(owner, project, editor, 'viewer')
    await remove(owner, project, editor)
  })
  const ofProject = { projectId: project }
  const expected = [ofProject, {}, ofProject, {}, {}]
  t.deepEqual(
    messages,
    expected.map((ids) => ({ type: 'access', workspaceId, ...ids })),
  )
  t.equal(await roleOf(editor, project), 'not_found')
})

test('a change of role leaves no older role behind', async (t) => {
  const { owner, editor: person, project } = await room('editor')
  const second = await createProject(owner)
  const roles = () => Promise.all([project, second].map((id) => roleOf(person, id)))
  await setRole(owner, project, person, 'member')
  t.deepEqual(await roles(), ['member', 'member'])
  await setRole(owner, second, person, 'viewer')
  t.deepEqual(await roles(), ['not_found', 'viewer'])
})

test('the owner keeps their role, and nobody is given one unasked', async (t) => {
  const { owner, admin, project } = await room('admin')
  t.equal((await failure(setRole(admin, project, owner, 'viewer'))).code, 'forbidden')
  t.equal((await failure(remove(owner, project, owner))).code, 'forbidden')
  t.equal((await failure(setRole(owner, project, admin, 'owner'))).code, 'bad_request')
  t.equal((await failure(setRole(owner, project, await server.person(), 'editor'))).code, 'not_found')
})

test('two admins cannot both demote each other', async (t) => {
  const { owner, admin, project } = await room('admin')
  const rival = await server.person()
  await server.share(owner, project, rival, 'admin')
  await Promise.allSettled([
    setRole(admin, project, rival, 'member'),
    setRole(rival, project, admin, 'member'),
  ])
  t.deepEqual([await roleOf(admin, project), await roleOf(rival, project)].sort(), ['admin', 'member'])
})

test('an invitation makes one new account, as a guest', async (t) => {
  const { owner, project } = await room()
  const code = await invite(owner, project, 'commenter')
  const shown = await server.api('GET /api/invitations/:code', { params: { code } })
  t.deepEqual(shown, { projectTitle: 'Harbour', role: 'commenter', invitedBy: 'Olive' })
  t.equal((await failure(accept(server, code))).code, 'unauthenticated')

  const join = (email) =>
    post(`${server.url}/api/invitations/${code}`, {
      account: { email, name: 'Gil', password: owner.password },
    })
  t.equal((await join(owner.email)).status, 409, 'an address in use does not spend it')
  const emails = ['gil@example.com', 'hal@example.com']
  const responses = await Promise.all(emails.map(join))
  t.deepEqual(responses.map(({ status }) => status).sort(), [200, 404])
  t.equal((await sql.selectFrom('users').select('id').where('email', 'in', emails).execute()).length, 1)
  const cookie = cookiesFrom(responses.find(({ ok }) => ok))
  const { workspaces, projects } = await apiClient(server.url, { cookie })('GET /api/session')
  t.deepEqual([workspaces, projects.map(({ role }) => role)], [[], ['commenter']])
})

test('an invitation never lowers a role, and lapses with time or with its sender’s rights', async (t) => {
  const { owner, admin, project } = await room('admin')
  const code = await invite(owner, project, 'viewer')
  t.deepEqual(await accept(owner, code), { projectId: project })
  t.equal(await roleOf(owner, project), 'owner')

  const wayBack = await invite(admin, project, 'admin')
  await remove(owner, project, admin)
  t.equal((await failure(accept(admin, wayBack))).code, 'not_found')

  await server.api('GET /api/invitations/:code', { params: { code } })
  await sql
    .updateTable('invitations')
    .set({ expiresAt: new Date(0) })
    .where('projectId', '=', project)
    .execute()
  t.equal((await failure(accept(admin, code))).code, 'not_found')
})
