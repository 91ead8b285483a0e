import type { CommandOf } from '@inkwarden/protocol'
import { whenSaved } from '../editor/saving'
import type { Project } from '../project/project.svelte'
import { offerUndo } from '../project/undo'
import { toastError } from '../ui'

export type Linking = Omit<CommandOf<'text.link'>, 'type'>

/** Turns mentions into links, says so and offers Undo. Never rejects. */
export async function link(project: Project, linking: Linking): Promise<void> {
  try {
    await whenSaved()
    const card = await project.send([{ type: 'text.link', ...linking }])
    const said = card.lines.flatMap(({ summary, impact = [] }) => [
      summary.replace(/^Link/, 'Linked'),
      ...impact,
    ])
    offerUndo(`${said.join('. ')}.`, card)
  } catch (error) {
    toastError(error)
  }
}
