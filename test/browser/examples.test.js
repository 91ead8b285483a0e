import { once } from 'node:events'
import express from 'express'
import test from 'tape'
import { launchBrowser, openPage } from '../support/browser.js'
import { root, sveltekitExample } from '../support/example.js'
import { modelServer } from '../support/model-server.js'
import { checkScreen } from '../support/screen.js'

const browser = await launchBrowser()
test.onFinish(() => browser.close())

async function visit(t, server, path) {
  const page = await openPage(browser, server)
  t.teardown(() => page.context().close())
  // Vite compiles the SvelteKit app during the first visit.
  page.setDefaultTimeout(120_000)
  await page.goto(path)
  return page
}

test('the plain page runs the loop with a tool of its own, and can stop it', async (t) => {
  const model = await modelServer([
    { calls: [{ name: 'count_word', arguments: { word: 'grey' } }] },
    { text: '<b>Three</b> times.' },
    { text: 'Let me see', hold: new Promise(() => {}) },
  ])
  t.teardown(() => model.close())
  const files = express()
    .use('/examples', express.static(`${root}examples`))
    .use('/node_modules', express.static(`${root}node_modules`))
    .listen(0, '127.0.0.1')
  await once(files, 'listening')
  t.teardown(() => files.close().closeAllConnections())
  const page = await visit(t, { url: `http://127.0.0.1:${files.address().port}` }, '/examples/page/')
  const button = (name) => page.getByRole('button', { name, disabled: false })

  await page.getByLabel('Ollama address').fill(model.url)
  await page.getByLabel('Draft').fill('Grey sea, grey sky, a greyhound and grey soup.')
  await button('Ask').click()
  await page.getByText('times.').waitFor()
  t.equal(model.requests[1].messages.at(-1).content, '3', 'the tool counted in the page')
  t.equal(await page.getByRole('status').textContent(), '<b>Three</b> times.', 'the answer is shown as text')

  await button('Ask').click()
  await page.getByText('Let me see').waitFor()
  await button('Stop').click()
  await model.requests[2].closed
  await button('Ask').waitFor()
  await checkScreen(t, page, 'example-page')
  t.deepEqual(page.errors, [])
})

test('the SvelteKit app’s own tool waits on a card, and is declined, allowed and undone', async (t) => {
  const mark = (scene) => ({ calls: [{ name: 'mark_final', arguments: { scene } }] })
  const model = await modelServer([
    mark('The Drum'),
    { text: 'I left it.' },
    mark('The Crossing'),
    { text: 'It is marked.' },
  ])
  t.teardown(() => model.close())
  const page = await visit(t, await sveltekitExample(t, model), '/')
  const click = (name) => page.getByRole('button', { name }).click()
  const card = (state) => page.getByRole('group', { name: `Change: ${state}` })
  const scene = (title) => page.getByRole('listitem').filter({ hasText: title }).textContent()
  async function send(message) {
    await page.getByLabel('Message').fill(message)
    await click('Send')
    await card('waiting').waitFor()
  }

  await click('Sign in as Ada')
  await send('Is The Drum finished?')
  await click('Decline')
  await page.getByText('I left it.').waitFor()
  t.equal(await card('declined').count(), 1)

  await send('The Crossing is finished.')
  await page.reload()
  t.match(await card('waiting').textContent(), /The Crossing.*revised → final/s, 'the card outlasts a reload')
  t.equal(await scene('The Crossing'), 'The Crossing: revised', 'nothing changes while it waits')
  t.equal(model.requests.length, 3, 'and the run waits too')

  await click('Allow')
  await page.getByText('It is marked.').waitFor()
  await page.getByText('The Crossing: final').waitFor()
  await checkScreen(t, page, 'example-sveltekit')

  await click('Undo')
  await card('undone').waitFor()
  await page.getByText('The Crossing: final').waitFor({ state: 'detached' })
  t.deepEqual(
    [await scene('The Crossing'), await scene('The Drum')],
    ['The Crossing: revised', 'The Drum: draft'],
  )
  t.deepEqual(page.errors, [])
})
