import { isDeepStrictEqual } from 'node:util'
import type { StoryRecord } from '@inkwarden/protocol'

type Field = keyof StoryRecord

/** A note's parent and order mean something only together, so they change, and conflict, as one. */
const place: Field[] = ['parent', 'order']

export function changedFields(before: StoryRecord, after: StoryRecord): Field[] {
  return (Object.keys(after) as Field[]).filter((field) => !isDeepStrictEqual(before[field], after[field]))
}

export interface Carried {
  record: StoryRecord
  /** Fields that `onto` had changed in its own way. They keep its values. */
  conflicts: string[]
}

/** Carries the change from `from` to `to` over to another state of the same record. Undo and merge are both this. */
export function carry(from: StoryRecord, to: StoryRecord, onto: StoryRecord): Carried {
  const changed = changedFields(from, to)
  const groups = changed
    .filter((field) => !place.includes(field))
    .map((field) => ({ name: field as string, fields: [field] }))
  if (changed.some((field) => place.includes(field))) groups.push({ name: 'place', fields: place })

  const record = { ...onto }
  const conflicts: string[] = []
  for (const { name, fields } of groups) {
    const agreesWith = (other: StoryRecord): boolean =>
      fields.every((field) => isDeepStrictEqual(onto[field], other[field]))
    if (agreesWith(from)) Object.assign(record, Object.fromEntries(fields.map((field) => [field, to[field]])))
    else if (!agreesWith(to)) conflicts.push(name)
  }
  return { record, conflicts }
}
