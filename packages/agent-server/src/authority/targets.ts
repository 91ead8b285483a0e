import { chapterOf, isBranching, isBrief, type Note, type Story, type StoryRecord } from '@inkwarden/protocol'
import type { Target } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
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

/** A canvas's lock binds its cards and arrows, and a chapter's its graph. Other records belong to no one note. */
export function recordTarget(story: Story, record: StoryRecord): Target {
  if (record.type === 'note') return noteTarget(record)
  const card = record.type === 'arrow' ? story.records.get(record.from) : record
  const holder = story.storedNote(card?.type === 'canvasCard' ? card.canvas : chapterOf(story, record))
  const target = holder
    ? noteTarget(holder)
    : { id: record.id, title: labelOf(story, record.id), locked: false, record: true }
  return { ...target, branching: isBranching(record) }
}

/** Throws for a note whose page is a board, where nobody would ever see words that were put in its text. */
export function checkShowsText({ title, kind }: Note): void {
  if (kind === 'canvas' || kind === 'timeline')
    throw new InkwardenError('invalid_change', `“${title}” is a ${kind}, which shows no text.`)
}
