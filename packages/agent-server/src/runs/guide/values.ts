import { formatDate, readDate, type Story } from '@inkwarden/protocol'

/* The numbers, dates and titles that a request spells out. No model retypes them. */

const units =
  'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  )
const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')

/** A whole number in digits, or in words up to ninety-nine. */
export const numberPattern = `(?:\\d+(?:,\\d{3})*|(?:${tens.join('|')})(?:[- ](?:${units.slice(0, 9).join('|')}))?|${units.toReversed().join('|')})`

export function numberOf(words: string): number | undefined {
  if (!new RegExp(`^${numberPattern}$`, 'i').test(words)) return undefined
  if (/\d/.test(words)) return Number(words.replaceAll(',', ''))
  const valueOf = (word: string): number => units.indexOf(word) + 1 || (tens.indexOf(word) + 2) * 10
  return words
    .toLowerCase()
    .split(/[- ]/)
    .reduce((sum, word) => sum + valueOf(word), 0)
}

const ordinals = 'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth'.split(
  ' ',
)

export const ordinalOf = (word: string): number | undefined =>
  ordinals.indexOf(word.toLowerCase()) + 1 ||
  numberOf(/^(\d+|\w+teen)(?:st|nd|rd|th)$/i.exec(word)?.[1] ?? '')

/** Whether what comes next is the value to be got rid of, as in “not 34” or “from 34 to”. */
export const isOld = (before: string, after: string): boolean =>
  /(?:\bnot|n['’]t|\binstead of|\brather than|\bsays|\bhas (?:her|him)(?: down)? as)(?: an?| the| in| on)? $/i.test(
    before,
  ) ||
  (/\bfrom $/i.test(before) && /^ to\b/i.test(after))

/** The one number that a request asks for. */
export function numberIn(request: string): number | undefined {
  const found = [...request.matchAll(new RegExp(`\\b${numberPattern}\\b`, 'gi'))].filter(
    ({ 0: words, index }) => !isOld(request.slice(0, index), request.slice(index + words.length)),
  )
  return found.length === 1 ? numberOf(found[0]![0]) : undefined
}

export interface SaidDate {
  /** As `readDate` reads it. */
  date: string
  /** As the request has it. */
  words: string
  /** The request has it as the date to be replaced. */
  old: boolean
}

const longestDate = 8

/** The year of the story's scenes, if they all have the same one. */
function yearOf(story: Story): string | undefined {
  const times = story.scenes.flatMap(({ date }) => (date && readDate(date)) || [])
  const years = new Set(times.map(({ start }) => formatDate(start, 'year')))
  return years.size === 1 ? [...years][0] : undefined
}

/** In order, each as long as it can be read. A day and month alone take the request's year, or else the usual one. */
export function datesIn(request: string, story: Story, usualYear = yearOf(story)): SaidDate[] {
  // In “3 to 5 May” the month is both days'.
  const words = request
    .replace(
      /(?<![\d:-])(\d\d?(?:st|nd|rd|th)?) ?(?:to|until|[-–]) ?(\d\d?(?:st|nd|rd|th)? (\p{L}{3,}))/u,
      '$1 $3 to $2',
    )
    .split(/\s+/)
  const year = /\b\d{4}\b/.exec(request)?.[0] ?? usualYear
  const read = (span: string): string | undefined => {
    const text = span.replace(/^[("“]+|[.,;:!)"”]+$/g, '')
    const yearless = year && /\d/.test(text) && /\p{L}{3}/u.test(text) && !/\d{3}/.test(text)
    const time = yearless ? readDate(`${text} ${year}`) : /\d{3}/.test(text) ? readDate(text) : undefined
    return time && formatDate(time.start, time.precision)
  }
  const found: SaidDate[] = []
  for (let at = 0; at < words.length; at++) {
    for (let end = Math.min(words.length, at + longestDate); end > at; end--) {
      const date = read(words.slice(at, end).join(' '))
      if (!date) continue
      found.push({
        date,
        words: words.slice(at, end).join(' '),
        old: isOld(`${words.slice(0, at).join(' ')} `, ''),
      })
      at = end - 1
      break
    }
  }
  return found
}

export const quotedIn = (request: string): string[] =>
  [...request.matchAll(/["“]([^"“”]+)["”]|(?<=^|\s)['‘](.+?)['’](?=$|[\s.,;:!?])/g)].map((match) =>
    (match[1] ?? match[2] ?? '').trim(),
  )

/** Without the quotes round it and the courtesies after it. */
export const bare = (words: string): string =>
  words
    .replace(/[\s,]+(?:please|pls|thanks|thank you|instead|btw|now)\W*$/i, '')
    .replace(/[\s.?]+$/, '')
    .trim()
    .replace(/^["“'‘]([^]*)["”'’]$/, '$1')

export const asSentence = (words: string): string =>
  words.charAt(0).toUpperCase() + words.slice(1) + (/[.!?…]["”’]?$/.test(words) ? '' : '.')

/** A title that is given in so many words, as in “called The Drum”. */
export function titleIn(request: string): string | undefined {
  const rest =
    /\b(?:called|(?:en)?titled|named|(?:call|name|title) (?:it|that|the (?:rest|(?:new|second|other) \w+)))\s+([^]+)/i.exec(
      request,
    )?.[1]
  if (rest === undefined) return undefined
  if (/^["“'‘]/.test(rest)) return quotedIn(rest)[0]
  const [title = ''] = rest.split(
    /[,;:]| [-–—] |(?<!\b(?:Mr|Mrs|Ms|Dr|St|\p{Lu}))\. | (?:where|in which|who|that|about|which|(?:and|with|for|in|on|at|after|before|under|to) (?=\p{Ll}|\d)(?!the \p{Lu}))/u,
  )
  return bare(title) || undefined
}

export const afterColon = (request: string): string | undefined =>
  /^(?:[^:"“]|["“][^"“”]*["”])*:\s+([^]+)$/.exec(request)?.[1]?.trim()
