import test from 'tape'
import { becomes, button, field, heading, openStage, row, tab } from '../support/room.js'

const stage = await openStage()
test.onFinish(() => stage.close())

const tabs = (page) => page.getByRole('tablist', { name: 'Sidebar' }).getByRole('tab').allInnerTexts()
const withoutChat = ['Suggestions', 'Details', 'Versions']

/** Every line that speaks of AI, in each tab of the sidebar and of the settings that this person is offered. */
async function mentionsOfAi(page) {
  const lines = []
  async function readTabs(name) {
    const list = page.getByRole('tablist', { name })
    await list.waitFor()
    for (const each of await list.getByRole('tab').all()) {
      await each.click()
      lines.push(...(await page.locator('body').ariaSnapshot()).split('\n'))
    }
  }
  await heading(page, 'Arrival').waitFor()
  await readTabs('Sidebar')
  await button(page, 'Settings').click()
  await readTabs('Settings')
  await button(page, 'Close').click()
  return [...new Set(lines.filter((line) => /\b(AI|agent|assistant|model|chat)\b/i.test(line)))]
}

test('with AI off, an editor meets no AI and a manager only the way to turn it on', async (t) => {
  const project = await stage.project(undefined, { origin: 'import', trusted: false })
  const editor = await stage.visit(t, await project.guest('editor'), project.path)
  t.deepEqual(await mentionsOfAi(editor), [])

  const owner = await stage.visit(t, project.owner, project.path)
  await button(owner, 'Set up AI').waitFor()
  await button(owner, 'No thanks').click()
  await owner.reload()
  await heading(owner, 'Arrival').waitFor()
  t.equal(await button(owner, 'Set up AI').count(), 0, 'the offer stays dismissed')
  const controls = (await mentionsOfAi(owner)).flatMap((line) => line.match(/- (\w+ ".*")/)?.[1] ?? [])
  t.deepEqual(
    [...new Set(controls)],
    ['tab "AI"', 'tabpanel "AI"', 'switch "AI in this workspace"', 'switch "AI agent in this project"'],
  )
})

test('the chat needs both switches, and follows them in every open browser', async (t) => {
  const project = await stage.project()
  const editor = await stage.visit(t, await project.guest('editor'), project.path)
  const owner = await stage.visit(t, project.owner, project.path)
  const flip = async (name, checked) => {
    await owner.getByRole('switch', { name }).click()
    await owner.getByRole('switch', { name, checked }).waitFor()
  }
  await button(owner, 'Settings').click()
  await tab(owner, 'AI').click()
  await owner.getByText('Any editor’s runs send notes from this project to that editor’s provider').waitFor()

  await flip('AI agent in this project', true)
  t.deepEqual(await tabs(owner), withoutChat, 'one switch is not enough')
  await flip('AI in this workspace', true)
  await becomes(t, () => tabs(editor), ['Chat', ...withoutChat])
  await button(editor, 'Settings').click()
  await tab(editor, 'AI').click()
  t.equal(await editor.getByRole('switch', { name: /^AI / }).count(), 0, 'an editor has no switches')

  await flip('AI agent in this project', false)
  await becomes(t, () => tabs(editor), withoutChat)
  t.equal(await tab(editor, 'AI').count(), 0, 'their open settings lose the model too')
})

for (const role of ['viewer', 'commenter']) {
  test(`with AI on, a ${role} sees none of it and can change nothing`, async (t) => {
    const project = await stage.project(undefined, { ai: true, origin: 'import', trusted: false })
    const page = await stage.visit(
      t,
      await project.guest(role),
      `${project.path}?chat=${crypto.randomUUID()}`,
    )
    t.deepEqual(await mentionsOfAi(page), [])
    t.equal(await field(page, 'Version name').count(), 0)
    await tab(page, 'Details').click()
    await row(page, 'Arrival').hover()
    for (const name of ['New note', 'Trash', 'Actions', 'Vouch', 'Add property']) {
      t.equal(await button(page, name).count(), 0, `no ${name}`)
    }
    for (const name of ['Title', 'Synopsis', 'Tags', 'Kind'])
      t.notOk(await field(page, name).isEditable(), name)
  })
}

test('a change of role reaches an open room', async (t) => {
  const project = await stage.project(undefined, { ai: true })
  const guest = await stage.visit(t, await project.guest('editor'), project.path)
  const owner = await stage.visit(t, project.owner, project.path)
  await tab(guest, 'Chat').waitFor()
  await button(owner, 'Settings').click()
  await tab(owner, 'People').click()

  await field(owner, 'Role of Ben').selectOption('viewer')
  await becomes(t, () => tabs(guest), withoutChat)
  t.notOk(await field(guest, 'Title').isEditable())
  await field(owner, 'Role of Ben').selectOption('editor')
  await becomes(t, () => tabs(guest), ['Chat', ...withoutChat])
  t.ok(await field(guest, 'Title').isEditable())
})
