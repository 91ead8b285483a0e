import test from 'tape'
import { director, lastUserText, promised } from '../../../packages/agent-server/test/support/jobs.js'
import { noteLine, paragraphs, saved, typeAfter } from '../../support/editor.js'
import { becomes, button, row, tab } from '../../support/room.js'
import { checkScreen } from '../../support/screen.js'
import { ben, call, enter, room } from './rooms.js'

const scene = (title, text) => call('create_note', { title, kind: 'scene', text })
const phases = (...titles) => ({
  text: JSON.stringify({ phases: titles.map((title) => ({ title, instruction: `Write ${title}` })) }),
})
const bar = (page) => page.getByRole('region', { name: 'Branch' })
const session = (page) => page.getByRole('region', { name: 'Session' })

test('the desk: an answer, steered phases, hand edits, a rewind, a conflict, a merge and its undo', async (t) => {
  const [fog, snow] = [promised(), promised()]
  const plans = [phases('Fog', 'Rain'), phases('Snow'), phases('Hail')]
  const { page, chat, model, project, prose, note, address } = await room(
    t,
    director({
      sort: () => ({ text: '{"kind":"chat"}' }),
      plan: () => plans.shift(),
      'What about weather?': [{ text: 'Fog would suit [[The Crossing]].' }],
      'Write Fog': [
        [
          scene('Fog', 'A walrus came.'),
          call('edit_text', { note: 'The Crossing', find: 'at dawn', replace: 'in fog' }),
          call('trash_note', { note: 'Old ideas' }),
        ],
        { text: 'The fog is in.', hold: fog },
      ],
      'Write Snow': [[scene('Snow', 'It fell.')], { text: 'And', hold: snow }],
      'Write Hail': [[scene('Hail', 'It rattled.')]],
    }),
  )
  const dialog = page.getByRole('dialog')
  const thread = page.getByRole('log', { name: 'Thread' })
  const bensLine = await noteLine(ben)
  await enter(ben, await project.guest('editor'), address)

  await chat.box.fill('What about weather?')
  await chat.chooseMode('Desk')
  await becomes(t, () => chat.box.inputValue(), 'What about weather?', 'what was typed comes along')
  await chat.button('Send').click()
  await chat.button('Write it').waitFor()
  t.equal(await session(page).count(), 0, 'a question makes no branch')
  await chat.button('Write it').click()
  await thread.getByText('Trash “Old ideas”').waitFor()
  await chat.send('Snow, not rain.')
  await thread.getByText('It will hear this after the phase').waitFor()
  await checkScreen(t, page, 'desk-working')
  t.deepEqual([await note('Fog').count(), await note('Old ideas').count()], [0, 1], 'main is untouched')

  t.comment('Another editor follows the chip to the thread and the branch, and types there')
  await ben.getByRole('button', { name: /^agent\/run-/ }).click()
  await ben.getByRole('button', { name: 'Create the scene “Fog”' }).click()
  await bar(ben)
    .getByText(/agent\/run-/)
    .waitFor()
  await becomes(t, () => paragraphs(ben), ['A walrus came.'])
  t.equal(await ben.getByRole('textbox', { name: 'Message' }).count(), 0)

  t.comment('The tab goes on working while it is on the branch, and Stop hangs up on the model')
  await button(page, 'Open the branch').click()
  await prose.getByText('left in fog').waitFor()
  fog.resolve()
  await note('Snow').waitFor()
  t.match(lastUserText(model.requests.findLast(({ format }) => format)), /The writer: Snow, not rain/)
  await thread.getByText('Writing…').waitFor()
  await button(session(page), 'Stop').click()
  await model.requests.at(-1).closed
  await typeAfter(ben, 'walrus came', ' ashore')
  await saved(ben)
  await page.keyboard.press('ControlOrMeta+Shift+o')
  await page.keyboard.type('walrus')
  await dialog.getByText('came ashore').waitFor()
  await page.keyboard.press('Escape')

  t.comment('Rewind names the hand edit, and open editors move on')
  await button(bar(page), 'Review').click()
  await dialog.locator('ins', { hasText: 'in fog' }).waitFor()
  await checkScreen(t, page, 'desk-review', '[role=dialog]')
  await tab(dialog, 'By phase').click()
  await dialog.getByText('Create the scene “Snow”').waitFor()
  await checkScreen(t, page, 'desk-phases', '[role=dialog]')
  await button(dialog.getByRole('region', { name: 'Fog' }), 'Rewind to here').click()
  await button(dialog, 'Rewind').click()
  await dialog.getByText('Typing in “Fog”').waitFor()
  t.equal(await row(ben, 'Snow').count(), 1)
  await button(dialog, 'Drop them and rewind').click()
  await row(ben, 'Snow').waitFor({ state: 'detached' })
  await becomes(t, () => paragraphs(ben), ['A walrus came.'])
  await button(ben, 'View recovered copy').waitFor()
  await tab(dialog, 'By note').waitFor()
  await page.keyboard.press('Escape')
  await button(session(page), 'Resume').click()
  await session(page).getByText('Ready for review').waitFor()
  await note('Hail').waitFor()
  await checkScreen(t, page, 'desk-branch')

  t.comment('With AI off, the merge shows a conflict. Typing that had not reached the branch is recovered')
  await row(ben, 'Hail').click()
  await typeAfter(ben, 'rattled', ' hard')
  await saved(ben)
  await bensLine.cut()
  await typeAfter(ben, 'hard', ' and long')
  const edits = [{ find: 'at dawn', replace: 'at noon' }]
  await project.send({ type: 'text.edit', note: project.ids['The Crossing'], edits })
  await project.owner.api('PATCH /api/projects/:project', {
    params: project.params,
    body: { aiEnabled: false },
  })
  await button(bar(page), 'Review').click()
  await button(dialog, 'Merge…').click()
  await dialog.getByText('1 choice to make').waitFor()
  t.match(await dialog.innerText(), /noon[^]*in fog[^]*Trash “Old ideas”[^]*ride along:\s+Typing in “Hail”/)
  await dialog.getByRole('radio', { name: 'Take the branch’s' }).check()
  await checkScreen(t, page, 'desk-merge', '[role=dialog]')
  await button(dialog, 'Merge').click()
  await page.getByText(/^Merged agent/).waitFor()
  await prose.getByText('left in fog').waitFor()
  await bar(page).waitFor({ state: 'detached' })
  bensLine.mend()
  const stranded = ben.getByRole('status').filter({ hasText: 'Text that you typed on a branch, in “Hail”' })
  await stranded.waitFor()
  await becomes(t, () => paragraphs(ben), ['It rattled hard.'])
  t.equal(await bar(ben).count(), 0)
  await button(stranded, 'View recovered copy').click()
  await ben.getByRole('dialog').getByText('and long').waitFor()
  await ben.goto('about:blank')

  await tab(page, 'Desk').click()
  await button(page, 'Undo merge').click()
  await prose.getByText('left at noon').waitFor()
  await note('Old ideas').waitFor()
  await session(page).getByText('Merge undone').waitFor()
})

test('a discarded branch leaves main as it was, and a link to it leads to main', async (t) => {
  const { page, chat, note } = await room(
    t,
    director({
      sort: () => ({ text: '{"kind":"task"}' }),
      plan: () => phases('Fog'),
      'Write Fog': [[scene('Fog', 'It came.')]],
    }),
  )
  await chat.chooseMode('Desk')
  await chat.send('Add fog')
  await session(page).getByText('Ready for review').waitFor()
  await page.getByRole('button', { name: 'Create the scene “Fog”' }).click()
  await note('Fog').waitFor()
  await button(bar(page), 'Back to main').click()
  await button(page, 'Open the branch').waitFor()
  await button(session(page), 'Review').click()
  await button(page, 'Discard…').click()
  await button(page, 'Discard').click()
  await session(page).getByText('Discarded').waitFor()
  await page.goBack()
  await page.getByText('That branch is no longer open').waitFor()
  await page.getByRole('list', { name: 'Desk sessions' }).getByText('Discarded').waitFor()
  t.deepEqual([await note('Fog').count(), await bar(page).count()], [0, 0])
})
