import { isDeepStrictEqual } from 'node:util'
import { references, type StoryRecord } from '@inkwarden/protocol'

type Fields = Record<string, unknown>

/** Fields that mean something only together change, and conflict, as one. */
const together: Record<string, string[]> = {
  place: ['parent', 'order'],
  canon: ['canon', 'retconReason'],
  position: ['x', 'y'],
}

function groupOf(record: StoryRecord, field: string): [name: string, fields: string[]] {
  if (record.type === 'comment' && (field === 'note' || field === 'anchor'))
    return ['anchor', ['note', 'anchor']]
  // Or a commenter could put other words under an editor's vouching, by undoing an edit of their own.
  if (record.type === 'comment' && (field === 'text' || field === 'trusted'))
    return ['text', ['text', 'trusted']]
  const passage = references[record.type].find(
    (each) => each.block && [each.field, each.block].includes(field),
  )
  if (passage?.block) return [passage.field, [passage.field, passage.block]]
  return Object.entries(together).find(([, fields]) => fields.includes(field)) ?? [field, [field]]
}

export function changedFields(before: Fields, after: Fields): string[] {
  return Object.keys({ ...before, ...after }).filter(
    (field) => !isDeepStrictEqual(before[field], after[field]),
  )
}

/** A record with some fields set. Undefined leaves a field as it is, and null empties it. */
export function withChanges<Of extends object>(record: Of, changes: object): Of {
  const result = new Map(Object.entries(record))
  for (const [field, value] of Object.entries(changes)) {
    if (value === null) result.delete(field)
    else if (value !== undefined) result.set(field, value)
  }
  return Object.fromEntries(result) as Of
}

export interface Carried {
  record: StoryRecord
  /** Fields that `onto` had changed in its own way. They keep its values. */
  conflicts: string[]
}

/** Carries the change from `from` to `to` over to another state of the same record. Undo and merge are both this.
 * `insists` is asked about each conflict, and may have the change carried all the same. */
export function carry(
  from: StoryRecord,
  to: StoryRecord,
  onto: StoryRecord,
  insists?: (name: string, fields: string[]) => boolean,
): Carried {
  const record: Fields = { ...onto }
  const conflicts: string[] = []
  for (const [name, fields] of new Map(changedFields(from, to).map((field) => groupOf(onto, field)))) {
    const agreesWith = (other: Fields): boolean =>
      fields.every((field) => isDeepStrictEqual((onto as Fields)[field], other[field]))
    if (agreesWith(from) || (!agreesWith(to) && insists?.(name, fields))) {
      for (const field of fields) {
        if (field in to) record[field] = (to as Fields)[field]
        else delete record[field]
      }
    } else if (!agreesWith(to)) conflicts.push(name)
  }
  return { record: record as StoryRecord, conflicts }
}
