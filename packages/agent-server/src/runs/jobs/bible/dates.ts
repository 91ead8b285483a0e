import { formatDate, readDate } from '@inkwarden/protocol'

const cues = {
  birth: /(?<!\p{L})(?:born|birth|née?(?!\p{L})|naquit|geboren|naci|nacque|nasc|nat[oa](?!\p{L})|родил)|生/iu,
  death:
    /(?<!\p{L})(?:die[ds](?!\p{L})|dea(?:d|th)|killed|murdered|drowned|perished|buried|passed away|mor[tìr]|mourut|starb|gestorben|muri|muert|stierf|overle|умер)|[死没亡]/iu,
}

/** Whether words speak of a birth or a death at all. A wrong one would contradict every scene on its far side. */
export const speaksOf = (event: keyof typeof cues, words: string): boolean => cues[event].test(words)

/**
 * A date, cut down to what the text gives. Its month and day must be in the quote, and its year in the quote or, with
 * one of those, in the quote's paragraph. Hours are left out: they are one moment's, and the date is the scene's.
 */
export function supportedDate(claimed: string, quote: string, paragraph: string): string | undefined {
  const time = readDate(claimed)
  if (!time) return undefined
  const date = new Date(time.start * 60_000)
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()]
  const monthStart = readDate(formatDate(time.start, 'month'))?.start

  const words = quote.normalize('NFKC')
  const numbers = (words.match(/\d+/g) ?? []).map(Number)
  const namesMonth = (words.match(/\p{L}{3,}/gu) ?? []).some((word) => {
    const named = word === 'may' || word === 'march' ? undefined : readDate(`1 ${word} ${year}`)
    return named?.start === monthStart
  })
  const inFigures = (words.match(/\d+(?:[-/.]\d+){1,2}|\d+ ?年 ?\d+ ?月/g) ?? []).some((figures) => {
    const written = readDate(figures)
    return written !== undefined && written.start <= time.start && time.start < written.end
  })
  const hasMonth = time.precision !== 'year' && (namesMonth || inFigures)
  const hasDay =
    hasMonth &&
    time.precision !== 'month' &&
    numbers.filter((each) => each === day).length > Number(inFigures && day === month)
  if (!givesYear(hasMonth ? paragraph.normalize('NFKC') : words, year)) return undefined
  return formatDate(time.start, hasDay ? 'day' : hasMonth ? 'month' : 'year')
}

/** A small number is a year only with its era. */
function givesYear(text: string, year: number): boolean {
  const written =
    /(?:A\.? ?D\.? |year )?(?<![\d£$€]|\d[.,])\d+(?![.,]?\d)(?: ?(?:B\.? ?C|A\.? ?D|C\.? ?E)\b)?/g
  return (
    (text.match(written) ?? []).some((each) => {
      const time = /^\d\d?$/.test(each) ? undefined : readDate(each)
      return time !== undefined && new Date(time.start * 60_000).getUTCFullYear() === year
    }) || new RegExp(String.raw`\d[./]${year}(?!\d)|(?<!\d)${year}\.\d`).test(year > 99 ? text : '')
  )
}
