import { noteSocketPath } from '@inkwarden/protocol'
import { schemaVersion } from '@inkwarden/protocol/document'
import { sql as raw } from 'kysely'
import test from 'tape'
import { tableNames } from '#src/db/migrate.js'
import { bareSocket, noteClient } from '../collab/clients.js'
import { postMcp } from '../support/book.js'
import { testServer } from '../support/server.js'
import { apiRows, callers, otherRoutes, toolArguments } from './routes.js'
import { missing, tenant } from './tenant.js'

// Who may do what does not depend on the database, so this runs only on the faster one.
const env = { RATE_LIMIT_FACTOR: '1000', METRICS_TOKEN: 'a token that no caller here has' }
const server = await testServer({ env })
const { database } = server
const people = { editor: await server.person('Editor') }
const [ours, theirs] = [await tenant(server, 'Quillon', people.editor), await tenant(server, 'Zephyrine')]
const nothing = missing(ours.ids)
Object.assign(people, { owner: ours.b.owner, stranger: theirs.b.owner })

/** Each got a token and a run while they could edit, and has their role only since. */
const bearers = {}
for (const role of ['viewer', 'commenter', 'editor', 'member', 'admin', 'owner', 'removed', 'stranger']) {
  const { b } = role === 'stranger' ? theirs : ours
  const isNew = !people[role]
  const as = (people[role] ??= await server.person(role))
  if (isNew) await server.share(b.owner, b.projectId, as, 'editor')
  bearers[role] = {
    token: (await b.client('suggest', as)).token,
    run: (await b.run('auto', { as })).grant.token,
  }
  if (isNew)
    await server.services.accounts.sharing.setRole(
      b.owner.id,
      b.projectId,
      as.id,
      role === 'removed' ? null : role,
    )
}
test.onFinish(() => server.close())

const bearer = (token) => ({ authorization: `Bearer ${token}` })
const { cookie } = people.owner
const headersOf = (caller) =>
  ({
    'signed out': {},
    token: { cookie, ...bearer(bearers.owner.token) },
    'run token': { cookie, ...bearer(bearers.owner.run) },
  })[caller] ?? { cookie: people[caller].cookie }

/** A hash of each table, less the counts of attempts and the times of last use. */
async function stored() {
  const hashOf = (table) =>
    raw`(select md5(string_agg(r, '' order by r)) from (select (to_jsonb(t) - '{used_at,active_at,calls}'::text[])::text as r from ${raw.id(table)} t) rows) as ${raw.id(table)}`
  const tables = tableNames.filter((table) => !table.startsWith('rate_'))
  return (await raw`select ${raw.join(tables.map(hashOf))}`.execute(database.sql)).rows[0]
}

/** Collects what goes wrong, and fails also if anything is stored meanwhile. */
async function changesNothing(t, what, work) {
  const [before, faults] = [await stored(), []]
  await work((holds, fault) => holds || faults.push(fault))
  const changed = Object.entries(await stored()).filter(([table, hash]) => hash !== before[table])
  t.deepEqual([...faults, ...changed.map(([table]) => `changed ${table}`)], [], what)
}

const tellsNothing = (text) => !/quillon|zephyrine/i.test(text)
/** A refusal may repeat the ids that it was given. */
const without = (ids, text) => Object.values(ids).reduce((rest, id) => rest.replaceAll(id, 'ID'), text)
const alike = (ids, a, b) => without(nothing, without(ids, a)) === without(nothing, without(ids, b))

async function send({ route, params, query, body }, caller, ids) {
  const given = (part) => (typeof part === 'function' ? part(ids) : part)
  const [method, pattern] = route.split(' ')
  const path = pattern.replace(/:(\w+)/g, (_, name) => given(params)?.[name] ?? ids[name])
  const content = method === 'GET' ? undefined : (given(body) ?? {})
  const isJson = content?.constructor === Object
  const type = isJson ? 'application/json' : Buffer.isBuffer(content) && 'application/octet-stream'
  const response = await fetch(`${server.url}${path}?${new URLSearchParams(given(query))}`, {
    method,
    redirect: 'manual',
    headers: { origin: server.url, ...(type && { 'content-type': type }), ...headersOf(caller) },
    body: isJson ? JSON.stringify(content) : content,
  })
  const text = await response.text()
  return {
    status: response.status,
    text: `${response.status} ${text}`,
    code: /^{"error":{"code":"(\w+)/.exec(text)?.[1],
  }
}

/** The names of the ids that a row's request holds. */
function idsIn({ route, params, query, body }) {
  const used = new Set()
  const watched = new Proxy(ours.ids, { get: (ids, name) => (used.add(name), ids[name]) })
  const [own] = [params, query, body].map((part) => (typeof part === 'function' ? part(watched) : part))
  for (const [, name] of route.matchAll(/:(\w+)/g)) if (!own?.[name]) used.add(name)
  return [...used]
}

function routesOf({ stack }, mount = '') {
  const mounts = Object.values(otherRoutes).map(([path]) => path)
  return stack.flatMap((layer) => {
    const { route, handle } = layer
    if (handle.stack) return routesOf(handle, layer.slash ? mount : mounts.find((path) => layer.match(path)))
    const methods = Object.keys(route?.methods ?? {})
    return methods.map((method) => `${method.replace('_', '').toUpperCase()} ${mount}${route.path}`)
  })
}

const rows = apiRows({ url: server.url, consent: ours.consent })

test('the tables have every route that is served, and no other', async (t) => {
  const listed = [...rows.map(({ route }) => route), ...Object.keys(otherRoutes)]
  const served = routesOf(server.app.router)
  t.deepEqual(
    served.filter((route) => !listed.includes(route)),
    [],
  )
  t.deepEqual(
    listed.filter((route) => !served.includes(route)),
    [],
  )
})

test('outside the API, a session opens nothing', async (t) => {
  await changesNothing(t, 'every route', async (check) => {
    for (const [route, [path, usual, ...bearing]] of Object.entries(otherRoutes)) {
      for (const caller of usual ? callers : []) {
        const method = route.startsWith('POST') ? 'POST' : 'GET'
        const { status, text } = await send({ route: `${method} ${path}` }, caller, {})
        const expected = bearing[['token', 'run token'].indexOf(caller)] ?? usual
        check(status === expected && tellsNothing(text), `${route} as ${caller}: ${text}`)
      }
    }
  })
})

async function rpc(headers, method, params) {
  const response = await postMcp(server.url, headers, { method, params })
  const { result, error } = await response.json()
  return { result, refused: Boolean(error || result.isError), text: JSON.stringify(error ?? result) }
}
const callAs = (token, name, given) => rpc(bearer(token), 'tools/call', { name, arguments: given })
const aiRoles = ['editor', 'member', 'admin', 'owner']

test('every MCP tool and resource is refused to whoever may not use AI there', async (t) => {
  const { result } = await rpc(bearer(bearers.owner.token), 'tools/list')
  t.deepEqual(result.tools.map(({ name }) => name).sort(), Object.keys(toolArguments).sort())
  const { token, run } = bearers.stranger
  // Its first call starts a run, in its own project.
  await callAs(token, 'outline', {})
  const requests = (ids) => [
    ...Object.entries(toolArguments).map(([name, given]) => [
      'tools/call',
      {
        name,
        arguments:
          name === 'wait_for_approval' ? { ...given, card: ids.card } : { ...given, project: ids.project },
      },
    ]),
    ...['brief', `notes/${ids.note}`].map((path) => [
      'resources/read',
      { uri: `inkwarden://${ids.project}/${path}` },
    ]),
  ]
  const refusedTo = { 'signed out': {}, 'a session': { cookie }, 'a wrong token': bearer('inkw_guess') }
  for (const role of ['viewer', 'commenter', 'removed'])
    Object.assign(refusedTo, {
      [role]: bearer(bearers[role].token),
      [`${role}’s run`]: bearer(bearers[role].run),
    })

  await changesNothing(t, 'by role', async (check) => {
    for (const [caller, headers] of Object.entries(refusedTo)) {
      for (const [method, params] of requests(ours.ids)) {
        // A run has one project, and no argument for it.
        if (caller.endsWith('run')) delete params.arguments?.project
        const { refused, text } = await rpc(headers, method, params)
        check(refused && tellsNothing(text), `${params.name ?? params.uri} as ${caller}: ${text}`)
      }
      for (const list of ['resources/list', 'prompts/list', 'tools/list'])
        check(tellsNothing((await rpc(headers, list)).text), `${list} as ${caller}`)
    }
  })

  await changesNothing(t, 'by another tenant', async (check) => {
    /** The tools' arguments, with one of our notes in place of each of theirs. */
    const pointing = (ids) =>
      Object.entries(toolArguments).flatMap(([name, given]) => {
        const text = JSON.stringify(given).replace(/"(Arrival|Tom|Mara|Board)"/g, `"#${ids.note}"`)
        return text.includes('#') ? [['tools/call', { name, arguments: JSON.parse(text) }]] : []
      })
    const placed = (ids) => [
      ['resources/read', { uri: `inkwarden://${theirs.ids.project}/notes/${ids.note}` }],
    ]
    for (const [holder, make] of [
      [token, requests],
      [token, pointing],
      [run, pointing],
      [token, placed],
    ]) {
      const unreal = make(nothing)
      for (const [index, request] of make(ours.ids).entries()) {
        const [real, none] = [
          await rpc(bearer(holder), ...request),
          await rpc(bearer(holder), ...unreal[index]),
        ]
        check(
          real.refused && alike(ours.ids, real.text, none.text),
          `${JSON.stringify(request)}: ${real.text}`,
        )
      }
    }
    check(!/quillon/i.test((await rpc(bearer(token), 'resources/list')).text), 'resources/list')
  })
})

test('every MCP tool and resource works for whoever may', async (t) => {
  for (const role of aiRoles) {
    const { token } = bearers[role]
    const replies = []
    for (const [name, given] of Object.entries(toolArguments)) {
      const card = /card ([\w-]{36})/.exec(replies.map(({ text }) => text).join())?.[1]
      replies.push({ name, ...(await callAs(token, name, 'seconds' in given ? { ...given, card } : given)) })
    }
    for (const { uri } of (await rpc(bearer(token), 'resources/list')).result.resources)
      replies.push(await rpc(bearer(token), 'resources/read', { uri }))
    t.deepEqual(
      replies.filter(({ refused }) => refused).map(({ name, text }) => `${name} ${text}`),
      [],
      role,
    )
  }
})

test('a socket opens for whoever may read there, and takes typing from whoever may edit', async (t) => {
  const { b } = ours
  const branchEpoch = (await b.read(ours.ids.branch)).view.branch.epoch
  const place = ({ project, note, epoch, branch = 'main' }) => ({
    projectId: project,
    branchId: branch,
    noteId: note,
    epoch,
  })
  const notePath = (ids) => `${noteSocketPath(place(ids))}?schema=${schemaVersion}`
  const onMain = (ids) => notePath({ ...ids, branch: 'main' })
  const readers = ['viewer', 'commenter', ...aiRoles]
  /** `open`, or the close code with all that was sent. */
  async function outcome(path, caller) {
    const socket = bareSocket(t, server.url, path, undefined, {
      headers: { origin: server.url, ...headersOf(caller) },
    })
    const isWelcome = (message) => !String(message).includes('"closed"')
    const welcomed = new Promise((resolve) =>
      socket.on('message', (data) => isWelcome(data) && resolve('open')),
    )
    const closed = socket.closed.then((code) => `${code} ${socket.messages.join()}`)
    return Promise.race([welcomed, closed]).finally(() => socket.terminate())
  }

  await changesNothing(t, 'opening', async (check) => {
    for (const [path, who] of [
      [({ project }) => `/ws/projects/${project}`, readers],
      [onMain, readers],
      [(ids) => notePath({ ...ids, epoch: branchEpoch }), aiRoles],
    ]) {
      for (const caller of callers) {
        const got = await outcome(path(ours.ids), caller)
        check(
          who.includes(caller) ? got === 'open' : /^440[134] /.test(got) && tellsNothing(got),
          `${path(ours.ids)} as ${caller}: ${got}`,
        )
        if (caller === 'stranger')
          check(got === (await outcome(path(nothing), caller)), `${got} says that it exists`)
      }
    }
    for (const [path, name] of [
      [onMain, 'note'],
      [onMain, 'epoch'],
      [notePath, 'branch'],
    ]) {
      const tried = (from) => outcome(path({ ...ours.ids, [name]: from[name] }), 'owner')
      const got = await tried(theirs.ids)
      check(got !== 'open' && got === (await tried(nothing)), `their ${name}: ${got}`)
    }
  })

  const typedBy = async (role) => {
    const client = await noteClient(t, server.url, people[role], place({ ...ours.ids, branch: 'main' }))
    client.type(` ${role}`)
    return (await client.save()).type
  }
  await changesNothing(t, 'typing', async (check) => {
    for (const role of ['viewer', 'commenter']) check((await typedBy(role)) === 'refused', role)
  })
  for (const role of aiRoles) t.equal(await typedBy(role), 'saved', role)
})

test('every API route refuses the rest, and says the same of what is another’s as of what is not there', async (t) => {
  await changesNothing(t, 'by role', async (check) => {
    for (const row of rows) {
      for (const caller of callers.filter((each) => !row.who.includes(each))) {
        const { status, text } = await send(row, caller, ours.ids)
        const usual = { 'signed out': [401], token: [403], 'run token': [403], stranger: [404] }[caller] ?? [
          403, 404,
        ]
        check(usual.includes(status) && tellsNothing(text), `${row.route} as ${caller}: ${text}`)
        for (const name of caller === 'stranger' ? idsIn(row) : []) {
          const none = await send(row, caller, { ...ours.ids, [name]: nothing[name] })
          check(
            alike(ours.ids, text, none.text),
            `${row.route} tells a stranger of the ${name}: ${none.text}`,
          )
        }
      }
    }
  })
  await changesNothing(t, 'with another tenant’s ids among one’s own', async (check) => {
    for (const row of rows.filter(({ opens }) => !opens)) {
      for (const name of idsIn(row).filter((each) => !row.ignores?.includes(each))) {
        const tried = (from) => send(row, row.who.at(-1), { ...ours.ids, [name]: from[name] })
        const [real, none] = [await tried(theirs.ids), await tried(nothing)]
        const refused = real.status >= 400 && real.status < 500
        check(
          refused && alike(theirs.ids, real.text, none.text),
          `${row.route} with their ${name}: ${real.text}`,
        )
      }
    }
  })
  for (const row of rows.filter(({ ignores }) => ignores)) {
    const ids = { ...ours.ids, [row.ignores[0]]: theirs.ids[row.ignores[0]] }
    t.doesNotMatch((await send(row, row.who.at(-1), ids)).text, /zephyrine/i, row.route)
  }
})

test('every API route lets in whom the table names', async (t) => {
  const before = await theirs.b.snapshot()
  const faults = []
  for (const row of rows) {
    for (const caller of row.who) {
      const ids = { ...ours.ids, ...(await ours.fresh[row.uses]?.()) }
      const { status, code, text } = await send(row, caller, ids)
      if (status >= 400 && !(code && code === row.or)) faults.push(`${row.route} as ${caller}: ${text}`)
      if (caller !== 'stranger' && /zephyrine/i.test(text)) faults.push(`${row.route} shows another tenant`)
    }
  }
  t.deepEqual(faults, [])
  t.deepEqual(await theirs.b.snapshot(), before)
})
