import { streamOf } from '../../story/search-words.js'

/*
 * What a request's wording gives away without a model. These cues are English. Each only narrows what the model may
 * do, so a request in another language is left to the model and the passages.
 */

const helping = 'is|are|was|were|do|does|did|has|had|will|would|can|could|should'
const asking = new RegExp(
  [
    `^(?:who|whose|whom|what|which|why|how)\\b(?! about| if)`,
    `^(?:when|where) (?:${helping})\\b`,
    `^(?:is|are|was|were|does|did|has|should i) `,
    `^(?:when|where|have|do)\\b[^]*\\?$`,
    `^(?:(?:can|could) you |please )?(?:tell me|remind me|explain|summari[sz]e)\\b`,
  ].join('|'),
  'i',
)

export const isQuestion = (request: string): boolean => asking.test(request)

export const pointsAtOpenNote = (request: string): boolean =>
  /\b(?:this|current|open) (?:note|scene|chapter|page|one)\b|\b(?:here|this)\W*$/i.test(request)

export const meansEverywhere = (request: string): boolean =>
  /\b(?:everywhere|throughout|(?:every|all|all the) (?:time|mention|instance|occurrence)s?)\b/i.test(request)

export const speaksOfNames = (request: string): boolean =>
  /\b(?:(?:re)?(?:name|title)d?|call(?:ed)?|heading)\b/i.test(request)

/** Whole sentences that the request spells out, after a colon or in quotes. They are the writer's, so no model retypes them. */
export function dictation(request: string): string | undefined {
  const afterColon = /^[^:"“]*:\s+(\P{Ll}[^]*[.!?…”"’])$/u.exec(request)?.[1]
  const quoted =
    /(?<!\b(?:says?|said|saying|asks?|asking|shouts?|replies),? )["“](\p{Lu}[^"“”]*[.!?…])["”]/u.exec(
      request,
    )?.[1]
  const words = afterColon !== undefined && !/^["“][^"“”]*["”]$/.test(afterColon) ? afterColon : quoted
  return words === undefined || /^(?:describe|write|show|make|have|explain|mention|say|tell)\b/i.test(words)
    ? undefined
    : words
}

const numbers =
  'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty'.split(
    ' ',
  )

/** Folded words, in which “ch 6”, “chapter six” and “Chapter 6” are the same. */
export function wordsOf(text: string): string {
  return streamOf(text).replace(/ (?:chapter|chap|ch) ?(\d+|[a-z]+)(?= )/g, (whole, number: string) => {
    const digits = /\d/.test(number) ? number : numbers.indexOf(number) + 1
    return digits ? ` chapter ${digits}` : whole
  })
}

/** Without the words that are about the editing, and so say nothing of where it is. */
export function withoutEditing(words: string): string {
  return words.replace(
    / (?:change|replace|swap|make|fix|edit|delete|remove|cut|instead|should|words?|sentence|line|scene|chapter|note|please)(?= )/g,
    '',
  )
}
