import { book } from '../../packages/agent-server/test/support/book.js'
import { openStage } from './room.js'

/** A stage whose `note(text)` makes a project with the scene “Arrival” in Markdown, and a second note, “Harbour”. */
export async function openEditorStage() {
  const stage = await openStage()
  return {
    ...stage,
    async note(text) {
      const seed = [
        ['Arrival', 'scene', text],
        ['Harbour', 'location', 'Tar and salt.'],
      ]
      const story = await book(stage.server, { seed })
      return Object.assign(story, {
        stored: (as) => story.text('Arrival', as),
        blocks: async (as = 'settled') => (await story.read()).blocks(story.ids.Arrival, as),
        async guest(role, name = 'Ben') {
          const person = await stage.server.person(name)
          await stage.server.share(story.owner, story.projectId, person, role)
          return person
        },
        /** Opens the scene. With `line`, the page's note sockets can be cut through `page.line`. */
        async open(t, person = story.owner, { line = false } = {}) {
          const page = await stage.visit(t, person, 'about:blank')
          page.setDefaultTimeout(60_000)
          if (line) page.line = await noteLine(page)
          await page.goto(`/p/${story.projectId}?note=${story.ids.Arrival}`)
          await status(page)
            .getByText(/^(Saved|Read only)$/)
            .waitFor()
          return page
        },
      })
    },
  }
}

/** Stands between a page and its note sockets, which `cut` drops and keeps down until `mend`. */
async function noteLine(page) {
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
export const status = (page) => page.locator('#page-status')
export const saved = (page) => status(page).getByText('Saved', { exact: true }).waitFor()
export const paragraphs = (page) => prose(page).locator('> *').allTextContents()

/** Puts the cursor after `words`, or selects them. */
export function place(page, words, { select = false } = {}) {
  return prose(page).evaluate(
    ({ editor }, { words, select }) => {
      let from
      editor.state.doc.forEach((block, pos) => {
        const at = block.textBetween(0, block.content.size, '', '\n').indexOf(words)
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
