import { limits, references, type StoryRecord } from '@inkwarden/protocol'
import { targetOf, type Story } from './story.js'

/** A record and all that goes to the trash, or comes back from it, along with it. */
export function withFollowers(story: Story, root: StoryRecord): StoryRecord[] {
  const found = new Set([root])
  for (const { id } of found) {
    for (const { record, reference } of story.dependants(id)) {
      if (reference.whenGone === 'follow' && record.trashedWith === root.trashedWith) found.add(record)
    }
  }
  return [...found]
}

/** What trashing a note would take. Nothing, if it is not in the binder. */
export function goingWith(story: Story, id: string): StoryRecord[] {
  const root = story.findNote(id)
  return root ? withFollowers(story, root) : []
}

/** What is wrong with a story in which these records have just changed: a dangling reference, a cycle, too much depth. */
export function brokenBy(story: Story, changed: Iterable<string>): string | undefined {
  const suspects = new Set(changed)
  for (const id of suspects) {
    const record = story.records.get(id)
    const problem = record && (danglingIn(story, record) ?? misplaced(story, record))
    if (problem) return problem
    for (const dependant of story.dependants(id)) suspects.add(dependant.record.id)
  }
  return undefined
}

function danglingIn(story: Story, record: StoryRecord): string | undefined {
  for (const reference of references[record.type]) {
    const id = targetOf(record, reference)
    if (id === null) continue
    const target = story.records.get(id)
    if (!target) return `“${record.title}” would belong to a note that no longer exists.`
    if (target.trashedWith !== null && record.trashedWith === null) {
      return `“${record.title}” would belong to “${target.title}”, which would be in the trash.`
    }
  }
  return undefined
}

function misplaced(story: Story, record: StoryRecord): string | undefined {
  let parent = record.parent
  for (let depth = 1; parent !== null; depth++) {
    if (parent === record.id) return `“${record.title}” would be inside itself.`
    if (depth >= limits.binderDepth) return `The binder would be more than ${limits.binderDepth} levels deep.`
    parent = story.records.get(parent)?.parent ?? null
  }
  return undefined
}
