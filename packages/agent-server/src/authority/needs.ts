import type { Command, Story } from '@inkwarden/protocol'
import { goingWith } from '../story/integrity.js'
import { createdBy } from './digest.js'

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

/** These are set as a whole, so a later line's value holds the earlier line's. */
const wholeFields = ['properties', 'states', 'factions', 'tags', 'aliases'] as const

const names = (command: Command, id: string): boolean => JSON.stringify(command).includes(`"${id}"`)

/** Whether a line must fall with an earlier one: without it, it would fail or do something other than it shows. */
export function needs({ command, base, story, quotesNewText }: Built, earlier: Command): boolean {
  const created = createdBy(earlier)
  if (created) return names(command, created)
  if (earlier.type === 'note.move' && 'before' in command && earlier.note === command.before) return true
  if (
    command.type === 'note.trash' &&
    (earlier.type === 'note.move' || earlier.type === 'note.trash' || earlier.type === 'text.move')
  ) {
    const takesIt = (from: Story): boolean =>
      goingWith(from, command.note).some(({ id }) => id === earlier.note)
    return earlier.type === 'text.move' ? takesIt(story) : takesIt(base) !== takesIt(story)
  }
  if (earlier.type === 'text.move')
    return (
      /^(text|comment)\./.test(command.type) && (names(command, earlier.note) || names(command, earlier.to))
    )
  if (earlier.type === 'text.replaceAll') return quotesNewText
  if (earlier.type === 'note.update' && earlier.fields.kind && names(command, earlier.note)) return true
  if (!('note' in earlier) || !('note' in command) || earlier.note !== command.note) return false
  if (command.type === 'note.update' && earlier.type === 'note.update')
    return wholeFields.some((field) => command.fields[field] && earlier.fields[field])
  return quotesNewText && earlier.type.startsWith('text.')
}
