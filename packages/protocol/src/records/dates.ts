import { limits } from '../limits.js'

/*
 * Story time is the Gregorian calendar, run back without end and without time zones. Years are numbered as in
 * ISO 8601, so 1 BC is year 0. A text that could mean two dates is not read, because a guess makes false findings.
 */

/** The stretch of story time that a date names, in minutes from the start of 1970. `end` is not part of it. */
export interface StoryTime {
  start: number
  end: number
  precision: 'year' | 'month' | 'day' | 'minute'
}

const monthNames =
  'January February March April May June July August September October November December'.split(' ')

/** Not a number past the year 275,760. */
const minuteOf = (year: number, month: number, day: number): number =>
  new Date(0).setUTCFullYear(year, month - 1, day) / 60_000
const dateAt = (minute: number): Date => new Date(minute * 60_000)

const clock =
  /(?<![\d:.])(\d\d?)(?:[:.](\d\d))?(?::[0-5]\d)? ?(?:o['’]clock )?([ap])\.? ?m\b\.?|(?<![\d:])(\d\d?):(\d\d)(?::[0-5]\d)?(?![\d:])|\b(?:12 )?(?:noon|midday)\b/
/** Words that do not narrow a date. A part of the day has no fixed hours, and midnight is at either end of one. */
const filler =
  /\b(?:the|of|on|at|in|de|year|dawn|morning|afternoon|evening|dusk|night|midnight|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)\b\.?|,/g
const era = /(?<![a-z])(?:(b\.? ?c\.?(?: ?e\.?)?)|a\.? ?d\.?|c\.? ?e\.?)(?![a-z])/

const year = String.raw`(?<year>-?\d{1,6})`
const longYear = String.raw`(?<year>-?\d{3,6})`
const month = String.raw`(?<month>\p{L}{3,})\.?`
const day = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?`
const spellings = [
  String.raw`${year}(?:-(?<month>\d\d)(?:-(?<day>\d\d))?)?`,
  String.raw`${longYear}([-/.])(?<month>\d\d?)\2(?<day>\d\d?)`,
  String.raw`${longYear}[-/](?<month>\d\d?)`,
  String.raw`(?<month>\d\d?)/${longYear}`,
  String.raw`(?<day>\d\d?)([-/.])(?<either>\d\d?)\2${longYear}`,
  `${day} ${month} ${year}`,
  `${day}-${month}-${longYear}`,
  `${month} ${day} ${year}`,
  `${month} (?<lone>)${year}`,
  `${longYear} ${month}(?: ${day})?`,
  String.raw`${year} ?年(?: ?(?<month>\d\d?) ?月(?: ?(?<day>\d\d?) ?日)?)?`,
].map((pattern) => new RegExp(`^${pattern}$`, 'u'))

/** Reads `YYYY[-MM[-DD]] [HH:mm]`, with negative years, and ordinary spellings such as `3 March 1889`. */
export function readDate(text: string): StoryTime | undefined {
  if (text.length > limits.title) return undefined
  let rest = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[‐–−]/g, '-')
    .replace(/\s+/g, ' ')
    .replace(/(?<=\d)t(?=\d\d:)/, ' ')
    .replace(/(?<=(?:^|[ -])\d{1,3}),(?=\d{3}\b)/, (comma, at: number, all: string) =>
      // In “March 3,889” the comma follows a day.
      /\p{L}/u.test(all.slice(0, at)) ? comma : '',
    )
  const [time, dated] = [clock.exec(rest), era.exec(rest)]
  rest = rest
    .replace(clock, ' ')
    .replace(era, ' ')
    .replace(filler, ' ')
    .replace(/ +/g, ' ')
    .replace(/^ | ?\.? ?$/g, '')
  const parts = spellings.find((spelling) => spelling.test(rest))?.exec(rest)?.groups
  if (!parts) return undefined

  const written = Number(parts.year)
  if (dated && written < 1) return undefined
  // “March 3” is a day without its year.
  if (parts.lone !== undefined && !dated && /^\d\d?$/.test(parts.year ?? '') && written <= 31)
    return undefined
  const year = dated?.[1] ? 1 - written : written
  const day = parts.day === undefined ? undefined : Number(parts.day)
  const span = parts.either
    ? inEitherOrder(year, Number(day), Number(parts.either))
    : spanOf(year, parts.month === undefined ? undefined : monthNumber(parts.month), day)
  if (!span || !time) return span
  const minute = minuteOfDay(time)
  if (minute === undefined) return undefined
  const start = span.start + minute
  return span.precision === 'day' ? { start, end: start + 1, precision: 'minute' } : span
}

function spanOf(year: number, month?: number, day?: number): StoryTime | undefined {
  const start = minuteOf(year, month ?? 1, day ?? 1)
  const date = dateAt(start)
  if (date.getUTCFullYear() !== year || date.getUTCMonth() + 1 !== (month ?? 1)) return undefined
  if (day !== undefined) return { start, end: start + 1440, precision: 'day' }
  const end = minuteOf(year, (month ?? 12) + 1, 1)
  return Number.isNaN(end) ? undefined : { start, end, precision: month ? 'month' : 'year' }
}

/** 25/12/1889 can mean only one day, and 3/4/1889 two. */
function inEitherOrder(year: number, first: number, second: number): StoryTime | undefined {
  const [one, other] = [spanOf(year, first, second), spanOf(year, second, first)]
  return one && other && first !== second ? undefined : (one ?? other)
}

let translatedMonths: string[] | undefined

/** From 1, or 0 for a word that is not a month. */
function monthNumber(word: string): number {
  if (/^\d/.test(word)) return Number(word)
  const english = monthNames.findIndex((name) => name.toLowerCase().startsWith(word))
  if (english >= 0) return english + 1
  translatedMonths ??= ['fr', 'de', 'es', 'it', 'pt', 'nl'].flatMap((language) => {
    const { format } = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' })
    return monthNames.map((_, month) => format(Date.UTC(2000, month)).toLowerCase())
  })
  return (translatedMonths.indexOf(word) % 12) + 1
}

function minuteOfDay([, twelve, past, half, hours, minutes]: RegExpExecArray): number | undefined {
  const [hour, minute] = [Number(twelve ?? hours ?? 12), Number(past ?? minutes ?? 0)]
  if (minute > 59) return undefined
  if (!half) return hour * 60 + minute <= 1440 ? hour * 60 + minute : undefined
  return hour >= 1 && hour <= 12 ? ((hour % 12) + (half === 'p' ? 12 : 0)) * 60 + minute : undefined
}

/** Such as `3 March 1889, 21:00`, `March 1889` or `1889`. `readDate` reads it back. */
export function formatDate(minute: number, precision: StoryTime['precision']): string {
  const date = dateAt(minute)
  const [year, month] = [date.getUTCFullYear(), monthNames[date.getUTCMonth()]]
  if (precision === 'year') return String(year)
  if (precision === 'month')
    return `${month} ${year >= 0 && year <= 31 ? String(year).padStart(4, '0') : year}`
  const day = `${date.getUTCDate()} ${month} ${year}`
  return precision === 'day' ? day : `${day}, ${date.toISOString().slice(-13, -8)}`
}

/** As `YYYY[-MM[-DD]] [HH:mm]`, for the years 0 to 9999. */
export function formatDateInDigits({ start, precision }: StoryTime): string {
  const length = { year: 4, month: 7, day: 10, minute: 16 }[precision]
  return dateAt(start).toISOString().slice(0, length).replace('T', ' ')
}

/** The same day and time some months later, or the last day of a month that is too short. */
export function addMonths(minute: number, months: number): number {
  const date = dateAt(minute)
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()]
  const moved = Math.min(minuteOf(year, month + months, day), minuteOf(year, month + months + 1, 0))
  return moved + minute - minuteOf(year, month, day)
}

/** The least and the most that someone can be, in whole years. Negative before their birth. */
export function ageAt(born: StoryTime, at: StoryTime): { least: number; most: number } {
  const yearsBetween = (from: number, to: number): number => {
    const years = dateAt(to).getUTCFullYear() - dateAt(from).getUTCFullYear()
    // A birthday counts from the start of its day.
    return addMonths(Math.floor(from / 1440) * 1440, 12 * years) <= to ? years : years - 1
  }
  return { least: yearsBetween(born.end - 1, at.start), most: yearsBetween(born.start, at.end - 1) }
}
