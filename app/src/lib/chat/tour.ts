import type { Mode } from '@inkwarden/protocol/rules'
import type { ToolCall } from '@inkwarden/protocol/run'
import type { Project } from '../project/project.svelte'
import type { Conversation } from './conversation.svelte'
import { noteNamed } from './mentions'

/** One message of the tour, and the scripted model's part in answering it. */
export interface TourStop {
  /** What the guide says before it, and the button that sends it. */
  invitation: string
  action: string
  mode: Mode
  message: string
  /** Made one after another. */
  calls: Omit<ToolCall, 'id'>[]
  /** Said if every call worked. */
  answer: string
}

const scene = 'The Crossing'
const spare = 'Old idea: smugglers'

/** Written for the sample project. */
export const tourStops: [TourStop, ...TourStop[]] = [
  {
    invitation:
      'A one-minute tour on this sample. A scripted model plays the agent’s part, and the tools are real.',
    action: 'Take the tour',
    mode: 'ask',
    message: 'Why does Sergeant Tull think that the killer is an islander?',
    calls: [
      { name: 'search', arguments: { query: 'drowned hours' } },
      { name: 'read', arguments: { note: scene } },
    ],
    answer: `Because of the tide. In [[${scene}]], Tull says that Quayle wrote up [[The Tide Log|his book]] at eleven, and that [[The Wade|the Wade]] had been under water since nine. No boat could have lived in the wind, so nobody came or left.`,
  },
  {
    invitation: 'In Ask mode the agent only reads. In Suggest, its edits wait in the text for you to accept.',
    action: 'Ask for an edit',
    mode: 'suggest',
    message: 'Hester’s umbrella changes colour in this scene. Please fix it.',
    calls: [
      { name: 'read', arguments: { note: 'Hester Lorne' } },
      {
        name: 'edit_text',
        arguments: { note: scene, find: 'her black umbrella', replace: 'her green umbrella' },
      },
    ],
    answer: `It is black when she sets out, but the note on [[Hester Lorne]] says green. I have suggested **green** in the second paragraph of [[${scene}]]. Click the word to accept or reject it.`,
  },
  {
    invitation:
      'Only the word that differs was touched. Auto mode edits without asking, but some things always ask.',
    action: 'Ask to trash a note',
    mode: 'auto',
    message: 'I have dropped the smugglers. Trash that note.',
    calls: [{ name: 'trash_note', arguments: { note: spare } }],
    answer: `“${spare}” is in the trash.`,
  },
]

/** Whether this is the sample project, with the notes that the tour works on. */
export function tourFits(project: Project): boolean {
  const notes = project.story.binder.map(({ note }) => note)
  return [scene, spare].every((title) => noteNamed(title, notes))
}

export async function takeStop(stop: TourStop, conversation: Conversation, project: Project): Promise<void> {
  const note = noteNamed(
    scene,
    project.story.binder.map(({ note }) => note),
  )
  if (note) void project.open(note.id)
  await conversation.send(stop.message, { mode: stop.mode, tour: true })
}
