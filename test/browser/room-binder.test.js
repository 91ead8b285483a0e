import test from 'tape'
import {
  becomes,
  binder,
  button,
  field,
  focused,
  heading,
  openStage,
  row,
  rowAction,
  seed,
} from '../support/room.js'

const stage = await openStage()
test.onFinish(() => stage.close())

const start = ['Low Water', '-Arrival', '-Breakfast', 'High Water', 'Mara']

test('the keyboard walks, folds and opens the tree', async (t) => {
  const { owner, path } = await stage.project()
  const page = await stage.visit(t, owner, path)
  await heading(page, 'Arrival').waitFor()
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
    ['b', 'Breakfast'],
  ]
  for (const [key, title] of walk) {
    await page.keyboard.press(key)
    await becomes(t, () => focused(page), title, `${key} leads to ${title}`)
  }
  await page.keyboard.press('Enter')
  await heading(page, 'Breakfast').waitFor()
  t.equal(await page.locator('[role=tree] [tabindex="0"]').count(), 1, 'the tree is one tab stop')
  t.equal(await row(page, 'Low Water').innerText(), 'Low Water\n12', 'a chapter counts its scenes')

  await page.goBack()
  await heading(page, 'Arrival').waitFor()
  await page.goForward()
  await heading(page, 'Breakfast').waitFor()
  await page.goto(path)
  await heading(page, 'Breakfast').waitFor()
})

test('creating, renaming and moving show in a second browser', async (t) => {
  const project = await stage.project()
  const page = await stage.visit(t, project.owner, project.path)
  const other = await stage.visit(t, await project.guest('viewer'), project.path)
  await heading(page, 'Arrival').waitFor()

  await button(page, 'New note').click()
  await page.getByRole('menuitem', { name: 'Scene' }).click()
  await heading(page, 'Untitled scene').waitFor()
  await rowAction(page, 'Untitled scene', 'Rename')
  await field(page, 'New title').fill('Night')
  await page.keyboard.press('Enter')
  const created = ['Low Water', '-Arrival', '-Night', '-Breakfast', 'High Water', 'Mara']
  await becomes(t, () => binder(other), created, 'a scene follows the open one')

  await page.keyboard.press('F2')
  await field(page, 'New title').fill('A mistake')
  await page.keyboard.press('Escape')
  await page.keyboard.press('Alt+ArrowDown')
  const nudged = ['Low Water', '-Arrival', '-Breakfast', '-Night', 'High Water', 'Mara']
  await becomes(t, () => binder(page), nudged, 'Escape keeps the title, and Alt+Down moves it')
  await becomes(t, () => focused(page), 'Night', 'the focus goes with it')

  await page.keyboard.press('Shift+F10')
  await page.getByRole('menuitem', { name: 'Move to…' }).click()
  await field(page, 'Inside').selectOption({ label: 'High Water' })
  await button(page, 'Move').click()
  await becomes(t, () => binder(other), [
    'Low Water',
    '-Arrival',
    '-Breakfast',
    'High Water',
    '-Night',
    'Mara',
  ])
})

test('the trash takes a subtree and gives it back', async (t) => {
  const { owner, path } = await stage.project()
  const page = await stage.visit(t, owner, path)
  await heading(page, 'Arrival').waitFor()
  await row(page, 'Low Water').press('Delete')
  await page.getByText('“Arrival” is in the trash').waitFor()
  await becomes(t, () => focused(page), 'High Water', 'the focus stays in the binder')
  await button(page, 'Undo').click()
  await becomes(t, () => binder(page), start, 'Undo restores it in place')
  await page.getByText('The ferry came in late.').waitFor()

  await rowAction(page, 'Low Water', 'Move to trash')
  await button(page, 'Trash').click()
  await page.getByText('2 notes inside').waitFor()
  await button(page, 'Restore Low Water').click()
  await page.getByText('The trash is empty').waitFor()
  t.deepEqual(await binder(page), start)
})

test('a lock freezes a note at once, and keeps its chapter out of the trash', async (t) => {
  const project = await stage.project()
  const owner = await stage.visit(t, project.owner, project.path)
  const editor = await stage.visit(t, await project.guest('editor'), project.path)
  await heading(editor, 'Arrival').waitFor()
  await rowAction(owner, 'Arrival', 'Lock')
  await editor.getByText('This note is locked').waitFor()
  t.notOk(await field(editor, 'Title').isEditable())
  t.notOk(await field(editor, 'Synopsis').isEditable())
  t.equal(await button(editor, 'Unlock').count(), 0, 'an editor cannot unlock')

  await row(editor, 'Low Water').click({ button: 'right' })
  await editor.getByRole('menuitem', { name: 'Rename' }).waitFor()
  t.equal(await editor.getByRole('menuitem', { name: /trash|Lock/ }).count(), 0)
  await editor.keyboard.press('Escape')
  await row(editor, 'Low Water').press('Delete')
  await editor.getByText('holds the locked note “Arrival”').waitFor()
  await editor.getByText('An owner or admin can unlock it.').waitFor()

  await button(owner, 'Unlock').click()
  await becomes(t, () => field(editor, 'Title').isEditable(), true, 'unlocking reaches them too')
})

test('a dropped connection comes back and catches up', async (t) => {
  const project = await stage.project()
  const page = await stage.visit(t, project.owner, '/')
  let reachable = true
  let socket
  await page.routeWebSocket(/\/ws\/projects\/[^/]+$/, (route) => {
    socket = route
    return reachable ? route.connectToServer() : route.close()
  })
  await page.goto(project.path)
  await heading(page, 'Arrival').waitFor()

  reachable = false
  await page.route('**/api/**', (route) => route.abort())
  await socket.close()
  await page.getByText('Reconnecting…').first().waitFor()
  await project.send({ type: 'note.trash', note: project.ids.Mara })
  await page.unroute('**/api/**')
  reachable = true
  await becomes(t, () => binder(page), start.slice(0, -1))
  await becomes(t, () => page.getByText('Reconnecting…').count(), 0)
})

test('in a binder of 520 notes, a change touches only its own rows', async (t) => {
  const chapters = Array.from({ length: 40 }, (_, chapter) =>
    seed('chapter', `Chapter ${chapter}`, {
      children: Array.from({ length: 12 }, (_, n) =>
        seed('scene', `Scene ${chapter}.${n}`, { text: 'Rain.' }),
      ),
    }),
  )
  const project = await stage.project(chapters)
  const page = await stage.visit(t, project.owner, `${project.path}?note=${project.ids['Scene 39.11']}`)
  await heading(page, 'Scene 39.11').waitFor()
  t.equal((await binder(page)).length, 520)
  const inView = async () => (await row(page, 'Scene 39.11').boundingBox()).y < page.viewportSize().height
  await becomes(t, inView, true, 'the open note is scrolled into view')

  await page.getByRole('tree').evaluate((tree) => {
    window.touched = new Set()
    const note = ({ target }) => (target.closest ? target : target.parentElement).closest('[role=treeitem]')
    new MutationObserver((changes) =>
      changes.forEach((change) => window.touched.add(note(change)?.ariaLabel)),
    ).observe(tree, { subtree: true, attributes: true, characterData: true, childList: true })
  })
  await project.send({
    type: 'text.write',
    note: project.ids['Scene 39.10'],
    text: 'More rain.',
    where: 'end',
  })
  await becomes(t, () => page.evaluate(() => [...window.touched].sort()), ['Chapter 39', 'Scene 39.10'])
})
