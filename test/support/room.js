import { newId } from '@inkwarden/protocol'
import { testServer } from '../../packages/agent-server/test/support/server.js'
import { launchBrowser, openPage } from './browser.js'

/** A note for `project()`. */
export function seed(kind, title, { text, children = [], ...fields } = {}) {
  const blocks = (text?.split('\n') ?? []).map((line) => ({
    type: 'paragraph',
    content: [{ type: 'text', text: line }],
  }))
  return { id: newId(), fields: { kind, title, ...fields }, blocks, children }
}

export function smallBook() {
  return [
    seed('chapter', 'Low Water', {
      children: [
        seed('scene', 'Arrival', { text: 'The ferry came in late.\nNobody was waiting.' }),
        seed('scene', 'Breakfast', { text: 'The tea was cold.' }),
      ],
    }),
    seed('chapter', 'High Water'),
    seed('character', 'Mara'),
  ]
}

/** One server and one browser for the tests of a file. Each test makes its own people and projects. */
export async function openStage(options) {
  const [server, browser] = await Promise.all([testServer({ app: true, ...options }), launchBrowser()])
  return {
    server,
    browser,

    /** A new project with a new owner unless one is given. `ids` holds its notes' ids by title. */
    async project(notes = smallBook(), { title = 'The Ferry', records, owner, ...options } = {}) {
      owner ??= await server.person('Ada')
      const provenance = { origin: 'person', trusted: true, ...options }
      const { projects } = server.services.authority
      const id = await projects.create(owner.id, owner.workspaceId, { title, notes, records }, provenance)
      const params = { project: id }
      const stored = async () => (await owner.api('GET /api/projects/:project', { params })).records
      return {
        id,
        owner,
        params,
        path: `/p/${id}`,
        ids: Object.fromEntries((await stored()).map((note) => [note.title, note.id])),
        stored: async (noteTitle) => (await stored()).find((note) => note.title === noteTitle),
        send: (...commands) =>
          owner.api('POST /api/projects/:project/commands', { params, body: { commands } }),
        async guest(role, name = 'Ben') {
          const person = await server.person(name)
          await server.share(owner, id, person, role)
          return person
        },
      }
    },

    /** Opens `path`. An uncaught error in the page fails the test, and the page closes when the test ends. */
    async visit(t, person, path, options) {
      const page = await openPage(browser, server, person, { locale: 'en-GB', ...options })
      page.on('pageerror', (error) => t.error(error))
      t.teardown(() => page.context().close())
      await page.goto(path)
      return page
    },

    async close() {
      await browser.close()
      await server.close()
    },
  }
}

export const row = (page, name) => page.getByRole('treeitem', { name, exact: true })
export const button = (page, name) => page.getByRole('button', { name, exact: true })
export const tab = (page, name) => page.getByRole('tab', { name, exact: true })
export const field = (page, name) => page.getByLabel(name, { exact: true })
export const heading = (page, name) => page.getByRole('heading', { level: 1, name, exact: true })

/** Chooses from the menu of a binder row. */
export async function rowAction(page, title, action) {
  await row(page, title).click({ button: 'right' })
  await page.getByRole('menuitem', { name: action, exact: true }).click()
}

/** The binder's visible rows, each indented by a dash a level. */
export function binder(page) {
  return page
    .getByRole('treeitem')
    .evaluateAll((rows) => rows.map((item) => '-'.repeat(item.ariaLevel - 1) + item.ariaLabel))
}

/** Asserts that `read()` comes to equal `expected`: a page catches up with the server in its own time. */
export async function becomes(t, read, expected, message) {
  const deadline = Date.now() + 20_000
  let actual = await read()
  while (JSON.stringify(actual) !== JSON.stringify(expected) && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 50))
    actual = await read()
  }
  t.deepEqual(actual, expected, message)
}

/** The accessible name of what has the focus. */
export function focused(page) {
  return page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent.trim())
}
