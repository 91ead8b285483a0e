import { roman, romanValue } from '../story/roman.js'
import { fold } from '../story/search.js'
import { endsSentence } from '../text/markdown-lines.js'
import { contents, epilogues, languages, matter, namedChapters } from './heading-words.js'

/** What a line says about itself, read apart from the lines around it. */
export interface HeadingLabel {
  /** `numeral` is a number with no word for chapter; `named` is a prologue or the like. */
  type: 'part' | 'chapter' | 'numeral' | 'named' | 'epilogue' | 'contents' | 'matter'
  /** Equal for headings spelled alike, such as every "Book …", or every Roman numeral with a title. */
  series: string
  /** Equal for a heading and its entry in a contents list. */
  key: string
  number?: number
  /** Whether a title follows the label. */
  titled: boolean
}

/** The endings are those of folded Latin and Cyrillic. With every letter, these patterns take far longer to compile. */
const anyOf = (list: string): string =>
  `(?:${list.trim().split(/\s+/).join('|').replaceAll('~', '[a-zß-ɏа-ґ]{0,24}')})`
const pattern = (source: string): RegExp => new RegExp(`^(?:${source})(?![\\p{L}\\p{N}'])`, 'u')

const figures = `\\d{1,4}|${roman}`
const hanDigits = '〇一二三四五六七八九'
const hanNumber = `[${hanDigits}零两兩十百千廿]{1,8}`

const spellings = languages.map(({ chapter, part, counting = '', numbers = '' }) => {
  const word = anyOf(`${counting} ${numbers}`.trim() || '(?!)')
  const spelled = `${word}(?:(?:[ -](?:and|et|y|e))?[ -]${word}){0,3}`
  const keyword = `(?<keyword>(?<chapter>${anyOf(chapter)})|${anyOf(part)})`
  return {
    counting: counting.split(/\s+/),
    // A pattern is compiled when it is first tried, and few lines pass this one to reach the next three.
    anyKeyword: new RegExp(anyOf(`${chapter} ${part} ${epilogues}`), 'u'),
    keywordFirst: pattern(
      `${keyword}(?: (?:the |no\\.? ?|#)?|(?=\\d))(?<number>\\d{1,4}[a-z]?|${roman}|${spelled})`,
    ),
    numberFirst: pattern(
      `(?:the )?(?<number>(?:\\d{1,4}|${roman})(?:\\.|st|nd|rd|th|e|er|re)|${spelled}) ${keyword}`,
    ),
    alone: pattern(`(?<number>${spelled})`),
    epilogue: pattern(`(?:${spelled} )?${anyOf(epilogues)}(?: (?:${figures}|${spelled}))?`),
  }
})
const eastAsian = new RegExp(
  `^(?:[第제] ?(?<number>\\d{1,4}|${hanNumber}) ?(?<keyword>(?<chapter>[章回话話장화])|部分?|[卷巻篇编編集부])|[卷巻]之?(?<volume>${hanNumber}))`,
  'u',
)
const numeral = pattern(`(?<number>\\d{1,3}|${roman}|${hanNumber})`)
const named = pattern(`${anyOf(namedChapters)}(?: (?:${figures}))?`)
const wholeLines = {
  contents: new RegExp(`^${anyOf(contents)}[.:]?$`, 'u'),
  matter: new RegExp(`^${anyOf(matter)}[.:]?$`, 'u'),
}

function hanValue(characters: string): number {
  let total = 0
  let digits = 0
  for (const character of characters.replace('廿', '二十').replace(/[两兩]/g, '二')) {
    const power = '十百千'.indexOf(character) + 1
    if (power > 0) total += (digits || 1) * 10 ** power
    digits = power > 0 ? 0 : digits * 10 + Math.max(0, hanDigits.indexOf(character))
  }
  return total + digits
}

function valueOf(number: string, counting: readonly string[] = []): number | undefined {
  if (/^\d/.test(number)) return parseInt(number)
  if (/^[clxvi]+$/.test(number)) return romanValue(number)
  if (/^\p{sc=Han}/u.test(number)) return hanValue(number)
  return counting.indexOf(number) + 1 || undefined
}

/** A heading without the rules, stars and brackets that it was set off with. */
export function undecorated(line: string): string {
  const text = line.replace(/\s+/g, ' ').trim()
  const [, opening = '', rest = ''] = /^([-–—=*_~#[(【 ]*)(.*)$/su.exec(text) ?? []
  if (!opening) return text
  let end = rest.length
  while (end > 0 && '-–—=*_~#])】 '.includes(rest[end - 1]!)) end--
  // A dash on one side only opens speech, or an item in a list.
  return end === rest.length && !opening.startsWith('#') ? text : rest.slice(0, end)
}

/** Whether `rest`, which follows a label, is its title and not the rest of a sentence. */
function isTitle(rest: string, line: string): boolean {
  if (/^ ?[.:·、|)–—-]/.test(rest))
    return !/^\.\d|^-\p{L}/u.test(rest) || /^-\p{Lu}/u.test(line.slice(-rest.length))
  const title = line.slice(-rest.length)
  if (!/^,? /.test(rest) || /^,? \p{Ll}/u.test(title)) return false
  return rest.length < 120 && (!/[.。]$/.test(rest) || !/ \p{Ll}{4}/u.test(title))
}

function labelOf(
  line: string,
  folded: string,
  match: RegExpExecArray | null,
): { titled: boolean } | undefined {
  if (!match) return undefined
  const rest = folded.slice(match[0].length)
  if (/^[.:]?$/.test(rest)) return { titled: false }
  return isTitle(rest, line) ? { titled: true } : undefined
}

function numbered(match: RegExpExecArray, titled: boolean, counting?: string[]): HeadingLabel {
  const { chapter, keyword = '卷', volume, number: spelled = volume! } = match.groups!
  const number = valueOf(spelled, counting)
  const key = `${chapter ? '' : keyword}${number ?? spelled}`
  return { type: chapter ? 'chapter' : 'part', series: keyword, key, number, titled }
}

function bare(match: RegExpExecArray, titled: boolean, counting?: string[]): HeadingLabel {
  const spelled = match.groups!.number!
  const number = valueOf(spelled, counting)
  const script = counting ? 'words' : /^\d/.test(spelled) ? 'digits' : 'letters'
  return { type: 'numeral', series: `${script} ${titled}`, key: String(number ?? spelled), number, titled }
}

export function readLabel(text: string): HeadingLabel | undefined {
  const line = undecorated(text.slice(0, 400)).normalize('NFKC')
  if (!/^[\p{L}\p{N}]/u.test(line)) return undefined
  const folded = fold(line)
  const plain = (type: HeadingLabel['type'], key: string, titled = false): HeadingLabel => ({
    type,
    series: type,
    key,
    titled,
  })
  const unspaced = folded.replace(/ (?<=\p{sc=Han} )/gu, '')
  for (const type of ['contents', 'matter'] as const) {
    if (wholeLines[type].test(unspaced)) return plain(type, folded)
  }

  const asian = eastAsian.exec(folded)
  if (asian) {
    const rest = folded.slice(asian[0].length)
    const isSentence = /^[ :.、]/.test(rest) ? rest.length > 60 : rest.length > 20 || /[,。]/.test(rest)
    return isSentence && endsSentence(line) ? undefined : numbered(asian, rest.length > 1)
  }

  const prologue = named.exec(folded)
  const label = labelOf(line, folded, prologue)
  if (label) return plain('named', prologue![0], label.titled)

  for (const { anyKeyword, keywordFirst, numberFirst, epilogue, counting } of spellings) {
    if (!anyKeyword.test(folded)) continue
    for (const form of [epilogue, keywordFirst, numberFirst]) {
      const match = form.exec(folded)
      const found = labelOf(line, folded, match)
      if (!match || !found) continue
      return form === epilogue
        ? plain('epilogue', match[0], found.titled)
        : numbered(match, found.titled, counting)
    }
  }

  for (const { alone, counting } of [{ alone: numeral, counting: undefined }, ...spellings]) {
    const match = alone.exec(folded)
    const found = labelOf(line, folded, match)
    if (!match || !found || (found.titled && line.length > 100)) continue
    const label = bare(match, found.titled, counting)
    if (label.number !== undefined || !found.titled) return label
  }
  return undefined
}
