import test from 'tape'
import { holding } from '../../support/chat-panel.js'
import { checkScreen } from '../../support/screen.js'
import { call, room, turnTo } from './rooms.js'

const lastWords = (request) => request.messages.at(-1).content
const toDusk = call('edit_text', { note: 'The Crossing', find: 'at dawn', replace: 'at dusk' })

test('a message takes its mentions, the open note and the selection along', async (t) => {
  const { page, chat, model, prose } = await room(t, () => ({ text: 'Ask [[Marit Oye]].' }))
  await prose.getByText('The ferry left').click({ clickCount: 3 })
  await chat.panel.getByRole('group', { name: 'Sent with your message' }).getByText('selection').waitFor()
  await chat.box.pressSequentially('Would @mar')
  await page.getByRole('option', { name: 'Marit Oye' }).waitFor()
  await checkScreen(t, page, 'mention')
  for (const key of ['Enter', 'Shift+Enter']) await chat.box.press(key)
  await chat.box.pressSequentially('say so?')
  t.equal(await chat.box.inputValue(), 'Would @Marit Oye \nsay so?')
  await chat.box.press('Enter')
  await chat.ended('tokens in')
  t.match(
    lastWords(model.requests[0]),
    /nine winters[^]*counted the passengers[^]*selection:\nThe ferry left at dawn/,
  )

  await chat.turn.getByRole('link', { name: 'Marit Oye' }).click()
  await prose.getByText('nine winters').waitFor()
  await chat.button('Do not send “Marit Oye”').click()
  await chat.send('And with nothing open?')
  await chat.ended('And with nothing open?')
  t.doesNotMatch(lastWords(model.requests[1]), /Marit|selected/)

  await chat.box.fill('x'.repeat(8_001))
  await chat.panel.getByText('Too long by 1 character.').waitFor()
  t.ok(await chat.button('Send').isDisabled())
})

test('the mode is Suggest until another is chosen, and is remembered', async (t) => {
  const { page, chat, model } = await room(t, [{ text: 'At dawn.' }])
  await chat.button('Mode: Suggest').waitFor()
  await chat.chooseMode('Ask')
  await page.reload()
  await chat.send('When does it leave?')
  await chat.ended('At dawn.')
  t.deepEqual(
    model.requests[0].tools.filter((tool) => /_text|_note/.test(tool.function.name)),
    [],
  )
})

test('a dead model server is diagnosed, starts no run and keeps the message', async (t) => {
  const { page, chat, model, useModel, project } = await room(t, [])
  await model.close()
  await chat.send('Are you there?')
  const alert = chat.panel.getByRole('alert')
  t.match(await alert.innerText(), /Nothing answers at http:\/\/127\.0\.0\.1[^]*ollama serve/)
  t.equal(await chat.box.inputValue(), 'Are you there?')
  t.deepEqual(await project.owner.api('GET /api/projects/:project/chats', { params: project.params }), [])
  await checkScreen(t, page, 'dead-model')

  await useModel([{ text: 'I am now.' }])
  await chat.button('Try again').click()
  await chat.ended('I am now.')
  t.equal(await alert.count(), 0)
})

test('a failed step gives its reason, and a failed run can be tried again', async (t) => {
  const { page, chat, model } = await room(t, [
    { calls: [call('read', { note: 'The Harbour' })] },
    { status: 400, body: { error: 'the runner crashed' } },
    { text: 'There is no harbour yet.' },
  ])
  await chat.send('Describe the harbour for @Marit Oye')
  await chat.ended('the runner crashed')
  t.match(await chat.turn.innerText(), /Read “The Harbour”: failed\.\s+No note is called “The Harbour”/)
  await checkScreen(t, page, 'failed')
  await chat.button('Try again').click()
  await chat.ended('There is no harbour yet.')
  t.match(lastWords(model.requests[2]), /Describe the harbour for @Marit Oye$/)
})

test('Stop hangs up on the model and keeps what it had said', async (t) => {
  const { page, chat, model } = await room(t, [{ text: 'The ferry was', ...holding() }])
  await chat.send('Tell me a story')
  await chat.turn.getByText('The ferry was').waitFor()
  await chat.turn.getByText('Writing…').waitFor()
  await checkScreen(t, page, 'running')
  await chat.button('Stop').click()
  await model.requests[0].closed
  await chat.ended('Stopped.')
  await page.reload()
  await chat.ended('Stopped.')
  t.match(await chat.turn.innerText(), /The ferry was/)
})

test('a run goes on while its writer looks at other notes, tabs and chats', async (t) => {
  const { hold, release } = holding()
  const { page, chat, note, prose } = await room(t, [
    { text: 'One moment.', calls: [toDusk], hold },
    { text: 'Changed.' },
  ])
  await chat.send('Make it evening')
  await chat.turn.getByText('One moment.').waitFor()
  await chat.button('New chat').click()
  await page.getByRole('tab', { name: 'Details' }).click()
  await note('Marit Oye').click()
  await prose.getByText('nine winters').waitFor()
  release()
  await note('The Crossing').click()
  await prose.locator('ins', { hasText: 'dusk' }).waitFor()

  await page.getByRole('tab', { name: 'Chat' }).click()
  await chat.button('All chats').click()
  await chat.panel.getByRole('button', { name: /^Make it evening/ }).click()
  await chat.ended('Changed.')
  t.match(
    await chat.turn.getByRole('group', { name: 'Changes' }).innerText(),
    /1 change[^]*The Crossing[^]*suggested/,
  )
})

test('after a reload a run shows as interrupted, with its changes, and continues', async (t) => {
  const { page, chat, model } = await room(t, [
    { calls: [toDusk] },
    { text: 'I have moved it to', ...holding() },
    { text: 'the evening.' },
  ])
  const stored = page.waitForResponse((response) => response.request().postData()?.includes('moved it to'))
  await chat.send('Make it evening')
  await stored
  await page.reload()
  await chat.ended('interrupted')
  t.match(await chat.turn.innerText(), /I have moved it to[^]*Undo run/)
  await checkScreen(t, page, 'interrupted')

  await chat.button('Continue').click()
  await chat.ended('the evening.')
  t.match(JSON.stringify(model.requests[2].messages), /Make it evening.*edit_text.*I have moved it to/)
  t.equal(await chat.panel.getByRole('article').count(), 1, 'it is the same run')
})

test('a run that loses the server says so, and can be tried again once it is back', async (t) => {
  const { hold, release } = holding()
  const { page, chat, server, prose } = await room(t, [
    { text: 'One moment.', calls: [toDusk], hold },
    { calls: [toDusk] },
    { text: 'Changed.' },
  ])
  await chat.send('Make it evening')
  await chat.turn.getByText('One moment.').waitFor()
  await page.route(`${server.url}/**`, (route) => route.abort())
  release()
  await chat.ended('The Inkwarden server did not answer.')

  await page.unrouteAll()
  await chat.button('Try again').click()
  await chat.ended('Changed.')
  await prose.locator('ins').waitFor()
  t.deepEqual(await prose.locator('ins').allInnerTexts(), ['dusk'])
})

test('at its cap a run stops, says so and offers Continue', async (t) => {
  const { chat, model } = await room(t, (_, index) =>
    index < 16
      ? { calls: [call('search', { query: `passenger ${index}` })] }
      : { text: 'Nobody is missing.' },
  )
  await chat.chooseMode('Ask')
  await chat.send('Who is missing?')
  await chat.ended('limit of 16 steps')
  t.equal(model.requests.length, 16)
  await chat.button('Continue').click()
  await chat.ended('Nobody is missing.')
})

test('an answer is drawn as Markdown, and nothing in it is loaded or run', async (t) => {
  const { page, chat, useModel } = await room(t, [])
  const elsewhere = await useModel([])
  const hostile = [
    `![a](${elsewhere.url}/image) [b](${elsewhere.url}/link) <${elsewhere.url}/auto> [c](javascript:alert(1))`,
    `<img src="${elsewhere.url}/tag" onerror="throw 1"> <script>throw 2</script>`,
    `![d][e]\n\n[e]: ${elsewhere.url}/reference`,
    '[[<b>Nobody</b>]] and [[Marit Oye|<i>her</i>]]',
  ]
  const plain =
    '## Ideas\n\nA **bold** *start*, `code`.\n\n3. three\n4. four\n\n> Quoted\n\n| Who | Where |\n|-|-|\n| Marit | Helm |'
  await useModel([{ text: [plain, ...hostile].join('\n\n') }])
  await chat.send('<b>Go</b>')
  await chat.ended('<i>her</i>')
  t.equal(
    await chat.turn.locator(':is(a, img, script, b, i, [href], [src]):not(a[href^="?note="])').count(),
    0,
  )
  const text = await chat.turn.innerText()
  for (const words of ['<b>Go</b>', 'A bold start, code.', hostile[0], hostile[1]])
    t.ok(text.includes(words), words)
  t.equal(await chat.turn.locator('ol[start="3"] li, blockquote, td, em').count(), 6)
  t.deepEqual(elsewhere.seen, [])
  await checkScreen(t, page, 'markdown')
})

test('chats are listed newest first, open by their address and can be deleted', async (t) => {
  const { page, chat } = await room(t, (_, index) => ({ text: `Answer ${index}` }))
  await chat.send('First question')
  await chat.ended('Answer 0')
  const first = page.url()
  await chat.button('New chat').click()
  await chat.panel.getByRole('heading', { name: 'New chat' }).waitFor()
  await chat.send('Second question')
  await chat.ended('Answer 1')

  await page.goto(first)
  await chat.ended('Answer 0')
  await chat.button('All chats').click()
  const listed = chat.panel.getByRole('listitem')
  await listed.nth(1).waitFor()
  t.match((await listed.allInnerTexts()).join(), /^Second question[^]*First question/)
  await checkScreen(t, page, 'list')
  await chat.button('Delete “First question”').click()
  await chat.button('Delete', page.getByRole('dialog')).click()
  await listed.nth(1).waitFor({ state: 'detached' })

  await turnTo(page, first)
  await chat.button('Start a new chat').click()
  await chat.panel.getByRole('heading', { name: 'New chat' }).waitFor()
  await chat.send('Third question')
  await chat.ended('Answer 2')
})

test('a project without a brief is offered one, which then goes with each message', async (t) => {
  const { page, chat, model, prose } = await room(t, [{ text: 'Noted.' }])
  await chat.button('Create a story brief').waitFor()
  await checkScreen(t, page, 'empty')
  await chat.button('Create a story brief').click()
  await prose.getByText('Tense and viewpoint').waitFor()
  t.equal(await chat.button('Create a story brief').count(), 0)
  await chat.send('Hello')
  await chat.ended('Noted.')
  t.match(lastWords(model.requests[0]), /Story brief:\n## Premise/)
})
