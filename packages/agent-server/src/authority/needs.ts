import { references, type Command, type Story } from '@inkwarden/protocol'
import type { Operation } from '../ledger/cards.js'
import { goingWith } from '../story/integrity.js'
import { allCreatedBy } from './digest.js'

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

const blockFields = new Set([
  ...['from', 'through', 'after'],
  ...Object.values(references).flatMap((all) => all.flatMap(({ block }) => block ?? [])),
])

/** The command with each block that it names replaced by what `rename` gives for it. */
export function withBlocks(command: Command, rename: (id: string) => string): Command {
  return JSON.parse(JSON.stringify(command), (field, value: unknown) =>
    blockFields.has(field) && typeof value === 'string' ? rename(value) : value,
  ) as Command
}

/** Whether a line must fall with an earlier one: without it, it would fail or do something other than it shows. */
export function needs(
  { command, base, story, quotesNewText }: Built,
  { command: earlier, blocks = [] }: Operation,
): boolean {
  const named = new Set(JSON.stringify(command).split('"'))
  if (blocks.some((id) => named.has(id))) return true
  if (command.type === 'text.replaceAll' && quotesNewText && /^text\.|^note\.create$/.test(earlier.type))
    return true
  const created = allCreatedBy(earlier)
  if (created.length > 0) return created.some((id) => named.has(id))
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
