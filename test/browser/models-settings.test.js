import { randomUUID } from 'node:crypto'
import test from 'tape'
import { able, model, sharedDatabase, writer } from '../../packages/agent-server/test/models/support.js'
import { becomes, button, field } from '../support/room.js'
import { checkDialog, enter, launchConfined, openSettings } from './models-stage.js'

const browser = await launchConfined()
const serve = await sharedDatabase(test, { app: true })
test.onFinish(() => browser.close())

const apiKey = 'sk-lighthouse-keeper-1234'
const choiceOf = async (person) => (await person.api('GET /api/model')).choice
const stored = (page) => page.evaluate(() => JSON.stringify(localStorage))
const results = (dialog) =>
  dialog.getByRole('list', { name: 'Test results' }).getByRole('listitem').allInnerTexts()
const guided = (dialog, checked) => dialog.getByRole('switch', { name: 'Guided', checked })

async function settings(t, env, options) {
  const server = await serve(t, env)
  const ada = await writer(server)
  const page = await enter(t, browser, server, ada, options)
  return { server, ada, page, dialog: await openSettings(page) }
}

async function save(dialog) {
  await button(dialog, 'Save').click()
  await dialog.getByText('Saved.', { exact: true }).waitFor()
}

async function runTest(dialog) {
  await button(dialog, 'Test').click()
  await dialog.getByRole('list', { name: 'Test results' }).waitFor()
}

test('a local model is listed, tested and saved from the browser, and its key stays there', async (t) => {
  const [endpoint, elsewhere] = [await model(t, able), await model(t, able)]
  const { ada, page, dialog } = await settings(t)
  const toServer = []
  page.on(
    'request',
    (request) => request.url().startsWith(endpoint.url) || toServer.push(request.url(), request.postData()),
  )
  await checkDialog(t, page, 'settings-empty')

  await field(dialog, 'Provider').selectOption('compatible')
  await field(dialog, 'Address').fill(`${endpoint.url}/v1`)
  await dialog.getByText('Called by the browser').waitFor()
  await field(dialog, 'API key').fill(apiKey)
  t.deepEqual(endpoint.seen, [], 'typing an address sends nothing to it')
  await button(dialog, 'List models').click()
  await dialog.locator('option', { hasText: 'scripted' }).first().waitFor({ state: 'attached' })
  await field(dialog, 'Model').selectOption('scripted')
  await field(dialog, 'Fast model').selectOption('Type another name…')
  await page.keyboard.type('quick')
  await runTest(dialog)
  t.deepEqual(await results(dialog), [
    'scripted answers.',
    'It calls tools.',
    'Its context is 32,768 tokens.',
    'quick answers.',
  ])
  await checkDialog(t, page, 'settings-tested')
  await save(dialog)
  const { calledBy, model: name, fastModel, keyEnding } = await choiceOf(ada)
  t.deepEqual([calledBy, name, fastModel, keyEnding], ['browser', 'scripted', 'quick', undefined])

  await page.reload()
  await openSettings(page)
  t.equal(await field(dialog, 'API key').getAttribute('placeholder'), 'Saved, ends in 1234')
  t.equal(await field(dialog, 'API key').inputValue(), '')
  await runTest(dialog)
  const { authorization, cookie } = endpoint.requests.at(-1).headers
  t.deepEqual(
    [authorization, cookie],
    [`Bearer ${apiKey}`, undefined],
    'after a reload the model gets the key, and no cookie',
  )

  await field(dialog, 'Address').fill(`${elsewhere.url}/v1`)
  t.equal(await field(dialog, 'API key').getAttribute('placeholder'), 'Optional')
  await runTest(dialog)
  t.equal(elsewhere.requests.at(-1).headers.authorization, undefined, 'another address does not get it')
  t.notOk(toServer.join().includes(apiKey), 'nor did the server, ever')

  t.ok((await stored(page)).includes(apiKey))
  await button(dialog, 'Remove').click()
  await dialog.getByText('have been removed').waitFor()
  t.equal(await choiceOf(ada), null)
  t.notOk((await stored(page)).includes(apiKey))
})

test('a model that the server calls keeps its key on the server', async (t) => {
  const endpoint = await model(t, able)
  const { ada, page, dialog } = await settings(t, { AI_ALLOW_PRIVATE_URLS: 'true' })
  await field(dialog, 'Address').fill(endpoint.url)
  await dialog.getByText('Called by the Inkwarden server').waitFor()
  await field(dialog, 'API key').fill(apiKey)
  await field(dialog, 'Model').fill('scripted')
  await save(dialog)
  t.equal((await choiceOf(ada)).keyEnding, '1234')
  t.notOk((await stored(page)).includes(apiKey))
  await runTest(dialog)
  const { authorization, origin } = endpoint.requests.at(-1).headers
  t.deepEqual([authorization, origin], [`Bearer ${apiKey}`, undefined])

  await button(dialog, 'Clear key').click()
  await save(dialog)
  t.equal((await choiceOf(ada)).keyEnding, undefined)
})

test('mistakes are named in the form’s words, and nothing typed is lost', async (t) => {
  const { ada, page, dialog } = await settings(t)
  const problem = async () => {
    await button(dialog, 'Save').click()
    return dialog.getByRole('alert').innerText()
  }
  t.match(await problem(), /The model cannot be empty/)
  await field(dialog, 'Model').fill('<b>scripted</b>')
  await field(dialog, 'Context size').fill('12')
  t.match(await problem(), /The context size must be at least 1,024/)
  await field(dialog, 'Address').fill('http://ada:hunter2@localhost')
  t.match(await problem(), /The address cannot hold a name or password/)
  t.equal(await field(dialog, 'Model').inputValue(), '<b>scripted</b>')
  t.equal(await choiceOf(ada), null)

  await field(dialog, 'API key').fill(apiKey)
  await field(dialog, 'Provider').selectOption('anthropic')
  t.equal(await field(dialog, 'API key').inputValue(), '', 'a key does not follow to another provider')
  t.equal(await field(dialog, 'Address').count(), 0)
  await dialog.getByText('kept encrypted on the server').waitFor()
  await checkDialog(t, page, 'settings-hosted')
})

test('Guided comes on with its reason, and a choice made by hand stands', async (t) => {
  const show = ({ model }) => ({ model_info: { 'general.parameter_count': model === 'tiny' ? 1e9 : 8e9 } })
  const endpoint = await model(t, () => ({ text: 'Gladly.' }), { routes: { '/api/show': show } })
  const { ada, page, dialog } = await settings(t)
  const saved = async () => {
    await save(dialog)
    const { guided, guidedReason } = await choiceOf(ada)
    return [guided, guidedReason]
  }
  await field(dialog, 'Address').fill(endpoint.url)
  await field(dialog, 'Model').fill('tiny')
  t.deepEqual(await saved(), [true, 'small'], 'without a test')
  await dialog.getByText('under 3.5 billion parameters').waitFor()

  await field(dialog, 'Model').fill('large')
  await guided(dialog, false).waitFor()
  await field(dialog, 'Context size').fill('4096')
  await runTest(dialog)
  t.match((await results(dialog))[2], /4,096 tokens\. Under 8,192/)
  await dialog.getByText('did not make the tool call that Test asked for').waitFor()
  await dialog.getByText('Not saved yet.').waitFor()
  await checkDialog(t, page, 'settings-warnings')
  t.deepEqual(await saved(), [true, 'failed-call'])

  await guided(dialog, true).click()
  await runTest(dialog)
  t.deepEqual(await saved(), [false, 'chosen'])
})

test('a test can be stopped', async (t) => {
  const endpoint = await model(t, () => ({ text: 'rea', hold: new Promise(() => {}) }))
  const { dialog } = await settings(t)
  await field(dialog, 'Address').fill(endpoint.url)
  await field(dialog, 'Model').fill('scripted')
  await button(dialog, 'Test').click()
  await becomes(t, () => endpoint.requests.length, 1)
  await button(dialog, 'Stop').click()
  await endpoint.requests[0].closed
  await button(dialog, 'Test').waitFor()
  t.equal(await dialog.getByRole('alert').count(), 0)
})

test('the operator’s model is named, with the credits and the history, also on a phone', async (t) => {
  const endpoint = await model(t, able)
  const server = await serve(t, {
    AI_PLANS: 'true',
    AI_PROVIDER: 'ollama',
    AI_BASE_URL: endpoint.url,
    AI_MODEL_AGENT: 'house',
  })
  const ada = await writer(server)
  const { sql } = server.database
  await sql.updateTable('workspaces').set({ plan: 'pro' }).where('id', '=', ada.workspaceId).execute()
  const entry = { userId: ada.id, workspaceId: ada.workspaceId, model: 'house', source: 'credits' }
  for (let run = 0; run < 52; run++) {
    await server.services.models.record(sql, {
      ...entry,
      runId: randomUUID(),
      usage: { input: 2_000, output: 300 },
    })
  }
  const page = await enter(t, browser, server, ada)
  const dialog = await openSettings(page)
  await dialog.getByText('Your runs use house, paid for with the workspace’s credits.').waitFor()
  await dialog.getByRole('tab', { name: 'Account' }).click()
  await dialog.getByText('1,292 of 1,500 credits left').waitFor()
  t.deepEqual((await dialog.getByRole('row').nth(1).getByRole('cell').allInnerTexts()).slice(1), [
    'house',
    '2,000',
    '300',
    '4',
  ])
  await dialog.getByRole('row').nth(4).scrollIntoViewIfNeeded()
  await checkDialog(t, page, 'usage')
  await button(dialog, 'Show older').click()
  await becomes(t, () => dialog.getByRole('row').count(), 53)

  await page.setViewportSize({ width: 360, height: 740 })
  const overflowing = () =>
    dialog
      .locator('form, table')
      .evaluateAll(
        (all) =>
          all.filter((one) => one.getBoundingClientRect().right > 360 || one.scrollWidth > one.clientWidth)
            .length,
      )
  t.equal(await overflowing(), 0)
  await dialog.getByRole('tab', { name: 'AI', exact: true }).click()
  await field(dialog, 'Provider').scrollIntoViewIfNeeded()
  await checkDialog(t, page, 'settings-phone')
  t.equal(await overflowing(), 0)
})
