import test from 'tape'
import { apiClient, testServer } from '../../../packages/agent-server/test/support/server.js'
import { signIn } from '../../support/browser.js'
import { holding } from '../../support/chat-panel.js'
import { ada, call, furnished, owner, parts, server } from './rooms.js'

test('a server run outlives its tab, another tab picks up the feed, and Stop ends one', async (t) => {
  const calling = await testServer({
    app: true,
    database: server.database,
    env: { AI_ALLOW_PRIVATE_URLS: 'true' },
  })
  t.teardown(() => calling.close())
  await signIn(ada.context(), calling, await owner())
  async function open(address) {
    const page = await ada.context().newPage()
    page.on('pageerror', (error) => t.error(error))
    await page.goto(address)
    return parts(page)
  }

  const [first, second] = [holding(), holding()]
  const edit = call('edit_text', { note: 'The Crossing', find: 'at dawn', replace: 'at dusk' })
  const { model, address: path } = await furnished(t, [
    { text: 'One moment.', calls: [edit], hold: first.hold },
    { text: 'Now the old ideas.', calls: [call('trash_note', { note: 'Old ideas' })], hold: second.hold },
    { text: 'All done.' },
    { text: 'The ferry was', ...holding() },
  ])
  // Who calls a model is settled when it is saved.
  await apiClient(calling.url, { cookie: (await owner()).cookie })('PUT /api/model', {
    body: { provider: 'ollama', baseUrl: model.url, model: 'scripted' },
  })
  const { page, chat } = await open(calling.url + path)
  await chat.send('Make it evening and tidy up')
  await chat.turn.getByText('One moment.').waitFor()
  await page.waitForURL(/chat=/)
  const address = page.url()
  await page.close()
  first.release()

  const later = await open(address)
  await later.chat.turn.getByText('Now the old ideas.').waitFor()
  await later.prose.locator('ins', { hasText: 'dusk' }).waitFor()
  second.release()
  await later.chat.button('Allow').click()
  await later.chat.ended('All done.')
  t.equal(await later.chat.turn.getByText('One moment.').count(), 1)
  t.deepEqual(
    model.requests.map(({ headers }) => headers.origin),
    [undefined, undefined, undefined],
    'no page called the model',
  )

  await later.chat.send('Tell me a story')
  await later.chat.turn.getByText('The ferry was').waitFor()
  await later.chat.button('Stop').click()
  await model.requests[3].closed
  await later.chat.ended('Stopped.')
  t.match(await later.chat.turn.innerText(), /The ferry was/)
  await later.page.close()
})
