import type { RecordOf, Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { labelOf, nouns } from './describe.js'
import { nameKey } from './naming.js'

export type NamedType = 'release' | 'setup' | 'thread' | 'event'

const mostCandidates = 12

/** The one record among some that a name or a handle means, if any does. A name that several share is refused. */
export function oneNamed<Of extends { id: string }>(
  story: Story,
  records: readonly Of[],
  name: string,
  labelFor = (record: Of): string => labelOf(story, record.id),
): Of | undefined {
  const handle = /(?:^|#)([a-z0-9]{8})$/.exec(name.trim())?.[1]
  const byHandle = records.find(({ id }) => id === handle)
  if (byHandle) return byHandle
  const key = nameKey(name)
  const found = records.filter((record) => nameKey(labelFor(record)) === key)
  if (found.length < 2) return found[0]
  const handles = found
    .slice(0, mostCandidates)
    .map(({ id }) => `#${id}`)
    .join(', ')
  throw new InkwardenError(
    'ambiguous_note',
    `${found.length} are called “${name}”. Use lookup, and give the handle of one: ${handles}.`,
  )
}

export function findNamed<Type extends NamedType>(
  story: Story,
  type: Type,
  name: string,
): RecordOf<Type> | undefined {
  return oneNamed(story, story.all(type), name)
}

/** The one record that a name means. Otherwise the error lists those there are. */
export function recordNamed<Type extends NamedType>(story: Story, type: Type, name: string): RecordOf<Type> {
  const found = findNamed(story, type, name)
  if (found) return found
  const known = story
    .all(type)
    .slice(0, mostCandidates)
    .map(({ id }) => `“${labelOf(story, id)}”`)
  const hint =
    known.length > 0
      ? `There ${known.length > 1 ? 'are' : 'is'}: ${known.join(', ')}.`
      : 'There are none yet.'
  throw new InkwardenError('unknown_note', `No ${nouns[type]} is called “${name.slice(0, 80)}”. ${hint}`)
}

/** Names that lead back to these records: each one's own, with its handle where that is shared. */
export function namerOf(story: Story, records: readonly { id: string }[]): (id: string) => string {
  const uses = new Map<string, number>()
  const keyOf = (id: string): string => nameKey(labelOf(story, id))
  for (const { id } of records) uses.set(keyOf(id), (uses.get(keyOf(id)) ?? 0) + 1)
  return (id) => labelOf(story, id) + ((uses.get(keyOf(id)) ?? 0) > 1 ? ` #${id}` : '')
}
