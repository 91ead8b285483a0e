import test from 'tape'
import { promised } from '../../packages/agent-server/test/support/jobs.js'
import { modelServer } from '../support/model-server.js'
import { openStage, seed } from '../support/room.js'
import { checkScreen } from '../support/screen.js'

const stage = await openStage()
test.onFinish(() => stage.close())

const reply = (claims) => ({ text: JSON.stringify(claims) })
const dated = (date, of, quote) => ({ date, of, who: 'Tom Ash', quote })

test('an imported book is offered a story bible, which the tab builds and the checks then use', async (t) => {
  const held = promised()
  const model = await modelServer([
    reply({
      characters: [{ name: 'Mara Quill', mention: 'Mara Quill came to', present: true }],
      places: [{ name: 'Port Ennor', mention: 'came to Port Ennor', here: true }],
      dates: [dated('1880', 'death', 'Tom Ash had died in 1880')],
    }),
    {
      ...reply({
        characters: [{ name: 'Tom Ash', mention: 'Tom Ash mended nets', present: true }],
        dates: [dated('1890', 'scene', 'It was 1890')],
      }),
      hold: held,
    },
  ])
  t.teardown(() => (held.resolve(), model.close()))
  const project = await stage.project(
    [
      seed('chapter', 'Landfall', {
        text: 'Mara Quill came to Port Ennor. Her friend Tom Ash had died in 1880.',
      }),
      seed('chapter', 'The Quay', { text: 'It was 1890. On the quay Tom Ash mended nets.' }),
    ],
    { origin: 'import', trusted: false },
  )
  const { owner, params } = project
  const page = await stage.visit(t, owner, `${project.path}?view=continuity`, {
    viewport: { width: 1360, height: 800 },
  })
  const button = (name, within = page) => within.getByRole('button', { name, exact: true })
  const offers = button('Build the story bible')
  const dialog = page.getByRole('dialog')

  await page.getByRole('heading', { name: 'Coverage' }).waitFor()
  t.equal(await offers.count(), 0, 'nothing is offered while AI is off')
  await owner.api('PATCH /api/workspaces/:workspace', {
    params: { workspace: owner.workspaceId },
    body: { aiEnabled: true },
  })
  await owner.api('PATCH /api/projects/:project', { params, body: { aiEnabled: true } })
  await owner.api('PUT /api/model', { body: { provider: 'ollama', baseUrl: model.url, model: 'scripted' } })
  await offers.nth(1).waitFor()
  await checkScreen(t, page, 'bible-offer', 'main')

  await offers.first().click()
  await dialog.getByText('in 2 passages').waitFor()
  t.match(await dialog.innerText(), /open in a tab[^]*Under a minute/)
  await checkScreen(t, page, 'bible-dialog', '[role=dialog]')
  await button('Start').click()
  const session = page.getByRole('region', { name: 'Session' })
  await session.getByText('1 of 2 done').waitFor()
  await session.getByText('to go').waitFor()
  t.equal(await button('No thanks').count(), 0, 'the offer has gone')
  held.resolve()

  await session.getByText('Ready for review').waitFor()
  await button('Review', session).click()
  await button('Merge…').click()
  await button('Merge').click()
  await page.getByText(/is present in .* after their death/).waitFor()
  t.ok(
    model.requests.every(({ headers }) => headers.origin === stage.server.url),
    'the tab called the model',
  )
  t.equal(
    (await project.stored('Tom Ash')).properties['Quote for died'],
    'Tom Ash had died in 1880 (Landfall)',
  )
})
