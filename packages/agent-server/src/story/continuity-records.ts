import { ageAt, fieldsOf, readDate } from '@inkwarden/protocol'
import { dated, finding, named, type RecordRule } from './continuity-finding.js'
import { counted } from './counted.js'
import { ageText } from './sheet.js'

/* The rules that need no text. */

export const lifeDates: RecordRule = function* (facts) {
  for (const { note, born, died } of facts.lives.values()) {
    if (!born) continue
    if (died && died.end <= born.start) {
      const message = `${named(note)} dies (${note.died}) before being born (${note.born}).`
      yield finding('life-dates', message, { notes: [note] })
    }
    const first = facts.notes.get(note.firstAppearance ?? '')
    const when = first && facts.when(first)
    if (!when || note.age === undefined) continue
    const age = ageAt(born, { ...when, end: when.latestEnd })
    if (note.age >= age.least && note.age <= age.most) continue
    const message = `${named(note)} is said to be ${note.age} on first appearing in ${dated(first)}, but is ${ageText(age)} by their birth date (${note.born}).`
    yield finding('life-dates', message, { notes: [note, first] })
  }
}

/** “After” is along the thread's own axis. */
export const threadResolved: RecordRule = function* (facts) {
  const { story } = facts
  for (const thread of story.all('thread')) {
    const last = facts.notes.get(thread.resolvedIn ?? '')
    if (!last) continue
    const byDate = thread.axis === 'story date'
    const end = (byDate ? facts.when(last)?.latestEnd : undefined) ?? Infinity
    const startsLater = (start = -Infinity): boolean => start >= end
    const resolved = `${named(thread)} is resolved in ${named(last)}, but goes on`

    const scenes = story
      .referringTo(thread.id, 'cell', 'thread')
      .flatMap(({ scene }) => facts.notes.get(scene) ?? [])
      .filter((scene) => (byDate ? startsLater(facts.when(scene)?.start) : facts.readsBefore(last, scene)))
      .sort((a, b) => story.position(a.id) - story.position(b.id))
    for (const scene of scenes) {
      const involved = { notes: [scene, last], records: [thread] }
      yield finding('thread-resolved', `${resolved} in ${named(scene)}.`, involved)
    }
    for (const event of story.referringTo(thread.id, 'event', 'thread')) {
      if (facts.outside.has(event.note ?? '') || !startsLater(readDate(event.start)?.start)) continue
      const involved = { notes: [last], records: [thread, event] }
      yield finding('thread-resolved', `${resolved} with ${named(event)} (${event.start}).`, involved)
    }
  }
}

export const openSetup: RecordRule = function* (facts) {
  const { story } = facts
  const open = story
    .all('setup')
    .filter(({ state, plantedIn }) => state === 'open' && !facts.outside.has(plantedIn ?? ''))
    .sort((a, b) => story.position(a.plantedIn ?? '') - story.position(b.plantedIn ?? ''))
  if (open.length === 0) return
  let left = facts.scenes.size
  const scenesAfter = new Map(
    story.binder.map(({ note }) => [note, facts.scenes.has(note.id) ? --left : left]),
  )
  for (const setup of open) {
    const planted = story.findNote(setup.plantedIn)
    const since = planted && scenesAfter.get(story.below(planted.id).at(-1)?.note ?? planted)
    const message = planted
      ? `${named(setup)} is still open, ${counted(since ?? 0, 'scene')} after it is planted in ${named(planted)}.`
      : `${named(setup)} is still open, and is not planted in any scene.`
    const notes = planted ? [planted] : []
    yield finding('open-setup', message, { notes, records: [setup], identity: [setup.id] })
  }
}

const dateFields = { date: 'date', born: 'birth date', died: 'date of death' } as const

export const unreadableDate: RecordRule = function* (facts) {
  for (const note of facts.notes.values()) {
    const { born, died } = facts.lives.get(note.id) ?? {}
    const read = { date: facts.when(note), born, died }
    for (const field of ['date', 'born', 'died'] as const) {
      const text = note[field]
      if (text === undefined || read[field] || !fieldsOf(note.kind).includes(field)) continue
      const message = `The ${dateFields[field]} of ${named(note)}, “${text}”, cannot be read: write it like 3 March 1889 or 1889-03-03 21:00.`
      yield finding('unreadable-date', message, { notes: [note], identity: [note.id, field, text] })
    }
  }
}
