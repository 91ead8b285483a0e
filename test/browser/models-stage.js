import { once } from 'node:events'
import { createServer } from 'node:http'
import { launchBrowser, openPage } from '../support/browser.js'
import { button, tab } from '../support/room.js'
import { checkScreen } from '../support/screen.js'

/** Chromium can find no name but these, and they are this machine, so a page can reach only the test's servers. */
export function launchConfined(args = []) {
  const names = ['write.test', 'app.localhost', 'study.local'].map((name) => `MAP ${name} 127.0.0.1`)
  return launchBrowser({
    args: [`--host-resolver-rules=${names}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`, ...args],
  })
}

/** Opens a person's project at `url`. When the test ends, the page is closed and must have thrown nothing. */
export async function enter(t, browser, { url }, person, options) {
  const page = await openPage(browser, { url }, person, { locale: 'en-GB', ...options })
  t.teardown(async () => {
    await page.context().close()
    if (page.errors.length > 0) throw page.errors[0]
  })
  await page.goto(`/p/${person.projectId}`)
  return page
}

/** Opens the AI settings, and gives their dialog. */
export async function openSettings(page) {
  await button(page, 'Settings').click()
  await tab(page, 'AI').click()
  const dialog = page.getByRole('dialog')
  await button(dialog, 'Test').waitFor()
  return dialog
}

/** A loopback server that answers with `handler`. */
export async function listen(t, handler) {
  const server = createServer(handler).listen(0, '127.0.0.1')
  await once(server, 'listening')
  t.teardown(() => server.close().closeAllConnections())
  return { server, url: `http://127.0.0.1:${server.address().port}` }
}

/** An address at which nothing answers. Its port is held, so that nobody else's server can take it. */
export async function deadAddress(t) {
  const { server, url } = await listen(t)
  server.on('connection', (socket) => socket.resetAndDestroy())
  return url
}

export const checkDialog = (t, page, name) => checkScreen(t, page, name, '[role="dialog"]')
