import { once } from 'node:events'
import { existsSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import test from 'tape'
import { WebSocket } from 'ws'
import { modelServer } from '../../../../test/support/model-server.js'
import { cli, serveCli } from '../support/cli.js'
import { scratchFolder } from '../support/folder.js'
import { call, director, promised } from '../support/jobs.js'
import { apiClient, cookiesFrom, post } from '../support/server.js'

// Far longer than a socket's path may be.
const directory = join(scratchFolder(), 'a folder with a long näme '.repeat(6).trim())
const data = ['--data', directory]
const posix = { skip: process.platform === 'win32' }
const password = 'a long password'
const addUser = (name) => cli(['user', 'add', `${name}@example.com`, ...data], { input: password })
const signIn = (name) => post(`${server.url}/api/session`, { email: `${name}@example.com`, password })
let server
let cookie
test.onFinish(() => server?.kill('SIGKILL'))

test('commands started together on a new folder take turns', async (t) => {
  const results = await Promise.all(['ada', 'ben', 'cy'].map(addUser))
  t.deepEqual(
    results.map(({ code }) => code),
    [0, 0, 0],
  )
  server = await serveCli(data)
  t.match(server.url, /^http:\/\/127\.0\.0\.1:\d+$/)
  for (const name of ['ada', 'ben', 'cy']) t.ok((await signIn(name)).ok)
  cookie = cookiesFrom(await signIn('ada'))
})

test('a second server is refused, while a command reaches the first', async (t) => {
  const second = await cli(['serve', '--port', '0', ...data])
  t.equal(second.code, 1)
  t.ok(second.stderr.includes(`Another Inkwarden server is already using ${directory}.`))
  t.equal((await addUser('dee')).code, 0)
  t.ok((await signIn('dee')).ok)
})

test('the socket is the owner’s alone', posix, async (t) => {
  const socket = statSync(join(directory, 'run', 'control'))
  t.deepEqual([socket.isSocket(), socket.mode & 0o777], [true, 0o600])
})

test('a job’s step that kill -9 cuts short is run again, and repeats nothing', async (t) => {
  const [cutShort, finished] = [promised(), promised()]
  const scene = (title) => call('create_note', { title, kind: 'scene' })
  let tries = 0
  const model = await modelServer(
    director({
      One: [
        [scene('Fog')],
        () =>
          ++tries > 1 ? { calls: [scene('Rain')] } : (cutShort.resolve(), { text: 'And', hold: promised() }),
      ],
      Two: [[scene('Snow')], () => (finished.resolve(), { text: 'Done.' })],
    }),
  )
  t.teardown(() => model.close())
  const restart = async () => {
    await server.kill('SIGKILL')
    server = await serveCli(data, {
      env: { AI_PROVIDER: 'ollama', AI_BASE_URL: model.url, AI_MODEL_AGENT: 'scripted' },
    })
  }
  const api = (route, request) => apiClient(server.url, { cookie })(route, request)
  const book = join(scratchFolder(), 'book.txt')
  writeFileSync(book, 'It was dark.')
  const { projectId } = JSON.parse(
    (await cli(['import', book, '--as', 'ada@example.com', '--own', '--ai', '--json', ...data])).stdout,
  )
  const params = { project: projectId }
  await restart()
  await api('POST /api/projects/:project/commands', {
    params,
    body: { commands: [{ type: 'job.plan', title: 'Weather', steps: ['One', 'Two'] }] },
  })
  await api('POST /api/jobs/:job/start', {
    params: { job: (await api('GET /api/projects/:project/jobs', { params }))[0].id },
  })
  await cutShort
  await restart()
  await finished
  const { records } = await api('GET /api/projects/:project', { params })
  t.deepEqual(
    records
      .map(({ title }) => title)
      .filter((title) => /Fog|Rain|Snow/.test(title))
      .sort(),
    ['Fog', 'Rain', 'Snow'],
  )
})

test('after kill -9 one of two rivals takes over, with every acknowledged write', async (t) => {
  const api = apiClient(server.url, { cookie })
  const [{ id: workspace }] = (await api('GET /api/session')).workspaces
  const acknowledged = []
  const write = async () => {
    for (;;) {
      const request = { params: { workspace }, body: { title: 'Quay' } }
      acknowledged.push((await api('POST /api/workspaces/:workspace/projects', request)).projectId)
      if (acknowledged.length === 25) server.kill('SIGKILL')
    }
  }
  await Promise.allSettled([write(), write(), write()])
  t.ok(acknowledged.length >= 25)
  await server.kill('SIGKILL')

  const rivals = await Promise.allSettled([serveCli(data), serveCli(data)])
  t.deepEqual(rivals.map(({ status }) => status).sort(), ['fulfilled', 'rejected'])
  server = rivals.find(({ value }) => value).value
  const { projects } = await apiClient(server.url, { cookie })('GET /api/session')
  t.deepEqual(
    acknowledged.filter((id) => !projects.some((project) => project.id === id)),
    [],
  )
  t.equal((await addUser('eve')).code, 0)
})

test('SIGTERM closes sockets and ends cleanly', posix, async (t) => {
  const [{ id }] = (await apiClient(server.url, { cookie })('GET /api/session')).projects
  const socket = new WebSocket(`${server.url}/ws/projects/${id}`, { headers: { cookie } })
  await once(socket, 'message')
  const [ended] = await Promise.all([server.kill('SIGTERM'), once(socket, 'close')])
  t.deepEqual(ended, { code: 0, stdout: `Inkwarden is running at ${server.url}\n`, stderr: '' })
  t.notOk(existsSync(join(directory, 'run', 'control')))
})

test('a taken port and a wrong setting are named', async (t) => {
  const squatter = createServer().listen(0, '127.0.0.1')
  await once(squatter, 'listening')
  t.teardown(() => squatter.close())
  const { port } = squatter.address()
  const taken = await cli(['serve', '--port', String(port), ...data])
  t.deepEqual([taken.code, taken.stderr.split('\n')[0]], [1, `inkwarden: Port ${port} is already in use.`])
  t.match((await cli(['serve', '--port', '70000', ...data])).stderr, /0 to 65535/)
  t.match((await cli(['serve', ...data], { env: { PUBLIC_URL: 'example' } })).stderr, /PUBLIC_URL must be/)
})
