import { defineTool, noteNamed, z } from '@inkwarden/agent-server'

// It only says what should change. Roles, locks, the approval card and undo come from the server.
export const markFinal = defineTool({
  name: 'mark_final',
  description: 'Mark a scene as final, when the writer says that it is finished.',
  input: z.object({ scene: z.string().describe('Title') }),
  write: ({ scene }, story) => [
    { type: 'note.update', note: noteNamed(story, scene).id, fields: { status: 'final' } },
  ],
})
