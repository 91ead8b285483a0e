/*
 * Text is searched as a stream: its words, folded, with one space before and after each. A word or a phrase
 * is then a substring, and punctuation cannot matter. In scripts that do not put spaces round their words,
 * every character counts as a word, so that a word of any length is a phrase.
 */

export const unspaced = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{sc=${script}}`)
  .join('')
  .concat('\\u30fc\\uff70')

export const unspacedCharacter = new RegExp(`[${unspaced}]`, 'u')

/** Letters that fold to a space or an apostrophe, and so would put a stream out of step with its text. */
const separating = '\\u02bc\\u037a\\ufc5e-\\ufc63\\ufdfa\\ufdfb\\ufe70-\\ufe7e'

/**
 * Matches what `source` does, which must take ASCII letters up to a space, comma or full stop as one word and start
 * no word at those three. They are most of a text, and are passed without Unicode's classes, which are far slower.
 */
export const wordPattern = (source: string): RegExp =>
  new RegExp(`[a-zA-Z]+(?=[ ,.])|(?![ ,.])(?:${source})`, 'gv')

/** A line break is a word, which stops a phrase. */
const word = wordPattern(
  [
    `[[\\p{L}\\p{N}\\p{M}\\u00ad]--[${unspaced}${separating}]]+`,
    `[${unspaced}][\\p{M}\\uff9e\\uff9f]*`,
    '\\p{Extended_Pictographic}',
    '\\n',
  ].join('|'),
)

/** Accents, Hebrew and Arabic vowel points, and soft hyphens. Other marks spell a different word. */
const ignored = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u0652]|\u00ad/g

const plainForms: Record<string, string> = {
  ...{ ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' },
  ...{ '‘': "'", '’': "'", ʼ: "'", '“': '"', '”': '"', '„': '"' },
}
const hasPlainForm = new RegExp(`[${Object.keys(plainForms).join('')}]`, 'g')

/** Equal for texts that differ only in case, accents, character width or the curl of their quotes. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(ignored, '')
    .replace(hasPlainForm, (character) => plainForms[character]!)
    .normalize('NFC')
}

export function streamOf(text: string): string {
  return ` ${fold(text.match(word)?.join(' ') ?? '')} `
}

export interface Range {
  start: number
  end: number
}

/** Where in `text` the ranges of its stream lie. They are in order of `start`, and each covers whole words. */
export function locate(text: string, stream: string, ranges: readonly Range[]): Range[] {
  const from = stream.lastIndexOf('\n', ranges[0]?.start) + 1
  let lineStart = 0
  for (let at = stream.indexOf('\n'); at >= 0 && at < from; at = stream.indexOf('\n', at + 1)) {
    lineStart = text.indexOf('\n', lineStart) + 1
  }

  const last = Math.max(...ranges.map(({ end }) => end))
  const offsets = new Map<number, number>()
  let at = from + 1
  for (const match of text.slice(lineStart).matchAll(word)) {
    if (at > last) break
    const end = stream.indexOf(' ', at)
    offsets.set(at, lineStart + match.index).set(end, lineStart + match.index + match[0].length)
    at = end + 1
  }
  return ranges.flatMap((range) => {
    const [start, end] = [offsets.get(range.start), offsets.get(range.end)]
    return start === undefined || end === undefined ? [] : [{ start, end }]
  })
}
