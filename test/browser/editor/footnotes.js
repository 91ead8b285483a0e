import test from 'tape'
import { clipboard, keys, outline, place, prose } from '../../support/editor.js'
import { becomes, button, field } from '../../support/room.js'
import { ada, ben, desk, turns } from './desk.js'

const footnote = (page) => field(page, 'Footnote 1')

async function caretAfter(page, words) {
  await footnote(page).evaluate((element, words) => {
    const at = element.value.indexOf(words) + words.length
    element.focus()
    element.setSelectionRange(at, at)
  }, words)
}

test('two people type in one footnote, at once and offline, and undo only their own words', async (t) => {
  const note = await desk.note('Late.^[See Lloyd.] Dark.', ada, ben)
  async function allRead(text) {
    for (const page of [ada, ben]) await becomes(t, () => footnote(page).inputValue(), text)
    await becomes(t, () => outline(note, ada), [`body Late.<footnote ${text}> Dark.`])
  }
  await Promise.all([caretAfter(ada, 'See'), caretAfter(ben, 'Lloyd')])
  await Promise.all([ada.keyboard.type(' also'), ben.keyboard.type(', page 4')])
  await allRead('See also Lloyd, page 4.')

  await ben.line.cut()
  await Promise.all([ada.keyboard.type(' old'), ben.keyboard.type(' or 5')])
  ben.line.mend()
  await allRead('See also old Lloyd, page 4 or 5.')
  t.equal(await prose(ben).locator('sup').getAttribute('title'), 'See also old Lloyd, page 4 or 5.')

  await keys(ada, `{Escape}${'{Mod+z}'.repeat(9)}`)
  await allRead('See Lloyd, page 4 or 5.')
})

test('undoing a new footnote keeps what someone else wrote in it', async (t) => {
  const note = await desk.note('Late.', ada, ben)
  await place(ada, 'Late.')
  await keys(ada, '{Mod+Alt+f}Mine.')
  await becomes(t, () => footnote(ben).inputValue(), 'Mine.')
  await caretAfter(ben, 'Mine.')
  await keys(ben, ' His.')
  await becomes(t, () => footnote(ada).inputValue(), 'Mine. His.')
  await keys(ada, `{Escape}${'{Mod+z}'.repeat(6)}`)
  await becomes(t, () => outline(note, ada), ['body Late.<footnote  His.>'])
})

test('a footnote is one thing to the cursor, the clipboard and an inline action', async (t) => {
  const note = await desk.note('“Late.”^[See *Lloyd*.] Dark.', ada)
  const whole = '<footnote See *Lloyd*.>'
  await place(ada, '“Late.”')
  await keys(ada, '{ArrowRight} "So"')
  t.deepEqual(await outline(note, ada), [`body “Late.”${whole} “So” Dark.`])

  await keys(ada, '{Mod+a}')
  const copied = await clipboard(ada, 'copy')
  t.equal(copied['text/plain'], '“Late.”[See *Lloyd*.] “So” Dark.')
  await place(ada, 'Dark.')
  await keys(ada, '\n')
  await clipboard(ada, 'paste', copied)
  await place(ada, ' “So”', { select: true })
  await keys(ada, '{Backspace}{Backspace}')
  t.deepEqual(await outline(note, ada), ['body “Late.” Dark.', `body “Late.”${whole} “So” Dark.`])

  const panel = ada.getByRole('group', { name: 'Write with AI' })
  turns.push({ text: 'Night fell.^[See Hume.]' })
  await place(ada, '“So”')
  await keys(ada, '{Mod+j}')
  await button(panel, 'Shorten').click()
  await button(panel, 'Replace').click()
  await becomes(t, () => outline(note, ada), ['body “Late.” Dark.', 'body Night fell.<footnote See Hume.>'])
})
