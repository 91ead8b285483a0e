import test from 'tape'
import { sampleProject } from '@inkwarden/agent-server'
import { checkScreen } from '../../support/screen.js'
import { room } from './rooms.js'

test('with no model, the tour asks, suggests, waits on a card and is undone', async (t) => {
  const { notes, records } = sampleProject()
  const { page, chat, prose, note } = await room(t, undefined, notes, records)
  const guide = chat.panel.getByRole('group', { name: 'Tour' })
  const spare = note('Old idea: smugglers')
  await chat.button('Take the tour').waitFor()
  await checkScreen(t, page, 'no-model')
  await chat.button('Take the tour').click()
  await chat.ended('Because of the tide')
  t.match(await guide.innerText(), /scripted model/)
  t.match(await chat.turn.innerText(), /Searched for[^]*Read “The Crossing”[^]*Ask · scripted model/)
  t.equal(await chat.turn.locator('.answer a').count(), 3, 'each link in the answer is a note of the sample')

  await chat.button('Ask for an edit').click()
  await chat.ended('I have suggested')
  await prose.locator('ins').waitFor()
  t.deepEqual(await prose.locator('del, ins').allInnerTexts(), ['black', 'green'])

  await chat.button('Ask to trash a note').click()
  await chat.card.waitFor()
  await checkScreen(t, page, 'tour')
  await page.reload()
  await chat.button('Allow').click()
  await chat.ended('is in the trash')
  await spare.waitFor({ state: 'detached' })

  await chat.button('Undo run', chat.turn).click()
  await chat.ended('Undone')
  await chat.button('Undo run').click()
  await guide.getByText('The sample is as it was').waitFor()
  await spare.waitFor()
  await prose.locator('ins').waitFor({ state: 'detached' })
  await chat.button('Choose a model').click()
  await chat.panel.getByText('Choose a model for the agent').waitFor()
})

test('another project is offered no tour', async (t) => {
  const { chat } = await room(t)
  await chat.panel.getByText('Choose a model for the agent').waitFor()
  t.equal(await chat.button('Take the tour').count(), 0)
})
