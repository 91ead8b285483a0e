import { limits } from '../limits.js'
import { addMonths } from './dates.js'

/** Months are kept apart because their length depends on when they start. */
interface Length {
  months: number
  minutes: number
}

const minutesInMonth = 43_830
const mostYears = 10_000

const units: [RegExp, Partial<Length>][] = [
  [/^(?:s|secs?|seconds?)$/, { minutes: 1 / 60 }],
  [/^(?:m|mins?|minutes?)$/, { minutes: 1 }],
  [/^(?:h|hrs?|hours?)$/, { minutes: 60 }],
  [/^(?:d|days?)$/, { minutes: 1440 }],
  [/^(?:w|wks?|weeks?)$/, { minutes: 10_080 }],
  [/^fortnights?$/, { minutes: 20_160 }],
  [/^(?:mos?|months?)$/, { months: 1 }],
  [/^(?:y|yrs?|years?)$/, { months: 12 }],
]

const small =
  `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/)
const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')
const numberWord = new RegExp(
  String.raw`\b(?:(${tens.join('|')})(?:[ -](${small.slice(0, 9).join('|')}))?|(${small.join('|')}))\b`,
  'g',
)

/** Rewrites the ways of saying an amount as figures, each before its unit. */
function inFigures(text: string): string {
  return text
    .replace(/ ?½/g, '.5')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^ | ?\.? ?$/g, '')
    .replace(numberWord, (_, ten?: string, unit?: string, alone?: string) =>
      String((ten ? 20 + 10 * tens.indexOf(ten) : 0) + small.indexOf(unit ?? alone ?? '') + 1),
    )
    .replace(/^(\d+):([0-5]\d)$|^(\d+) ?h ?([0-5]\d)$/, '$1$3h $2$4m')
    .replace(/(\d+) and a half\b/, '$1.5')
    .replace(/\b([a-z]+) and a half$/, '$1 0.5 $1')
    .replace(/^(?:a )?half[ -](?:an? )?/, '0.5 ')
    .replace(/^(?:a )?quarter (?:of )?(?:an? )?/, '0.25 ')
    .replace(/\ban? /g, '1 ')
    .replace(/(?<=\d),(?=\d{3}\b)/g, '')
    .replace(/(?<=\d),(?=\d)/g, '.')
}

function lengthOf(text: string): Length | undefined {
  if (text.length > limits.title) return undefined
  const figures = inFigures(text)
  const length = { months: 0, minutes: 0 }
  let read = 0
  for (const [whole, amount, name = ''] of figures.matchAll(
    /(\d+(?:\.\d+)?|\.\d+) ?([a-z]+),?(?: and)? ?/gy,
  )) {
    const unit = units.find(([names]) => names.test(name))?.[1]
    if (!unit) return undefined
    length.months += Number(amount) * (unit.months ?? 0)
    length.minutes += Number(amount) * (unit.minutes ?? 0)
    read += whole.length
  }
  const tooLong = length.months + length.minutes / minutesInMonth > 12 * mostYears
  if (read === 0 || read < figures.length || tooLong) return undefined
  return {
    months: Math.floor(length.months),
    minutes: Math.round(length.minutes + (length.months % 1) * minutesInMonth),
  }
}

/** The minutes in a text such as `2h 30m`, `half an hour` or `3 days`. Months and years have their average length. */
export function readDuration(text: string): number | undefined {
  const length = lengthOf(text)
  return length && length.months * minutesInMonth + length.minutes
}

/** The minute that comes a duration after another, by the calendar. The same minute, without a readable duration. */
export function addDuration(minute: number, duration: string | undefined): number {
  const length = duration === undefined ? undefined : lengthOf(duration)
  return length ? addMonths(minute, length.months) + length.minutes : minute
}
