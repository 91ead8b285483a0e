import test from 'tape'
import { chatPanel } from './chat-panel.js'
import { modelServer } from './model-server.js'
import { openStage, row, seed } from './room.js'

const smallStory = () => [
  seed('scene', 'The Crossing', { text: 'The ferry left at dawn.\nMarit counted the passengers twice.' }),
  seed('character', 'Marit Oye', { text: 'She has steered the ferry for nine winters.' }),
  seed('note', 'Old ideas', { text: 'A ghost in the engine room.' }),
]

/**
 * Opens a stage for a test file. The function it returns gives a test its own project with AI on, a scripted
 * model, and a page with the first note open. With no script, the writer has no model.
 */
export async function chatRooms(env) {
  const stage = await openStage({ env })
  test.onFinish(() => stage.close())

  return async (t, script, notes = smallStory(), records) => {
    const project = await stage.project(notes, { ai: true, records })

    async function useModel(turns) {
      const model = await modelServer(turns)
      t.teardown(() => model.close())
      await project.owner.api('PUT /api/model', {
        body: { provider: 'ollama', baseUrl: model.url, model: 'scripted' },
      })
      return model
    }

    async function open(path) {
      const page = await stage.visit(t, project.owner, path, { viewport: { width: 1280, height: 800 } })
      return {
        page,
        chat: chatPanel(page),
        prose: page.locator('main .ProseMirror'),
        note: (title) => row(page, title),
      }
    }

    const model = script && (await useModel(script))
    const opened = await open(`${project.path}?note=${notes[0].id}`)
    return { ...opened, server: stage.server, project, model, useModel, open }
  }
}

export const call = (name, given) => ({ name, arguments: given })
