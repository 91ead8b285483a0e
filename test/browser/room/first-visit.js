import test from 'tape'
import { becomes, binder, button, field, heading } from '../../support/room.js'
import { inspect, menuItem, stage, visit } from './windows.js'

const password = 'a long enough password'

test('the first visit creates the owner and opens the sample; signing in returns to the same page', async (t) => {
  let page
  for (const window of ['phone', 'desk']) {
    page = await visit(t, undefined, '/', window)
    await button(page, 'Create account').waitFor()
    await inspect(t, page, `${window}-first-visit`)
  }
  const elsewhere = []
  page.on('request', (request) => request.url().startsWith(stage.server.url) || elsewhere.push(request.url()))
  await field(page, 'Your name').fill('Ada')
  await field(page, 'Email').fill('ada@example.com')
  await field(page, 'Password').fill(password)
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

  const caches = () =>
    page.evaluate(
      async (id) => (await indexedDB.databases()).filter(({ name }) => name.includes(id)).length,
      open.id,
    )
  await page.getByText('Saved', { exact: true }).waitFor()
  t.deepEqual(elsewhere, [], 'nothing is loaded from another address')
  t.equal(await caches(), 1)
  await button(page, state.title).click()
  await menuItem(page, 'Sign out').click()
  await button(page, 'Sign in').waitFor()
  t.equal(await caches(), 0, 'signing out leaves no saved text in the browser')

  await page.goto(address.href)
  await field(page, 'Email').fill('ada@example.com')
  await field(page, 'Password').fill('not the password')
  await button(page, 'Sign in').click()
  t.match(await page.getByRole('alert').innerText(), /Check the email address and the password/)
  await inspect(t, page, 'desk-sign-in')
  await field(page, 'Password').fill(password)
  await button(page, 'Sign in').click()
  await heading(page, open.title).waitFor()
  await becomes(t, () => page.url(), address.href)
})

test('the page policy lets nothing load from another origin', async (t) => {
  const page = await visit(t, undefined, '/')
  const elsewhere = stage.server.url.replace('127.0.0.1', 'localhost')
  const directives = { img: 'img-src', iframe: 'frame-src', script: 'script-src-elem' }
  for (const [tag, directive] of Object.entries(directives)) {
    const refusedBy = await page.evaluate(
      ([tag, src]) =>
        new Promise((resolve) => {
          document.addEventListener(
            'securitypolicyviolation',
            ({ blockedURI, effectiveDirective }) => blockedURI !== 'eval' && resolve(effectiveDirective),
          )
          document.body.append(Object.assign(document.createElement(tag), { src }))
        }),
      [tag, `${elsewhere}/favicon.svg`],
    )
    t.equal(refusedBy, directive)
  }
})
