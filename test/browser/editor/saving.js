import { mock } from 'node:test'
import { InkwardenError } from '@inkwarden/protocol/run'
import test from 'tape'
import { paragraphs, place, prose, saved, status, turnTo, typeAfter } from '../../support/editor.js'
import { becomes, button, row } from '../../support/room.js'
import { checkScreen } from '../../support/screen.js'
import { ada, ben, desk, story } from './desk.js'

const ferry = 'The ferry came in late.\n\nNobody was waiting.'

test('two people type in one paragraph, see each other, and undo only their own words', async (t) => {
  const note = await desk.note(ferry)
  const { revision } = await story.api('GET /api/projects/:project')
  await Promise.all([turnTo(ada, note.title), turnTo(ben, note.title)])
  await place(ada, 'The')
  await place(ben, 'late')
  await prose(ada).locator('.cursor[data-name="Ben"]').waitFor({ state: 'attached' })
  t.equal(
    (await story.api('GET /api/projects/:project')).revision,
    revision,
    'opening and pointing write nothing',
  )
  t.match(await ben.getByRole('list', { name: 'Also in this note' }).textContent(), /Ada/)

  await Promise.all([ada.keyboard.type(' last, slow'), ben.keyboard.type(' and half empty')])
  await Promise.all([saved(ada), saved(ben)])
  const both = ['The last, slow ferry came in late and half empty.', 'Nobody was waiting.']
  t.equal(await note.stored(), both.join('\n\n'), 'what is called saved is stored')
  await becomes(t, () => paragraphs(ada), both)
  await becomes(t, () => paragraphs(ben), both)
  await place(ben, 'Nobody was', { select: true })
  await prose(ada).locator('.their-selection').waitFor()
  await checkScreen(t, ada, 'editor-together', 'main')

  for (let key = 0; key < 12; key++) await ada.keyboard.press('ControlOrMeta+z')
  await becomes(t, () => note.stored(), 'The ferry came in late and half empty.\n\nNobody was waiting.')
})

test('invariant 7: unsaved typing survives a reload and a change of note while offline', async (t) => {
  const unopened = await desk.note('')
  const note = await desk.note(ferry, ada)
  await ada.line.cut()
  await typeAfter(ada, 'late', ' again')
  await status(ada).getByText('Offline · kept in this browser').waitFor()
  await ada.reload()
  await becomes(t, () => paragraphs(ada), ['The ferry came in late again.', 'Nobody was waiting.'])
  await typeAfter(ada, 'Nobody', ' else')
  t.equal(await note.stored(), ferry)
  t.doesNotMatch(await status(ada).textContent(), /Saved/)

  await row(ada, unopened.title).click()
  await ada.getByText('This note will open as soon as').waitFor()
  await ada.reload()
  await ada.getByText('This note will open as soon as').waitFor()
  ada.line.mend()
  const whole = 'The ferry came in late again.\n\nNobody else was waiting.'
  await becomes(t, () => note.stored(), whole, 'it is sent without the note being opened again')
})

test('a full disk on the server is named, and the typing is saved once there is room', async (t) => {
  const note = await desk.note(ferry, ada)
  const full = new InkwardenError('storage_full', 'The disk that holds the database is full.', {
    remedy: 'Free some space on it, then try again.',
  })
  const refusing = mock.method(desk.server.database.bus, 'publish', async (_, { type }) => {
    if (type === 'commit') throw full
  })
  t.teardown(() => refusing.mock.restore())
  await typeAfter(ada, 'late', ' again')
  const notice = ada.getByText('The disk that holds the database is full.')
  await notice.waitFor()
  t.equal(await note.stored(), ferry)
  refusing.mock.restore()
  await notice.waitFor({ state: 'detached' })
  t.equal(await note.stored(), 'The ferry came in late again.\n\nNobody was waiting.')
})

test('invariant 7: typing refused after a demotion becomes a recovered copy and is never synced', async (t) => {
  const note = await desk.note(ferry, ben)
  await typeAfter(ben, 'late', ' again')
  await saved(ben)
  await ben.line.cut()
  await typeAfter(ben, 'waiting', ' but a *wet* dog')
  await desk.setBensRole('viewer')
  ben.line.mend()

  await ben.getByText('A viewer cannot change this project.').waitFor()
  const kept = ['The ferry came in late again.', 'Nobody was waiting.']
  t.deepEqual(await paragraphs(ben), kept)
  t.equal(await prose(ben).getAttribute('contenteditable'), 'false')
  t.equal(await prose(ben).getAttribute('aria-readonly'), 'true')
  await checkScreen(t, ben, 'editor-refused', 'main')

  await desk.setBensRole('editor')
  await ben.reload()
  await saved(ben)
  await typeAfter(ben, 'Nobody', ' at all')
  await saved(ben)
  t.equal(await note.stored(), 'The ferry came in late again.\n\nNobody at all was waiting.')

  await button(ben, 'View recovered copy').click()
  const copy = ben.getByRole('dialog', { name: 'Recovered copy' })
  t.equal((await copy.locator('.missing').allTextContents()).join('').trim(), 'but a wet dog')
  t.equal(await copy.locator('em').textContent(), 'wet', 'the copy keeps its formatting')
  await checkScreen(t, ben, 'editor-recovered', '[role=dialog]')
  await button(ben, 'Discard copy').click()
  await button(ben, 'View recovered copy').waitFor({ state: 'detached' })
})

test('a lock stops someone mid-sentence, and each letter is either stored or in their copy', async (t) => {
  const note = await desk.note(ferry, ben)
  const lock = (locked) => story.send({ type: 'note.lock', note: note.id, locked })
  await typeAfter(ben, 'late', ' 0')
  await prose(ben).evaluate(({ editor }) =>
    editor.on('update', () => (window.typed = editor.state.doc.textContent)),
  )
  let locked = false
  const stopped = lock(true)
    .then(() => status(ben).getByText('Read only').waitFor())
    .then(() => (locked = true))
  while (!locked) await ben.keyboard.type('1')
  await stopped

  const typed = await ben.evaluate(() => window.typed)
  await becomes(t, async () => (await paragraphs(ben)).join('\n\n'), await note.stored())
  if (typed && typed !== (await paragraphs(ben)).join('')) {
    await button(ben, 'View recovered copy').click()
    t.equal(await ben.getByRole('document', { name: 'Recovered text' }).textContent(), typed)
    await button(ben, 'Close').click()
  }
  await lock(false)
  await saved(ben)
  t.equal(await prose(ben).getAttribute('contenteditable'), 'true', 'unlocking needs no reload')
})

test('typing refused after its note was left is announced, and waits there as a copy', async (t) => {
  const unopened = await desk.note('')
  const note = await desk.note(ferry, ada)
  await ada.line.cut()
  await typeAfter(ada, 'late', ' again')
  await row(ada, unopened.title).click()
  await ada.getByText('This note will open as soon as').waitFor()
  await story.send({ type: 'note.lock', note: note.id, locked: true })
  ada.line.mend()
  await ada.getByText(`was not saved. “${note.title}” is locked.`).waitFor()
  await ada.getByRole('treeitem', { name: note.title }).click()
  await button(ada, 'View recovered copy').click()
  t.equal((await ada.locator('.missing').textContent()).trim(), 'again')
  t.equal(await note.stored(), ferry)
  await button(ada, 'Close').click()
})

test('invariant 7: a cache from another epoch is offered as a copy and never synced', async (t) => {
  const note = await desk.note(ferry, ada)
  await ada.line.cut()
  await typeAfter(ada, 'late', ' once more')
  const { sql, bus } = desk.server.database
  const { projectId } = story
  await sql.updateTable('branches').set({ epoch: 'restored' }).where('projectId', '=', projectId).execute()
  await sql
    .updateTable('projects')
    .set((row) => ({ revision: row('revision', '+', 1) }))
    .where('id', '=', projectId)
    .execute()
  await bus.publish(sql, { type: 'access', projectId })
  ada.line.mend()

  await button(ada, 'View recovered copy').click()
  t.equal((await ada.locator('.missing').allTextContents()).join('').trim(), 'once more')
  await button(ada, 'Close').click()
  await typeAfter(ada, 'Nobody', ' else')
  await saved(ada)
  t.equal(await note.stored(), 'The ferry came in late.\n\nNobody else was waiting.')
})
