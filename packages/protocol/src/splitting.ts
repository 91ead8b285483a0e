import type { Command } from './commands.js'
import { newId, type Note, type Story } from './records/index.js'

/** The command that makes an empty note right after another, of its kind and revealed with it. */
function noteAfter(story: Story, note: Note, title: string): Extract<Command, { type: 'note.create' }> {
  const parent = story.findNote(note.parent)
  const release = story.releaseOf(note)
  const inherited = parent && story.releaseOf(parent)
  const isScene = note.kind === 'scene' || note.kind === 'chapter'
  // With the same date and length, its people would be in two scenes at once.
  const { viewpoint, location, setting, timeOfDay, status } = note
  const fields = {
    kind: isScene || note.kind === 'research' || note.kind === 'lore' ? note.kind : 'note',
    title,
    status,
    ...(isScene && { viewpoint, location, setting, timeOfDay }),
    ...(release !== inherited && { release: release?.id }),
  } as const
  return {
    type: 'note.create',
    note: newId(),
    parent: note.parent,
    before: story.sibling(note, 1)?.id,
    fields: Object.fromEntries(
      Object.entries(fields).filter(([, value]) => value !== undefined),
    ) as typeof fields,
  }
}

/** One card that moves blocks of a note, by default to its end, into a new note after it. */
export function splitNote(
  story: Story,
  noteId: string,
  { title, ...blocks }: { title: string; from?: string; through?: string },
): [ReturnType<typeof noteAfter>, Command] {
  const created = noteAfter(story, story.note(noteId), title)
  return [created, { type: 'text.move', note: noteId, ...blocks, to: created.note, where: 'end' }]
}

/** One card that moves a note's text to the end of another, and trashes the emptied note with any notes inside it. */
export function joinNotes(firstId: string, secondId: string): Command[] {
  return [
    { type: 'text.move', note: secondId, to: firstId, where: 'end' },
    { type: 'note.trash', note: secondId },
  ]
}
