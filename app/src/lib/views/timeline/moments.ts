import {
  addDuration,
  formatDate,
  isOutsideStory,
  readDate,
  type Note,
  type RecordOf,
  type Story,
  type StoryTime,
} from '@inkwarden/protocol'
import { byName } from '../names'

/** What a moment is the date of. */
export type Subject = { event: RecordOf<'event'> } | { note: Note; field: 'date' | 'born' | 'died' }

export interface Moment {
  key: string
  kind: 'scene' | 'event' | 'born' | 'died'
  subject: Subject
  label: string
  /** Its date in words. */
  when: string
  time: StoryTime
  /** The minute that it ends. For something with no length, the one that it starts. */
  end: number
}

export interface Lane {
  key: string
  name: string
  thread?: RecordOf<'thread'>
  moments: Moment[]
}

/** A scene with no date, or a date that cannot be read. */
export interface Unplaced {
  note: Note
  field: 'date' | 'born' | 'died'
}

export interface Choice {
  /** The field that parts scenes into lanes. */
  scenesBy?: 'viewpoint' | 'location'
  lives: boolean
  /** Shows only the events anchored in this note or inside it, and the scenes inside it. */
  within?: string
}

const show = ({ start, precision }: StoryTime): string => formatDate(start, precision)

function noteMoment(note: Note, field: Unplaced['field']): Moment | undefined {
  const time = readDate(note[field] ?? '')
  if (!time) return undefined
  const common = { key: note.id + field, subject: { note, field }, when: show(time), time }
  return field === 'date'
    ? { ...common, kind: 'scene', label: note.title, end: addDuration(time.start, note.duration) }
    : {
        ...common,
        kind: field,
        label: `${note.title} ${field === 'born' ? 'is born' : 'dies'}`,
        end: time.start,
      }
}

function eventMoment(event: RecordOf<'event'>): Moment | undefined {
  const [time, until] = [event.start, event.end].map((date) => readDate(date ?? ''))
  if (!time) return undefined
  // An event that ends “on 5 March” takes in that day.
  const end = until ? (until.precision === 'minute' ? until.start : until.end) : time.start
  const when = until ? `${show(time)} to ${show(until)}` : show(time)
  return {
    key: event.id,
    kind: 'event',
    subject: { event },
    label: event.title,
    when,
    time,
    end: Math.max(end, time.start),
  }
}

/** What has a place in story time, in lanes and earliest first, and what should have one. */
export function timelineOf(
  story: Story,
  { scenesBy, lives, within }: Choice,
): { lanes: Lane[]; unplaced: Unplaced[] } {
  const inside = within && new Set([within, ...story.below(within).map(({ note }) => note.id)])
  const notes = story.binder
    .map(({ note }) => note)
    .filter((note) => !isOutsideStory(note) && (!inside || inside.has(note.id)))
  const lanes = new Map<string, Lane & { rank: number }>()
  const unplaced: Unplaced[] = []

  function add(moment: Moment, lane: Omit<Lane, 'moments'>, rank: number): void {
    if (!lanes.has(lane.key)) lanes.set(lane.key, { ...lane, rank, moments: [] })
    lanes.get(lane.key)?.moments.push(moment)
  }

  for (const note of notes) {
    const isScene = story.isScene(note) || (note.kind === 'chapter' && note.date)
    const fields = isScene
      ? (['date'] as const)
      : note.kind === 'character'
        ? (['born', 'died'] as const)
        : []
    for (const field of fields) {
      const moment = noteMoment(note, field)
      const by = scenesBy && story.findNote(note[scenesBy])
      if (!moment) {
        if (isScene || note[field]) unplaced.push({ note, field })
      } else if (!isScene) {
        if (lives) add(moment, { key: 'lives', name: 'Births and deaths' }, 4)
      } else if (by) add(moment, { key: by.id, name: by.title }, 0)
      else add(moment, { key: 'scenes', name: scenesBy ? 'Other scenes' : 'Scenes' }, 1)
    }
  }
  for (const event of story.all('event')) {
    const moment = eventMoment(event)
    const thread = story.find('thread', event.thread)
    if (!moment || (inside && !inside.has(event.note ?? ''))) continue
    if (thread) add(moment, { key: thread.id, name: thread.name, thread }, 2)
    else add(moment, { key: 'events', name: 'Events' }, 3)
  }
  for (const { moments } of lanes.values()) moments.sort((a, b) => a.time.start - b.time.start)
  return { lanes: [...lanes.values()].sort((a, b) => a.rank - b.rank || byName(a.name, b.name)), unplaced }
}
