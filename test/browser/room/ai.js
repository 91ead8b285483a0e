import test from 'tape'
import { becomes, button, field, heading, row, tab } from '../../support/room.js'
import { command, enter, find, inspect, stage, tabsIn, visit } from './windows.js'

const sidebar = (page) => tabsIn(page, 'Sidebar')
const withoutChat = ['Comments', 'Details', 'Versions']
const imported = { origin: 'import', trusted: false }

/** Every line that speaks of AI in the sidebar, the settings, the menus, the palette and the list of shortcuts. */
async function mentionsOfAi(page) {
  const lines = []
  const read = async (part) => lines.push(...(await part.ariaSnapshot()).split('\n'))
  async function readTabs(name, part) {
    const list = page.getByRole('tablist', { name })
    await list.waitFor()
    for (const each of await list.getByRole('tab').all()) {
      await each.click()
      await part
        .getByRole('status', { name: /^Loading/ })
        .first()
        .waitFor({ state: 'hidden' })
      await read(part)
    }
  }
  async function readAndClose(role) {
    await read(page.getByRole(role))
    await page.keyboard.press('Escape')
    await page.getByRole(role).waitFor({ state: 'detached' })
  }
  await page.getByText('Nobody was waiting.').waitFor()
  await readTabs('Sidebar', page.locator('body'))
  await button(page, 'Settings').click()
  await readTabs('Settings', page.getByRole('dialog'))
  await readAndClose('dialog')
  await button(page, 'Tabs and commands').click()
  await readAndClose('menu')
  for (const key of ['p', '/']) {
    await page.keyboard.press(`ControlOrMeta+${key}`)
    await readAndClose('dialog')
  }
  return [
    ...new Set(lines.filter((line) => /\b(AI|agent|assistant|model|chat|MCP|draft this)\b/i.test(line))),
  ]
}

test('with AI off nobody meets it but at the switches, and the chat follows both in every browser', async (t) => {
  const project = await stage.project(undefined, imported)
  const editor = await enter(t, project, await project.guest('editor'), 'other')
  t.deepEqual(await mentionsOfAi(editor), [])

  const owner = await enter(t, project)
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

  const flip = async (name, checked) => {
    await owner.getByRole('switch', { name }).click()
    await owner.getByRole('switch', { name, checked }).waitFor()
  }
  await button(owner, 'Settings').click()
  await tab(owner, 'AI').click()
  await owner.getByText('Any editor’s runs send notes from this project to that editor’s provider').waitFor()
  await inspect(t, owner, 'desk-switches')
  await flip('AI agent in this project', true)
  t.deepEqual(await sidebar(owner), withoutChat, 'one switch is not enough')
  await flip('AI in this workspace', true)
  await becomes(t, () => sidebar(editor), ['Chat', ...withoutChat])

  await tab(owner, 'People').click()
  await field(owner, 'Role of Ben').selectOption('viewer')
  await becomes(t, () => sidebar(editor), withoutChat, 'a change of role reaches an open room')
  t.notOk(await field(editor, 'Title').isEditable())
  await field(owner, 'Role of Ben').selectOption('editor')
  await becomes(t, () => sidebar(editor), ['Chat', ...withoutChat])
  t.ok(await field(editor, 'Title').isEditable())

  await command(editor, 'chat as a pane')
  await becomes(t, () => tabsIn(editor, 'Open tabs on the right'), ['Chat'])
  t.deepEqual(await sidebar(editor), withoutChat, 'the chat is in one place at a time')
  await button(editor, 'Settings').click()
  await tab(editor, 'Account').click()
  await editor.getByRole('heading', { name: 'Usage' }).waitFor()
  await tab(editor, 'AI').click()
  t.equal(await editor.getByRole('switch', { name: /^AI / }).count(), 0, 'an editor has no switches')
  await tab(owner, 'AI').click()
  await flip('AI agent in this project', false)
  await becomes(t, () => tab(editor, 'Chat').count(), 0, 'the chat’s pane closes')
  t.equal(await tab(editor, 'AI').count(), 0, 'their open settings lose the model too')
})

for (const role of ['viewer', 'commenter']) {
  test(`with AI on, a ${role} sees none of it and can change nothing`, async (t) => {
    const project = await stage.project(undefined, { ai: true, ...imported })
    const page = await visit(
      t,
      await project.guest(role),
      `${project.path}?view=chat&chat=${crypto.randomUUID()}`,
    )
    t.deepEqual(await mentionsOfAi(page), [])
    t.equal(await field(page, 'Version name').count(), 0)
    await tab(page, 'Details').click()
    for (const name of ['New note', 'Trash', 'Vouch', 'Add property']) {
      t.equal(await button(page, name).count(), 0, `no ${name}`)
    }
    for (const name of ['Title', 'Synopsis', 'Tags', 'Kind'])
      t.notOk(await field(page, name).isEditable(), name)
    t.equal(await row(page, 'Arrival').getAttribute('draggable'), 'false')
    await row(page, 'Arrival').press('Shift+F10')
    await becomes(t, () => page.getByRole('menuitem').locator('span').allInnerTexts(), [
      'Open in a new tab',
      'Open in a split',
    ])
  })
}

test('the palette’s requests fill the chat’s box and send nothing', async (t) => {
  const project = await stage.project(undefined, { ai: true })
  const body = { provider: 'ollama', baseUrl: `${stage.server.url}/api/no-model`, model: 'unused' }
  await project.owner.api('PUT /api/model', { body })
  const page = await enter(t, project)
  const box = page.getByRole('textbox', { name: 'Message' })
  await button(page, 'Hide the sidebar').click()
  await find(page, 'p', '')
  t.deepEqual((await page.getByRole('dialog').getByRole('option').allInnerTexts()).slice(0, 5), [
    'Ask the agent',
    'Draft this scene',
    'Check this chapter',
    'Carry a change through the project',
    'Build the project from a premise',
  ])
  await page.getByRole('option', { name: 'Check this chapter' }).click()
  await becomes(t, async () => (await box.inputValue()).split(':')[0], 'Check @Low Water for continuity')
  await box.fill('')
  await command(page, 'Who waits on the quay?')
  await becomes(t, () => box.inputValue(), 'Who waits on the quay?', 'what matches nothing is a question')
  t.deepEqual(await project.owner.api('GET /api/projects/:project/chats', { params: project.params }), [])
})
