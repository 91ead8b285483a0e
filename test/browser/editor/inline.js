import { newId } from '@inkwarden/protocol'
import test from 'tape'
import {
  keys,
  outline,
  paragraphs,
  place,
  prose,
  saved,
  status,
  texts,
  typeAfter,
} from '../../support/editor.js'
import { becomes, button } from '../../support/room.js'
import { checkScreen } from '../../support/screen.js'
import { ada, ben, desk, model, story, turns } from './desk.js'

const panel = ada.getByRole('group', { name: 'Write with AI' })
const ferry = '“It’s late,” she said. The ferry came in *slowly*.\n\nNobody was waiting.'

test('a rewrite streams in from the server, and replaces its passage as one step that is marked as the AI’s', async (t) => {
  const note = await desk.note(ferry, ada, ben)
  let finish
  const hold = new Promise((resolve) => (finish = resolve))
  turns.push({ text: 'Sure! Here is the rewritten passage:\n\n"The ferry didn\'t *hurry*."', hold })
  for (const quote of ['ferry', 'came in'])
    await story.send({ type: 'comment.add', note: note.id, comment: newId(), text: 'Why?', quote })
  await typeAfter(ada, 'Nobody', ' else')
  await place(ada, 'The ferry came in slowly.', { select: true })
  await keys(ada, '{Mod+j}')
  await button(panel, 'Darker').waitFor()
  await checkScreen(t, ada, 'inline-choice', 'main')
  await keys(ada, '{Enter}')
  await panel.getByText('hurry').waitFor()
  await typeAfter(ben, 'she said', ' twice')
  await prose(ada).getByText('twice').waitFor()
  finish()
  await button(panel, 'Replace').waitFor()
  await checkScreen(t, ada, 'inline-answer', 'main')
  t.equal(model.requests.at(-1).model, 'quick')
  t.match(model.requests.at(-1).messages.at(-1).content, /<passage>\nThe ferry came in \*slowly\*\.\n/)

  await keys(ada, '{Enter}')
  await becomes(
    t,
    () => note.stored(),
    '“It’s late,” she said twice. The ferry didn’t *hurry*.\n\nNobody else was waiting.',
  )
  await becomes(t, async () => (await texts(ben, 'span[data-ai]')).join(''), 'The ferry didn’t hurry.')
  const commented = async () => (await texts(ada, '.commented')).join('')
  await becomes(t, commented, 'The ferry didn’t hurry.', 'a comment on words that went is on those that came')
  await keys(ada, '{Mod+z}')
  await becomes(t, () => note.stored(), ferry.replace('said', 'said twice').replace('Nobody', 'Nobody else'))
  await becomes(t, commented, 'The ferry came in slowly.', 'and after undo, on the passage that is back')

  await keys(ada, '{Mod+Shift+z}')
  await typeAfter(ada, 'The ferry', "'s")
  t.match((await paragraphs(ada))[0], /ferry’s didn’t/, 'an apostrophe among the AI’s words is curled')
})

test('an answer is refused once its passage has changed, and after Try again it can be suggested', async (t) => {
  const note = await desk.note(ferry, ada, ben)
  turns.push({ text: 'Not a soul.' }, { status: 400, body: { error: 'No.' } }, { text: 'The quay was bare.' })
  await place(ada, 'Nobody was waiting.', { select: true })
  await button(ada.getByRole('toolbar', { name: 'Selection' }), 'Write with AI').click()
  await button(panel, 'Plain').click()
  await button(panel, 'Replace').waitFor()
  await typeAfter(ben, 'Nobody', ' else')
  await prose(ada).getByText('else').waitFor()
  for (const verdict of ['Replace', 'Suggest']) {
    await button(panel, verdict).click()
    await panel.getByText('The passage has changed').waitFor()
  }
  await button(panel, 'Try again').click()
  await button(panel, 'AI settings').waitFor()
  await button(panel, 'Try again').click()
  await button(panel, 'Suggest').click()
  await status(ada).getByText('suggestion').waitFor()
  t.equal(await note.stored(), ferry.replace('Nobody', 'Nobody else'))
  t.equal(await note.stored('proposed'), ferry.replace('Nobody was waiting', 'The quay was bare'))
})

test('/ continues on a model that the browser calls; Stop keeps what has come, and it is on record', async (t) => {
  await story.api('PUT /api/model', {
    body: { provider: 'ollama', baseUrl: model.url, model: 'mine', fastModel: 'my-quick' },
  })
  const note = await desk.note('Nobody was waiting.', ada)
  turns.push(
    { text: 'A gull landed.\n\n"Well," she said. ', hold: new Promise(() => {}) },
    { text: 'It rained.' },
    { text: 'Never mind.' },
  )
  await place(ada, 'waiting.')
  await keys(ada, ' /{Enter}')
  await panel.getByText('she said').waitFor()
  await button(panel, 'Stop').click()
  await model.requests.at(-1).closed
  await panel.getByText('This is unfinished.').waitFor()
  await button(panel, 'Insert').click()
  await saved(ada)
  await becomes(t, () => outline(note, ada), [
    'body Nobody was waiting. A gull landed.',
    'body "Well," she said.',
  ])
  const { model: name, headers } = model.requests.at(-1)
  t.deepEqual([name, headers.origin], ['my-quick', desk.server.url])
  const [{ model: recorded, usage }] = (await story.api('GET /api/model/usage')).entries
  t.ok(recorded === 'my-quick' && usage.input > 0 && usage.output > 0)

  await keys(ada, '{Mod+j}{Enter}')
  await button(panel, 'Suggest').click()
  await becomes(t, async () => (await note.stored('proposed')).endsWith('she said. It rained.'), true)
  await panel.waitFor({ state: 'detached' })
  await prose(ada).locator('ins').waitFor()
  const before = await paragraphs(ada)
  await keys(ada, '{Mod+j}{Enter}')
  await button(panel, 'Discard').click()
  t.deepEqual(await paragraphs(ada), before)
})

test('with AI off, the editor has no trace of it', async (t) => {
  await desk.note('Nobody was waiting.', ada)
  const { sql, bus } = desk.server.database
  const { projectId } = story
  await sql.updateTable('projects').set({ aiEnabled: false }).where('id', '=', projectId).execute()
  await bus.publish(sql, { type: 'access', projectId })
  await button(ada, 'Write with AI').waitFor({ state: 'detached' })
  await place(ada, 'waiting.')
  await keys(ada, ' /')
  t.equal(await ada.getByRole('option').first().locator('.label').textContent(), 'Scene break')
  await keys(ada, '{Escape}{Mod+j}')
  await button(ada, 'More writing tools').click()
  t.doesNotMatch(await ada.getByRole('menu').textContent(), /\bAI\b/)
  t.equal(await panel.count(), 0)
  await keys(ada, '{Escape}')
})
