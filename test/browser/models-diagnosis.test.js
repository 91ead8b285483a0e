import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { createServer as createTlsServer } from 'node:tls'
import test from 'tape'
import { able, model, sharedDatabase, writer } from '../../packages/agent-server/test/models/support.js'
import { button, field } from '../support/room.js'
import { checkDialog, deadAddress, enter, launchConfined, listen, openSettings } from './models-stage.js'

const browser = await launchConfined()
const serve = await sharedDatabase(test, { app: true })
const scratch = mkdtempSync(join(tmpdir(), 'inkwarden-diagnosis-'))
test.onFinish(async () => {
  await browser.close()
  rmSync(scratch, { recursive: true, force: true })
})

/** Options that skip a test, saying why, when a program is not installed. */
const needing = (program, argument) => ({
  skip: spawnSync(program, [argument]).error ? `${program} is not on PATH` : false,
})

/** The Linux commands are the ones that these tests can run. */
const onLinux = { userAgent: 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/150.0 Safari/537.36' }

async function localPage(t, host = '127.0.0.1') {
  const server = await serve(t)
  const url = server.url.replace('127.0.0.1', host)
  const ada = await writer(server)
  return { url, ada, page: await enter(t, browser, { url }, ada, onLinux) }
}

/** Inkwarden behind https, in a Chromium that is told that the page is on the internet and `lanPort` on the LAN. */
async function publicPage(t, { lanPort, args = [] } = {}) {
  const [key, cert] = ['key', 'cert'].map((name) => join(scratch, name))
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=write.test'.split(' ')
  execFileSync('openssl', [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' })
  const proxy = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }).listen(0, '127.0.0.1')
  await once(proxy, 'listening')
  const { port } = proxy.address()
  const url = `https://write.test:${port}`
  const server = await serve(t, { PUBLIC_URL: url })
  proxy.on('secureConnection', (socket) => {
    const inner = connect(new URL(server.url).port, '127.0.0.1')
    socket
      .on('error', () => inner.destroy())
      .pipe(inner)
      .on('error', () => socket.destroy())
      .pipe(socket)
  })
  const spaces = [`127.0.0.1:${port}=public`, ...(lanPort ? [`127.0.0.1:${lanPort}=local`] : [])]
  const remote = await launchConfined([`--ip-address-space-overrides=${spaces}`, ...args])
  const page = await enter(t, remote, { url }, await writer(server), { ...onLinux, ignoreHTTPSErrors: true })
  t.teardown(() => remote.close().then(() => proxy.close()))
  return { page, dialog: await openSettings(page) }
}

/** Presses Test for Ollama at `address`, and gives the problem or the report that comes. */
async function outcome(dialog, address) {
  await field(dialog, 'Address').fill(address)
  await field(dialog, 'Model').fill('scripted')
  await button(dialog, 'Test').click()
  return dialog
    .getByRole('alert')
    .or(dialog.getByRole('list', { name: 'Test results' }))
    .innerText()
}

/** `ollama serve` on a free loopback port, with no models and nothing of the user's. */
async function startOllama(t, variables) {
  const own = {
    HOME: scratch,
    OLLAMA_MODELS: join(scratch, 'models'),
    OLLAMA_HOST: '127.0.0.1:0',
    OLLAMA_NO_CLOUD: '1',
  }
  const ollama = spawn('ollama', ['serve'], {
    env: { PATH: process.env.PATH, ...own, ...variables },
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const exited = once(ollama, 'exit')
  t.teardown(() => (ollama.kill(), exited))
  for await (const line of createInterface(ollama.stderr)) {
    const address = line.match(/Listening on (127\.0\.0\.1:\d+)/)?.[1]
    if (address) return `http://${address}`
  }
  throw new Error('Ollama stopped before it was listening.')
}

test('a server that is down is told from one that refuses the page', async (t) => {
  const { page, url } = await localPage(t)
  const dialog = await openSettings(page)
  const dead = await deadAddress(t)
  t.match(await outcome(dialog, dead), new RegExp(`^Nothing answers at ${dead}\\.[^]*ollama serve$`))

  const unwilling = await listen(t, (_request, response) => response.writeHead(403).end())
  t.match(await outcome(dialog, unwilling.url), /is running, but refuses pages from/)
  await checkDialog(t, page, 'diagnosis')
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await button(dialog, 'Copy the command').click()
  await button(dialog, 'Copied').waitFor()
  t.equal(await page.evaluate(() => navigator.clipboard.readText()), `OLLAMA_ORIGINS="${url}" ollama serve`)
})

test('the chat gives the same diagnosis', async (t) => {
  const { page, ada } = await localPage(t)
  const unwilling = await listen(t, (_request, response) => response.writeHead(403).end())
  await ada.api('PUT /api/model', { body: { provider: 'ollama', baseUrl: unwilling.url, model: 'scripted' } })
  await page.reload()
  await page.getByPlaceholder('@ mentions a note').fill('Is the lamp lit?')
  await button(page, 'Send').click()
  const problem = page.getByRole('alert').filter({ hasText: 'refuses pages from' })
  t.match(await problem.innerText(), /OLLAMA_ORIGINS=".+" ollama serve/)
})

test('a redirect is not followed, and the page’s own policy is named when it is the cause', async (t) => {
  const { page } = await localPage(t)
  const dialog = await openSettings(page)
  const endpoint = await model(t, able)
  const open = { 'access-control-allow-origin': '*', 'access-control-allow-headers': 'content-type' }
  const mover = await listen(t, ({ method, url }, response) =>
    response.writeHead(method === 'OPTIONS' ? 204 : 307, { ...open, location: endpoint.url + url }).end(),
  )
  t.match(await outcome(dialog, mover.url), /redirects to another address/)

  await page.evaluate(() => {
    const policy = { httpEquiv: 'Content-Security-Policy', content: "connect-src 'self'" }
    document.head.append(Object.assign(document.createElement('meta'), policy))
  })
  t.match(await outcome(dialog, endpoint.url), /security policy forbids/)
  t.deepEqual(endpoint.seen, [])
})

test(
  'a public page needs permission, and with it reaches this computer and the LAN',
  needing('openssl', 'version'),
  async (t) => {
    const [here, nearby] = [await model(t, able), await model(t, able)]
    const lanPort = new URL(nearby.url).port
    const { page, dialog } = await publicPage(t, { lanPort })
    // Headless Chromium answers its own prompt with no.
    t.match(
      await outcome(dialog, here.url),
      /does not let write\.test:\d+ reach this computer[^]*site settings/,
    )
    t.match(await outcome(dialog, `http://study.local:${lanPort}`), /reach your local network/)
    t.deepEqual([here.seen, nearby.seen], [[], []])

    await page.context().grantPermissions(['local-network-access'])
    t.match(await outcome(dialog, here.url), /^scripted answers/)
    t.match(await outcome(dialog, `http://study.local:${lanPort}`), /^scripted answers/)
    t.match(await outcome(dialog, await deadAddress(t)), /^Nothing answers/)
  },
)

test(
  'mixed content is named where the browser makes no exception for the LAN',
  needing('openssl', 'version'),
  async (t) => {
    const nearby = await model(t, able)
    const { dialog } = await publicPage(t, { args: ['--disable-features=LocalNetworkAccessChecks'] })
    t.match(
      await outcome(dialog, nearby.url.replace('127.0.0.1', 'study.local')),
      /This page uses https, so your browser blocks/,
    )
    t.deepEqual(nearby.seen, [])
    t.match(await outcome(dialog, nearby.url), /^scripted answers/, 'though the server is up')
  },
)

test(
  'the real Ollama refuses an unknown origin, and the command shown mends that',
  needing('ollama', '--help'),
  async (t) => {
    const { page, url } = await localPage(t, 'app.localhost')
    const dialog = await openSettings(page)
    t.match(
      await outcome(dialog, await startOllama(t)),
      new RegExp(`is running, but refuses pages from ${url}`),
    )
    const [, name, value] = (await dialog.getByRole('alert').locator('code').innerText()).match(
      /^(\w+)="(.+)" ollama serve$/,
    )
    t.match(await outcome(dialog, await startOllama(t, { [name]: value })), /model 'scripted' not found/)
    await button(dialog, 'List models').click()
    await dialog.getByText('The server is running, but has no models.').waitFor()
  },
)
