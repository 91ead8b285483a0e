import { readDate, type Note, type RecordOf, type Story } from '@inkwarden/protocol'

type Thread = RecordOf<'thread'>

/** A note's first and last place in reading order, counting all that it holds. */
function stretchOf(story: Story, id: string): { first: number; last: number } {
  const first = story.position(id)
  return { first, last: first + story.below(id).length }
}

/** Tells whether a scene lies in a thread's range, on the thread's own axis. An end that is not given is open. */
export function rangeOf(story: Story, thread: Thread): (scene: Note) => boolean {
  if (thread.axis === 'reading order') {
    const first = thread.fromScene ? stretchOf(story, thread.fromScene).first : -Infinity
    const last = thread.toScene ? stretchOf(story, thread.toScene).last : Infinity
    return ({ id }) => story.position(id) >= first && story.position(id) <= last
  }
  const [from, to] = [thread.fromDate, thread.toDate].map((date) => readDate(date ?? ''))
  if (!from && !to) return () => true
  return ({ date }) => {
    const time = readDate(date ?? '')
    return time !== undefined && time.end > (from?.start ?? -Infinity) && time.start < (to?.end ?? Infinity)
  }
}

export function showRange(story: Story, { axis, fromDate, toDate, fromScene, toScene }: Thread): string {
  const [from, to] =
    axis === 'story date' ? [fromDate, toDate] : [fromScene, toScene].map((id) => story.findNote(id)?.title)
  if (from && to) return `${from} to ${to}`
  return from ? `From ${from}` : to ? `Until ${to}` : `Throughout, by ${axis}`
}

/** The grid's rows: every scene, and any other note that a thread has a cell in or resolves in. */
export function plotRows(story: Story, order: Thread['axis']): Note[] {
  const used = new Set([
    ...story.all('cell').map(({ scene }) => scene),
    ...story.all('thread').map(({ resolvedIn }) => resolvedIn),
  ])
  const rows = story.binder.map(({ note }) => note).filter((note) => story.isScene(note) || used.has(note.id))
  if (order === 'reading order') return rows
  return rows
    .map((note) => ({ note, start: readDate(note.date ?? '')?.start ?? Number.MAX_VALUE }))
    .sort((a, b) => a.start - b.start)
    .map(({ note }) => note)
}
