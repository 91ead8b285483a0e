import { newId } from '@inkwarden/protocol'
import { book } from '../../packages/agent-server/test/support/book.js'
import { heading, openStage, row } from './room.js'

/**
 * One project with AI on and the location “Harbour”, open in Ada's page and in Ben's, who is an editor. Each test
 * takes a new scene from `note` and turns a page to it, so no test loads the app. `options` go to the test server.
 */
export async function openDesk(options) {
  const stage = await openStage(options)
  const story = await book(stage.server, { seed: [['Harbour', 'location', 'Tar and salt.']] })
  const guest = await stage.server.person('Ben')
  await stage.server.share(story.owner, story.projectId, guest, 'editor')
  const errors = []
  const scope = { teardown() {}, error: (error) => errors.push(error) }
  let scenes = 0

  async function visit(person) {
    const page = await stage.visit(scope, person, 'about:blank')
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000))
    page.line = await noteLine(page)
    await page.goto(`/p/${story.projectId}?note=${story.ids.Harbour}`)
    return page
  }
  const [ada, ben] = await Promise.all([visit(story.owner), visit(guest)])

  return {
    ...stage,
    story,
    ada,
    ben,
    /** What either page has left uncaught. */
    errors,

    setBensRole: (role) =>
      story.api('PUT /api/projects/:project/people/:person', {
        params: { person: guest.id },
        body: { role },
      }),

    /** A new scene with this Markdown, at the top of the binder, open in `pages`. */
    async note(text, ...pages) {
      const [id, title] = [newId(), `Scene ${++scenes}`]
      const before = (await story.read()).story.children(null)[0].id
      await story.send({
        type: 'note.create',
        note: id,
        parent: null,
        before,
        fields: { kind: 'scene', title },
        text,
      })
      await Promise.all(pages.map((page) => turnTo(page, title)))
      return {
        id,
        title,
        stored: (as) => story.text(id, as),
        blocks: async (as = 'settled') => (await story.read()).blocks(id, as),
      }
    },
  }
}

export async function turnTo(page, title) {
  await row(page, title).click()
  await heading(page, title).waitFor()
  await status(page)
    .getByText(/^(Saved|Read only)$/)
    .waitFor()
}

/** Stands between a page and its note sockets, which `cut` drops and keeps down until `mend`. */
export async function noteLine(page) {
  const open = new Set()
  let down = false
  await page.routeWebSocket(/\/notes\//, (socket) => {
    if (down) return socket.close({ code: 4503 })
    open.add(socket).add(socket.connectToServer())
  })
  return {
    async cut() {
      down = true
      await Promise.all([...open].map((socket) => socket.close({ code: 4503 })))
      open.clear()
      await status(page).getByText('Offline').waitFor()
    },
    mend: () => void (down = false),
  }
}

export const prose = (page) => page.getByRole('textbox', { name: 'Text', exact: true })
export const status = (page) => page.locator('.page-status:visible')
export const saved = (page) => status(page).getByText('Saved', { exact: true }).waitFor()
export const paragraphs = (page) => prose(page).locator('> *').allTextContents()
export const texts = (page, selector) => prose(page).locator(selector).allTextContents()

/** Each stored block on a line: its style and depth, then its text with marks and inline nodes spelled out. */
export async function outline(note, page) {
  await saved(page)
  const inline = ({ type, text, marks = [], attrs }) =>
    marks.reduce(
      (inner, mark) => `${mark.type}(${inner})`,
      text ?? `<${type}${attrs?.text ? ` ${attrs.text}` : ''}>`,
    )
  return (await note.blocks()).map(({ type, attrs, content = [] }) =>
    type === 'sceneBreak'
      ? '***'
      : `${attrs.style}${'>'.repeat(attrs.indent)} ${content.map(inline).join('')}`,
  )
}

/** Types text, pressing each `{Key}` in it. */
export async function keys(page, script) {
  for (const [, key, text] of script.matchAll(/\{(.+?)\}|([^{]+)/gs)) {
    await (key ? page.keyboard.press(key.replace('Mod', 'ControlOrMeta')) : page.keyboard.type(text))
  }
}

/** Enters `text` through an input method, which shows each of `drafts` first. */
export async function compose(page, drafts, text) {
  const input = await page.context().newCDPSession(page)
  for (const draft of drafts) {
    const end = draft.length
    await input.send('Input.imeSetComposition', { text: draft, selectionStart: end, selectionEnd: end })
  }
  await input.send('Input.insertText', { text })
  await input.detach()
}

/** Chooses from the toolbar's menu. */
export async function more(page, name) {
  await page.getByRole('button', { name: 'More writing tools' }).click()
  await page.getByRole('menu').getByText(name, { exact: true }).click()
}

/** Puts the cursor after `words`, or selects them. */
export function place(page, words, { select = false } = {}) {
  return prose(page).evaluate(
    ({ editor }, { words, select }) => {
      let from
      editor.state.doc.forEach((block, pos) => {
        const letters = block.children.map((node) => node.text ?? '\n'.repeat(node.nodeSize))
        const at = letters.join('').indexOf(words)
        if (at >= 0) from ??= pos + 1 + at
      })
      if (from === undefined) throw new Error(`The note does not hold “${words}”.`)
      editor.view.focus()
      editor.commands.setTextSelection({ from: select ? from : from + words.length, to: from + words.length })
    },
    { words, select },
  )
}

export async function typeAfter(page, words, text) {
  await place(page, words)
  await page.keyboard.type(text)
}

/** Sends a clipboard event that carries `data`, by type, and returns what the clipboard then holds. */
export function clipboard(page, type, data = {}) {
  return prose(page).evaluate(
    (element, { type, data }) => {
      const clipboardData = new DataTransfer()
      for (const [format, content] of Object.entries(data)) clipboardData.setData(format, content)
      element.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true }))
      return Object.fromEntries(clipboardData.types.map((format) => [format, clipboardData.getData(format)]))
    },
    { type, data },
  )
}
