import { readFile } from 'node:fs/promises'
import test from 'tape'
import { docx, imported, p, style } from '../../packages/agent-server/test/transfer/packages.js'
import { becomes, binder, button, field, focused, openStage } from '../support/room.js'
import { checkScreen } from '../support/screen.js'

const stage = await openStage()
test.onFinish(() => stage.close())

test('a writer brings a .docx, corrects its chapters, and leaves with one', async (t) => {
  const ada = await stage.server.person('Ada')
  const page = await stage.visit(t, ada, '/')
  const dialog = page.getByRole('dialog')
  const check = (name) => checkScreen(t, page, name, '[role=dialog]')
  const choose = (name, bytes) =>
    dialog
      .locator('input[multiple]')
      .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(bytes) })
  const change = async (title, action) => {
    await button(dialog, `Change ${title}`).click()
    await page.getByRole('menu').getByText(action, { exact: true }).click()
  }
  const heading = (text) => p(text, style('Heading1'))
  const manuscript = await docx([
    ...[
      p('Tides', style('Title')),
      heading('Summer'),
      heading('Ebb'),
      p('The tide went out.'),
      p('Slack Water'),
    ],
    ...[p('Nothing moved.'), heading('A Letter'), p('Come home.'), heading('Flood')],
    `<w:tbl><w:tr><w:tc>${p('High water')}</w:tc></w:tr></w:tbl>`,
  ])

  await button(page, 'Import').click()
  await choose('Tides.pdf', '%PDF-1.7')
  t.match(await dialog.getByRole('alert').textContent(), /Tides\.pdf is a PDF/)
  await check('import-choose')

  await page.route('**/imports/preview', () => {}, { times: 1 })
  await choose('Tides.docx', manuscript)
  await button(dialog, 'Stop').click()
  await choose('Tides.docx', manuscript)
  await dialog.getByText('4 chapters').waitFor()
  await field(dialog, 'Title').and(page.locator(':focus')).waitFor()
  t.match(await dialog.getByRole('list', { name: 'Flattened or left out' }).textContent(), /1 table/)

  await change('A Letter', 'Join with the previous')
  await becomes(t, () => focused(page), 'Change Ebb', 'the focus goes to what it was joined to')
  await change('Summer', 'Part')
  await button(dialog, 'Split Ebb').click()
  await field(dialog, 'Find a paragraph').press('Escape')
  await becomes(t, () => focused(page), 'Split Ebb', 'Escape closes only the list of paragraphs')
  await page.mouse.click(5, 5)
  await page.keyboard.press('Escape')
  await button(page.getByRole('dialog', { name: 'Leave without importing?' }), 'Cancel').click()
  await button(dialog, 'Split Ebb').click()
  await check('import-preview')
  await button(dialog, 'Split at Slack Water').click()
  await change('Slack Water', 'Scene')
  await change('Flood', 'Note')
  await button(dialog, 'Undo').click()
  await field(dialog, 'Chapter title').last().fill('High Water')

  await button(dialog, 'Import').click()
  t.equal(await dialog.locator(':invalid[name=own]').count(), 2, 'the question needs an answer')
  await field(dialog, 'Yes, it is mine').check()
  await button(dialog, 'Import').click()
  await becomes(
    t,
    () => binder(page),
    ['Summer', '-Ebb', '--Slack Water', '-High Water'],
    'the project opens as corrected',
  )

  await page.keyboard.press('ControlOrMeta+p')
  await page.getByRole('option', { name: 'Export…' }).click()
  await dialog.getByText('2 chapters').waitFor()
  await check('export')
  const [download] = await Promise.all([page.waitForEvent('download'), button(dialog, 'Export').click()])
  const { outline, text } = await imported(download.suggestedFilename(), readFile(await download.path()))
  t.deepEqual(
    [download.suggestedFilename(), ...outline],
    ['Tides.docx', 'folder: Summer', '  chapter: Ebb', '  chapter: High Water'],
  )
  t.equal(text('Ebb'), 'The tide went out.\n\n* * *\n\nNothing moved.\n\n# A Letter\n\nCome home.')
})
