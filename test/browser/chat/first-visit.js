import test from 'tape'
import { chatPanel, holding } from '../../support/chat-panel.js'
import { modelServer } from '../../support/model-server.js'
import { button, field, row } from '../../support/room.js'
import { checkScreen } from '../../support/screen.js'
import { ada, ben, call, server } from './rooms.js'

const scene = 'The Crossing'
const spare = 'Old idea: smugglers'
const edit = (find, replace) => call('edit_text', { note: scene, find, replace })
const prose = (page) => page.locator('main .ProseMirror')
const paragraph = (page, words) => prose(page).locator('p', { hasText: words })

async function createAccount(page, name, action) {
  await field(page, 'Your name').fill(name)
  await field(page, 'Email').fill(`${name.toLowerCase()}@example.com`)
  await field(page, 'Password').fill('a long enough password')
  await button(page, action).click()
  await page.getByRole('tree', { name: 'Binder' }).waitFor()
}

test('from the first visit to Undo run, with the loop in the tab and a second browser watching', async (t) => {
  const [suggesting, editing] = [holding(), holding()]
  const model = await modelServer([
    { calls: [call('search', { query: 'umbrella' })] },
    { calls: [edit('her black umbrella in the other', 'her green umbrella in the other')] },
    { text: `Her umbrella is now green all through [[${scene}]].`, hold: suggesting.hold },
    { calls: [edit('a policeman came bicycling out', 'a sergeant came pedalling out')] },
    { text: 'Now the smugglers.', calls: [call('trash_note', { note: spare })], hold: editing.hold },
    { text: 'He is a sergeant from the start, and the smugglers are gone.' },
  ])
  t.teardown(() => model.close())
  const chat = chatPanel(ada)
  const requests = []
  const record = (request) => requests.push(request)
  ada.on('request', record)

  t.comment('The first visit creates the owner and opens the sample')
  await ada.goto('/')
  await createAccount(ada, 'Ada', 'Create account')
  await row(ada, scene).click()
  await paragraph(ada, 'The sea had left the road').waitFor()
  t.equal(await ada.getByRole('tab', { name: 'Chat' }).count(), 0, 'AI starts off')

  t.comment('The writer turns AI on and points it at a model')
  await button(ada, 'Set up AI').click()
  await button(ada, 'Turn on AI').click()
  const dialog = ada.getByRole('dialog')
  await button(dialog, 'Open the settings').click()
  await field(dialog, 'Provider').selectOption('ollama')
  await field(dialog, 'Address').fill(model.url)
  await dialog.getByText('Called by the browser').waitFor()
  await field(dialog, 'Model').fill('scripted')
  await button(dialog, 'Save').click()
  await dialog.getByText('Saved.').waitFor()

  t.comment('A second person joins by invitation')
  await dialog.getByRole('tab', { name: 'People' }).click()
  await button(dialog, 'Create link').click()
  await ben.goto(await field(dialog, 'Invitation link').inputValue())
  await button(dialog, 'Close').click()
  await createAccount(ben, 'Ben', 'Create account and join')
  await row(ben, scene).click()
  await paragraph(ben, 'you can turn round').click()
  await prose(ada).locator('.cursor[data-name="Ben"]').waitFor({ state: 'attached' })

  t.comment('In Suggest, steps stream and the text arrives as a word-level suggestion')
  await chat.box.fill('Her umbrella changes colour. Fix it.')
  await chat.box.press('Enter')
  await chat.turn.getByText('Her umbrella is now green').waitFor()
  t.match(await chat.turn.innerText(), /Searched for “umbrella”[^]*“The Crossing”[^]*Writing…/)
  for (const page of [ada, ben]) {
    await prose(page).locator('ins').waitFor()
    t.deepEqual(await prose(page).locator('del, ins').allInnerTexts(), ['black', 'green'])
  }
  const agentCursor = prose(ben).locator('.cursor[data-name="AI, for Ada"]')
  await agentCursor.waitFor({ state: 'attached' })
  suggesting.release()
  await chat.ended('tokens in')
  await agentCursor.waitFor({ state: 'detached' })
  await checkScreen(t, ada, 'journey-suggested')
  await ben.getByRole('tab', { name: 'Comments' }).click()
  await button(ben, 'Accept all').click()
  await prose(ada).locator('del').waitFor({ state: 'detached' })

  t.comment('In Auto the edit applies, and both people type in the same paragraph meanwhile')
  await chat.chooseMode('Auto')
  await chat.send('Make the policeman a sergeant, and trash the smugglers.')
  const halfway = (page) => paragraph(page, 'halfway over')
  await halfway(ben).getByText('pedalling').waitFor()
  await halfway(ben).locator('.cursor.agent').waitFor({ state: 'attached' })
  t.equal(await prose(ben).locator('del, ins').count(), 0)
  await halfway(ben).click({ position: { x: 1, y: 8 } })
  await ben.keyboard.type('Rain fell. ')
  const { width, height } = await paragraph(ada, 'Rain fell.').boundingBox()
  await halfway(ada).click({ position: { x: width - 2, y: height - 8 } })
  await ada.keyboard.type(' She waved.')
  await paragraph(ben, 'She waved.').waitFor()
  editing.release()

  t.comment('The trash waits on a card')
  await chat.card.getByText(`Trash “${spare}”`).waitFor()
  await checkScreen(t, ada, 'journey-card')
  t.deepEqual([await row(ada, spare).count(), await row(ben, spare).count()], [1, 1])
  await chat.button('Allow').click()
  await chat.ended('the smugglers are gone')
  await row(ben, spare).waitFor({ state: 'detached' })
  t.equal(
    await halfway(ben).textContent(),
    'Rain fell. She was halfway over when a sergeant came pedalling out to meet her. She waved.',
  )

  t.comment('Undo run takes it all back and keeps what was typed')
  await chat.button('Undo run', chat.turn).click()
  await chat.ended('Undone')
  await checkScreen(t, ada, 'journey-undone')
  await ada.reload()
  await chat.button('Redo').waitFor()
  for (const page of [ada, ben]) {
    await row(page, spare).waitFor()
    await halfway(page).getByText('bicycling').waitFor()
    t.equal(
      await halfway(page).textContent(),
      'Rain fell. She was halfway over when a policeman came bicycling out to meet her. She waved.',
    )
    t.match(
      await paragraph(page, 'mainland end').textContent(),
      /her green umbrella/,
      'the earlier run stands',
    )
  }

  t.comment('The loop ran in the tab, on a run token alone')
  t.deepEqual(
    model.requests.map(({ headers }) => [headers.origin, headers.cookie]),
    Array(6).fill([server.url, undefined]),
  )
  async function credentials(path) {
    const sent = requests.filter((request) => path.test(new URL(request.url()).pathname))
    const headers = await Promise.all(sent.map((request) => request.allHeaders()))
    return headers.map(
      ({ authorization, cookie }) =>
        `${authorization?.split(' ')[0] ?? 'no token'}, ${cookie ? 'cookie' : 'no cookie'}`,
    )
  }
  t.deepEqual(await credentials(/^\/mcp$/), Array(4).fill('Bearer, no cookie'))
  t.deepEqual([...new Set(await credentials(/^\/transcript$/))], ['Bearer, no cookie'])
  t.deepEqual(
    await credentials(/^\/api\/cards\/.*\/answer$/),
    ['no token, cookie'],
    'the approval came from the session',
  )
  t.deepEqual([...new Set(requests.map((request) => new URL(request.url()).origin))], [server.url, model.url])
  ada.off('request', record)
  await ben.goto('about:blank')
})
