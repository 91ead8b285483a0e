import test from 'tape'
import { becomes, heading, seed, smallBook } from '../../support/room.js'
import { command, enter, find, inspect, stage, tabsIn } from './windows.js'

test('search and the palette find things and open them in place, in a tab or in a split', async (t) => {
  const project = await stage.project([
    ...smallBook(),
    seed('location', 'Café Noël', {
      aliases: ['The Corner'],
      text: `A lamp.\n${'Rain. '.repeat(60)}\nUnder the green lamp, <b>tea</b>.`,
    }),
    seed('folder', 'Birds', { children: Array.from({ length: 32 }, (_, n) => seed('note', `Gull ${n}`)) }),
    seed('note', 'Binned', { text: 'More tea.' }),
  ])
  await project.send({ type: 'note.trash', note: project.ids.Binned })
  const page = await enter(t, project)
  const dialog = page.getByRole('dialog')
  const marks = async () => (await dialog.locator('mark').allInnerTexts()).sort()
  const selection = () =>
    page.evaluate(() => [String(getSelection()), getSelection().anchorNode?.textContent])

  await page.getByText('Nobody was waiting.').click()
  await page.keyboard.type(' Zebras.')
  await find(page, 'Shift+o', 'zebras')
  await becomes(t, marks, ['Zebras'], 'what was typed a moment ago is found')
  await dialog.getByRole('combobox').fill('tea')
  await becomes(t, marks, ['tea', 'tea'], 'the trash is left out')
  await dialog.getByText('<b>tea</b>').waitFor()
  await inspect(t, page, 'desk-search')
  await dialog.getByRole('combobox').fill('gull')
  await becomes(t, () => dialog.getByRole('option').count(), 30)
  await page.keyboard.press('ArrowUp')
  await becomes(t, () => dialog.getByRole('option').count(), 32, 'the end of the list brings more')
  await dialog.getByRole('combobox').fill('tea -cold zebras')
  await dialog.getByText('No note has all of that').waitFor()

  await dialog.getByRole('combobox').fill('"green lamp"')
  await page.keyboard.press('ControlOrMeta+Enter')
  await heading(page, 'Café Noël').waitFor()
  await becomes(t, selection, ['green lamp', 'Under the green lamp, <b>tea</b>.'])
  await find(page, 'Shift+o', 'lamp tea')
  await page.keyboard.press('Enter')
  await becomes(
    t,
    selection,
    ['lamp', 'Under the green lamp, <b>tea</b>.'],
    'the match in the passage, not the first',
  )
  await find(page, 'Shift+o', 'cold')
  await page.keyboard.press('ControlOrMeta+Alt+Enter')
  await becomes(t, selection, ['cold', 'The tea was cold.'], 'the match is selected')
  t.deepEqual(await tabsIn(page, 'Open tabs'), ['Arrival', 'Café Noël'])
  t.deepEqual(await tabsIn(page, 'Open tabs on the right'), ['Breakfast'])

  const best = () => dialog.getByRole('option').first().innerText()
  await find(page, 'p', 'cafe noel')
  await becomes(t, best, 'Café Noël\nLocation', 'accents do not matter')
  await dialog.getByRole('combobox').fill('corner')
  await becomes(t, best, 'Café Noël\nLocation', 'an alias is a name')
  await dialog.getByRole('combobox').fill('sea')
  t.match(await best(), /^Search the project\n.*O$/, 'a command shows its keys')
  await dialog.getByRole('combobox').fill('')
  await inspect(t, page, 'desk-palette')
  await page.keyboard.press('Escape')
  await command(page, 'timeline')
  await becomes(t, () => tabsIn(page, 'Open tabs on the right'), ['Timeline'])
  await command(page, 'shortcuts')
  await dialog.getByText('Move out a level').waitFor()
  await inspect(t, page, 'desk-shortcuts')
})
