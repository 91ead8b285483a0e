import test from 'tape'
import { clipboard, openEditorStage, paragraphs, place, prose, saved, typeAfter } from '../support/editor.js'
import { becomes, button, tab } from '../support/room.js'
import { checkScreen } from '../support/screen.js'

const stage = await openEditorStage()
test.onFinish(() => stage.close())

const ferry = 'The ferry came in late.\n\nNobody was waiting.\n\nThe tea was cold.'
const edit = (run, find, replace) => run.call('edit_text', { note: 'Arrival', find, replace })
const texts = (page, selector) => prose(page).locator(selector).allTextContents()

test('suggestions arrive word by word with the agent’s cursor, and are settled in the text or the panel', async (t) => {
  const note = await stage.note(ferry)
  const ada = await note.open(t)
  const run = await note.run('suggest')
  await edit(run, 'came in late', 'came in at dusk')
  await edit(run, 'tea was cold', 'tea was stewed')
  await run.call('write_text', { note: 'Arrival', text: '* * *\n\n## Morning\n\nThe fog had not lifted.' })
  await prose(ada).locator('.cursor.agent[data-name="AI, for Ada"]').waitFor({ state: 'attached' })
  await becomes(t, () => texts(ada, 'ins'), ['at dusk', 'stewed', 'Morning', 'The fog had not lifted.'])
  t.deepEqual(await texts(ada, 'del'), ['late', 'cold'])
  t.equal(await prose(ada).locator('> [data-suggests=insert]').count(), 3, 'new blocks are marked too')

  await tab(ada, 'Suggestions').click()
  await prose(ada).locator('ins').first().click()
  const popover = ada.getByRole('group', { name: 'Suggestion by AI, for Ada' })
  await popover.waitFor()
  await checkScreen(t, ada, 'editor-suggestions')
  await ada.keyboard.press('Tab')
  await ada.keyboard.press('Tab')
  await ada.keyboard.press('Enter')
  await becomes(t, () => note.stored(), ferry.replace('late', 'at dusk'), 'accepted by keyboard, in the text')

  const items = ada.getByRole('list', { name: 'Suggestions' }).getByRole('listitem')
  await button(items.filter({ hasText: 'stewed' }), 'Reject').click()
  await becomes(t, () => texts(ada, 'del'), [])
  const ben = await note.open(t, await note.guest('viewer'))
  await tab(ben, 'Suggestions').click()
  await ben.getByText('1 suggestion', { exact: true }).waitFor()
  t.equal(await ben.getByRole('button', { name: /Accept|Reject/ }).count(), 0, 'a viewer only sees them')

  await button(ada, 'Accept all').click()
  await ben.getByText('No suggestions').waitFor()
  t.deepEqual(await paragraphs(ben), [
    ...['The ferry came in at dusk.', 'Nobody was waiting.', 'The tea was cold.'],
    ...['', 'Morning', 'The fog had not lifted.'],
  ])
  await button(ada, 'Highlight what the AI wrote').click()
  await becomes(t, () => texts(ada, 'span[data-ai]'), ['at dusk', 'Morning', 'The fog had not lifted.'])
  await checkScreen(t, ada, 'editor-highlight')
})

for (const [verdict, expected] of [
  [
    'Accept all',
    'The ferry came in (two)at (one)dusk.\n\nNobody was waiting.\n\nThe fog (three)had not(四) lifted.',
  ],
  ['Reject all', 'The ferry came in la(two)te(one).\n\nNobody was waiting.\n\n(three)(四)'],
]) {
  test(`invariant 6: what is typed, pasted or composed inside a suggestion survives “${verdict}”`, async (t) => {
    const note = await stage.note('The ferry came in late.\n\nNobody was waiting.')
    const run = await note.run('suggest')
    await edit(run, 'late', 'at dusk')
    await run.call('write_text', { note: 'Arrival', text: 'The fog had not lifted.' })
    const ada = await note.open(t)
    await tab(ada, 'Suggestions').click()
    await typeAfter(ada, 'lateat ', '(one)')
    await typeAfter(ada, 'in la', '(two)')
    await place(ada, 'fog ')
    await clipboard(ada, 'paste', { 'text/plain': '(three)' })
    await place(ada, 'had not')
    const input = await ada.context().newCDPSession(ada)
    for (const text of ['(s', '(si']) {
      await input.send('Input.imeSetComposition', {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      })
    }
    await input.send('Input.insertText', { text: '(四)' })
    await button(ada, verdict).click()
    await ada.getByText('No suggestions').waitFor()
    t.equal(await note.stored(), expected)
  })
}

test('invariant 5: undoing a run keeps what was typed, split and pasted in its text', async (t) => {
  const note = await stage.note('Nobody was waiting.')
  const run = await note.run('auto')
  await run.call('write_text', { note: 'Arrival', text: 'The fog had not lifted by noon.' })
  await run.finish()
  const ada = await note.open(t)

  await place(ada, 'not ', { select: true })
  await ada.keyboard.press('Backspace')
  await ada.keyboard.press('ControlOrMeta+z')
  t.deepEqual(
    await texts(ada, 'span[data-ai]'),
    ['The fog had not lifted by noon.'],
    'undo brings back the mark',
  )

  await place(ada, 'fog', { select: true })
  const copied = await clipboard(ada, 'copy')
  await typeAfter(ada, 'had not', ' Mine')
  await ada.keyboard.press('Enter')
  await clipboard(ada, 'paste', copied)
  await saved(ada)
  t.deepEqual(
    await texts(ada, 'span[data-ai]'),
    ['The fog had not', ' lifted by noon.'],
    'both halves stay marked',
  )
  t.equal(await prose(ada).locator('> [data-ai]').count(), 1, 'the block that was split off is the person’s')

  await run.api('POST /api/runs/:run/undo')
  await becomes(t, () => paragraphs(ada), ['Nobody was waiting.', ' Mine', 'fog'])
})

test('copying and the selection sent to the chat leave out struck words', async (t) => {
  const note = await stage.note(ferry)
  await edit(await note.run('suggest'), 'late', 'early')
  const ada = await note.open(t)
  await place(ada, 'came in lateearly', { select: true })
  t.equal((await clipboard(ada, 'copy'))['text/plain'], 'came in early')
  await place(ada, 'late', { select: true })
  t.equal((await clipboard(ada, 'copy'))['text/plain'], 'late', 'unless nothing else is selected')
})
