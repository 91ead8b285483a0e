import { openPage, signIn } from '../../support/browser.js'
import { chatPanel } from '../../support/chat-panel.js'
import { modelServer } from '../../support/model-server.js'
import { openStage, row, seed } from '../../support/room.js'

export { call } from '../../../packages/agent-server/test/support/jobs.js'

/*
 * One server and two pages for all the chat's journeys. Each test has a project of its own, and reaches it by a link,
 * so the app is loaded only where a test is about that.
 */
export const stage = await openStage({ env: { RATE_LIMIT_FACTOR: '100' } })
export const { server } = stage
export const [ada, ben] = await Promise.all(
  [1, 2].map(() =>
    openPage(stage.browser, server, undefined, { locale: 'en-GB', viewport: { width: 1280, height: 800 } }),
  ),
)

let writer
let projects = 0

/** Who owns the tests' projects. Made at first need, after the first visit. */
export const owner = async () => (writer ??= await server.person('Ada'))

const smallStory = () => [
  seed('scene', 'The Crossing', { text: 'The ferry left at dawn.\nMarit counted the passengers twice.' }),
  seed('character', 'Marit Oye', { text: 'She has steered the ferry for nine winters.' }),
  seed('note', 'Old ideas', { text: 'A ghost in the engine room.' }),
]

export const parts = (page) => ({
  page,
  chat: chatPanel(page),
  prose: page.locator('main .ProseMirror'),
  note: (title) => row(page, title),
})

/** Follows a link within the app. */
export function turnTo(page, href) {
  return page.evaluate((href) => {
    const link = document.body.appendChild(Object.assign(document.createElement('a'), { href }))
    link.click()
    link.remove()
  }, href)
}

/** A new project with AI on, and a scripted model. With no script, the writer has no model. */
export async function furnished(t, script, notes = smallStory(), records) {
  const title = `Book ${++projects}.`
  const project = await stage.project(notes, { ai: true, title, records, owner: await owner() })

  async function useModel(turns) {
    const model = await modelServer(turns)
    t.teardown(() => model.close())
    await writer.api('PUT /api/model', {
      body: { provider: 'ollama', baseUrl: model.url, model: 'scripted' },
    })
    return model
  }

  if (!script) await writer.api('DELETE /api/model')
  const model = script && (await useModel(script))
  return { server, project, title, model, useModel, address: `${project.path}?note=${notes[0].id}` }
}

/** `furnished`, with its first note open in Ada's page. */
export async function room(t, ...furnishing) {
  const made = await furnished(t, ...furnishing)
  if (ada.person === writer) await turnTo(ada, made.address)
  else await enter(ada, writer, made.address)
  await ada.waitForFunction((title) => document.title.includes(title), made.title)
  t.teardown(() => ada.unrouteAll())
  return { ...made, ...parts(ada) }
}

/** Signs a page in, and loads the app. */
export async function enter(page, person, address) {
  page.person = person
  await signIn(page.context(), server, person)
  await page.goto(address)
}
