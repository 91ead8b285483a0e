import type { CommandOf } from '@inkwarden/protocol'
import { api } from '../api'
import type { Project } from '../project/project.svelte'
import { toast, toastError } from '../ui'

export type Linking = Omit<CommandOf<'text.link'>, 'type'>

/** Turns mentions into links, says so and offers Undo. Never rejects. */
export async function link(project: Project, linking: Linking): Promise<void> {
  try {
    const { id, lines } = await project.send([{ type: 'text.link', ...linking }])
    toast(
      `Linked “${project.story.storedNote(linking.target)?.title}”${lines[0]?.impact?.length ? `: ${lines[0].impact.join(', ')}` : ''}.`,
      {
        label: 'Undo',
        async run() {
          const { left } = await api('POST /api/cards/:card/undo', { params: { card: id } })
          if (left.length > 0) toast(left.join(' '))
        },
      },
    )
  } catch (error) {
    toastError(error)
  }
}
