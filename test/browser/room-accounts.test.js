import test from 'tape'
import { becomes, binder, button, field, focused, heading, openStage, row, tab } from '../support/room.js'

const stage = await openStage()
test.onFinish(() => stage.close())

const password = 'a long enough password'

async function fillAccount(page, name, email) {
  await field(page, 'Your name').fill(name)
  await field(page, 'Email').fill(email)
  await field(page, 'Password').fill(password)
}

test('the first visit creates the owner and opens the sample; signing in returns to the same page', async (t) => {
  const page = await stage.visit(t, undefined, '/')
  const elsewhere = []
  page.on('request', (request) => request.url().startsWith(stage.server.url) || elsewhere.push(request.url()))
  await fillAccount(page, 'Ada', 'ada@example.com')
  await button(page, 'Create account').click()
  await page.waitForURL(/\/p\/.*\?note=/)

  const address = new URL(page.url())
  const state = await (await page.request.get(`/api/projects/${address.pathname.slice(3)}`)).json()
  const open = state.records.find(({ id }) => id === address.searchParams.get('note'))
  const scenes = state.records.filter(({ kind }) => kind === 'scene').map(({ title }) => title)
  await heading(page, open.title).waitFor()
  const titles = (await binder(page)).map((line) => line.replace(/^-+/, ''))
  t.equal(
    open.title,
    titles.find((title) => scenes.includes(title)),
    'the first scene is open',
  )
  t.deepEqual(elsewhere, [], 'nothing is loaded from another address')

  const caches = () =>
    page.evaluate(
      async (id) => (await indexedDB.databases()).filter(({ name }) => name.includes(id)).length,
      open.id,
    )
  await page.locator('#page-status').getByText('Saved').waitFor()
  t.equal(await caches(), 1)
  await button(page, state.title).click()
  await page.getByRole('menuitem', { name: 'Sign out' }).click()
  await button(page, 'Sign in').waitFor()
  t.equal(await caches(), 0, 'signing out leaves no saved text in the browser')
  await page.goto(address.href)
  await field(page, 'Email').fill('ada@example.com')
  await field(page, 'Password').fill('not the password')
  await button(page, 'Sign in').click()
  t.match(await page.getByRole('alert').innerText(), /Check the email address and the password/)
  await field(page, 'Password').fill(password)
  await button(page, 'Sign in').click()
  await heading(page, open.title).waitFor()
  t.equal(page.url(), address.href)
})

test('a new project starts blank, says how to begin, and joins the list', async (t) => {
  const page = await stage.visit(t, await stage.server.person(), '/')
  await page.getByText('No projects yet').waitFor()
  await button(page, 'New project').click()
  await field(page, 'Title').fill('<b>Salt</b> & Ash')
  await page.keyboard.press('Enter')
  await button(page, 'Write the first scene').click()
  await becomes(t, () => focused(page), 'Title', 'the cursor waits in the title')
  await page.keyboard.type('Dawn')
  await page.keyboard.press('Enter')
  await page.keyboard.type('It began to rain.')
  await becomes(t, () => row(page, 'Dawn').innerText(), 'Dawn\n4', 'the binder has its title and word count')

  await button(page, '<b>Salt</b> & Ash').click()
  await page.getByRole('menuitem', { name: 'All projects' }).click()
  await page.getByRole('link', { name: '<b>Salt</b> & Ash' }).click()
  await heading(page, 'Dawn').waitFor()
})

test('an invitation link lets in one new person, in its role', async (t) => {
  const project = await stage.project()
  const owner = await stage.visit(t, project.owner, project.path)
  await button(owner, 'Settings').click()
  await tab(owner, 'People').click()
  await field(owner, 'Invite someone as').selectOption('commenter')
  await button(owner, 'Create link').click()
  const link = await field(owner, 'Invitation link').inputValue()

  const guest = await stage.visit(t, undefined, link)
  await guest.getByText('Ada has invited you as a commenter').waitFor()
  await fillAccount(guest, 'Ben', 'ben@example.com')
  await button(guest, 'Create account and join').click()
  await heading(guest, 'Arrival').waitFor()
  await tab(owner, 'Project').click()
  await tab(owner, 'People').click()
  t.equal(await field(owner, 'Role of Ben').inputValue(), 'commenter', 'the owner finds them listed')

  await guest.goto(link)
  await heading(guest, 'This invitation cannot be opened').waitFor()

  await guest.goto(project.path)
  await heading(guest, 'Arrival').waitFor()
  await button(owner, 'Remove Ben').click()
  await button(owner, 'Remove from the project').click()
  await heading(guest, 'This project is no longer open to you').waitFor()
  t.equal(await guest.getByText('The ferry came in late').count(), 0, 'the text leaves their screen')
})

test('someone with an account signs in to join', async (t) => {
  const { owner, params } = await stage.project()
  const ben = await stage.server.person('Ben')
  const { url } = await owner.api('POST /api/projects/:project/invitations', {
    params,
    body: { role: 'editor' },
  })
  const page = await stage.visit(t, undefined, url)
  await button(page, 'I already have an account').click()
  await field(page, 'Email').fill(ben.email)
  await field(page, 'Password').fill(ben.password)
  await button(page, 'Sign in and join').click()
  await heading(page, 'Arrival').waitFor()
  t.equal((await ben.api('GET /api/projects/:project', { params })).access.role, 'editor')
})

test('a session that ends elsewhere asks to sign in again', async (t) => {
  const { owner, path } = await stage.project()
  const page = await stage.visit(t, owner, path)
  await heading(page, 'Arrival').waitFor()
  await owner.api('DELETE /api/session')
  await button(page, 'Sign in').waitFor()
  t.match(page.url(), /\?note=/, 'at the same address')
})

test('an address that leads nowhere says so and offers a way on', async (t) => {
  const [mine, theirs] = [await stage.project(), await stage.project()]
  const page = await stage.visit(t, mine.owner, `${mine.path}?note=nonsense`)
  await page.getByText('This note is not in the project').waitFor()
  for (const path of [theirs.path, '/p/nonsense', '/join/nonsense', '/nonsense']) {
    await page.goto(path)
    t.equal(await page.getByRole('link', { name: 'Go to your projects' }).getAttribute('href'), '/', path)
  }
})
