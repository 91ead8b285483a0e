import test from 'tape'
import { holding } from '../support/chat-panel.js'
import { call, chatRooms } from '../support/chat-room.js'

const room = await chatRooms({ AI_ALLOW_PRIVATE_URLS: 'true' })

test('a server run outlives its tab, and another tab picks up the feed', async (t) => {
  const [first, second] = [holding(), holding()]
  const edit = call('edit_text', { note: 'The Crossing', find: 'at dawn', replace: 'at dusk' })
  const { page, chat, model, open } = await room(t, [
    { text: 'One moment.', calls: [edit], hold: first.hold },
    { text: 'Now the old ideas.', calls: [call('trash_note', { note: 'Old ideas' })], hold: second.hold },
    { text: 'All done.' },
  ])
  await chat.send('Make it evening and tidy up')
  await chat.turn.getByText('One moment.').waitFor()
  const address = page.url()
  await page.close()
  first.release()

  const later = await open(address)
  await later.chat.turn.getByText('Now the old ideas.').waitFor()
  await later.prose.locator('ins', { hasText: 'dusk' }).waitFor()
  second.release()
  await later.chat.button('Allow').click()
  await later.chat.ended('All done.')
  t.equal(await later.chat.turn.getByText('One moment.').count(), 1)
  t.deepEqual(
    model.requests.map(({ headers }) => headers.origin),
    [undefined, undefined, undefined],
    'no page called the model',
  )
})

test('Stop ends a server run', async (t) => {
  const { chat, model } = await room(t, [{ text: 'The ferry was', ...holding() }])
  await chat.send('Tell me a story')
  await chat.turn.getByText('The ferry was').waitFor()
  await chat.button('Stop').click()
  await model.requests[0].closed
  await chat.ended('Stopped.')
  t.match(await chat.turn.innerText(), /The ferry was/)
})
