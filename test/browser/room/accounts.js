import test from 'tape'
import { becomes, button, field, focused, heading, row, tab } from '../../support/room.js'
import { command, enter, inspect, menuItem, stage, visit } from './windows.js'

test('a project is begun, renamed, exported and deleted, and a dropped file starts an import', async (t) => {
  const page = await visit(t, await stage.server.person(), '/')
  await page.getByText('No projects yet').waitFor()
  await button(page, 'New project').click()
  await field(page, 'Title').fill('<b>Salt</b> & Ash')
  await page.keyboard.press('Enter')
  await button(page, 'Write the first scene').click()
  await becomes(t, () => focused(page), 'Title', 'the cursor waits in the title')
  await page.getByText('Saved', { exact: true }).waitFor()
  await page.keyboard.type('Dawn\nIt began to rain.')
  await becomes(t, () => row(page, 'Dawn').innerText(), 'Dawn\n4', 'the binder has its title and word count')
  await command(page, 'export')
  await page.getByRole('dialog', { name: /^Export/ }).press('Escape')

  await button(page, '<b>Salt</b> & Ash').click()
  await menuItem(page, 'All projects').click()
  await button(page, 'Actions for <b>Salt</b> & Ash').click()
  await menuItem(page, 'Rename…').click()
  await field(page, 'Project title').fill('Ash’s Salt')
  await page.keyboard.press('Enter')
  await page.getByRole('link', { name: 'Ash’s Salt' }).click()
  await heading(page, 'Dawn').waitFor()

  await button(page, 'Settings').click()
  await button(page, 'Delete this project…').click()
  await field(page, 'Type its title to confirm').fill('Ash')
  t.ok(await button(page, 'Delete for good').isDisabled())
  await field(page, 'Type its title to confirm').fill("ash's salt")
  await inspect(t, page, 'desk-delete-project')
  const caches = () =>
    page.evaluate(
      async (id) => (await indexedDB.databases()).filter(({ name }) => name.includes(id)).length,
      projectId,
    )
  const projectId = new URL(page.url()).pathname.slice('/p/'.length)
  await becomes(t, caches, 1)
  await button(page, 'Delete for good').click()
  await page.getByText('No projects yet').waitFor()
  await becomes(t, caches, 0, 'its text leaves the browser too')

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer()
    transfer.items.add(new File(['# One\n\nThe lamp was lit.\n\n# Two\n\nIt went out.'], 'quay.md'))
    return transfer
  })
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer })
  await page.getByRole('dialog').getByText('2 chapters').first().waitFor()
})

test('an invitation lets in one person in its role, unless it is revoked', async (t) => {
  const project = await stage.project()
  const owner = await enter(t, project)
  const invite = async (role) => {
    await field(owner, 'Invite someone as').selectOption(role)
    await button(owner, 'Create link').click()
    await button(owner, `Revoke the ${role} link`).waitFor()
    return field(owner, 'Invitation link').inputValue()
  }
  await command(owner, 'share')
  const revoked = await invite('admin')
  await button(owner, 'Revoke the admin link').click()
  await owner.getByText('Links not yet used').waitFor({ state: 'detached' })
  const link = await invite('commenter')

  const guest = await visit(t, undefined, link, 'other')
  await guest.getByText('Ada has invited you as a commenter').waitFor()
  await inspect(t, guest, 'desk-invitation')
  await field(guest, 'Your name').fill('Ben')
  await field(guest, 'Email').fill('ben@example.com')
  await field(guest, 'Password').fill('a long enough password')
  await button(guest, 'Create account and join').click()
  await heading(guest, 'Arrival').waitFor()
  t.equal(await field(owner, 'Role of Ben').inputValue(), 'commenter', 'the owner finds them listed')
  t.equal(await owner.getByText('Links not yet used').count(), 0)

  await button(owner, 'Remove Ben').click()
  await button(owner, 'Remove from the project').click()
  await heading(guest, 'This project is no longer open to you').waitFor()
  t.equal(await guest.getByText('The ferry came in late').count(), 0, 'the text leaves their screen')
  for (const path of [link, revoked, project.path, '/p/nonsense', '/join/nonsense', '/nonsense']) {
    await guest.goto(path)
    t.equal(await guest.getByRole('link', { name: 'Go to your projects' }).getAttribute('href'), '/', path)
    if (path.includes('/join/')) await heading(guest, 'This invitation cannot be opened').waitFor()
  }
})

test('a member signs in to join, and the workspace and account are managed', async (t) => {
  const project = await stage.project()
  const { owner, params } = project
  const ben = await stage.server.person('Ben')
  const { url } = await owner.api('POST /api/projects/:project/invitations', {
    params,
    body: { role: 'member' },
  })
  const other = await visit(t, undefined, url, 'other')
  await button(other, 'I already have an account').click()
  await field(other, 'Email').fill(ben.email)
  await field(other, 'Password').fill(ben.password)
  await button(other, 'Sign in and join').click()
  await heading(other, 'Arrival').waitFor()
  const access = async () => (await ben.api('GET /api/projects/:project', { params })).access.role
  t.equal(await access(), 'member')

  await stage.server.services.accounts.workspaces.setQuota(owner.workspaceId, 5e6)
  const page = await visit(t, owner, '/')
  await button(page, 'Settings').click()
  await page.getByText('0 kB of 5 MB used').waitFor()
  await field(page, 'Workspace name').fill('Quay Press')
  await page.keyboard.press('Enter')
  await page.getByText('Members of Quay Press').waitFor()
  await field(page, 'Role of Ben').selectOption('admin')
  await becomes(t, access, 'admin')
  await inspect(t, page, 'desk-workspace')

  await visit(t, ben, '/')
  await button(page, 'Ben').click()
  await menuItem(page, 'Account').click()
  await field(page, 'Your name').fill('Benedict')
  await page.keyboard.press('Enter')
  await button(page, 'Renamed').waitFor()
  await field(page, 'Current password').fill('not the password')
  await field(page, 'New password').fill('another long password')
  await page.keyboard.press('Enter')
  await page.getByText('That is not your current password.').waitFor()
  await field(page, 'Current password').fill(ben.password)
  await page.keyboard.press('Enter')
  await page.getByText('Your password is changed').waitFor()
  await button(page, 'Benedict').click()
  await menuItem(page, 'Account').click()
  await button(page, 'Sign out everywhere else').click()
  await field(page, 'Your password').fill('another long password')
  await page.keyboard.press('Enter')
  await page.getByText('You are signed out everywhere else.', { exact: true }).waitFor()
  await button(page, 'Benedict').click()
  await menuItem(page, 'Account').click()
  await page.getByText('This browser since').scrollIntoViewIfNeeded()
  await inspect(t, page, 'desk-account')
  await button(other, 'Sign in').waitFor()
  t.match(other.url(), /\?note=/, 'a session that ends elsewhere asks to sign in, at the same address')
  await tab(page, 'Workspace: Quay Press').click()
  await page.getByText('Benedict (you)').waitFor()
})

test('the room goes on after a change of password, and forgets a note that is deleted for good', async (t) => {
  const project = await stage.project()
  const page = await enter(t, project)
  const note = project.ids.Arrival
  await button(page, 'Settings').click()
  await tab(page, 'Account').click()
  await field(page, 'Current password').fill(project.owner.password)
  await field(page, 'New password').fill('another long password')
  await page.keyboard.press('Enter')
  await page.getByText('Your password is changed').waitFor()
  await page.getByText('The ferry came in late.').click()
  await page.keyboard.press('End')
  await page.keyboard.type(' Very.')
  const { authority } = stage.server.services
  const address = { projectId: new URL(page.url()).pathname.slice('/p/'.length), branchId: 'main' }
  const stored = async () =>
    (await authority.projects.at(project.owner.id, address)).markdown(note, 'settled')
  await becomes(t, async () => (await stored()).includes('Very.'), true, 'typing is saved')
  await page.getByText('Saved', { exact: true }).waitFor()

  const caches = () =>
    page.evaluate(
      async (id) => (await indexedDB.databases()).filter(({ name }) => name.includes(id)).length,
      note,
    )
  t.equal(await caches(), 1)
  await authority.cards.send(project.owner.id, address, [
    { type: 'note.trash', note },
    { type: 'trash.empty' },
  ])
  await becomes(t, caches, 0)
})
