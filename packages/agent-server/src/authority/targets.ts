import { isBrief, type Note, type Story, type StoryRecord } from '@inkwarden/protocol'
import type { Target } from '@inkwarden/protocol/rules'
import { labelOf } from '../story/describe.js'

/** For a command that is about no one note. */
export const wholeProject: Target = { id: '', title: '', locked: false, record: true }

/** `next` is what the note would become. */
export function noteTarget(note: Note, next: Partial<Pick<Note, 'title' | 'parent'>> = {}): Target {
  const brief =
    isBrief(note) ||
    isBrief({
      title: next.title ?? note.title,
      parent: next.parent === undefined ? note.parent : next.parent,
    })
  return { id: note.id, title: note.title, locked: note.locked, brief }
}

/** Cards and arrows are their canvas's content, so its lock binds them. Other records belong to no one note. */
export function recordTarget(story: Story, record: StoryRecord): Target {
  if (record.type === 'note') return noteTarget(record)
  const card = record.type === 'arrow' ? story.records.get(record.from) : record
  const canvas = card?.type === 'canvasCard' ? story.storedNote(card.canvas) : undefined
  return canvas
    ? noteTarget(canvas)
    : { id: record.id, title: labelOf(story, record.id), locked: false, record: true }
}
