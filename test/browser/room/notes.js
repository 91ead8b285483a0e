import test from 'tape'
import { picture } from '../../../packages/agent-server/test/support/picture.js'
import { becomes, button, field, heading, row, tab } from '../../support/room.js'
import { enter, inspect, stage } from './windows.js'

test('a note’s details are saved to that note, and nothing typed is lost', async (t) => {
  const project = await stage.project(undefined, { origin: 'import', trusted: false })
  const page = await enter(t, project)
  await field(page, 'Kind').selectOption('note')
  await field(page, 'Status').selectOption('revised')
  await field(page, 'Synopsis').fill('She lands.\nIt rains.')
  await field(page, 'Tags').pressSequentially('sea\nnight\nsea\ncut\n')
  await button(page, 'Remove cut').click()
  await field(page, 'Aliases').fill('The landing, at dusk')
  for (const name of ['Weather', 'constructor']) {
    await field(page, 'New property').fill(name)
    await page.keyboard.press('Enter')
    await field(page, name).fill('Fog')
  }
  await button(page, 'Remove constructor').click()
  const details = async () => {
    const { kind, status, synopsis, tags, aliases, properties } = await project.stored('Arrival')
    return { kind, status, synopsis, tags, aliases, properties }
  }
  const expected = {
    kind: 'note',
    status: 'revised',
    synopsis: 'She lands.\nIt rains.',
    tags: ['sea', 'night'],
    aliases: ['The landing, at dusk'],
    properties: { Weather: 'Fog' },
  }
  await becomes(t, details, expected)
  await page.getByText('Imported, not vouched for.').waitFor()
  await inspect(t, page, 'desk-details')
  await button(page, 'Vouch').click()
  await page.getByText('Imported, and vouched for.').waitFor()
  t.ok((await project.stored('Arrival')).trusted)
  t.notOk((await project.stored('Breakfast')).trusted)

  await row(page, 'Breakfast').click()
  await heading(page, 'Breakfast').waitFor()
  await field(page, 'Synopsis').fill('Mine')
  await project.send({ type: 'note.update', note: project.ids.Breakfast, fields: { tags: ['theirs'] } })
  await button(page, 'Remove theirs').waitFor()
  t.equal(await field(page, 'Synopsis').inputValue(), 'Mine', 'a change from elsewhere leaves typing alone')
  await page.keyboard.type(' too')
  await page.goBack()
  await becomes(t, async () => (await project.stored('Breakfast')).synopsis, 'Mine too', 'saved on leaving')
  t.deepEqual(await details(), expected)

  await heading(page, 'Arrival').waitFor()
  await field(page, 'Title').fill('  ')
  await field(page, 'Title').blur()
  await becomes(t, () => field(page, 'Title').inputValue(), 'Arrival', 'an emptied title comes back')

  await page.route('**/commands', (route) => route.abort())
  await field(page, 'Synopsis').fill('Hard won')
  await field(page, 'Status').selectOption('final')
  await field(page, 'Synopsis').blur()
  await page.getByText('Check that Inkwarden is running').waitFor()
  await becomes(
    t,
    () => field(page, 'Status').inputValue(),
    'revised',
    'a choice that failed does not look made',
  )
  t.equal(await field(page, 'Synopsis').inputValue(), 'Hard won')
  await page.unroute('**/commands')
  await field(page, 'Synopsis').focus()
  await field(page, 'Synopsis').blur()
  await becomes(t, async () => (await project.stored('Arrival')).synopsis, 'Hard won')
})

test('a version is named, compared, restored and deleted; a character gets a portrait and a new name', async (t) => {
  const project = await stage.project()
  const page = await enter(t, project)
  const text = page.getByRole('article')
  const dialog = page.getByRole('dialog')
  const version = page.getByRole('button', { name: /^First draft/ })
  await tab(page, 'Versions').click()
  await field(page, 'Version name').fill('First draft')
  await button(page, 'Save version').click()
  await version.waitFor()
  await inspect(t, page, 'desk-versions')

  const edits = [{ find: 'came in late', replace: 'came in early' }]
  await project.send({ type: 'text.edit', note: project.ids.Arrival, edits })
  await version.click()
  await dialog.getByText('1 paragraph unchanged').waitFor()
  t.deepEqual(await dialog.locator('del, ins').allInnerTexts(), ['late', 'early'])
  await inspect(t, page, 'desk-version')
  await button(page, 'Restore this version').click()
  await dialog.waitFor({ state: 'detached' })
  await text.getByText('came in late').waitFor()
  await button(page, 'Undo').click()
  await text.getByText('came in early').waitFor()
  await version.click()
  await button(page, 'Delete…').click()
  await button(page, 'Delete version').click()
  await becomes(t, () => version.count(), 0)

  await row(page, 'Mara').click()
  await tab(page, 'Details').click()
  const sidebar = page.getByRole('complementary', { name: 'Sidebar' })
  const choose = (buffer) =>
    sidebar.locator('input[type=file]').setInputFiles({ name: 'mara.png', mimeType: 'image/png', buffer })
  const portrait = sidebar.getByRole('img', { name: 'The portrait of Mara' })
  await choose(Buffer.from('Not a picture.'))
  await sidebar.getByText('That file is not a picture').waitFor()
  await choose(picture(3))
  await becomes(t, () => portrait.evaluate(({ naturalWidth }) => naturalWidth), 3, 'the browser draws it')
  await button(page, 'Remove the portrait').click()
  await portrait.waitFor({ state: 'detached' })
  await button(page, 'Undo').last().click()
  await portrait.waitFor()

  await field(page, 'Title').fill('Marit')
  await page.keyboard.press('Enter')
  await button(page, 'Replace…').click()
  t.deepEqual(
    [await field(page, 'Find').inputValue(), await field(page, 'Replace with').inputValue()],
    ['Mara', 'Marit'],
  )
})
