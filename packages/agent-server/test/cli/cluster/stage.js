import test from 'tape'
import { openDatabase } from '#src/db/database.js'
import { modelServer } from '../../../../../test/support/model-server.js'
import { book } from '../../support/book.js'
import { serveCli } from '../../support/cli.js'
import { emptyPostgres } from '../../support/database.js'
import { imageServer } from '../../support/image-server.js'
import { freePort, nginxProgram, startNginx } from '../../support/nginx.js'
import { apiClient, testServer } from '../../support/server.js'
import { bareSocket } from '../../collab/clients.js'

/** Set `script.play` to a script for `modelServer`. */
export const script = {}
const model = await modelServer((body) => script.play(body))
export const images = await imageServer()
const postgres = await emptyPostgres()
const port = await freePort()
export const publicUrl = `http://127.0.0.1:${port}`

export const env = {
  DATABASE_URL: postgres.url,
  PUBLIC_URL: publicUrl,
  TRUST_PROXY: '127.0.0.1',
  RATE_LIMIT_FACTOR: '0.3',
  LOG_LEVEL: 'debug',
  METRICS_TOKEN: 'the-token-for-prometheus',
  AI_KEY_SECRET: 'the-secret-for-keys',
  AI_PROVIDER: 'ollama',
  AI_BASE_URL: model.url,
  AI_MODEL_AGENT: 'scripted',
  AI_API_KEY: 'the-operators-key',
  AI_IMAGE_BASE_URL: images.url,
  AI_IMAGE_MODEL: 'painter',
}
export const [one, two] = await Promise.all([
  serveCli([], { env: { ...env, SHUTDOWN_NOTICE_SECONDS: '3600', SHUTDOWN_SECONDS: '0' } }),
  serveCli([], { env: { ...env, SHUTDOWN_SECONDS: '3600' } }),
])
export const nginx = nginxProgram && (await startNginx(port, [one.url, two.url]))
/** Where people come in. Without nginx, that is the server that stays up longest. */
export const front = { url: nginx ? publicUrl : two.url }
export const withNginx = { skip: !nginx && '(nginx is not installed)' }

/** Makes people and books. It has the default settings, and takes no jobs. */
export const fixtures = await testServer({
  database: await openDatabase(postgres),
  env: { LOG_LEVEL: 'error' },
})
await fixtures.services.jobs.close()

test.onFinish(async () => {
  await Promise.all([one.kill('SIGKILL'), two.kill('SIGKILL'), nginx?.stop(), model.close(), images.close()])
  await fixtures.close()
  await fixtures.database.close()
  await postgres.drop()
})

/** A new person's book. `on(server)` calls the API there, and `until` reads again each time that server signals. */
export async function newBook(t) {
  const b = await book({ ...fixtures, url: front.url })
  const on =
    ({ url }, { cookie } = b.owner) =>
    (route, params, body) =>
      apiClient(url, { cookie })(route, { params: { project: b.projectId, ...params }, body })

  async function until({ url }, read) {
    const socket = bareSocket(t, url, `/ws/projects/${b.projectId}`, b.owner)
    await socket.until(() => socket.messages.length > 0)
    for (;;) {
      const seen = socket.messages.length
      const found = await read()
      if (found) return found
      await socket.until(() => socket.messages.length > seen)
    }
  }

  const start = async (server, message, mode = 'auto') =>
    (await on(server)('POST /api/projects/:project/runs', {}, { message, mode })).run.id
  const runOnce = (server, run, wanted) =>
    until(server, async () => {
      const found = await on(server)('GET /api/runs/:run', { run })
      return (typeof wanted === 'string' ? found.state === wanted : wanted(found)) && found
    })
  /** Starts one of a note's streams. */
  const stream = ({ url }, note, path, body) =>
    fetch(`${url}/api/projects/${b.projectId}/notes/${b.ids[note]}/${path}`, {
      method: 'POST',
      headers: { cookie: b.owner.cookie, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    })
  return Object.assign(b, { on, until, start, runOnce, stream })
}

export const eventsOf = async (response) =>
  [...(await response.text()).matchAll(/^data: (.*)$/gm)].map(([, event]) => JSON.parse(event))

export const scrape = ({ url }, token = env.METRICS_TOKEN) =>
  fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })
