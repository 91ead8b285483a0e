import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import express from 'express'
import test from 'tape'
import { createInkwarden, readSettings } from '#src/index.js'
import { describeClient } from '#src/oauth/client-metadata.js'
import { isDocumentUrl } from '#src/oauth/documents.js'
import { book, callTool, postMcp } from '../support/book.js'
import { signIn } from '../support/oauth-client.js'
import { failure, post, testServer } from '../support/server.js'

const server = await testServer()
const b = await book(server)
test.onFinish(() => server.close())

const verifier = 'v'.repeat(43)
const redirect_uri = 'http://127.0.0.1:1/back'
const visit = (url, headers) => fetch(url, { redirect: 'manual', headers })
const landing = async (url) => (await visit(url)).headers.get('location')

async function listen(t, handler) {
  const own = createServer(handler).listen(0, '127.0.0.1')
  await once(own, 'listening')
  t.teardown(() => own.close().closeAllConnections())
  return Object.assign(own, { url: `http://127.0.0.1:${own.address().port}` })
}

/** Follows an authorization address to the consent page, and answers as the app does. */
async function consent(url, allow = { projectIds: [b.projectId] }) {
  const request = new URL(await landing(url)).searchParams.get('request')
  return (await b.api('POST /api/consent', { body: { request, allow: allow || undefined } })).redirect
}

async function register(metadata) {
  const body = { redirect_uris: [redirect_uri], token_endpoint_auth_method: 'none', ...metadata }
  return (await post(`${server.url}/mcp/register`, body)).json()
}

function authorization(client_id, more) {
  const code_challenge = createHash('sha256').update(verifier).digest('base64url')
  const fields = {
    client_id,
    redirect_uri,
    response_type: 'code',
    code_challenge,
    code_challenge_method: 'S256',
  }
  return `${server.url}/mcp/authorize?${new URLSearchParams({ ...fields, ...more })}`
}

const send = async (path, fields) =>
  (await fetch(`${server.url}/mcp/${path}`, { method: 'POST', body: new URLSearchParams(fields) })).json()

/** A client that has been given a code, and the requests that it can make with it. */
async function granted(metadata) {
  const { client_id, client_secret = '' } = await register(metadata)
  const code = new URL(await consent(authorization(client_id))).searchParams.get('code')
  const own = { client_id, client_secret }
  return {
    code,
    exchange: (more) =>
      send('token', {
        ...own,
        grant_type: 'authorization_code',
        code,
        code_verifier: verifier,
        redirect_uri,
        ...more,
      }),
    refresh: (refresh_token, more) =>
      send('token', { ...own, grant_type: 'refresh_token', refresh_token, ...more }),
    revoke: (token) => send('revoke', { ...own, token }),
  }
}

const statusOf = async (token, url = server.url) =>
  (await failure(callTool(url, token, 'outline')))?.status ?? 200

const expire = (kind) =>
  server.database.sql
    .updateTable('connectionTokens')
    .set({ expiresAt: new Date(Date.now() - 1) })
    .where('kind', '=', kind)
    .execute()

test('the SDK’s own client signs in, makes a gated change and renews its token', async (t) => {
  const { client, held, call } = await signIn(`${server.url}/mcp`, consent)
  t.teardown(() => client.close())
  t.deepEqual([held.answer.get('state'), held.answer.get('iss')], ['a state & more', server.url])
  const [{ name, mode, kind, projects }] = (await b.api('GET /api/connections')).connections
  t.deepEqual(
    [name, mode, kind, projects],
    ['Desk client', 'suggest', 'oauth', [{ id: b.projectId, title: 'Book' }]],
  )

  const [, card] = /card (\S+) at/.exec(await call('create_note', { title: 'Fog', kind: 'lore' }))
  t.notOk((await b.titles()).includes('Fog'))
  const outcome = call('wait_for_approval', { card })
  await b.answer(card, true)
  t.match(await outcome, /^Done: Create .*“Fog”/)
  t.ok((await b.titles()).includes('Fog'))

  const before = held.tokens
  await expire('bearer')
  t.equal(await statusOf(before.access_token), 401, 'an expired token is refused')
  t.match(await call('outline'), /Fog/)
  t.notEqual(held.tokens.refresh_token, before.refresh_token)
})

test('a code works once, for its own client, verifier, redirect address and resource', async (t) => {
  const grant = await granted()
  for (const [wrong, error] of [
    [{ code_verifier: 'w'.repeat(43) }, 'invalid_grant'],
    [{ client_id: (await register()).client_id }, 'invalid_grant'],
    [{ client_id: 'unknown' }, 'invalid_client'],
    [{ redirect_uri: 'http://127.0.0.1:2/back' }, 'invalid_grant'],
    [{ resource: 'https://other.example/mcp' }, 'invalid_target'],
    [{ grant_type: 'refresh_token', refresh_token: grant.code }, 'invalid_grant'],
  ])
    t.equal((await grant.exchange(wrong)).error, error, Object.keys(wrong)[0])
  t.equal(await statusOf(grant.code), 401, 'a code is no access token')

  const { access_token, refresh_token } = await grant.exchange({ resource: `${server.url}/mcp` })
  t.deepEqual([await statusOf(access_token), await statusOf(refresh_token)], [200, 401])
  t.equal((await grant.exchange()).error, 'invalid_grant')
  t.equal(await statusOf(access_token), 401, 'a replay ends what the code gave')

  const late = await granted()
  await expire('code')
  t.equal((await late.exchange()).error, 'invalid_grant')
})

test('a refresh token rotates, and replaying one revokes the connection', async (t) => {
  const grant = await granted({ token_endpoint_auth_method: 'client_secret_post' })
  t.equal((await grant.exchange({ client_secret: 'wrong' })).error, 'invalid_client')
  const first = await grant.exchange()
  const second = await grant.refresh(first.refresh_token)
  t.equal(await statusOf(second.access_token), 200)
  t.equal((await grant.refresh(first.refresh_token)).error, 'invalid_grant')
  t.equal(await statusOf(second.access_token), 401)
  t.equal((await grant.refresh(second.refresh_token)).error, 'invalid_grant')

  const raced = await granted()
  const { refresh_token } = await raced.exchange()
  const answers = await Promise.all([raced.refresh(refresh_token), raced.refresh(refresh_token)])
  t.deepEqual(answers.map(({ error }) => error).sort(), ['invalid_grant', undefined])
})

test('renewing cannot keep a connection for more than a year', async (t) => {
  const grant = await granted()
  const { refresh_token } = await grant.exchange()
  const [{ id }] = (await b.api('GET /api/connections')).connections
  const createdAt = new Date(Date.now() - 366 * 86_400_000)
  await server.database.sql.updateTable('connections').set({ createdAt }).where('id', '=', id).execute()
  t.equal((await grant.refresh((await grant.refresh(refresh_token)).refresh_token)).error, 'invalid_grant')
})

test('a token is refused at another address, and once its client revokes it', async (t) => {
  const elsewhere = await testServer({ database: server.database })
  t.teardown(() => elsewhere.close())
  const grant = await granted()
  const { access_token, refresh_token } = await grant.exchange()
  const refused = await postMcp(
    elsewhere.url,
    { authorization: `Bearer ${access_token}` },
    { method: 'ping' },
  )
  t.equal(refused.status, 401)
  t.equal(
    refused.headers.get('www-authenticate'),
    `Bearer error="invalid_token", resource_metadata="${elsewhere.url}/.well-known/oauth-protected-resource/mcp"`,
  )
  await (await granted()).revoke(access_token)
  t.equal(await statusOf(access_token), 200, 'another client cannot revoke it')
  await grant.revoke(refresh_token)
  t.equal(await statusOf(access_token), 401)
})

test('an authorization goes back only to a registered address, on any loopback port', async (t) => {
  const { client_id } = await register()
  const errorOf = async (more) =>
    new URL(await landing(authorization(client_id, more))).searchParams.get('error')
  t.match(
    await consent(authorization(client_id, { redirect_uri: 'http://127.0.0.1:2/back' })),
    /^http:\/\/127\.0\.0\.1:2\/back\?code=/,
  )
  t.match(await consent(authorization(client_id), false), /back\?error=access_denied&iss/)
  t.equal((await visit(authorization(client_id, { redirect_uri: 'https://other.example/back' }))).status, 400)
  t.equal(await errorOf({ resource: 'https://other.example/mcp' }), 'invalid_target')
  t.equal(await errorOf({ code_challenge_method: 'plain' }), 'invalid_request')
  t.equal(await errorOf({ code_challenge: '' }), 'invalid_request')
  const site = { redirect_uri: 'https://site.example/back' }
  const { client_id: stranger } = await register({ redirect_uris: [site.redirect_uri] })
  const faulty = await visit(authorization(stranger, { ...site, code_challenge: '' }))
  t.deepEqual(
    [faulty.status, (await faulty.json()).error],
    [400, 'invalid_request'],
    'no link leads to a site unasked',
  )
  t.match(await consent(authorization(stranger, site)), /^https:\/\/site\.example\/back\?code=/)

  const theirs = { projectIds: [(await book(server)).projectId] }
  t.equal((await failure(consent(authorization(client_id), theirs))).code, 'not_found')
  const forged = failure(b.api('GET /api/consent', { query: { request: client_id } }))
  t.match((await forged).message, /has expired, or its link is incomplete/)
})

test('what a client says of itself is checked', async (t) => {
  const describe = (uri) => () => describeClient({ redirect_uris: [uri] })
  for (const uri of [
    'https://a.example/cb?x=1',
    'http://localhost:8/cb',
    'http://[::1]/cb',
    'cursor://app/cb',
    'com.example.app:/cb',
  ])
    t.doesNotThrow(describe(uri), uri)
  for (const uri of [
    'http://a.example/cb',
    'javascript:alert(1)',
    ' JavaScript:1',
    'file:///cb',
    'https://a.example/#cb',
    'https://u:p@a.example/',
    'cb',
  ])
    t.throws(describe(uri), { code: 'invalid_redirect_uri' }, uri)
  t.equal((await register({ redirect_uris: [] })).error, 'invalid_client_metadata')
  t.equal((await register({ client_name: ' Desk\u202e\nclient\u0000' })).client_name, 'Desk client')
  const ids = [
    'https://a.example/c.json',
    'http://a.example/c.json',
    'https://a.example/',
    'https://a.example/x/../c',
    'https://a.example/c#f',
  ]
  t.deepEqual(ids.filter(isDocumentUrl), ids.slice(0, 1))
})

test('a client can be known by its metadata document, which is fetched from a public address only', async (t) => {
  const clientMetadataUrl = 'https://client.example/good.json'
  const document = { client_id: clientMetadataUrl, client_name: 'Published', redirect_uris: [redirect_uri] }
  const bodies = {
    '/good.json': JSON.stringify(document),
    '/borrowed.json': JSON.stringify(document),
    '/page.json': '<html>',
    '/large.json': ' '.repeat(100_000),
  }
  const site = await listen(t, ({ url }, response) =>
    response.writeHead(bodies[url] ? 200 : 404).end(bodies[url]),
  )
  const problemOf = async (id) => (await (await visit(authorization(id))).json()).error_description

  let connections = 0
  site.on('connection', () => connections++)
  t.match(await problemOf(`${site.url.replace('http', 'https')}/good.json`), /from a public address/)
  t.equal(connections, 0)

  t.capture(server.services.oauth.clients.documents.outbound, 'fetch', (url, init) =>
    fetch(site.url + new URL(url).pathname, init),
  )
  for (const [name, problem] of Object.entries({
    borrowed: /own address/,
    page: /not JSON/,
    large: /larger than/,
    gone: /status 404/,
  }))
    t.match(await problemOf(`https://client.example/${name}.json`), problem)

  const asked = async (url) => {
    const request = new URL(await landing(url)).searchParams.get('request')
    t.deepEqual(await b.api('GET /api/consent', { query: { request } }), {
      name: 'Published',
      publisher: 'client.example',
      returnsTo: 'a program on this computer',
    })
    return consent(url)
  }
  const { client, held, call } = await signIn(`${server.url}/mcp`, asked, { clientMetadataUrl })
  t.teardown(() => client.close())
  t.equal(held.client.client_id, clientMetadataUrl)
  t.match(await call('read', { note: 'Tom' }), /mends nets/)
})

test('behind a proxy, every address is PUBLIC_URL’s', async (t) => {
  const published = 'https://books.example/write'
  const behind = await testServer({ app: true, database: server.database, env: { PUBLIC_URL: published } })
  t.teardown(() => behind.close())
  const proxy = async (url, init) =>
    String(url).startsWith(published)
      ? fetch(String(url).replace(published, behind.url), init)
      : new Response('', { status: 404 })
  const through = (url) => consent(url.replace(published, behind.url))
  const { client, held, call } = await signIn(`${published}/mcp`, through, { fetch: proxy })
  t.teardown(() => client.close())
  t.match(await call('trash_note', { note: 'Tom' }), /at https:\/\/books\.example\/write\/p\//)
  t.equal(await statusOf(held.tokens.access_token), 401)
})

test('embedded under a prefix, consent is a plain form behind the host’s sign-in', async (t) => {
  const inkwarden = await createInkwarden({
    database: server.database,
    settings: readSettings({ LOG_LEVEL: 'warn' }),
    authenticate: ({ headers }) => headers.cookie === 'host=ada' && { email: b.owner.email },
    pages: {
      signIn: (next) => `/login?${new URLSearchParams({ next })}`,
      card: (_, card) => `/review/${card}`,
    },
  })
  t.teardown(() => inkwarden.close())
  const host = await listen(t, express().use('/inkwarden', inkwarden.app))
  const cookie = 'host=ada'

  async function browse(url) {
    const login = new URL(await landing(await landing(url)), host.url)
    t.equal(login.pathname, '/login')
    const form = host.url + login.searchParams.get('next')
    const shown = await visit(form, { cookie, 'sec-fetch-site': 'cross-site' })
    const page = await shown.text()
    const style = createHash('sha256')
      .update(/<style>([^]*)<\/style>/.exec(page)[1])
      .digest('base64')
    t.deepEqual(shown.headers.get('content-security-policy').match(/\w+-src [^;]+/g), [
      "default-src 'none'",
      "object-src 'none'",
      `style-src 'sha256-${style}'`,
    ])
    t.match(page, /Connect “&lt;b&gt;Desk”\?[^]*value="suggest" checked[^]*never sees/)
    const body = new URLSearchParams({ answer: 'allow', mode: 'auto', project: b.projectId })
    const answer = (headers) => fetch(form, { method: 'POST', redirect: 'manual', body, headers })
    for (const headers of [{ cookie }, { cookie, origin: 'https://other.example' }])
      t.equal((await answer(headers)).headers.get('location'), null, 'only its own page can post it')
    return (await answer({ cookie, origin: host.url })).headers.get('location')
  }
  const clientMetadata = { client_name: '<b>Desk', redirect_uris: [redirect_uri] }
  const { client, call } = await signIn(`${host.url}/inkwarden/mcp`, browse, { clientMetadata })
  t.teardown(() => client.close())
  t.ok((await call('trash_note', { note: 'Tom' })).includes(`at ${host.url}/review/`))
})
