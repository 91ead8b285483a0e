import { newId } from '@inkwarden/protocol'
import test from 'tape'
import { becomes, button, field, heading, openStage, row, seed, tab } from '../support/room.js'
import { checkScreen } from '../support/screen.js'

const stage = await openStage()
test.onFinish(() => stage.close())

test('a writer links names, finds a slip, and follows a character through the book', async (t) => {
  const project = await stage.project([
    seed('scene', 'Arrival', { date: '3 March 1889', text: 'The ferry came in. Mara counted the lamps.' }),
    seed('scene', 'The Wake', { date: '1890-01-02', text: 'Mara poured the tea.\nTom thanked Mara.' }),
    seed('scene', 'Later'),
    seed('character', 'Mara', { born: '1860-01-01', died: 'June 1889' }),
    seed('character', 'Tom'),
    seed('lore', 'The Will'),
  ])
  const { ids } = project
  const page = await stage.visit(t, project.owner, `${project.path}?view=continuity`)
  const region = (name) => page.getByRole('region', { name, exact: true })
  const texts = (locator) => async () =>
    (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim())
  const slips = texts(region('1 contradiction').locator('p'))
  const slip = '“Mara” is present in “The Wake” (1890-01-02), after their death (June 1889).'

  await page.getByText('Nothing found').waitFor()
  await button(page, '2 of 3 scenes are dated').click()
  t.ok(await button(region('Coverage'), 'Later').isVisible(), 'coverage names what to fill in')

  await button(page, 'Link all mentions of Mara').click()
  await becomes(t, slips, [slip], 'linking a name brings the slip to light')
  await becomes(
    t,
    () => page.evaluate(() => document.activeElement.ariaLabel),
    'Link all mentions of Tom',
    'the keyboard carries on',
  )
  await checkScreen(t, page, 'continuity')

  const update = (note, fields) => project.send({ type: 'note.update', note, fields })
  await update(ids.Mara, { died: null })
  await becomes(t, slips, [], 'it follows what others write')
  await update(ids.Mara, { died: 'June 1889' })
  await button(region('1 contradiction'), 'Mara').click()
  await heading(page, 'Mara').waitFor()

  const sheet = texts(region('Scene by scene').locator('tbody tr'))
  await button(page, 'Add knowledge').click()
  for (const [name, title] of [
    ['Secret', 'The Will'],
    ['Learns it in', 'The Wake'],
  ]) {
    await field(page.getByRole('dialog'), name).fill(title)
    await page.getByRole('option', { name: title }).first().click()
  }
  await page.getByRole('dialog').locator('[type=submit]').click()
  await becomes(t, sheet, ['Arrival 3 March 1889 29', 'The Wake 1890-01-02 30 Learns: The Will'])

  await tab(page, 'Details').click()
  const sentences = texts(region('Links').locator('.sentence'))
  await becomes(t, sentences, ['Mara counted the lamps.', 'Mara poured the tea.', 'Tom thanked Mara.'])
  await checkScreen(t, page, 'character-sheet')

  await button(region('Links'), 'Tom thanked Mara.').click()
  await heading(page, 'The Wake').waitFor()
  await page.getByRole('button', { name: /^Unlinked in this note/ }).click()
  await button(page, 'Link Tom to Tom in this paragraph').click()
  await button(page, 'Links to 2 notes').waitFor()

  const release = newId()
  await project.send(
    { type: 'record.create', record: release, of: 'release', fields: { title: 'Book One', order: 1 } },
    { type: 'note.release', releases: { [ids.Arrival]: release, [ids.Mara]: release } },
  )
  await page.goto(`${project.path}?view=continuity`)
  await page.getByRole('combobox', { name: /as of/i }).selectOption({ label: 'Book One' })
  await page.getByText('1 of 1 scene is dated', { exact: true }).waitFor()
  t.deepEqual(await slips(), [], 'a horizon hides the later scene’s slip')
  await row(page, 'Mara').click()
  await becomes(t, sheet, ['Arrival 3 March 1889 29'], 'and its row of the sheet')
})
