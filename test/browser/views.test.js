import { newId } from '@inkwarden/protocol'
import test from 'tape'
import { keys, more, place, saved } from '../support/editor.js'
import { becomes, button, field, openStage, row, seed } from '../support/room.js'
import { checkScreen } from '../support/screen.js'

const stage = await openStage()

const project = await stage.project(
  [
    seed('chapter', 'Low Water', {
      children: [
        seed('scene', 'Arrival', { text: 'The ferry came in late.', date: '3 March 1889 09:00' }),
        seed('scene', 'Breakfast'),
      ],
    }),
    seed('chapter', 'High Water', { date: 'some Tuesday' }),
    seed('character', 'Mara', { born: '1860', aliases: ['the keeper'] }),
    seed('canvas', 'Ideas'),
    seed('timeline', 'The war'),
  ],
  { origin: 'import', trusted: false },
)
const { ids } = project
const records = async (type) =>
  (await project.owner.api('GET /api/projects/:project', { params: project.params })).records.filter(
    (record) => record.type === type,
  )
const values =
  (type, ...names) =>
  async () =>
    (await records(type)).map((record) => names.map((name) => record[name] ?? null)).sort()
const stored =
  (title, ...names) =>
  async () => {
    const note = await project.stored(title)
    return names.map((name) => note[name] ?? null)
  }
const create = (of, fields) => project.send({ type: 'record.create', record: newId(), of, fields })

const errors = []
const page = await stage.visit(
  { error: (error) => errors.push(error), teardown() {} },
  project.owner,
  project.path,
  {
    viewport: { width: 1500, height: 900 },
  },
)

const dialog = page.getByRole('dialog')
const shown = page.locator('[role=tabpanel][id^=page-]:visible')
const piece = (name) => shown.getByRole('group', { name, exact: true })

test.onFinish(() => stage.close())

async function openView(name) {
  await button(page, 'Story views').click()
  await page.getByRole('menuitem', { name }).click()
  await shown.getByRole('heading', { level: 1, name }).waitFor()
}

async function pick(input, typed, option = typed) {
  await input.fill(typed)
  await page.getByRole('option', { name: option }).click()
}

async function submit(name) {
  await button(dialog, name).click()
  await dialog.waitFor({ state: 'detached' })
}

async function drawLine(from, to) {
  await piece(from).hover()
  await piece(from).getByTitle('Drag to another').hover()
  const { x, y, width, height } = await piece(to).boundingBox()
  await page.mouse.down()
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 3 })
  await page.mouse.up()
}

test('details: typed fields, pickers, canon and relationships', async (t) => {
  await row(page, 'Arrival').click()
  await field(page, 'Viewpoint').pressSequentially('keeper')
  await page.locator('[role=option][data-highlighted]', { hasText: 'Mara' }).waitFor()
  await page.keyboard.press('Enter')
  await pick(field(page, 'Place'), 'The Quay', 'Create the location “The Quay”')
  await page.getByText('Read as 3 March 1889, 09:00').waitFor()
  await field(page, 'Duration').fill('a while')
  await field(page, 'Target length').fill('1,200')
  await field(page, 'Setting').selectOption('outside')
  await page.getByText('Not saved. Try 45 minutes').waitFor()
  t.equal(await field(page, 'Duration').inputValue(), 'a while', 'what cannot be saved stays in its field')
  await field(page, 'Duration').fill('2h')
  await field(page, 'Duration').blur()
  await becomes(t, stored('Arrival', 'viewpoint', 'duration', 'targetWords', 'setting'), [
    ids.Mara,
    '2h',
    1200,
    'outside',
  ])
  t.equal((await project.stored('Arrival')).location, (await project.stored('The Quay')).id)
  await field(page, 'Place').fill('')
  await field(page, 'Setting').focus()
  await field(page, 'Setting').selectOption('not set')
  await becomes(t, stored('Arrival', 'location', 'setting'), [null, null], 'fields can be emptied')

  await row(page, 'Low Water').click()
  await button(page, 'Vouch for all inside').click()
  await becomes(t, stored('Breakfast', 'trusted'), [true])
  await row(page, 'High Water').click()
  await button(page, 'Whole project…').click()
  t.deepEqual(await stored('Mara', 'trusted')(), [false])
  await submit('Vouch for everything')
  t.deepEqual(await stored('Mara', 'trusted')(), [true])

  await row(page, 'The Quay').click()
  await field(page, 'Part of').waitFor()
  await field(page, 'Canon').selectOption('retconned')
  await field(dialog, 'Reason').fill('The island has no harbour.')
  await submit('Retcon')
  await page.getByText('Why: The island has no harbour.').waitFor()

  await row(page, 'Mara').click()
  await pick(field(page, 'Factions'), 'The Board', 'Create the faction')
  await button(page, 'Remove The Board').waitFor()
  for (const phase of ['After', 'Before']) {
    await field(page, 'New phase').fill(phase)
    await page.keyboard.press('Enter')
    await field(page, phase).fill(`${phase} the storm`)
  }
  await button(page, 'Move Before earlier').click()
  await becomes(t, stored('Mara', 'states'), [{ Before: 'Before the storm', After: 'After the storm' }])
  await button(page, 'Add a relationship').click()
  await pick(field(dialog, 'And'), 'Tom', 'Create the character')
  await field(dialog, 'Label').fill('mother')
  await field(dialog, 'Label the other way').fill('son')
  await becomes(t, () => field(dialog, 'And').inputValue(), 'Tom')
  await submit('Add')
  await page.getByRole('region', { name: 'Relationships' }).getByText('Son').waitFor()
  await checkScreen(t, page, 'details', '[role=tabpanel]:has(.details)')
})

test('outline: edits in place, beside a collaborator', async (t) => {
  await openView('Outline')
  await field(page, 'Synopsis of Breakfast').fill('Cold tea')
  await project.send({
    type: 'note.update',
    note: ids.Breakfast,
    fields: { synopsis: 'Theirs', status: 'final' },
    was: { synopsis: '' },
  })
  await becomes(t, () => field(page, 'Status of Breakfast').inputValue(), 'final', 'a change arrives')
  await page.keyboard.type(', no toast')
  await field(page, 'Story date of Breakfast').fill('4 March 1889')
  await button(page, 'Add a scene after Breakfast').click()
  await page.locator('[aria-label="Title of Untitled scene"]:focus').waitFor()
  await page.keyboard.type('Supper\n')
  const sides = async () =>
    (await project.stored('Breakfast')).synopsis
      .split(/ ?(Theirs) ?/)
      .filter(Boolean)
      .sort()
  await becomes(t, sides, ['Cold tea, no toast', 'Theirs'], 'both are kept, whichever was saved first')
  await becomes(t, stored('Breakfast', 'date'), ['4 March 1889'])
  await field(page, 'Title of Supper').waitFor()
  await checkScreen(t, page, 'outline', 'table')
})

test('plot grid: a thread and its cells, removed and brought back', async (t) => {
  await openView('Plot grid')
  await button(page, 'Add thread').click()
  await field(dialog, 'Name').fill('The debt')
  await pick(field(dialog, 'From'), 'Breakfast')
  await pick(field(dialog, 'To'), 'Arrival')
  await button(dialog, 'Add').click()
  await dialog.getByText('which comes before “Breakfast”').waitFor()
  await pick(field(dialog, 'To'), 'Supper')
  await pick(field(dialog, 'Resolved in'), 'Supper')
  await submit('Add')
  await shown.getByText('Resolves here').waitFor()

  await field(page, 'The debt in Arrival').fill('Hinted')
  await field(page, 'The debt in Breakfast').fill('Named')
  await shown.getByText('Outside the thread’s range').waitFor()
  await checkScreen(t, page, 'plot', 'table[aria-label="Plot grid"]')
  await field(page, 'The debt in Arrival').fill('')
  await field(page, 'The debt in Arrival').blur()
  await becomes(t, values('cell', 'text'), [['Named']])

  await shown.getByRole('button', { name: /^The debt/ }).click()
  await submit('Remove')
  await page.getByText('This affects 1 plot grid cell.').waitFor()
  await button(page, 'Undo').click()
  await becomes(t, () => field(page, 'The debt in Breakfast').inputValue(), 'Named')
})

test('timeline: events, and what is not on it', async (t) => {
  await openView('Timeline')
  await button(page, 'Mara is born, 1860').waitFor()
  await button(page, 'Add event').click()
  await field(dialog, 'Title').fill('The storm')
  await field(dialog, 'Start').fill('1889-03-03')
  await pick(field(dialog, 'Thread'), 'The debt')
  await submit('Add')
  await shown.getByRole('list', { name: 'The debt' }).getByRole('button').click()
  await field(dialog, 'End').fill('5 March 1889')
  const [{ id }] = await records('event')
  await project.send({ type: 'record.update', record: id, fields: { title: 'The gale' } })
  await submit('Save')
  await button(page, 'The gale, 3 March 1889 to 5 March 1889').waitFor()

  await shown.getByText('1 date that cannot be read, 1 undated scene').click()
  await checkScreen(t, page, 'timeline', '#page-view\\:timeline')
  await shown.getByRole('button', { name: /^High Water/ }).click()
  await field(dialog, 'Story date').fill('5 March 1889')
  await submit('Done')
  await button(page, 'High Water, 5 March 1889').waitFor()
})

test('setups: planted at a paragraph, and closed by a payoff', async (t) => {
  await row(page, 'Arrival').click()
  await shown.getByText('The ferry came in late.').waitFor()
  await place(page, 'The ferry', { select: true })
  await more(page, 'Plant a setup here')
  await submit('Add')
  await page.getByText('The setup is planted in this paragraph.').waitFor()
  await more(page, 'Anchor an event here')
  await pick(field(dialog, 'Event'), 'The gale')
  await submit('Save')
  const [[plantedIn, plantedBlock]] = await values('setup', 'plantedIn', 'plantedBlock')()
  t.ok(plantedIn === ids.Arrival && plantedBlock)
  t.deepEqual(await values('event', 'note', 'block')(), [[plantedIn, plantedBlock]])

  await openView('Setups')
  await shown.getByText('Open for 3 scenes').waitFor()
  await button(page, 'The ferry').click()
  await field(dialog, 'Paid off in').fill('Nowhere')
  await field(dialog, 'Name').press('Enter')
  t.equal(
    await dialog.locator('input:invalid').inputValue(),
    'Nowhere',
    'a name that is not found holds the form back',
  )
  await pick(field(dialog, 'Paid off in'), 'High Water')
  await submit('Save')
  t.deepEqual(await values('setup', 'state', 'paidIn')(), [['paid off', ids['High Water']]])
  await checkScreen(t, page, 'setups', '#page-view\\:setups')
})

test('relationship map: ties by dragging, and a focus', async (t) => {
  await openView('Relationships')
  await drawLine('Tom', 'The Board')
  await button(page, 'Tom is a member of The Board').waitFor()
  await drawLine('Tom', 'Mara')
  await field(dialog, 'Label').fill('rivals')
  await submit('Add')
  await checkScreen(t, page, 'relationships', '#page-view\\:relationships')
  await button(page, 'Tom and Mara: rivals').press('Enter')
  await submit('Remove')
  t.deepEqual(await values('relationship', 'label')(), [['mother']])

  await project.send({
    type: 'note.create',
    note: newId(),
    parent: null,
    fields: { kind: 'character', title: 'Ines' },
  })
  await piece('Ines').waitFor()
  await pick(field(page, 'Focus on'), 'Mara')
  await piece('Ines').waitFor({ state: 'detached' })
  await piece('Tom').waitFor()
})

test('canvas: by pointer and by keyboard, until it is locked', async (t) => {
  await row(page, 'Ideas').click()
  await button(page, 'Add card').click()
  await page.locator('[aria-label="Card text"]:focus').fill('A wreck')
  await pick(field(page, 'Add a note'), 'Mara')
  await drawLine('A wreck', 'Mara')
  await button(page, 'Arrow from A wreck to Mara').press('Enter')
  await field(dialog, 'Label').fill('haunts')
  await submit('Save')

  const spot = async () =>
    (await records('canvasCard')).filter(({ note }) => note).map(({ x, y }) => [x, y])[0]
  const [x, y] = await spot()
  await piece('Mara').press('Enter')
  for (const key of ['Shift+ArrowRight', 'Shift+ArrowRight', 'ArrowDown']) await page.keyboard.press(key)
  await becomes(t, spot, [x + 40, y + 5], 'moved by keyboard')
  await piece('Mara').dragTo(shown.getByRole('application'), { targetPosition: { x: 150, y: 100 }, steps: 3 })
  await becomes(t, async () => (await spot())[0] < x, true, 'moved by dragging')
  await checkScreen(t, page, 'canvas', '[aria-label=Canvas]')

  await button(page, 'Actions for Mara').press('Enter')
  await page.getByRole('menuitem', { name: 'Draw an arrow…' }).press('Enter')
  await field(dialog, 'To').press('ArrowDown')
  await page.getByRole('listbox').waitFor()
  await page.keyboard.press('Escape')
  await page.getByRole('listbox').waitFor({ state: 'detached' })
  await field(dialog, 'To').fill('a wreck')
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await dialog.waitFor({ state: 'detached' })

  await piece('Mara').press('Delete')
  await page
    .getByText('This affects 2 arrows.')
    .locator('../..')
    .getByRole('button', { name: 'Undo' })
    .click()
  await button(page, 'Arrow from A wreck to Mara: haunts').waitFor()

  await project.send({ type: 'note.lock', note: ids.Ideas, locked: true })
  await shown.getByText('This canvas is read-only.').waitFor()
  t.notOk(await field(page, 'Card text').isEditable())
})

test('a timeline note keeps its own events', async (t) => {
  await row(page, 'The war').click()
  await button(page, 'Add event').click()
  await field(dialog, 'Title').fill('The siege')
  await field(dialog, 'Start').fill('1870')
  await submit('Add')
  t.deepEqual(await shown.getByRole('listitem').allInnerTexts(), ['The siege'])
})

test('a horizon hides what a later release reveals', async (t) => {
  await create('release', { title: 'Book One', order: 1, ships: ids['Low Water'] })
  await row(page, 'Arrival').click()
  await page.getByText('Inherited from “Low Water”.').waitFor()
  await place(page, 'late.')
  await keys(page, '\nShe knew why. /for ever{Enter}')
  await saved(page)
  await openView('Outline')
  await shown.getByText('· 8 words').waitFor()
  await button(page, 'Show the sidebar').click()
  await page.getByText('No note is open').waitFor()
  await shown.getByLabel('As of').selectOption('Book One')
  await shown.getByText('· 5 words').waitFor()
  await field(page, 'Title of High Water').waitFor({ state: 'detached' })
  t.equal(await field(page, 'Viewpoint of Arrival').inputValue(), '', 'a hidden character is not named')
  await openView('Relationships')
  await shown.getByText('Nothing here is revealed by this release').waitFor()
  t.deepEqual(errors, [], 'nothing was thrown in the page')
})

test('a viewer reads and cannot change', async (t) => {
  const theirs = await stage.visit(t, await project.guest('viewer'), `${project.path}?view=plot`)
  t.notOk(await field(theirs, 'The debt in Breakfast').isEditable())
  t.equal(await button(theirs, 'Add thread').count(), 0)
  await theirs.getByRole('button', { name: /^The debt/ }).click()
  t.notOk(await field(theirs, 'Name').isEditable())
  t.deepEqual(await theirs.getByRole('dialog').getByRole('button').allInnerTexts(), ['', 'Done'])
})
