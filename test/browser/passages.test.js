import test from 'tape'
import { keys, openDesk, paragraphs, place, prose, saved, texts, turnTo } from '../support/editor.js'
import { checkScreen } from '../support/screen.js'

const desk = await openDesk()
const { ada, ben, story } = desk
test.onFinish(() => desk.close())

const threads = (page, name = 'Comments') =>
  page.getByRole('list', { name, exact: true }).getByRole('listitem')
const button = (scope, name) => scope.getByRole('button', { name, exact: true })
const highlighted = async (page) => (await texts(page, '.commented')).join('')

/** Selects words as the browser does for a mouse, which is all that a read-only text allows. */
async function comment(page, words, text, start) {
  await prose(page).evaluate((element, words) => {
    element.focus()
    const nodes = document.createNodeIterator(
      element,
      NodeFilter.SHOW_TEXT,
      ({ data }) => +data.includes(words),
    )
    const node = nodes.nextNode()
    const at = node.data.indexOf(words)
    getSelection().setBaseAndExtent(node, at, node, at + words.length)
  }, words)
  await page.getByRole('toolbar', { name: 'Selection' }).waitFor()
  await start()
  await page.getByLabel('Your comment').and(page.locator(':focus')).waitFor()
  await keys(page, `${text}{Enter}`)
  await threads(page).getByText(text).waitFor()
}

test('a commenter and a writer talk about a passage while it changes', async (t) => {
  await desk.setBensRole('commenter')
  const note = await desk.note(
    'The ferry came in late. Mara counted the lamps on the quay.\n\nNobody met her.',
    ada,
    ben,
  )
  await comment(ben, 'Nobody met her', 'Not even <b>Tom</b>?', () => keys(ben, '{Mod+Alt+m}'))
  await comment(ben, 'the lamps', 'How many?', () =>
    ben.getByRole('toolbar', { name: 'Selection' }).getByRole('button', { name: 'Comment' }).click(),
  )
  await prose(ada).locator('.commented', { hasText: 'the lamps' }).click()
  await threads(ada).getByText('How many?').waitFor()
  t.deepEqual(
    await threads(ada).locator('.quote').allTextContents(),
    ['the lamps', 'Nobody met her'],
    'in the order of the text',
  )

  const [lamps, nobody] = [threads(ada).first(), threads(ada).last()]
  await button(lamps, 'Reply').click()
  await place(ada, 'the quay')
  await ada.getByLabel('Your reply').fill('Nine.')
  await turnTo(ada, 'Harbour')
  await turnTo(ada, note.title)
  t.equal(
    await prose(ada).evaluate(({ editor }) => editor.state.selection.$head.nodeAfter.text),
    '.',
    'the cursor, and a reply that is not yet sent, outlast a look at another note',
  )
  await ada.getByLabel('Your reply').press('Enter')
  await threads(ben).getByText('Nine.').waitFor()

  await place(ada, 'late. ')
  await keys(ada, '{Enter}')
  await place(ada, 'counted the ')
  await keys(ada, 'nine ')
  await saved(ada)
  await button(threads(ben), 'the nine lamps').waitFor()
  for (const page of [ada, ben]) t.equal(await highlighted(page), 'the nine lampsNobody met her')
  await (await story.run('suggest')).call('edit_text', { note: note.id, find: 'ferry', replace: 'packet' })
  await ada.getByRole('list', { name: 'Suggestions' }).waitFor()
  await checkScreen(t, ada, 'comments')

  await place(ada, 'Nobody met her', { select: true })
  await keys(ada, '{Backspace}')
  await nobody.getByText('These words are no longer in the note.').waitFor()
  await saved(ada)
  await keys(ada, '{Mod+z}')
  await saved(ada)
  await prose(ben).locator('.commented', { hasText: 'Nobody met her' }).waitFor()

  await button(threads(ben).last(), 'More for this comment').click()
  await ben.getByRole('menuitem', { name: 'Edit' }).click()
  await ben.getByLabel('Your comment').fill('Good.')
  await button(ben, 'Save').click()
  await nobody.getByText('Good.').waitFor()
  await button(nobody, 'Resolve').click()
  await ben.getByText('1 resolved').click()
  t.equal(await highlighted(ada), 'the nine lamps')
  await button(threads(ben, 'Resolved comments'), 'Reopen').click()
  await threads(ada).getByText('Good.').waitFor()

  await button(lamps, 'More for this comment').first().click()
  await ada.getByRole('menuitem', { name: 'Delete' }).click()
  await button(ada.getByRole('dialog'), 'Delete').click()
  await threads(ben).getByText('Nine.').waitFor({ state: 'detached' })
  await button(threads(ada), 'Nobody met her').click()
  t.equal(
    await prose(ada).evaluate(({ editor: { state } }) =>
      state.doc.textBetween(state.selection.from, state.selection.to),
    ),
    'Nobody met her',
  )
})

test('a writer replaces a name across the project, and takes it back', async (t) => {
  const spared = await desk.note('Edith stayed at home.')
  const note = await desk.note('Edith’s lamp went out. “EDITH!” cried Meredith.', ada)
  await story.send({ type: 'note.update', note: note.id, fields: { synopsis: 'Edith is lost.' } })
  await keys(ada, '{Mod+p}')
  await ada.getByRole('option', { name: 'Replace across the project' }).click()
  const dialog = ada.getByRole('dialog', { name: 'Replace across the project' })
  await dialog.getByLabel('Find').fill('Edith')
  await dialog.getByLabel('Replace with').fill('Nora')
  await dialog.getByText('3 places in 2 notes and 1 detail').waitFor()
  await dialog.getByRole('checkbox', { name: spared.title }).uncheck()
  await checkScreen(t, ada, 'replace', '[role=dialog]')
  await button(dialog, 'Replace all').click()
  await prose(ada).getByText(/NORA/).waitFor()
  t.deepEqual(
    [await paragraphs(ada), await spared.stored()],
    [['Nora’s lamp went out. “NORA!” cried Meredith.'], 'Edith stayed at home.'],
  )
  await ada.getByText('Replaced “Edith” with “Nora” 2 times in 1 note.').waitFor()
  await button(ada, 'Undo').last().click()
  await prose(ada).getByText(/EDITH/).waitFor()
  t.deepEqual(desk.errors, [])
})
