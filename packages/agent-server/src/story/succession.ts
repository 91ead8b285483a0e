import { limits, type Note, type Story, type StoryRecord } from '@inkwarden/protocol'
import { twinOf } from './validity.js'

/**
 * What it takes for one scene to stand for another whose whole text it now holds: the records that name the old
 * one as a scene, naming the new one. Two cells of one thread become one, if that has room.
 */
export function succession(
  story: Story,
  from: Note,
  to: Note,
): { changed: StoryRecord[]; removed: string[] } {
  const changed = new Map<string, StoryRecord>()
  const removed: string[] = []
  for (const { record, reference } of story.dependants(from.id)) {
    const asScene = reference.kinds?.includes('scene') ?? record.type === 'event'
    const frozen = record.type === 'note' && record.locked
    if (!asScene || frozen || !story.has(record.id)) continue
    const next = { ...(changed.get(record.id) ?? record), [reference.field]: to.id }
    const twin = next.type === 'cell' ? twinOf(story, next) : undefined
    if (next.type !== 'cell' || twin?.type !== 'cell') changed.set(record.id, next)
    else if (twin.text.length + next.text.length < limits.synopsis) {
      const texts =
        story.position(to.id) < story.position(from.id) ? [twin.text, next.text] : [next.text, twin.text]
      changed.set(twin.id, { ...twin, text: texts.join('\n'), trusted: twin.trusted && next.trusted })
      removed.push(record.id)
    }
  }
  return { changed: [...changed.values()], removed }
}
