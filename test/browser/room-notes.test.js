import test from 'tape'
import { becomes, button, field, heading, openStage, row, tab } from '../support/room.js'

const stage = await openStage()
test.onFinish(() => stage.close())

test('every detail is saved', async (t) => {
  const project = await stage.project()
  const page = await stage.visit(t, project.owner, project.path)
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
  await becomes(t, details, {
    kind: 'note',
    status: 'revised',
    synopsis: 'She lands.\nIt rains.',
    tags: ['sea', 'night'],
    aliases: ['The landing, at dusk'],
    properties: { Weather: 'Fog' },
  })
})

test('what is typed in a field goes to its own note and is not overwritten', async (t) => {
  const project = await stage.project()
  const page = await stage.visit(t, project.owner, project.path)
  await heading(page, 'Arrival').waitFor()
  await row(page, 'Breakfast').click()
  await heading(page, 'Breakfast').waitFor()
  await field(page, 'Synopsis').fill('Mine')
  await project.send({ type: 'note.update', note: project.ids.Breakfast, fields: { tags: ['theirs'] } })
  await button(page, 'Remove theirs').waitFor()
  t.equal(await field(page, 'Synopsis').inputValue(), 'Mine')

  await page.keyboard.type(' too')
  await page.goBack()
  await becomes(t, async () => (await project.stored('Breakfast')).synopsis, 'Mine too', 'saved on leaving')
  t.equal((await project.stored('Arrival')).synopsis, '')

  await heading(page, 'Arrival').waitFor()
  await field(page, 'Title').fill('  ')
  await field(page, 'Title').blur()
  await becomes(t, () => field(page, 'Title').inputValue(), 'Arrival', 'an emptied title comes back')
})

test('a field that cannot be saved keeps its text and says why', async (t) => {
  const project = await stage.project()
  const page = await stage.visit(t, project.owner, project.path)
  await page.route('**/commands', (route) => route.abort())
  await field(page, 'Synopsis').fill('Hard won')
  await field(page, 'Status').selectOption('final')
  await field(page, 'Synopsis').blur()
  await page.getByText('Check that Inkwarden is running').waitFor()
  await becomes(t, () => field(page, 'Status').inputValue(), 'draft', 'a choice does not look made')
  t.equal(await field(page, 'Synopsis').inputValue(), 'Hard won')

  await page.unroute('**/commands')
  await field(page, 'Synopsis').focus()
  await field(page, 'Synopsis').blur()
  await becomes(t, async () => (await project.stored('Arrival')).synopsis, 'Hard won')
})

test('an imported note shows where it came from, and can be vouched for', async (t) => {
  const project = await stage.project(undefined, { origin: 'import', trusted: false })
  const page = await stage.visit(t, project.owner, project.path)
  await page.getByText('Imported, not vouched for.').waitFor()
  await button(page, 'Vouch').click()
  await page.getByText('Imported, and vouched for.').waitFor()
  t.ok((await project.stored('Arrival')).trusted)
  t.notOk((await project.stored('Breakfast')).trusted)
})

test('a version is named, compared, restored and deleted', async (t) => {
  const project = await stage.project()
  const page = await stage.visit(t, project.owner, project.path)
  const text = page.getByRole('article')
  const version = page.getByRole('button', { name: /^First draft/ })
  await tab(page, 'Versions').click()
  await field(page, 'Version name').fill('First draft')
  await button(page, 'Save version').click()
  await version.waitFor()

  const edits = [{ find: 'came in late', replace: 'came in early' }]
  await project.send({ type: 'text.edit', note: project.ids.Arrival, edits })
  await version.click()
  const dialog = page.getByRole('dialog')
  await dialog.getByText('1 paragraph unchanged').waitFor()
  t.deepEqual(await dialog.locator('del, ins').allInnerTexts(), ['late', 'early'])

  await button(page, 'Restore this version').click()
  await dialog.waitFor({ state: 'detached' })
  await text.getByText('came in late').waitFor()
  await button(page, 'Undo').click()
  await text.getByText('came in early').waitFor()

  await version.click()
  await button(page, 'Delete…').click()
  await button(page, 'Delete version').click()
  await becomes(t, () => version.count(), 0)
})
