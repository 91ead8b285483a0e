import test from 'tape'
import { checkScreen } from '../../support/screen.js'
import { call, room } from './rooms.js'

const trash = call('trash_note', { note: 'Old ideas' })
const edit = (find, replace) => call('edit_text', { note: 'The Crossing', find, replace })
const toolResults = (request) =>
  request.messages.filter(({ role }) => role === 'tool').map(({ content }) => content)

test('a card is answered line by line, and a line falls with the one it needs', async (t) => {
  const calls = [
    call('create_note', { title: 'Crew', kind: 'folder' }),
    call('move_note', { note: 'Marit Oye', parent: 'Crew' }),
    call('update_note', { note: 'Old ideas', title: 'Spare ideas' }),
    edit('at dawn', 'at dusk'),
  ]
  const { page, chat, model, note, prose } = await room(t, [{ calls }, { text: 'Two of four.' }])
  await chat.send('Tidy up')
  const line = (index) => chat.card.getByRole('listitem').nth(index)
  await chat.button('Don’t', line(0)).click()
  await line(1).getByText('Left out').waitFor()
  await chat.button('Allow', line(2)).click()
  t.deepEqual(await line(3).locator('del, ins').allInnerTexts(), ['dawn', 'dusk'])
  t.equal(await note('Spare ideas').count(), 0, 'nothing applies until every line is answered')
  await checkScreen(t, page, 'card-lines')

  await chat.button('Allow', line(3)).click()
  await chat.ended('Two of four.')
  await note('Spare ideas').waitFor()
  await prose.getByText('dusk').waitFor()
  t.equal(await note('Crew').count(), 0)
  t.deepEqual(
    toolResults(model.requests[1]).map((text) => text.includes('said no')),
    [true, true, false, false],
  )
  await chat.turn.getByText('2 changes').waitFor()
})

test('Allow none, and a new message, each count as no', async (t) => {
  const second = call('trash_note', { note: 'Marit Oye' })
  const create = call('create_note', { title: 'Harbour', kind: 'location' })
  const { chat, note } = await room(t, [
    { calls: [trash, second] },
    { text: 'Left.' },
    { calls: [create] },
    { text: 'Fine.' },
  ])
  await chat.send('Clear out')
  await chat.button('Allow none').click()
  await chat.ended('Left.')
  await chat.send('Add a harbour')
  await chat.card.waitFor()
  await chat.send('Never mind')
  await chat.ended('Fine.')
  await chat.card.waitFor({ state: 'detached' })
  t.deepEqual(
    await Promise.all(['Old ideas', 'Marit Oye', 'Harbour'].map((title) => note(title).count())),
    [1, 1, 0],
  )
})

test('typing just before Allow makes the card stale, and Update and continue asks again', async (t) => {
  const { page, chat, note, prose } = await room(t, [
    { calls: [trash] },
    { calls: [trash] },
    { text: 'Gone.' },
  ])
  await chat.send('Trash the old ideas')
  await chat.card.waitFor()
  await note('Old ideas').click()
  await prose.getByText('A ghost').click()
  await page.keyboard.type('Keep this.')
  await chat.button('Allow').click()
  await chat.ended('has changed since this was proposed')
  t.equal(await note('Old ideas').count(), 1)
  await checkScreen(t, page, 'card-stale')

  await chat.button('Update and continue').click()
  await chat.button('Allow').click()
  await chat.ended('Gone.')
  await note('Old ideas').waitFor({ state: 'detached' })
})

test('a day-old card has expired, and a new one survives a lost request', async (t) => {
  const { page, chat, note, server, project } = await room(t, [
    { calls: [trash] },
    { calls: [trash] },
    { text: 'Gone.' },
  ])
  await chat.send('Trash the old ideas')
  await chat.card.waitFor()
  const createdAt = new Date(Date.now() - 25 * 3_600_000)
  await server.database.sql
    .updateTable('cards')
    .set({ createdAt })
    .where('projectId', '=', project.id)
    .execute()
  await page.reload()
  await chat.ended('Proposal expired')
  await chat.button('Update and continue').click()

  await page.route('**/api/cards/*/answer', (route) => route.abort(), { times: 1 })
  await chat.button('Allow').click()
  await chat.card.getByText('did not answer').waitFor()
  t.equal(await note('Old ideas').count(), 1)
  await chat.button('Try again').click()
  await chat.ended('Gone.')
  await note('Old ideas').waitFor({ state: 'detached' })
})

test('one card can be undone, and Undo run names what it had to leave', async (t) => {
  const { page, chat, prose, project } = await room(t, [
    { calls: [edit('at dawn', 'at dusk')] },
    { calls: [call('write_text', { note: 'Marit Oye', text: 'She cannot swim.' })] },
    { text: 'Both done.' },
  ])
  await chat.chooseMode('Auto')
  await chat.send('Darken it')
  await chat.ended('Both done.')
  await chat.turn.getByRole('button', { name: /^Undo: .*The Crossing/ }).click()
  await prose.getByText('The ferry left at dawn.').waitFor()
  await chat.turn.getByRole('button', { name: /^Redo: .*The Crossing/ }).click()
  await prose.getByText('The ferry left at dusk.').waitFor()

  await project.send({ type: 'note.lock', note: project.ids['Marit Oye'], locked: true })
  await chat.turn.getByRole('button', { name: /^Undo: .*The Crossing/ }).waitFor()
  await chat.button('Undo run').click()
  await chat.ended('“Marit Oye” is locked')
  await prose.getByText('The ferry left at dawn.').waitFor()
  await chat.turn.locator('summary').first().click()
  await checkScreen(t, page, 'undo-left')
})
