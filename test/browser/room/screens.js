import test from 'tape'
import { becomes, button, field, focused, heading, row, rowAction, tab } from '../../support/room.js'
import { inspect, menuItem, stage, tabsIn, visit } from './windows.js'

test('on a phone the panes are drawers, and every screen passes axe and fits', async (t) => {
  const project = await stage.project(undefined, { origin: 'import', trusted: false })
  const { owner, params, ids } = project
  await project.guest('editor')
  await owner.api('POST /api/projects/:project/notes/:note/versions', {
    params: { ...params, note: ids.Arrival },
    body: { title: 'First draft' },
  })
  await project.send(
    { type: 'text.edit', note: ids.Arrival, edits: [{ find: 'late', replace: 'with the tide' }] },
    { type: 'note.update', note: ids.Arrival, fields: { tags: ['sea'], properties: { Weather: 'Fog' } } },
    { type: 'note.lock', note: ids.Breakfast, locked: true },
  )
  const { url } = await owner.api('POST /api/projects/:project/invitations', {
    params,
    body: { role: 'viewer' },
  })

  const page = await visit(t, undefined, url, 'phone')
  const check = (screen) => inspect(t, page, `phone-${screen}`)
  const close = () => button(page, 'Close').last().tap()
  await field(page, 'Your name').waitFor()
  await check('invitation')
  await page.goto('/')
  await field(page, 'Email').fill(owner.email)
  await field(page, 'Password').fill(owner.password)
  await check('sign-in')
  await button(page, 'Sign in').tap()
  await heading(page, 'Projects').waitFor()
  await check('projects')

  await page.getByRole('link', { name: 'The Ferry' }).tap()
  await page.getByText('Nobody was waiting.').waitFor()
  t.equal(await page.getByRole('tree').count(), 0)
  await button(page, 'Show the sidebar').tap()
  await check('details')
  await tab(page, 'Versions').tap()
  await page.getByRole('button', { name: /^First draft/ }).tap()
  await page.getByText('1 paragraph unchanged').waitFor()
  await check('version')
  await close()
  await check('versions')
  await close()
  await becomes(t, () => focused(page), 'Show the sidebar', 'the focus returns')

  await button(page, 'Show the binder').tap()
  await rowAction(page, 'Mara', 'Move to…')
  await field(page, 'Inside').waitFor()
  await check('move')
  await close()
  await row(page, 'Mara').click({ button: 'right' })
  await page.getByRole('menu').waitFor()
  await check('menu')
  await menuItem(page, 'Move to trash').tap()
  await button(page, 'Dismiss').tap()
  await button(page, 'Trash').tap()
  await button(page, 'Restore Mara').waitFor()
  await check('trash')
  await close()

  await button(page, 'Settings').tap()
  await check('settings')
  await tab(page, 'AI').tap()
  await check('switches')
  await tab(page, 'People').tap()
  await button(page, 'Create link').tap()
  await field(page, 'Invitation link').waitFor()
  await check('people')
  await close()
  await rowAction(page, 'Breakfast', 'Open in a new tab')
  await page.getByText('The tea was cold.').waitFor()
  t.equal(await page.getByRole('tree').count(), 0, 'the drawer gives way to the page')
  t.deepEqual(await tabsIn(page, 'Open tabs'), ['Arrival', 'Breakfast'])
  await check('locked')

  await button(page, 'Show the binder').tap()
  await button(page, 'Search').tap()
  await page.getByRole('combobox').fill('ferry')
  await page.getByRole('option').waitFor()
  await check('search')
  await page.getByRole('option').tap()
  await heading(page, 'Arrival').waitFor()

  await page.setViewportSize({ width: 1440, height: 900 })
  await button(page, 'Settings').tap()
  await inspect(t, page, 'desk-settings')
  await tab(page, 'People').tap()
  await field(page, 'Role of Ben').waitFor()
  await inspect(t, page, 'desk-people')
  await close()
  await page.goto('/')
  await heading(page, 'Projects').waitFor()
  await inspect(t, page, 'desk-projects')
})
