import { isWord, respellings } from './spelling.js'

/** The words that the cues go by. */
const cueWords = new Set(
  `what when where which whose should could would please instead rather change replace swap make rename retitle title called
  delete remove create append insert comment chapter scene paragraph sentence everywhere throughout relationship timeline
  event thread subplot setup payoff release canvas canon retcon status revised final draft viewpoint alias synopsis
  character location occupation learns knows finds discovers resolved planted before after remind become becomes
  owner belongs move trash split write continue happens manuscript whole`.split(/\s+/),
)

const shortForms: Record<string, string> = {
  shd: 'should',
  shld: 'should',
  cld: 'could',
  wld: 'would',
  'w/': 'with',
  char: 'character',
  para: 'paragraph',
  rel: 'relationship',
  loc: 'location',
}

/**
 * A request with its slips of the fingers put right, where that gives a cue or one of `names`. Words in quotes or
 * after a colon, words with a capital, and a word that follows “to” or “called” may be meant as typed.
 */
export function respelt(request: string, names: ReadonlySet<string>): string {
  const isSaid = (name: string): boolean => request.toLowerCase().includes(name)
  const words =
    /["“][^"“”]*["”]|:\s+\p{Lu}[^]*|(?<![\p{L}'’-]|\b(?:to|called|into|with|for|as) |[>→] ?)(?:w\/|\p{Ll}{3,20}(?![\p{L}-]))/gu
  return request.replace(words, (word) => {
    if (Object.hasOwn(shortForms, word)) return shortForms[word]!
    if (
      !/^[a-z]+$/.test(word) ||
      cueWords.has(word) ||
      names.has(word) ||
      names.has(word.replace(/s$/, '')) ||
      isWord(word)
    )
      return word
    return (
      respellings(word).find(
        (each) => cueWords.has(each) || (each.length > 4 && names.has(each) && !isSaid(each)),
      ) ?? word
    )
  })
}
