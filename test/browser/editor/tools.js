import { newId } from '@inkwarden/protocol'
import test from 'tape'
import {
  clipboard,
  compose,
  keys,
  more,
  outline,
  paragraphs,
  place,
  prose,
  saved,
  status,
  texts,
  typeAfter,
} from '../../support/editor.js'
import { becomes, button, field, focused, heading, tab } from '../../support/room.js'
import { checkScreen } from '../../support/screen.js'
import { ada, desk, story } from './desk.js'

const option = (name) => ada.getByRole('option', { name })
const toolbar = (name) => ada.getByRole('toolbar', { name })

test('the toolbars, the / menu and [[ links work by pointer and by keyboard', async (t) => {
  const note = await desk.note('She walked to the quay.', ada)
  await story.send({ type: 'note.update', note: story.ids.Harbour, fields: { aliases: ['Old Port'] } })
  await place(ada, 'walked', { select: true })
  await status(ada).getByText('1 word selected').waitFor()
  await button(toolbar('Selection'), 'Italic').click()
  await checkScreen(t, ada, 'editor-selection', 'main')
  await keys(ada, '{Alt+F10}{ArrowRight}')
  t.equal(await focused(ada), 'Bold')
  await keys(ada, '{Enter}')
  await place(ada, 'quay', { select: true })
  await keys(ada, '{Mod+k}example.com/quay{Enter}')
  t.deepEqual(await prose(ada).getByRole('link').getAttribute('href'), 'https://example.com/quay')

  await typeAfter(ada, 'quay.', '\n/')
  await option('Continue writing').waitFor()
  await checkScreen(t, ada, 'editor-slash', 'main')
  await keys(ada, 'scene{Enter}/subh{Enter}Later\nAnd/or /{Escape}x at [[old p')
  await option('Old Port').waitFor()
  await keys(ada, '{Enter}, [[harbour|home]] with [[Ines Roake{Enter}.')
  t.deepEqual(await outline(note, ada), [
    'body She italic(bold(walked)) to the link(quay).',
    '***',
    'heading2 Later',
    'body And/or /x at noteLink(Old Port), noteLink(home) with noteLink(Ines Roake).',
  ])
  await becomes(
    t,
    async () => (await story.titles()).includes('Ines Roake'),
    true,
    'a missing note is created',
  )

  await button(status(ada), '15 words').click()
  await keys(ada, '500{Enter}')
  await button(status(ada), '15 of 500 words').waitFor()
  t.equal((await story.read()).words(note.id), 15, 'the page counts as the server does')

  await place(ada, 'Ines')
  await keys(ada, '{Mod+Alt+Enter}')
  await heading(ada, 'Ines Roake').waitFor()
  await prose(ada).nth(1).click()
  await keys(ada, '{Mod+b}Pilot{Mod+f}')
  t.equal(await field(ada, 'Find').count(), 1, 'in a split, keys reach only the editor that has the focus')
  await keys(ada, '{Escape}')
  await becomes(t, async () => await prose(ada).locator('strong').allTextContents(), ['walked', 'Pilot'])
  await keys(ada, '{Mod+Alt+w}')
  await heading(ada, 'Ines Roake').waitFor({ state: 'hidden' })
})

test('punctuation follows the note, can be taken back at once, and waits for an input method', async (t) => {
  await desk.note('„Komm“, sagte sie – leise.', ada)
  await typeAfter(ada, 'leise.', ' "Geht\'s -- so..."')
  t.deepEqual(await paragraphs(ada), ['„Komm“, sagte sie – leise. „Geht’s – so…“'])

  await desk.note('', ada)
  await typeAfter(ada, '', '"It\'s')
  t.deepEqual(await paragraphs(ada), ['„It’s'], 'the first key in a note, as the project last had it')
  await keys(ada, '{Mod+a}"No')
  t.deepEqual(await paragraphs(ada), ['„No'], 'a key that replaces everything')

  await desk.note('“Go,” she said.', ada)
  await place(ada, 'said.')
  await keys(ada, ' 6\'{Backspace}2"{Mod+z} ')
  await compose(ada, ['"', '"a'], '"ä')
  await keys(ada, ' ')
  await compose(ada, ['"'], '"')
  await becomes(t, () => paragraphs(ada), ['“Go,” she said. 6\'2" "ä “'])
})

test('find and replace in a note, and on through the project', async (t) => {
  const note = await desk.note('Tom’s *net* was Tom’s.\n\nTomorrow, tom’s net.', ada)
  await place(ada, '')
  await keys(ada, "{Mod+Alt+h}tom's")
  await ada.getByText('1 of 3').waitFor()
  await button(ada, 'Match case').click()
  await ada.getByText('1 of 1').waitFor()
  await field(ada, 'Find').fill('net')
  await keys(ada, '{Tab}$& line')
  await checkScreen(t, ada, 'editor-find', 'main')
  await button(ada, 'Replace all').click()
  t.deepEqual(await outline(note, ada), [
    'body Tom’s italic($& line) was Tom’s.',
    'body Tomorrow, tom’s $& line.',
  ])
  await typeAfter(ada, 'Tomorrow', ' a net')
  t.deepEqual(await texts(ada, '.match'), ['net'], 'matches follow typing')
  await button(ada, 'In every note…').click()
  t.equal(await field(ada.getByRole('dialog'), 'Find').inputValue(), 'net')
  await keys(ada, '{Escape}')
  await button(ada, 'Close find').click()
})

test('a paragraph stays held back through a split, a join, and cut and paste', async (t) => {
  const release = newId()
  await story.send({
    type: 'record.create',
    record: release,
    of: 'release',
    fields: { title: 'Book Two', order: 2 },
  })
  const note = await desk.note('Open.\n\nHe was her son.\n\nLast.', ada)
  const held = async () => {
    await saved(ada)
    return (await note.blocks()).map(({ attrs }) => attrs.reveal ?? null)
  }
  await place(ada, 'son.')
  await keys(ada, ' /hold back until{Enter}')
  await typeAfter(ada, 'He was', '\n')
  t.deepEqual(await held(), [null, release, release, null])
  t.equal(await prose(ada).locator('p').nth(1).getAttribute('data-held'), 'Until Book Two')
  await place(ada, 'Open.')
  await keys(ada, '{Delete}')
  t.deepEqual(await held(), [release, release, null])
  await place(ada, 'her son', { select: true })
  const cut = await clipboard(ada, 'cut')
  await place(ada, 'Last')
  await clipboard(ada, 'paste', cut)
  t.deepEqual(await held(), [release, release, release])
  await checkScreen(t, ada, 'editor-held', 'main')
})

test('a note is split at the cursor and joined again, each with Undo, and a retcon leaves a version', async (t) => {
  const note = await desk.note('The ferry came. *Nobody* waited.\n\nThe tea was cold.', ada)
  const second = `${note.title} (continued)`
  const caret = () =>
    prose(ada).evaluate(
      ({ editor: { view, state } }) =>
        view.hasFocus() && state.selection.empty && state.selection.$head.parent.textContent,
    )
  await typeAfter(ada, 'came', ' in')
  await place(ada, 'in.')
  await more(ada, 'Split the note here')
  await heading(ada, second).waitFor()
  await becomes(t, () => paragraphs(ada), ['Nobody waited.', 'The tea was cold.'])
  t.equal(await note.stored(), 'The ferry came in.')
  await becomes(t, caret, 'Nobody waited.', 'the cursor goes with the second half')

  await more(ada, 'Join with the previous note')
  await heading(ada, note.title).waitFor()
  await becomes(t, caret, 'Nobody waited.', 'and stays at the seam')
  t.equal(await note.stored(), 'The ferry came in.\n\n*Nobody* waited.\n\nThe tea was cold.')
  t.notOk((await story.titles()).includes(second))
  await button(ada, 'Undo').last().click()
  await heading(ada, second).waitFor()
  t.equal(await note.stored(), 'The ferry came in.')

  const { id } = (await story.read()).story.binder.find((each) => each.note.title === second).note
  await story.send({ type: 'note.canon', note: id, canon: 'retconned', reason: 'Someone did.' })
  await saved(ada)
  await typeAfter(ada, 'was ', 'not ')
  await tab(ada, 'Versions').click()
  await ada
    .getByRole('list', { name: 'Versions' })
    .getByText(/retcon/i)
    .click()
  t.equal((await ada.getByRole('dialog').locator('ins').textContent()).trim(), 'not')
  await keys(ada, '{Escape}')
})

test('a search result is selected in its note, however far down', async (t) => {
  const slack = `${'Slack water. '.repeat(9)}\n\n`.repeat(150)
  await desk.note(`${slack}A cormorant dived.\n\n${slack}`)
  await keys(ada, '{Mod+Shift+o}cormorant')
  await option(/cormorant/).click()
  await becomes(t, () => ada.evaluate(() => String(getSelection()).includes('cormorant')), true)
  const { y } = await prose(ada).getByText('cormorant').boundingBox()
  t.ok(y > 0 && y < ada.viewportSize().height, 'and scrolled to')
})
