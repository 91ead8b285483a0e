import type { Command } from '@inkwarden/protocol'
import { goingWith } from '../story/integrity.js'
import type { Story } from '../story/story.js'

/** A line of a card, and what it was built on. */
export interface Built {
  command: Command
  /** As committed. */
  base: Story
  /** As the lines before it left it. */
  story: Story
  /** It quotes words that the committed text does not have. */
  quotesNewText: boolean
}

/** Whether a line must fall with an earlier one: without it, it would fail or do something other than it shows. */
export function needs({ command, base, story, quotesNewText }: Built, earlier: Command): boolean {
  const place = 'parent' in command ? command : undefined
  if (earlier.type === 'note.create')
    return [command.note, place?.parent, place?.before].includes(earlier.note)
  if (earlier.type === 'note.move' && earlier.note === place?.before) return true
  if (command.type === 'note.trash' && (earlier.type === 'note.move' || earlier.type === 'note.trash')) {
    const takesIt = (from: Story): boolean =>
      goingWith(from, command.note).some(({ id }) => id === earlier.note)
    return takesIt(base) !== takesIt(story)
  }
  if (earlier.note !== command.note) return false
  // Properties are set as a whole, so the later line holds those of the earlier.
  if (command.type === 'note.update' && earlier.type === 'note.update')
    return Boolean(command.fields.properties && earlier.fields.properties)
  return quotesNewText && earlier.type.startsWith('text.')
}
