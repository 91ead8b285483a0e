import { json } from 'node:stream/consumers'
import test from 'tape'
import { able, model, sharedDatabase, writer } from '../../packages/agent-server/test/models/support.js'
import { becomes, button, field, focused } from '../support/room.js'
import { checkScreen } from '../support/screen.js'
import { checkDialog, deadAddress, enter, launchConfined, listen } from './models-stage.js'

const browser = await launchConfined()
const serve = await sharedDatabase(test, { app: true })
test.onFinish(() => browser.close())

const choiceOf = async (person) => (await person.api('GET /api/model')).choice
const switchesOf = async ({ api, projectId }) =>
  (await api('GET /api/projects/:project', { params: { project: projectId } })).access.switches

/** Opens the set-up in a project with AI off. An address that is not given has nothing at it. */
async function setUp(t, { ollama, studio } = {}) {
  const dead = await deadAddress(t)
  const server = await serve(t, { AI_OLLAMA_URL: ollama ?? dead, AI_LM_STUDIO_URL: `${studio ?? dead}/v1` })
  const ada = await writer(server, { ai: false })
  const page = await enter(t, browser, server, ada)
  await button(page, 'Set up AI').click()
  return { ada, page, dialog: page.getByRole('dialog') }
}

async function look(dialog) {
  await button(dialog, 'Turn on AI').click()
  await button(dialog, 'Look for Ollama or LM Studio').click()
}

/** An Ollama with no models. Each download is a response that the test writes to. */
async function emptyOllama(t) {
  const pulls = []
  const { url } = await listen(t, async (request, response) => {
    response
      .setHeader('access-control-allow-origin', '*')
      .setHeader('access-control-allow-headers', 'content-type')
    if (request.method !== 'POST' || request.url !== '/api/pull') return response.end('{"models":[]}')
    const send = (...lines) => response.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
    pulls.push({ body: await json(request), send, response })
  })
  return { url, pulls }
}

test('set-up turns both switches on, looks only when asked, and saves the model found', async (t) => {
  const ollama = await model(t, able)
  const { ada, page, dialog } = await setUp(t, { ollama: ollama.url })
  await dialog.getByText('are sent to that editor’s model provider').waitFor()
  await checkDialog(t, page, 'setup-offer')
  t.deepEqual(await switchesOf(ada), { workspace: false, project: false, branching: false })
  await button(dialog, 'Turn on AI').click()
  await becomes(t, () => focused(page), 'With a model on this computer')
  t.deepEqual(await switchesOf(ada), { workspace: true, project: true, branching: false })
  await checkDialog(t, page, 'setup-look')
  t.deepEqual(ollama.seen, [])

  await button(dialog, 'Look for Ollama or LM Studio').click()
  await dialog.getByRole('heading', { name: 'Ollama is running' }).waitFor()
  await checkDialog(t, page, 'setup-found')
  await button(dialog, 'Use this model').click()
  await becomes(t, () => focused(page), 'The agent is ready')
  await checkDialog(t, page, 'setup-ready')
  const { provider, baseUrl, model: name, calledBy } = await choiceOf(ada)
  t.deepEqual([provider, baseUrl, name, calledBy], ['ollama', ollama.url, 'scripted', 'browser'])
  await button(dialog, 'Start writing').click()
  await button(page, 'Send').waitFor()
  t.equal(await button(page, 'Look for Ollama or LM Studio').count(), 0, 'the panel has become the chat')
})

test('Not now leaves AI off', async (t) => {
  const { ada, dialog } = await setUp(t)
  await button(dialog, 'Not now').click()
  await dialog.waitFor({ state: 'detached' })
  t.deepEqual(await switchesOf(ada), { workspace: false, project: false, branching: false })
})

test('only local chat models are offered, from LM Studio too', async (t) => {
  const data = ['text-embedding-small', 'large:120b-cloud', 'first', 'second'].map((id) => ({ id }))
  const studio = await model(t, able, { routes: { '/v1/models': { data } } })
  const { ada, dialog } = await setUp(t, { studio: studio.url })
  await look(dialog)
  await field(dialog, 'Model in LM Studio').selectOption('second')
  t.deepEqual(await dialog.locator('option').allInnerTexts(), ['first', 'second'])
  await button(dialog, 'Use this model').click()
  await button(dialog, 'Start writing').waitFor()
  const { provider, model: name } = await choiceOf(ada)
  t.deepEqual([provider, name], ['compatible', 'second'])
})

test('an editor with no model is offered the same in the chat panel', async (t) => {
  const ollama = await model(t, able)
  const server = await serve(t, { AI_OLLAMA_URL: ollama.url, AI_LM_STUDIO_URL: await deadAddress(t) })
  const [ada, ben] = [await writer(server), await server.person()]
  await server.share(ada, ada.projectId, ben, 'editor')
  const page = await enter(t, browser, server, { ...ben, projectId: ada.projectId })
  await button(page, 'Look for Ollama or LM Studio').click()
  await button(page, 'Use this model').waitFor()
  await checkScreen(t, page, 'setup-panel')
  await button(page, 'Use this model').click()
  await button(page, 'Send').waitFor()
  t.deepEqual([(await choiceOf(ben)).model, await choiceOf(ada)], ['scripted', null])
})

test('finding none gives the install steps and the other ways', async (t) => {
  const { ada, page, dialog } = await setUp(t)
  await look(dialog)
  await dialog.getByRole('heading', { name: 'Neither Ollama nor LM Studio is running' }).waitFor()
  t.equal(
    await dialog.getByRole('link', { name: 'Ollama' }).getAttribute('href'),
    'https://ollama.com/download',
  )
  await dialog.getByText('From an MCP client').click()
  await dialog.getByText(`npx inkwarden token create --as ${ada.email} --project ${ada.projectId}`).waitFor()
  await checkDialog(t, page, 'setup-none')
  await button(dialog, 'Open the settings').click()
  await field(page, 'Provider').waitFor()
  t.equal(await page.getByRole('dialog').count(), 1)
})

test('a server that refuses the page is found, with its fix', async (t) => {
  const studio = await listen(t, (_request, response) => response.end('{"data":[]}'))
  const { dialog } = await setUp(t, { studio: studio.url })
  await look(dialog)
  t.match(await dialog.getByRole('alert').innerText(), /is running, but refuses[^]*lms server start --cors/)
  t.equal(await dialog.getByText('Neither Ollama').count(), 0)
})

test('Ollama downloads a suggested model, with progress, through a stop and a failure', async (t) => {
  const { url, pulls } = await emptyOllama(t)
  const { ada, page, dialog } = await setUp(t, { ollama: url })
  async function download() {
    const before = pulls.length
    await button(dialog, 'Download qwen3:8b').click()
    await becomes(t, () => pulls.length, before + 1)
    return pulls[before]
  }
  await look(dialog)
  await dialog.getByText('For 16 GB of memory').waitFor()
  await checkDialog(t, page, 'setup-suggestions')

  const stopped = await download()
  t.deepEqual(stopped.body, { model: 'qwen3:8b' })
  stopped.send(
    { status: 'pulling manifest' },
    { digest: 'a', total: 4e9, completed: 2e9 },
    { digest: 'b', total: 1e9 },
  )
  await dialog.getByText('2.0 of 5.0 GB').waitFor()
  t.equal(await dialog.getByRole('progressbar').getAttribute('aria-valuenow'), '40')
  await checkDialog(t, page, 'setup-download')
  await button(dialog, 'Stop').click()
  await becomes(t, () => stopped.response.destroyed, true)

  ;(await download()).send({ error: 'no space left on device' })
  t.match(await dialog.getByRole('alert').innerText(), /could not download qwen3:8b: no space left on device/)
  ;(await download()).response.end()
  t.match(await dialog.getByRole('alert').innerText(), /stopped before the end/)
  t.equal(await choiceOf(ada), null)

  ;(await download()).send({ digest: 'a', total: 4e9, completed: 4e9 }, { status: 'success' })
  await button(dialog, 'Start writing').waitFor()
  t.equal((await choiceOf(ada)).model, 'qwen3:8b')
})
