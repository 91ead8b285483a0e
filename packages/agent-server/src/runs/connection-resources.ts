import { isBrief, type Note } from '@inkwarden/protocol'
import { canUseAi } from '@inkwarden/protocol/rules'
import { z } from 'zod'
import type { Projects } from '../authority/projects.js'
import { nameOf } from '../story/naming.js'
import { notFound } from '../story/parse.js'
import { readPage } from '../tools/read.js'
import type { ReadTool } from '../tools/tool.js'
import type { ConnectionCaller } from './connection-callers.js'
import { projectName } from './connection-projects.js'

export interface NoteResource {
  projectId: string
  /** Absent for the story brief, which is found by its title. */
  noteId?: string
  name: string
  description: string
}

/**
 * A list has nowhere to mark text, and clients fetch it unasked. So a title that nobody has vouched for is left out
 * of it, and listing never makes a connection wary.
 */
export async function listNotes(projects: Projects, caller: ConnectionCaller): Promise<NoteResource[]> {
  const listed: NoteResource[][] = []
  for (const seat of caller.seats.toSorted((a, b) => a.projectId.localeCompare(b.projectId))) {
    const { projectId, access } = seat
    if (!canUseAi(access)) continue
    const { story } = await projects.readWith(access, projectId)
    const notes = story.binder.map(({ note }) => note)
    const brief = notes.find(isBrief)
    const place = caller.seats.length > 1 ? ` in ${projectName(caller, seat)}` : ''
    const resourceOf = (note: Note): NoteResource => ({
      projectId,
      noteId: note === brief ? undefined : note.id,
      name: note.trusted || note === brief ? nameOf(story, note) : `Unvouched ${note.kind} #${note.id}`,
      description: (note === brief ? 'What guides all writing' : note.kind) + place,
    })
    listed.push((brief ? [brief, ...notes.filter((note) => note !== brief)] : notes).map(resourceOf))
  }
  return listed.flat()
}

const WholeNote = z.object({ noteId: z.string().optional() })

/** `read` without pages. It is in no catalogue: a resource is read through it, so that the same rules apply. */
export const wholeNote: ReadTool<typeof WholeNote> = {
  name: 'resource',
  description: 'Read all of a note.',
  input: WholeNote,
  read({ noteId }, context) {
    const { story } = context.reading
    const note = noteId === undefined ? story.children(null).find(isBrief) : story.findNote(noteId)
    if (!note) throw notFound(noteId === undefined ? 'story brief' : 'note')
    return readPage(context, note, 'all')
  },
}
