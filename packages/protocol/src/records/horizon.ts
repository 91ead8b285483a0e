import type { Note } from './notes.js'
import type { RecordOf, StoryRecord } from './records.js'
import { references, targetsOf, without } from './references.js'
import { Story } from './story.js'

const filtered = new WeakMap<Story, Map<string, Story>>()

/**
 * What a reader knows once a release is out: the notes revealed by then, and the records whose notes all are. Nothing
 * else is left in it, not even the trash or a reference. An unknown release reveals nothing.
 *
 * `textOnly` also leaves out what carries no release: synopses, fields, comments, and records about no note.
 */
export function storyAsOf(story: Story, releaseId: string, textOnly = false): Story {
  const known = filtered.get(story) ?? new Map<string, Story>()
  const key = `${releaseId} ${textOnly}`
  const result = known.get(key) ?? filter(story, releaseId, textOnly)
  filtered.set(story, known.set(key, result))
  return result
}

function filter(story: Story, releaseId: string, textOnly: boolean): Story {
  const { releases } = story
  const out = releases.slice(0, releases.findIndex(({ id }) => id === releaseId) + 1)
  const notes = revealedNotes(story, out).map((note) => (textOnly ? withoutFields(note) : note))
  const kept = new Map<string, StoryRecord>([...out, ...notes].map((record) => [record.id, record]))

  const isShown = (id: string): boolean => {
    const stored = story.records.get(id)
    if (!stored || stored.type === 'note' || stored.type === 'release') return kept.has(id)
    const record = story.find(stored.type, id)
    if (!record || (textOnly && record.type === 'comment')) return false
    const needed = references[record.type]
      .filter(({ to, whenGone }) => to === 'note' || whenGone === 'follow')
      .flatMap((reference) => targetsOf(record, reference))
    if (record.type === 'asset')
      return story.dependants(id).some((user) => isShown(user.record.id)) && !textOnly
    return needed.every(isShown) && (needed.length > 0 || !textOnly)
  }
  for (const record of story.records.values()) {
    if (!kept.has(record.id) && isShown(record.id)) kept.set(record.id, record)
  }
  return new Story(new Map([...kept].map(([id, record]) => [id, without(record, (to) => !kept.has(to))])))
}

/** In reading order. One inside a hidden note moves up to the nearest that is revealed, and keeps its release. */
function revealedNotes(story: Story, out: readonly RecordOf<'release'>[]): Note[] {
  const notes: Note[] = []
  const visit = (within: string | null, parent: string | null): void => {
    for (const note of story.children(within)) {
      const release = story.releaseOf(note)
      const revealed = release !== undefined && out.includes(release)
      if (revealed)
        notes.push({ ...note, parent, release: release.id, order: String(notes.length).padStart(9, '0') })
      visit(note.id, revealed ? note.id : parent)
    }
  }
  visit(null, null)
  return notes
}

/** Canon status stays, or a discarded draft would pass for the story. */
function withoutFields(note: Note): Note {
  const { type, id, origin, trusted, kind, title, parent, order, release, canon, trashedWith } = note
  return {
    ...{ type, id, origin, trusted, kind, title, parent, order, release, canon, trashedWith },
    ...{ synopsis: '', status: 'draft', tags: [], aliases: [], properties: {}, locked: false },
  }
}
