import { streamOf } from '../../story/search-words.js'
import { numberOf } from './values.js'

/*
 * What a request's wording gives away without a model. These cues are English. Each only narrows what the model may
 * do, so a request in another language is left to the model and the passages.
 */

/** Without the words that lead up to it. */
export const unprefaced = (request: string): string =>
  request.replace(
    /^(?:\s*(?:please|pls|ok(?:ay)?|so|now|also|and|then|first|next|finally|actually|just|maybe|perhaps|hey|let['’]?s|(?:can|could|would|will) (?:you|u)|i(?: want|['’]d like| would like| need)(?: you)? to)\b[,:]?)*\s*/i,
    '',
  )

const ordering =
  /^(?:add|append|insert|put|set|mark|make|change|replace|swap|fix|correct|edit|update|re(?:name|title|write|word|phrase|vise|cord|tcon|solve|move)|call|create|new|write|draft|continue|describe|expand|extend|split|break|divide|move|delete|cut|drop|trash|bin|get rid|leave|comment|flag|note|log|plant|start|draw|pin|tag|link|connect|give(?! me| us)|stick|close|find and replace|remind me to|shorten|tighten)\b/i

/** It begins with a verb of change, so it is no question, whatever it ends with. */
export const isOrder = (request: string): boolean => ordering.test(unprefaced(request))

/** It gives an order in some clause, as in “Tom is forty, note that”. */
export const holdsOrder = (request: string): boolean => request.split(/[,;] | [-–—] /).some(isOrder)

const helping = 'is|are|was|were|do|does|did|has|had|will|would|can|could|should'
const asking = new RegExp(
  [
    `^(?:whos?e?|whom|whats?|which|why|how)\\b(?! about| if)`,
    `^(?:when|where)(?:['’]?s| (?:${helping}))\\b`,
    `^(?:is|are|was|were|does|did|has|should (?:i|we)|(?:do|have|can|could) (?:i|we)|any(?:thing|one|body)?) `,
    `^(?:tell me|remind me(?! to)|show me|give me(?!(?: \\w+){1,3} (?:line|paragraph|sentence|scene)s? (?:of|where|in which))|explain|summari[sz]e|list|make (?:me )?a list|check|make sure)\\b(?![^]*\\b(?:and|then) (?:fix|change|correct)\\b)`,
    // What not to do, or what might be, must not be taken by its other words.
    `^(?:don['’]?t|do not|never|what if|if|suppose|imagine)\\b`,
    `^(?:i(?:['’]m| am| was)? )?(?:wonder(?:ing)?|forget|forgot|not sure|can['’]?t remember)\\b`,
  ].join('|'),
  'i',
)

export function isQuestion(request: string): boolean {
  const words = unprefaced(request)
  if (asking.test(words)) return true
  const polite = /^\s*(?:(?:can|could|would|will) (?:you|u)|how about|what about)\b/i.test(request)
  return /[?？]\s*$/.test(request) && !polite && !isOrder(request) && !/:\s/.test(request)
}

/** It is about the wording of the story, and so not about a record, whatever it names. */
export const speaksOfText = (request: string): boolean =>
  /\b(?:sentences?|paragraphs?|(?<!(?:time|plot|story) )lines?|(?<!\d |target )words?|phrase|dialogue|prose|typo|where it says|rewrite|reword|write(?! down))\b/i.test(
    request,
  )

export const removes = (request: string): boolean =>
  /^(?:remove|delete|erase|get rid of|scrap|clear|unset|take\b.*\b(?:off|out))\b/i.test(unprefaced(request))

export const cuts = (request: string): boolean =>
  /\b(?:remove|delete|cut|drop|lose|strike|omit|trim|without|get rid|take\b.*\bout)\b/i.test(request)

/** It leaves the new words to the model. */
export const leavesWording = (request: string): boolean =>
  /\b(?:re(?:write|word|phrase|vise)|tighten|shorten|polish|improve|simplify|typos?|spelling|misspel+\w*|grammar|tense|synonym|(?:better|another|different|stronger) word|(?:more|less) \w+$|(?:make|sound)\b.* \w{3,}(?<!\bh|oth|ath|ist|ilv|opp|mb|mm|nn|wat|aft|ov)er\W*$)/i.test(
    request,
  )

/** Whether English cues can be gone by: it has no letter that English lacks, and one of its commonest words. */
export const isEnglish = (request: string): boolean =>
  !/(?![\p{sc=Latin}])\p{L}/u.test(request) &&
  (isOrder(request) ||
    /\b(?:the|it|is|to|not|should|be|of|and|this|with|instead|say|too|he|she|his|her|has|for|at|as|that|think|my)\b|->|→/i.test(
      request,
    ))

/** The orders of an instruction that gives several. A sentence that gives none belongs to the one before it. */
export function ordersIn(instruction: string, sentencesOf: (text: string) => string[]): string[] {
  const orders: string[] = []
  const clauses = instruction
    .split('\n')
    .flatMap((line) => sentencesOf(line.replace(/^\s*(?:[-*]|\d+[.)])\s+/, '')))
    .flatMap((sentence) => (/["“:]/.test(sentence) ? sentence : sentence.split(/; |,? (?:and )?then /)))
  for (const clause of clauses) {
    const last = orders.at(-1)
    const inWords = last !== undefined && (/:\s/.test(last) || (last.match(/["“”]/g)?.length ?? 0) % 2 === 1)
    // “Make it tense” and “Describe the storm” say how to write what was just asked for.
    const elaborates = /^(?:make|describe|put|give|continue|write (?:it|in|about|from))\b/i.test(
      unprefaced(clause),
    )
    const fills =
      /^(?:write|draft)\b/i.test(unprefaced(clause)) &&
      /^(?:create|add|start)\b.*\b(?:scene|chapter)\b/i.test(unprefaced(last ?? '')) &&
      !/\b(?:write|draft)\b/i.test(last ?? '')
    if (
      last === undefined ||
      (isOrder(clause) && !inWords && !fills && !(elaborates && /\b(?:write|draft)\b/i.test(last)))
    )
      orders.push(clause)
    else orders[orders.length - 1] = `${last} ${clause}`
  }
  return orders
}

export const pointsAtOpenNote = (request: string): boolean =>
  /\b(?:this|current|open) (?:note|scene|chapter|page|one)\b|\b(?:here|this)\W*$/i.test(request)

export const everywhere =
  /\b(?:(?:every ?where|throughout|globally|all (?:the way )?(?:through|over))(?: (?:in )?(?:the|my) (?:whole |entire )?(?:book|story|novel|manuscript|project))?|(?:across|through|in) (?:the|my) (?:whole |entire )?(?:book|novel|manuscript|project)|in (?:every|all(?: the)?) (?:scene|chapter|note)s?|(?:every|all|all the) (?:mention|instance|occurr?ence|use)s?(?: of)?|every time(?: it (?:appears|comes up))?|(?<=^(?:replace|swap) )(?:all|every)|^find and replace)\b/gi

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

/** Folded words, in which “ch 6”, “chapter six” and “Chapter 6” are the same. */
export function wordsOf(text: string): string {
  return streamOf(text).replace(/ (?:chapter|chap|ch) ?(\d+|[a-z]+)(?= )/g, (whole, number: string) => {
    const digits = numberOf(number)
    return digits ? ` chapter ${digits}` : whole
  })
}

/** Without the words that are about the editing, and so say nothing of where it is. */
export function withoutEditing(words: string): string {
  return words.replace(
    / (?:change|replace|swap|make|fix|edit|delete|remove|cut|instead|should|words?|sentence|line|scene|chapter|note|please|pls|now|actually|really|say)(?= )/g,
    '',
  )
}
