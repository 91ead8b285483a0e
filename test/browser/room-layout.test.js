import test from 'tape'
import { becomes, button, field, focused, heading, openStage, row, rowAction, tab } from '../support/room.js'
import { checkScreen } from '../support/screen.js'

const stage = await openStage()
test.onFinish(() => stage.close())

const looks = {
  desk: { viewport: { width: 1440, height: 900 } },
  phone: { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true },
}

function inspector(t, page, look) {
  return async (screen) => {
    await checkScreen(t, page, `${look}-${screen}`)
    const width = await page.evaluate(() => document.documentElement.scrollWidth)
    t.equal(width, page.viewportSize().width, `${screen} fits`)
  }
}

for (const [look, options] of Object.entries(looks)) {
  test(`the first visit passes axe: ${look}`, async (t) => {
    const page = await stage.visit(t, undefined, '/', options)
    await button(page, 'Create account').waitFor()
    await inspector(t, page, look)('first-visit')
  })
}

for (const [look, options] of Object.entries(looks)) {
  test(`every other screen passes axe and fits: ${look}`, async (t) => {
    const project = await stage.project(undefined, { origin: 'import', trusted: false })
    const { owner, params, ids } = project
    await project.guest('editor')
    await owner.api('POST /api/projects/:project/notes/:note/versions', {
      params: { ...params, note: ids.Arrival },
      body: { title: 'First draft' },
    })
    await project.send(
      { type: 'text.edit', note: ids.Arrival, edits: [{ find: 'late', replace: 'with the tide' }] },
      { type: 'note.update', note: ids.Arrival, fields: { tags: ['sea'], properties: { Weather: 'Fog' } } },
      { type: 'note.lock', note: ids.Breakfast, locked: true },
    )
    const { url } = await owner.api('POST /api/projects/:project/invitations', {
      params,
      body: { role: 'viewer' },
    })

    const page = await stage.visit(t, undefined, url, options)
    const inspect = inspector(t, page, look)
    const show = (side) => look === 'phone' && button(page, `Show the ${side}`).click()
    const close = () => button(page, 'Close').last().click()
    await field(page, 'Your name').waitFor()
    await inspect('invitation')
    await page.goto('/')
    await field(page, 'Email').fill(owner.email)
    await field(page, 'Password').fill('not the password')
    await button(page, 'Sign in').click()
    await page.getByRole('alert').waitFor()
    await inspect('sign-in')
    await field(page, 'Password').fill(owner.password)
    await button(page, 'Sign in').click()
    await heading(page, 'Projects').waitFor()
    await inspect('projects')

    await page.getByRole('link', { name: 'The Ferry' }).click()
    await page.getByText('Nobody was waiting.').waitFor()
    await show('sidebar')
    await inspect('details')
    await tab(page, 'Versions').click()
    await page.getByRole('button', { name: /^First draft/ }).click()
    await page.getByText('1 paragraph unchanged').waitFor()
    await inspect('version')
    await close()
    await inspect('versions')
    if (look === 'phone') await close()

    await show('binder')
    await rowAction(page, 'Mara', 'Move to…')
    await field(page, 'Inside').waitFor()
    await inspect('move')
    await close()
    await row(page, 'Mara').click({ button: 'right' })
    await page.getByRole('menu').waitFor()
    await inspect('menu')
    await page.getByRole('menuitem', { name: 'Move to trash' }).click()
    await button(page, 'Trash').click()
    await button(page, 'Restore Mara').waitFor()
    await inspect('trash')
    await close()

    await button(page, 'Settings').click()
    await inspect('settings')
    await tab(page, 'AI').click()
    await inspect('switches')
    await tab(page, 'People').click()
    await button(page, 'Create link').click()
    await field(page, 'Invitation link').waitFor()
    await inspect('people')
    await close()
    await row(page, 'Breakfast').click()
    await page.getByText('The tea was cold.').waitFor()
    await inspect('locked')
  })
}

test('panes resize, hide for focus mode, and are remembered with the theme', async (t) => {
  const { owner, path } = await stage.project()
  const page = await stage.visit(t, owner, path, looks.desk)
  const notes = page.getByRole('complementary', { name: 'Notes' })
  const width = async () => (await notes.boundingBox()).width
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
  const edge = page.getByRole('separator', { name: 'Resize the binder' })
  await edge.hover()
  await page.mouse.down()
  await page.mouse.move(340, 400)
  await page.mouse.up()
  await edge.press('ArrowRight')
  t.equal(await width(), 356)

  await button(page, 'Hide the sidebar').click()
  await page.getByText('Nobody was waiting.').click()
  await page.keyboard.press('Control+.')
  t.equal(await page.getByRole('complementary').count(), 0, 'focus mode is the page alone')
  await page.keyboard.press('Escape')
  t.equal(await page.getByRole('complementary').count(), 1, 'the panes come back as they were')

  const light = await paper()
  await button(page, 'The Ferry').click()
  await page.getByRole('menuitemradio', { name: 'Dark' }).click()
  await becomes(t, async () => (await paper()) === light, false, 'the theme changes')
  await page.reload()
  t.equal(await width(), 356)
  t.equal(await page.getByRole('complementary').count(), 1)
  t.notEqual(await paper(), light)
})

test('on a phone the panes are drawers that give way to the page', async (t) => {
  const { owner, path } = await stage.project()
  const page = await stage.visit(t, owner, path, looks.phone)
  await heading(page, 'Arrival').waitFor()
  t.equal(await page.getByRole('tree').count(), 0)
  await button(page, 'Show the binder').tap()
  await row(page, 'Breakfast').tap()
  await heading(page, 'Breakfast').waitFor()
  t.equal(await page.getByRole('tree').count(), 0)
  await button(page, 'Show the sidebar').tap()
  await button(page, 'Close').tap()
  await becomes(t, () => focused(page), 'Show the sidebar', 'the focus returns')
})

test('the page policy lets nothing load from another origin', async (t) => {
  const { owner, path } = await stage.project()
  const page = await stage.visit(t, owner, path)
  await heading(page, 'Arrival').waitFor()
  const elsewhere = stage.server.url.replace('127.0.0.1', 'localhost')
  for (const [tag, directive] of Object.entries({
    img: 'img-src',
    iframe: 'frame-src',
    script: 'script-src-elem',
  })) {
    const refusedBy = await page.evaluate(
      ([tag, src]) =>
        new Promise((resolve) => {
          document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective))
          document.body.append(Object.assign(document.createElement(tag), { src }))
        }),
      [tag, `${elsewhere}/favicon.svg`],
    )
    t.equal(refusedBy, directive)
  }
})
