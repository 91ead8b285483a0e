import { references, targetsOf, type Story, type StoryRecord } from '@inkwarden/protocol'
import { counted } from './counted.js'
import { nouns, spoken } from './describe.js'
import { lossOf } from './integrity.js'

/** What else would leave the story, or be emptied, if these records went: such as `2 relationships`. */
export function impactOf(story: Story, records: readonly StoryRecord[]): string[] {
  const { gone, emptied } = lossOf(story, records)
  const goneIds = new Set(gone.map(({ id }) => id))
  const counts = new Map<string, { noun: string; suffix: string; count: number }>()
  const add = (noun: string, suffix = ''): void => {
    counts.set(noun + suffix, { noun, suffix, count: (counts.get(noun + suffix)?.count ?? 0) + 1 })
  }
  for (const record of gone.slice(records.length)) if (story.has(record.id)) add(nouns[record.type])
  for (const { id, type } of emptied) {
    const record = story.find(type, id)
    for (const reference of record ? references[type] : []) {
      if (!record || !targetsOf(record, reference).some((target) => goneIds.has(target))) continue
      const anchors = record.type !== 'note' && reference.to === 'note' && record.type !== 'release'
      if (anchors) add(`${nouns[type]} anchor`)
      else add(record.type === 'note' ? record.kind : nouns[type], ` with it as “${spoken(reference.field)}”`)
    }
  }
  return [...counts.values()].map(({ noun, suffix, count }) => counted(count, noun) + suffix)
}
