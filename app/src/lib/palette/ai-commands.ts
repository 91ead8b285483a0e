import { storyRequests, type Note, type StoryRequest } from '@inkwarden/protocol'
import Sparkles from '@lucide/svelte/icons/sparkles'
import type { Project } from '../project/project.svelte'
import type { RoomCommand } from './commands'

/** Puts words in the chat's box. Nothing is sent. */
export function draftMessage(project: Project, text: string, mentions?: string[]): void {
  project.showSidebar('chat')
  project.chatDraft = { text, mentions }
}

/** The note that a request is about: the open one, or for a chapter's check the chapter that holds it. */
function subjectOf({ story, openNote }: Project, { name }: StoryRequest): Note | undefined {
  if (!openNote || name !== 'check_chapter') return openNote
  return [openNote, ...story.ancestors(openNote)].find(({ kind }) => kind === 'chapter') ?? openNote
}

export function aiCommands(project: Project): RoomCommand[] {
  if (!project.canUseAi) return []
  const requests = storyRequests.flatMap((request) => {
    const aboutNote = request.argument.name === 'note'
    const note = aboutNote ? subjectOf(project, request) : undefined
    const run = () => draftMessage(project, request.wording(note?.title ?? ''), note && [note.id])
    return aboutNote && !note ? [] : [{ label: request.title, icon: Sparkles, run }]
  })
  return [
    { label: 'Ask the agent', icon: Sparkles, run: () => draftMessage(project, '') },
    ...requests,
    { label: 'Build the story bible', icon: Sparkles, run: () => (project.dialog = { name: 'bible' }) },
  ]
}
