import { isFunctionWord } from '../../../story/search-query.js'
import { fold } from '../../../story/search-words.js'
import { keyOf, partsOf } from '../english/forms.js'
import { isWord } from '../english/spelling.js'
import { numberPattern } from '../values.js'

/** A word, or a whole number of several words, and where it stands. */
export interface Token {
  text: string
  start: number
  end: number
  /** Folded, without a possessive ending. */
  word: string
  key: string
  /** It is no function word. */
  tells: boolean
  /** It has a capital that no sentence's start accounts for. */
  isName: boolean
  /** A number can only replace a number, and a colour a colour. */
  family: string | undefined
}

const scale = '(?:hundred|thousand|million|dozen)'
const wholeNumber = `(?:(?:an?|${numberPattern}) ${scale}(?: ${scale})?(?: and ${numberPattern})?|${numberPattern}(?:-and-${numberPattern})?)`
const pattern = new RegExp(
  `${wholeNumber}(?![\\p{L}\\p{N}])|[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}]*(?:['’](?!s\\b)\\p{L}+)?`,
  'giu',
)

const families = Object.entries({
  number: `(?!one$)${wholeNumber}|half|quarter`,
  ordinal:
    'second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|first|\\w+(?:teenth|tieth)|eleventh|twelfth|\\d+(?:st|nd|rd|th)',
  colour:
    'red|orange|yellow|green|blue|purple|violet|pink|brown|black|white|gr[ae]y|scarlet|crimson|golden|auburn|blonde?|maroon|navy|mauve|cream|ginger',
  material:
    'brass|iron|steel|copper|bronze|tin|silver|gold|pewter|oak|pine|mahogany|walnut|teak|ebony|wooden|stone|brick|marble|granite|leather|silk|velvet|cotton|linen|wool(?:len)?|tweed',
  weekday: '(?:mon|tues|wednes|thurs|fri|satur|sun)day',
  month: 'january|february|april|june|july|august|september|october|november|december',
  direction: '(?:north|south)(?:east|west)?|east|west',
  season: 'spring|summer|autumn|winter',
}).map(([name, words]) => ({ name, words: new RegExp(`^(?:${words})$`) }))

export function tokensOf(whole: string): Token[] {
  return [...whole.replace(/(?<=\p{L})['’]s\b/gu, '  ').matchAll(pattern)].map(
    ({ 0: text, index: start }) => {
      const word = fold(text)
      return {
        text,
        start,
        end: start + text.length,
        word,
        key: keyOf(word),
        tells: !isFunctionWord({ words: word }) && word !== 'one',
        isName:
          /^\p{Lu}/u.test(text) &&
          (/[\p{L},] $|\b(?:Mrs?|Ms|Dr|St)\. $/u.test(whole.slice(Math.max(0, start - 5), start)) ||
            !isWord(word)),
        family: families.find(({ words }) => words.test(word))?.name,
      }
    },
  )
}

export const isArticle = (token: Token | undefined): boolean => /^(?:an?|the)$/.test(token?.word ?? '')

/** A text with a stretch replaced or, with no words, cut. Its capital, an “a” or “an” before it, and commas are mended. */
export function spliced(text: string, start: number, end: number, words: string): string {
  let [before, after] = [text.slice(0, start), text.slice(end)]
  const begins = /(?:^|[“"‘]|[.!?][”"’]? )$/.test(before) && /^\p{Lu}/u.test(text.slice(start))
  if (words === '') {
    const [listed] = /[\p{L}-]+(?=, $)/u.exec(before) ?? []
    const isAdjective = (word = ''): boolean => partsOf(fold(word)).includes('a')
    if (/(?:^|[“"‘]|[,;] |\b(?:an?|the) )$/i.test(before) && after.startsWith(', ')) after = after.slice(1)
    // The last of a list of adjectives takes the comma before it along.
    else if (isAdjective(listed) && isAdjective(text.slice(start, end))) before = before.replace(/, $/, ' ')
    if (/^[.!?,;:”"]|^$/.test(after)) before = before.replace(/,? $/, '')
    else after = after.replace(/^ /, '')
  }
  const rest = words + after
  const article = /^(?:[aio]|e(?![uw])|u(?![nst]i|se)|hour|hon|8|1[18]\b)(?!n[ce]e?\b)/i.test(rest)
    ? '$1n '
    : '$1 '
  return (
    before.replace(/(?<=^|[\s“"])([Aa])n? $/, article) +
    (begins ? rest.charAt(0).toUpperCase() + rest.slice(1) : rest)
  )
}
