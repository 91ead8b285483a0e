import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import { InkwardenError } from '@inkwarden/protocol/run'
import { cookiesFor } from '#src/http/cookies.js'
import { createInkwarden } from '#src/inkwarden.js'
import { readSettings } from '#src/settings.js'
import { testDatabase } from './database.js'

const builtApp = process.env.INKWARDEN_APP ?? fileURLToPath(new URL('../../../../app/build', import.meta.url))
const password = 'a long enough password'
/** What `hashPassword` once made of it. Hashing takes a third of a second, which every test file would pay. */
const passwordHash = 'scrypt$32768$8$3$yZHwYD_vWT3OqK-rt2JlaQ$9gLaADusAh4Okt6iu5YBCxap9Dd7O0irRDeEwuGLBzw'

/**
 * A real server on a free loopback port. `env` holds its settings and `app` serves the built app. It makes its own
 * database and closes it, unless it is given one. Other options go to `createInkwarden`.
 */
export async function testServer({ env = {}, database, app = false, port = 0, ...options } = {}) {
  const ownDatabase = database ? undefined : await testDatabase()
  const server = createServer()
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  const settings = readSettings({
    LOG_LEVEL: 'warn',
    AI_KEY_SECRET: 'a secret that is only for tests',
    // So that no test finds a model server that happens to be running on this machine.
    AI_OLLAMA_URL: `${url}/api/no-model`,
    AI_LM_STUDIO_URL: `${url}/api/no-model`,
    ...env,
  })
  const inkwarden = await createInkwarden({
    database: database ?? ownDatabase,
    settings,
    appDirectory: app ? builtApp : undefined,
    ...options,
  })
  server.on('request', inkwarden.app)
  server.on(
    'upgrade',
    (request, socket, head) => inkwarden.upgrade(request, socket, head) || socket.destroy(),
  )
  const { services } = inkwarden

  return {
    url,
    services,
    app: inkwarden.app,
    database: database ?? ownDatabase,
    /** Calls a route without signing in. */
    api: apiClient(url),

    /** A signed-in person who owns a workspace of their own. */
    async person(name = 'Writer') {
      const email = `${randomUUID()}@example.com`
      const { userId, workspaceId } = await services.accounts.add({ email, name, passwordHash })
      const { session } = await cookiesFor(services)
      const cookie = `${session.name}=${await services.accounts.sessions.start(userId)}`
      return { id: userId, name, email, password, workspaceId, cookie, api: apiClient(url, { cookie }) }
    },

    /** Gives `person` a role in a project that `manager` manages, by invitation. */
    async share(manager, projectId, person, role) {
      const { sharing } = services.accounts
      await sharing.join(await sharing.invite(manager.id, projectId, role), person.id)
    },

    async close() {
      server.close()
      server.closeAllConnections()
      await inkwarden.close()
      await ownDatabase?.close()
    },
  }
}

/** `api('POST /api/…', {params, query, body})` returns the reply, or throws the server's error with its `status`. */
export function apiClient(url, headers = {}) {
  return async (route, { params = {}, query = {}, body } = {}) => {
    const [method, pattern] = route.split(' ')
    const path = pattern.replace(/:(\w+)/g, (_, name) => encodeURIComponent(params[name]))
    const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined))
    const response = await fetch(`${url}${path}?${search}`, {
      method,
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    })
    const reply = await response.json()
    if (response.ok) return reply
    const error = new InkwardenError(reply.error.code, reply.error.message, reply.error)
    throw Object.assign(error, { status: response.status })
  }
}

/** The error that a promise rejects with, or undefined if it does not. */
export function failure(promise) {
  return promise.then(
    () => undefined,
    (error) => error,
  )
}

/** The cookies that a response sets, as a browser would send them back. */
export function cookiesFrom(response) {
  return response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ')
}

/** Posts JSON and gives the response itself, for a test that looks at more than the reply. */
export function post(url, body, headers = {}) {
  const json = { 'content-type': 'application/json' }
  return fetch(url, { method: 'POST', headers: { ...json, ...headers }, body: JSON.stringify(body) })
}
