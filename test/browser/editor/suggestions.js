import test from 'tape'
import {
  clipboard,
  compose,
  keys,
  more,
  paragraphs,
  place,
  prose,
  saved,
  status,
  texts,
  turnTo,
  typeAfter,
} from '../../support/editor.js'
import { becomes, button, tab } from '../../support/room.js'
import { checkScreen } from '../../support/screen.js'
import { ada, ben, desk, story } from './desk.js'

const ferry = 'The ferry came in late.\n\nNobody was waiting.\n\nThe tea was cold.'
const edit = (run, { title }, find, replace) => run.call('edit_text', { note: title, find, replace })
const settled = (page) => status(page).getByText('suggestion').waitFor({ state: 'detached' })

test('suggestions arrive word by word with the agent’s cursor, and are settled in the text or the panel', async (t) => {
  const note = await desk.note(ferry, ada)
  const run = await story.run('suggest')
  await edit(run, note, 'came in late', 'came in at dusk')
  await edit(run, note, 'tea was cold', 'tea was stewed')
  await run.call('write_text', { note: note.title, text: '* * *\n\n## Morning\n\nThe fog had not lifted.' })
  await prose(ada).locator('.cursor.agent[data-name="AI, for Ada"]').waitFor({ state: 'attached' })
  await becomes(t, () => texts(ada, 'ins'), ['at dusk', 'stewed', 'Morning', 'The fog had not lifted.'])
  t.deepEqual(await texts(ada, 'del'), ['late', 'cold'])
  t.equal(await prose(ada).locator('> [data-suggests=insert]').count(), 3, 'new blocks are marked too')

  await tab(ada, 'Comments').click()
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
  await desk.setBensRole('viewer')
  await turnTo(ben, note.title)
  await tab(ben, 'Comments').click()
  await ben.getByRole('list', { name: 'Suggestions' }).waitFor()
  await status(ben).getByText('1 suggestion', { exact: true }).waitFor()
  t.equal(await ben.getByRole('button', { name: /Accept|Reject/ }).count(), 0, 'a viewer only sees them')
  await prose(ben).focus()
  await keys(ben, '{Mod+j}{Mod+f}')
  await ben.getByRole('group', { name: 'Find and replace' }).waitFor()
  t.equal(
    await ben
      .getByRole('main')
      .getByRole('button', { name: /AI|Bold|eplace/ })
      .count(),
    0,
    'and can only find',
  )
  await keys(ben, '{Escape}')

  await button(ada, 'Accept all').click()
  await settled(ben)
  t.deepEqual(await paragraphs(ben), [
    ...['The ferry came in at dusk.', 'Nobody was waiting.', 'The tea was cold.'],
    ...['', 'Morning', 'The fog had not lifted.'],
  ])
  await desk.setBensRole('editor')
  await more(ada, 'Highlight what the AI wrote')
  await ada.locator('.highlight-ai').waitFor()
  await becomes(t, () => texts(ada, 'span[data-ai]'), ['at dusk', 'Morning', 'The fog had not lifted.'])
  await checkScreen(t, ada, 'editor-highlight', 'main')
})

for (const [verdict, expected] of [
  [
    'Accept all',
    'The ferry came in (two)at (one)dusk.\n\nNobody was waiting.\n\nThe fog (three)had not(四) lifted.',
  ],
  ['Reject all', 'The ferry came in la(two)te(one).\n\nNobody was waiting.\n\n(three)(四)'],
]) {
  test(`invariant 6: what is typed, pasted or composed inside a suggestion survives “${verdict}”`, async (t) => {
    const note = await desk.note('The ferry came in late.\n\nNobody was waiting.')
    const run = await story.run('suggest')
    await edit(run, note, 'late', 'at dusk')
    await run.call('write_text', { note: note.title, text: 'The fog had not lifted.' })
    await turnTo(ada, note.title)
    await typeAfter(ada, 'lateat ', '(one)')
    await typeAfter(ada, 'in la', '(two)')
    await place(ada, 'fog ')
    await clipboard(ada, 'paste', { 'text/plain': '(three)' })
    await place(ada, 'had not')
    await compose(ada, ['(s', '(si'], '(四)')
    await button(ada, verdict).click()
    await settled(ada)
    t.equal(await note.stored(), expected)
  })
}

test('invariant 5: undoing a run keeps what was typed, split and pasted in its text', async (t) => {
  const note = await desk.note('Nobody was waiting.')
  const run = await story.run('auto')
  await run.call('write_text', { note: note.title, text: 'The fog had not lifted by noon.' })
  await run.finish()
  await turnTo(ada, note.title)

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
  const note = await desk.note(ferry)
  await edit(await story.run('suggest'), note, 'late', 'early')
  await turnTo(ada, note.title)
  await place(ada, 'came in lateearly', { select: true })
  t.equal((await clipboard(ada, 'copy'))['text/plain'], 'came in early')
  await place(ada, 'late', { select: true })
  t.equal((await clipboard(ada, 'copy'))['text/plain'], 'late', 'unless nothing else is selected')
})

test('two people write while the agent does, and its suggestions are reviewed by keyboard alone', async (t) => {
  const note = await desk.note(ferry, ada, ben)
  const run = await story.run('suggest')
  await Promise.all([place(ada, 'The'), place(ben, 'Nobody')])
  async function revise() {
    await edit(run, note, 'came in late', 'came in at dusk')
    await edit(run, note, 'was waiting', 'was watching')
    await edit(run, note, 'was cold', 'was stewed')
  }
  await Promise.all([ada.keyboard.type(' last, slow'), ben.keyboard.type(' from the village'), revise()])
  await Promise.all([saved(ada), saved(ben), status(ada).getByText('3 suggestions').waitFor()])
  const [first, second] = ['The last, slow ferry came in', 'Nobody from the village was']
  t.equal(await note.stored(), `${first} late.\n\n${second} waiting.\n\nThe tea was cold.`)

  await keys(ada, '{Shift+F8}')
  await ada.getByText('add “stewed”').waitFor()
  await keys(ada, '{F8}{Mod+Alt+y}{Mod+Alt+n}{Mod+Alt+y}')
  const reviewed = [`${first} at dusk.`, `${second} waiting.`, 'The tea was stewed.']
  await becomes(t, () => paragraphs(ben), reviewed, 'each verdict goes on to the next suggestion')
  t.equal(await note.stored(), reviewed.join('\n\n'))
})
