import FileQuestion from '@lucide/svelte/icons/file-question-mark'
import MessageSquare from '@lucide/svelte/icons/message-square'
import { kindIcons } from '../binder/kinds'
import { chatTab, subjectOf, type Tab } from '../project/layout'
import type { Project } from '../project/project.svelte'
import type { Icon } from '../ui'
import { viewsFor, type View } from '../views/views'

export interface TabFace {
  label: string
  icon: Icon
}

export const missingFace: TabFace = { label: 'Not found', icon: FileQuestion }

export function viewIn(project: Project, tab: Tab): View | undefined {
  return viewsFor(project.access).find(({ id }) => id === subjectOf(tab, 'view'))
}

/** What a tab is called. Undefined if what it holds does not exist, or not for this person. */
export function faceOf(project: Project, tab: Tab): TabFace | undefined {
  if (tab === chatTab) return project.canUseAi ? { label: 'Chat', icon: MessageSquare } : undefined
  const note = project.story.storedNote(subjectOf(tab, 'note'))
  return note ? { label: note.title, icon: kindIcons[note.kind] } : viewIn(project, tab)
}
