import { formatDate, readDate } from '@inkwarden/protocol'

const cues = {
  birth: /(?<!\p{L})(?:born|birth|née?(?!\p{L})|naquit|geboren|naci|nacque|nasc|nat[oa](?!\p{L})|родил)|生/iu,
  death:
    /(?<!\p{L})(?:die[ds](?!\p{L})|dea(?:d|th)|killed|murdered|drowned|perished|buried|passed away|mor[tìr]|mourut|starb|gestorben|muri|muert|stierf|overle|умер)|[死没亡]/iu,
}

/** Whether words speak of a birth or a death at all. A wrong one would contradict every scene on its far side. */
export const speaksOf = (event: keyof typeof cues, words: string): boolean => cues[event].test(words)

const inFigures = /(?<!\d)\d+(?:(?:[-/.]\d+){1,2}| ?年 ?\d+ ?月)/g
const clocks = /\d\d?(?:[:.]\d\d)? ?[ap]\.? ?m\b|\d\d?:\d\d/gi
/** No sum of money, and no part of a longer number. A small number is a year only with its era. */
const years =
  /(?<![\d£$€]|\d[.,])(?:\d+ ?(?:B\.? ?C|A\.? ?D|C\.? ?E)\b|\d{3,}(?![.,]?\d))|(?:A\.? ?D\.?|year) \d+/g

/**
 * A date, cut down to what the text gives. Its month, day and hour must be in the quote, and its year in the quote or,
 * if the month is, in the quote's paragraph.
 */
export function supportedDate(claimed: string, quote: string, paragraph: string): string | undefined {
  const time = readDate(claimed)
  if (!time) return undefined
  const date = new Date(time.start * 60_000)
  const found = (text: string, pattern: RegExp): string[] => text.normalize('NFKC').match(pattern) ?? []
  const holds = (written: string): boolean => {
    const span = readDate(written)
    return span !== undefined && span.start <= time.start && time.start < span.end
  }

  const figures = found(quote, inFigures).filter(holds)
  const months = found(quote, /\p{L}{3,}/gu).filter((word) => word !== 'may' && word !== 'march')
  const day = date.getUTCDate()
  const hasMonth =
    time.precision !== 'year' &&
    (figures.length > 0 || months.some((word) => holds(`${day} ${word} ${date.getUTCFullYear()}`)))
  const hasDay =
    hasMonth &&
    time.precision !== 'month' &&
    (figures.some((each) => readDate(each)?.precision === 'day') ||
      found(quote.replace(clocks, '').replace(inFigures, ''), /\d+/g).map(Number).includes(day))
  const hasHour =
    hasDay &&
    time.precision === 'minute' &&
    found(quote, clocks).some((clock) => holds(`${formatDate(time.start, 'day')} ${clock}`))
  if (figures.length === 0 && !found(hasMonth ? paragraph : quote, years).some(holds)) return undefined
  return formatDate(time.start, hasHour ? 'minute' : hasDay ? 'day' : hasMonth ? 'month' : 'year')
}
