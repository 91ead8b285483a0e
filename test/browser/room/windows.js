import test from 'tape'
import { openPage, signIn } from '../../support/browser.js'
import { heading, openStage } from '../../support/room.js'
import { checkScreen } from '../../support/screen.js'

export const stage = await openStage()
test.onFinish(() => stage.close())

const desk = { viewport: { width: 1440, height: 900 } }
const looks = {
  desk,
  other: desk,
  phone: { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true },
}
const windows = {}

/**
 * Opens `path` as `person` in one of the windows, which first forgets its last visitor. An uncaught error in the
 * page fails the test.
 */
export async function visit(t, person, path, window = 'desk') {
  const options = { locale: 'en-GB', reducedMotion: 'reduce', ...looks[window] }
  const page = (windows[window] ??= await openPage(stage.browser, stage.server, undefined, options))
  if (page.url() !== 'about:blank') await page.evaluate(() => localStorage.clear())
  await page.context().clearCookies()
  if (person) await signIn(page.context(), stage.server, person)
  t.teardown(() => page.errors.splice(0).forEach((error) => t.error(error)))
  await page.goto(path)
  return page
}

/** A project's room, once its first scene is on the page. */
export async function enter(t, project, person = project.owner, window = 'desk') {
  const page = await visit(t, person, project.path, window)
  await heading(page, 'Arrival').waitFor()
  return page
}

export const menuItem = (page, name) => page.getByRole('menuitem', { name, exact: true })
export const tabsIn = (page, name) =>
  page.getByRole('tablist', { name, exact: true }).getByRole('tab').allInnerTexts()

/** Opens the palette or search by its keys, and types into it. */
export async function find(page, keys, text) {
  await page.keyboard.press(`ControlOrMeta+${keys}`)
  await page.getByRole('dialog').getByRole('combobox').fill(text)
}

/** Chooses the palette's best match. */
export async function command(page, text, enter = 'Enter') {
  await find(page, 'p', text)
  await page.keyboard.press(enter)
  await page.getByRole('dialog', { name: 'Command palette' }).waitFor({ state: 'detached' })
}

/** Asserts that a screen passes axe and needs no sideways scrolling. An open dialog is all that is checked. */
export async function inspect(t, page, name) {
  const inDialog = await page.locator('[data-dialog-content]').count()
  await checkScreen(t, page, name, inDialog ? '[data-dialog-content]' : 'html')
  const width = await page.evaluate(() => document.documentElement.scrollWidth)
  t.equal(width, page.viewportSize().width, `${name} fits`)
}
