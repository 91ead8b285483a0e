import { isWord } from '../english/spelling.js'
import { tokensOf, type Token } from './tokens.js'

/** A word of a request, and how strongly its place in the wording says that it is to come in, or to go. From 0 to 1. */
export interface Wished extends Token {
  fresh: number
  old: number
  /** It follows words such as “change it to”, with nothing between but more of the same phrase. */
  isAsked: boolean
}

/** They are about the editing, unless the wording plainly puts them in or takes them out. */
const editing =
  /^(?:chang|replac|swap|switch|make|turn|fix|correct|edit|updat|instead|rather|word|sentenc|line|paragraph|scene|chapter|note|pleas|pl|thank|now|here|actual|realli|sai|us|put|want|prefer|like|need|think|mind|moment|current|just|onli|leav|go|get|better|bit|part|start|end|begin|open|last|mention|describ|call|read|can|let|w|place|substitut|forget|present|insert|add|plain|himself|herself|wear|mai|ought|kindli)$/

/** Where a phrase ends: at a stop, or a word that begins a remark. */
const phraseEnd =
  /(?<!\b(?:Mrs?|Ms|Dr|St))[.;!?](?: |$)|, | [-–—] | \(| (?:not|instead|rather than|in place of|where|when|because|since|so|but|please|pls|thanks|now|here|as the \w+|in (?:this|that|the (?:\w+ )?(?:line|sentence|paragraph|bit|part|opening|scene|description))|so that|for the|at present|at the (?:start|end|beginning|moment))\b|$/i

const changing =
  /\b(?:change|replace|swap|switch|turn|correct|alter|update|bump|raise|lower|reduce|increase|shorten|move)\b/i

/** After one of these come the new words. */
const freshAfter = [
  /\s*(?:-*>|→|=+>?)\s*/g,
  /\b(?:becomes?|(?:should|ought to|needs? to|has to|must|could|can|to) (?:(?:really|actually|now|just) )?(?:be|say|read|have)|is (?:now|actually)) /gi,
  /\b(?:(?:make|let) (?:it|them|that|those)(?: be)?|insert|prefer|use|put|try|go with|(?<!\b(?:to|should) )say|any chance of|i want|i(?:['’]?d| would) (?:like|rather have)) /gi,
  /\b(?:can|could) (?:\S+ ){1,9}?be /gi,
]

/** After one of these come the old words. */
const oldAfter =
  /\b(?:not|instead of|rather than|in place of|no longer|isn['’]?t|(?:currently|it|that|text) (?:says|reads)|currently|described as|forget|now says|i (?:wrote|put|had|have)|from(?= (?:\S+ ){1,3}to\b)|take(?= (?:\S+ ){1,3}out\b)) /gi

/** Before one of these come the new words. */
const freshBefore =
  /,? (?:not|instead|rather than|in place of|would (?:be|work|sound|read)|is better|is (?:what|the (?:word|noun|verb|adjective|one)) i|will do|(?:now|please|pls)\W*$)/gi

/** Each telling word counts for this much less than the one nearer to the cue. */
const fading = 0.12

/** A request's words, with the part that each plays in the edit. */
export function wishOf(request: string): Wished[] {
  const wished: Wished[] = tokensOf(request).map((token) => ({
    ...token,
    fresh: token.family ? 0.5 : 0.2,
    old: token.tells ? 0.25 : 0,
    isAsked: false,
  }))
  const telling = (from: number, to: number): Wished[] =>
    wished.filter(({ start, tells }) => tells && start >= from && start < to)
  const phraseAt = (from: number): Wished[] => telling(from, from + request.slice(from).search(phraseEnd))
  const leadingUpTo = (to: number): Wished[] => {
    const stops = [...request.slice(0, to).matchAll(/(?<!\b(?:Mrs?|Ms|Dr|St))[.;!?] /g)]
    return telling(stops.at(-1)?.index ?? 0, to)
      .filter(({ key }) => !editing.test(key))
      .reverse()
  }
  const mark = (tokens: readonly Wished[], role: 'fresh' | 'old', strength: number): void =>
    tokens.forEach((token, at) => (token[role] = Math.max(token[role], strength - at * fading)))
  const endsOf = (pattern: RegExp): number[] =>
    [...request.matchAll(pattern)].map(({ 0: cue, index }) => index + cue.length)

  for (const token of wished) if (!token.tells || editing.test(token.key)) token.fresh = 0
  for (const { index } of request.matchAll(freshBefore)) mark(leadingUpTo(index), 'fresh', 0.8)
  if (/\b(?:make|give)\b|: /i.test(request))
    mark(leadingUpTo(request.replace(/\W+$/, '').length).slice(0, 3), 'fresh', 0.7)

  const verb = request.search(changing)
  const joints =
    verb < 0
      ? []
      : endsOf(
          /^(?:turn|move)/i.test(request.slice(verb)) ? / (?:to|into) /gi : / (?:to|into|with|w\/|for|by) /gi,
        ).filter((at) => at > verb && !/\b(?:where|when)\b[^,:]*\b\w+s to $/.test(request.slice(verb, at)))
  const joint = joints.findLast((at) => / (?:in)?to $/i.test(request.slice(0, at))) ?? joints.at(-1)
  for (const from of [...(joint === undefined ? [] : [joint]), ...freshAfter.flatMap(endsOf)]) {
    const phrase = phraseAt(from).filter(({ key }, at) => (at === 0 && from === joint) || !editing.test(key))
    mark(phrase, 'fresh', 1)
    for (const token of phrase) token.isAsked = true
    const subject = phrase.length > 0 ? leadingUpTo(from).filter(({ isAsked }) => !isAsked) : []
    const isObject = from === joint || /[>→=]\s*$/.test(request.slice(0, from))
    mark(
      subject,
      'old',
      isObject ? (subject.length === 1 ? 1.1 : 0.7) : subject[0]?.isName && phrase[0]?.isName ? 0.7 : 0.35,
    )
  }
  for (const from of endsOf(oldAfter)) {
    const phrase = phraseAt(from).filter(
      ({ isAsked, key }, at) => at === 0 || (!isAsked && !editing.test(key)),
    )
    for (const token of phrase) Object.assign(token, { fresh: 0, isAsked: false })
    mark(phrase, 'old', 1.2)
  }
  // A name that is typed without its capital says who, and not what.
  for (const token of wished) if (!token.isAsked && !token.isName && !isWord(token.word)) token.fresh = 0
  // Of two numbers, or two colours, the one that is not asked for is the one to go.
  for (const token of wished) {
    if (
      token.family &&
      !token.isAsked &&
      wished.some((other) => other.isAsked && other.family === token.family)
    )
      Object.assign(token, { fresh: 0, old: Math.max(token.old, 0.9) })
  }
  for (const { 0: quotation, index } of request.matchAll(/["“][^"“”]+["”]/g)) {
    const quoted = telling(index, index + quotation.length)
    if (!quoted.some(({ isAsked }) => isAsked) && wished.some(({ isAsked }) => isAsked))
      mark(quoted, 'old', 0.9)
    else if (!quoted.some(({ old }) => old > 1))
      for (const token of quoted) token.fresh = Math.max(token.fresh, 0.9)
  }
  return wished
}
