import {
  formatDate,
  formatDateInDigits,
  readDate,
  type Note,
  type StoryField,
  type StoryTime,
} from '@inkwarden/protocol'
import type { Asked } from './asked.js'
import { datesIn } from './values.js'

const clock = /\b(?:\d\d?(?:[:.]\d\d)? ?[ap]m|\d\d?[:.]\d\d)\b/gi
const dayOfMonth = /(?<=\bthe )\d\d?(?=(?:st|nd|rd|th)\b)/gi
const unwanted = /\b(?:not|rather than|instead of|from) (?:the )?\d[\d:.]* ?(?:[ap]m)?/gi

const only = (found: readonly string[] | null): string | undefined =>
  found?.length === 1 ? found[0] : undefined

/** The day that a request gives. What it leaves out is as it was. */
function dayIn({ message, story }: Asked, field: StoryField, had: StoryTime | undefined): string | undefined {
  // Nobody is born in the year of the story for want of another.
  const year = had ? formatDate(had.start, 'year') : field === 'born' ? '' : undefined
  const dates = datesIn(message, story, year).filter(({ old }) => !old)
  if (dates.length > 0)
    return dates.length === 1 || /\bfrom\b.*\bto\b/.test(message) ? dates.at(-1)!.date : undefined
  if (!had || had.precision === 'year' || had.precision === 'month') return undefined
  const wanted = message.replace(unwanted, '')
  const day = only(wanted.match(dayOfMonth))
  if (day) return `${day} ${formatDate(had.start, 'month')}`
  // “Next day at nine” is not on the same day.
  const isOtherDay =
    /\b(?:(?:next|following|previous) (?:day|morning)|day (?:after|before)|tomorrow|\w+day(?<!today|midday))\b/i.test(
      wanted,
    )
  return only(wanted.match(clock)) && !isOtherDay ? formatDate(had.start, 'day') : undefined
}

/** What a request makes of a date field. It keeps the hour unless it gives one, and is in digits if the old date was. */
export function newDate(asked: Asked, note: Note, field: StoryField): string | undefined {
  const old = String(note[field] ?? '')
  const had = readDate(old)
  const day = readDate(dayIn(asked, field, had) ?? '')
  const hour =
    only(asked.message.replace(unwanted, '').match(clock))?.replace('.', ':') ??
    (had?.precision === 'minute' ? formatDate(had.start, 'minute').slice(-5) : undefined)
  const time = day?.precision === 'day' && hour ? readDate(`${formatDate(day.start, 'day')} ${hour}`) : day
  if (!time) return undefined
  const digits = formatDateInDigits(time)
  return [old, digits].every((date) => /^\d{4}\b/.test(date))
    ? digits
    : formatDate(time.start, time.precision)
}
