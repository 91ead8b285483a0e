import { formatDate, readDate, readDuration, StoryFields } from '@inkwarden/protocol'
import { count, figure } from '../../wording'

/** How a typed text was understood. A `doubtful` one can still be saved, and a `refused` one cannot. */
export interface Reading {
  words: string
  verdict: 'read' | 'doubtful' | 'refused'
}

const units = Object.entries({ year: 525_600, day: 1_440, hour: 60, minute: 1 })

/** A length of time in words, in its largest units only. */
export function showLength(minutes: number, most = units.length): string {
  let left = Math.round(minutes)
  const parts = units.flatMap(([unit, size]) => {
    const whole = Math.floor(left / size)
    left -= whole * size
    return whole > 0 ? [count(whole, unit)] : []
  })
  return parts.slice(0, most).join(' ') || 'no time'
}

export function dateReading(text: string): Reading {
  const time = readDate(text)
  return time
    ? { words: `Read as ${formatDate(time.start, time.precision)}`, verdict: 'read' }
    : { words: 'This cannot be read as a date. Try 3 March 1889 or 1889-03-03 14:30.', verdict: 'doubtful' }
}

/** Nothing is said of a text that reads as it was typed. */
export function durationReading(text: string): Reading | undefined {
  const minutes = readDuration(text)
  if (minutes !== undefined && showLength(minutes) === text) return undefined
  return minutes === undefined
    ? { words: 'Not saved. Try 45 minutes, 2h 30m or 3 days.', verdict: 'refused' }
    : { words: `Read as ${showLength(minutes)}`, verdict: 'read' }
}

/** A whole number, with or without separators between its thousands. */
export function readWhole(text: string): number | undefined {
  return /^(\d+|\d{1,3}([,.\s]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, '')) : undefined
}

/** With the locale's separators, where `readWhole` reads them back. */
export function showWhole(value: number): string {
  return readWhole(figure(value)) === value ? figure(value) : String(value)
}

export function numberReading(field: 'age' | 'targetWords', text: string): Reading | undefined {
  const schema = StoryFields.shape[field].unwrap()
  if (schema.safeParse(readWhole(text)).success) return undefined
  const [least, most] = [schema.minValue, schema.maxValue].map((limit) => figure(limit ?? 0))
  return { words: `Not saved. Give a whole number from ${least} to ${most}.`, verdict: 'refused' }
}
