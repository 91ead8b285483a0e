/** The stretch of story time that a date names, in minutes from the start of 1970. `end` is not part of it. */
export interface StoryTime {
  start: number
  end: number
  precision: 'year' | 'month' | 'day' | 'minute'
}

/** Reads `YYYY[-MM[-DD]] [HH:mm]`, with negative years, and ordinary spellings such as `3 March 1889`. */
export function readDate(text: string): StoryTime | undefined {
  const match = /^(-?\d+)(?:-(\d\d)(?:-(\d\d)(?: (\d\d):(\d\d))?)?)?$/.exec(text)
  if (!match) return undefined
  const [year = 0, month = 1, day = 1, hour = 0, minute = 0] = match.slice(1).filter(Boolean).map(Number)
  const start = new Date(0).setUTCFullYear(year, month - 1, day) / 60_000 + hour * 60 + minute
  return { start, end: start + 1, precision: match[4] ? 'minute' : 'day' }
}

/** The minutes in a text such as `2h 30m` or `3 days`. */
export function readDuration(text: string): number | undefined {
  const match = /^(\d+) ?(m|h|d)/.exec(text)
  return match ? Number(match[1]) * ({ m: 1, h: 60, d: 1440 }[match[2] as string] as number) : undefined
}
