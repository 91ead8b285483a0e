import {
  limits,
  references,
  targetsOf,
  without,
  type Note,
  type Story,
  type StoryRecord,
} from '@inkwarden/protocol'
import { describe } from './describe.js'

/** A note and the notes that go to the trash, or come back from it, along with it. */
export function withFollowers(story: Story, root: Note): Note[] {
  const found = new Set([root])
  for (const { id } of found) {
    for (const { record, reference } of story.dependants(id)) {
      if (
        record.type === 'note' &&
        reference.whenGone === 'follow' &&
        record.trashedWith === root.trashedWith
      )
        found.add(record)
    }
  }
  return [...found]
}

/** What trashing a note would take, as stored. Nothing, if it is not in the binder. */
export function goingWith(story: Story, id: string): Note[] {
  const root = story.has(id) ? story.storedNote(id) : undefined
  return root ? withFollowers(story, root) : []
}

export interface Loss {
  /** The records themselves, and all that follow them. */
  gone: StoryRecord[]
  /** The records that stay, as they would be without their references to those. */
  emptied: StoryRecord[]
}

/** What the story would lose along with some records. */
export function lossOf(story: Story, records: readonly StoryRecord[]): Loss {
  const gone = new Map(records.map((record) => [record.id, record]))
  const holders = new Set<StoryRecord>()
  for (const id of gone.keys()) {
    for (const { record, reference } of story.dependants(id)) {
      if (reference.whenGone === 'follow') gone.set(record.id, record)
      else holders.add(record)
    }
  }
  const emptied = [...holders]
    .filter(({ id }) => !gone.has(id))
    .map((record) => without(record, (id) => gone.has(id)))
  return { gone: [...gone.values()], emptied }
}

/** What is wrong with a story in which these records have just changed: a dangling reference, a cycle, too much depth. */
export function brokenBy(story: Story, changed: Iterable<string>, before?: Story): string | undefined {
  const suspects = new Set<string>()
  for (const id of changed) {
    const [was, is] = [before?.records.get(id), story.records.get(id)]
    const stays =
      was &&
      is &&
      (is.type !== 'note' ||
        (was.type === 'note' && was.parent === is.parent && was.trashedWith === is.trashedWith))
    const problem = stays ? danglingIn(story, is) : void suspects.add(id)
    if (problem) return problem
  }
  for (const id of suspects) {
    const record = story.records.get(id)
    const problem = record && (danglingIn(story, record) ?? misplaced(story, record))
    if (problem) return problem
    for (const { record: holder, reference } of story.dependants(id)) {
      if (!record || reference.field === 'parent') suspects.add(holder.id)
    }
  }
  return undefined
}

function danglingIn(story: Story, record: StoryRecord): string | undefined {
  for (const reference of references[record.type]) {
    if (targetsOf(record, reference).some((id) => story.records.get(id)?.type !== reference.to))
      return `Something that ${describe(story, record)} refers to would no longer exist.`
  }
  if (record.type === 'comment') {
    const first = record.replyTo === undefined ? undefined : story.records.get(record.replyTo)
    if (first?.type === 'comment' && first.replyTo !== undefined)
      return 'A reply must belong to the first comment of its thread.'
  }
  if (record.type !== 'note' || record.trashedWith !== null) return undefined
  const parent = story.storedNote(record.parent)
  return parent?.trashedWith
    ? `“${record.title}” would belong to “${parent.title}”, which would be in the trash.`
    : undefined
}

function misplaced(story: Story, record: StoryRecord): string | undefined {
  if (record.type !== 'note') return undefined
  let parent = record.parent
  for (let depth = 1; parent !== null; depth++) {
    if (parent === record.id) return `“${record.title}” would be inside itself.`
    if (depth >= limits.binderDepth) return `The binder would be more than ${limits.binderDepth} levels deep.`
    parent = story.storedNote(parent)?.parent ?? null
  }
  return undefined
}
