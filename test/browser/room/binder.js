import test from 'tape'
import { becomes, binder, button, field, focused, heading, row, rowAction, seed } from '../../support/room.js'
import { enter, inspect, menuItem, stage } from './windows.js'

const start = ['Low Water', '-Arrival', '-Breakfast', 'High Water', 'Mara']
const undo = (page) => button(page, 'Undo').last().click()

/** `height` is how far down the target's row the note is dropped, from 0 to 1. */
async function drag(page, title, target, height) {
  const box = await row(page, target).boundingBox()
  await row(page, title).dragTo(row(page, target), { targetPosition: { x: 80, y: box.height * height } })
}

test('the binder is walked and rearranged by keyboard and by dragging, and a second browser follows', async (t) => {
  const project = await stage.project()
  const page = await enter(t, project)
  const other = await enter(t, project, await project.guest('editor'), 'other')
  const becomesBinder = (rows, message) =>
    becomes(t, async () => (await binder(other)).join(' '), rows, message)

  await row(page, 'Arrival').focus()
  const walk = [
    ['ArrowDown', 'Breakfast'],
    ['ArrowLeft', 'Low Water'],
    ['ArrowLeft', 'Low Water'],
    ['ArrowDown', 'High Water'],
    ['Home', 'Low Water'],
    ['ArrowRight', 'Low Water'],
    ['ArrowRight', 'Arrival'],
    ['End', 'Mara'],
    ['ArrowDown', 'Mara'],
    ['a', 'Arrival'],
  ]
  for (const [key, title] of walk) {
    await page.keyboard.press(key)
    await becomes(t, () => focused(page), title, `${key} leads to ${title}`)
  }
  t.equal(await page.locator('[role=tree] [tabindex="0"]').count(), 1, 'the tree is one tab stop')
  t.equal(await row(page, 'Low Water').innerText(), 'Low Water\n12', 'a chapter counts its scenes')

  await button(page, 'New note').click()
  await menuItem(page, 'Scene').click()
  await heading(page, 'Untitled scene').waitFor()
  await rowAction(page, 'Untitled scene', 'Rename')
  await field(page, 'New title').fill('Night')
  await page.keyboard.press('Enter')
  await becomesBinder('Low Water -Arrival -Night -Breakfast High Water Mara', 'a scene follows the open one')
  await page.keyboard.press('F2')
  await field(page, 'New title').fill('A mistake')
  await page.keyboard.press('Escape')

  for (const [key, rows] of [
    ['Alt+ArrowDown', 'Low Water -Arrival -Breakfast -Night High Water Mara'],
    ['Alt+Shift+ArrowLeft', 'Low Water -Arrival -Breakfast Night High Water Mara'],
    ['Alt+Shift+ArrowRight', 'Low Water -Arrival -Breakfast -Night High Water Mara'],
  ]) {
    await page.keyboard.press(key)
    await becomesBinder(rows, key)
    await becomes(
      t,
      async () => [(await binder(page)).join(' '), await focused(page)],
      [rows, 'Night'],
      'with the focus',
    )
  }
  await page.keyboard.press('Shift+F10')
  await menuItem(page, 'Move to…').click()
  await field(page, 'Inside').selectOption({ label: 'High Water' })
  await inspect(t, page, 'desk-move')
  await button(page, 'Move').click()
  await becomesBinder('Low Water -Arrival -Breakfast High Water -Night Mara')

  await drag(other, 'Low Water', 'Breakfast', 0.5)
  await drag(other, 'Night', 'Arrival', 0.1)
  await becomesBinder(
    'Low Water -Night -Arrival -Breakfast High Water Mara',
    'before a row, and never into itself',
  )
  await drag(other, 'Night', 'High Water', 0.5)
  await becomesBinder('Low Water -Arrival -Breakfast High Water -Night Mara', 'into a row')
  await drag(other, 'Low Water', 'Mara', 0.9)
  await becomesBinder('High Water -Night Mara Low Water -Arrival -Breakfast', 'after a row')
  await undo(other)
  await becomesBinder('Low Water -Arrival -Breakfast High Water -Night Mara', 'and back')

  await rowAction(page, 'Arrival', 'Lock')
  await other.getByText('This note is locked').waitFor()
  t.notOk(await field(other, 'Title').isEditable())
  t.notOk(await field(other, 'Synopsis').isEditable())
  t.equal(await button(other, 'Unlock').count(), 0, 'an editor cannot unlock')
  await row(other, 'Low Water').click({ button: 'right' })
  await menuItem(other, 'Rename').waitFor()
  t.equal(await other.getByRole('menuitem', { name: /trash|Lock/ }).count(), 0)
  await other.keyboard.press('Escape')
  await row(other, 'Low Water').press('Delete')
  await other.getByText('holds the locked note “Arrival”').waitFor()
  await other.getByText('An owner or admin can unlock it.').waitFor()

  await project.send(
    { type: 'note.canon', note: project.ids.Breakfast, canon: 'speculative' },
    { type: 'note.update', note: project.ids['Low Water'], fields: { targetWords: 20 } },
  )
  await row(page, 'Breakfast').getByTitle('Speculative').waitFor()
  await row(page, 'Low Water').getByTitle('12 of 20 words').waitFor()
  await row(page, 'Arrival').press('Enter')
  await button(page, 'Unlock').waitFor()
  await row(page, 'Mara').click({ button: 'right' })
  await menuItem(page, 'Rename').waitFor()
  await inspect(t, page, 'desk-locked-with-menu')
  await page.keyboard.press('Escape')
  await button(page, 'Unlock').click()
  await becomes(t, () => field(other, 'Title').isEditable(), true, 'unlocking reaches them too')
})

test('the trash says what it took, gives it back, and deletes for good only when asked twice', async (t) => {
  const project = await stage.project()
  const page = await enter(t, project)
  await row(page, 'Low Water').press('Delete')
  await page.getByText('“Arrival” is in the trash').waitFor()
  await page.getByText('2 notes inside · 12 words').waitFor()
  await becomes(t, () => focused(page), 'High Water', 'the focus stays in the binder')
  await undo(page)
  await becomes(t, () => binder(page), start, 'Undo restores it in place')
  await page.getByText('The ferry came in late.').waitFor()

  await rowAction(page, 'Low Water', 'Move to trash')
  await project.send(
    ...['Mara', 'High Water'].map((title) => ({ type: 'note.trash', note: project.ids[title] })),
  )
  await button(page, 'Trash').click()
  await button(page, 'Delete Mara for good').waitFor()
  await inspect(t, page, 'desk-trash')
  await button(page, 'Restore Low Water').click()
  await button(page, 'Restore Low Water').waitFor({ state: 'detached' })
  await button(page, 'Delete Mara for good').click()
  t.ok(await project.stored('Mara'))
  await button(page, 'Delete for good').click()
  await button(page, 'Delete for good').waitFor({ state: 'detached' })
  t.deepEqual(
    [await project.stored('Mara'), (await project.stored('High Water')).title],
    [undefined, 'High Water'],
  )
  await button(page, 'Empty the trash').click()
  await button(page, 'Delete for good').click()
  await page.getByText('The trash is empty').waitFor()
  t.deepEqual(await binder(page), start.slice(0, 3))
})

test('in a binder of 715 notes a change touches only its own rows, also after a dropped connection', async (t) => {
  const chapters = Array.from({ length: 55 }, (_, chapter) =>
    seed('chapter', `Chapter ${chapter}`, {
      children: Array.from({ length: 12 }, (_, n) =>
        seed('scene', `Scene ${chapter}.${n}`, { text: 'Rain.' }),
      ),
    }),
  )
  const project = await stage.project(chapters)
  // A socket's route cannot be taken off a page, so this one has a window to itself.
  const page = await stage.visit(t, project.owner, 'about:blank')
  let reachable = true
  let socket
  await page.routeWebSocket(/\/ws\/projects\/[^/]+$/, (route) => {
    socket = route
    return reachable ? route.connectToServer() : route.close()
  })
  await page.goto(`${project.path}?note=${project.ids['Scene 54.11']}`)
  const last = page.locator('[role=treeitem][aria-selected=true]')
  const inView = async () => (await last.boundingBox()).y < page.viewportSize().height
  await becomes(t, inView, true, 'the open note is scrolled into view')
  t.equal(await page.locator('[role=treeitem]').count(), 715)

  await page.locator('[role=tree]').evaluate((tree) => {
    window.touched = new Set()
    const note = ({ target }) => (target.closest ? target : target.parentElement).closest('[role=treeitem]')
    new MutationObserver((changes) =>
      changes.forEach((change) => window.touched.add(note(change)?.ariaLabel)),
    ).observe(tree, { subtree: true, attributes: true, characterData: true, childList: true })
  })
  const touched = () => page.evaluate(() => [...window.touched].sort())
  await project.send({
    type: 'text.write',
    note: project.ids['Scene 54.10'],
    text: 'More rain.',
    where: 'end',
  })
  await becomes(t, touched, ['Chapter 54', 'Scene 54.10'])

  reachable = false
  await page.route('**/api/**', (route) => route.abort())
  await socket.close()
  await page.getByText('Reconnecting…').first().waitFor()
  await project.send({ type: 'note.update', note: project.ids['Scene 0.0'], fields: { title: 'Thaw' } })
  await page.unroute('**/api/**')
  reachable = true
  await becomes(t, touched, ['Chapter 54', 'Scene 54.10', 'Thaw'], 'it catches up')
  await becomes(t, () => page.getByText('Reconnecting…').count(), 0)
})
