import type { Asked } from './asked.js'
import { bare, quotedIn } from './values.js'

/** Where a name that is not in quotes ends. */
const nameEnd =
  /[,;?!(]| (?:[-–—]|<-+|←) |(?<!\b(?:Mrs?|Ms|Dr|St|\p{Lu}|\d+))\.(?: |$)| (?:instead|please|pls|now|from (?:now|here on)|hence(?:forth|forward)|going forward|maybe|thx|cheers|thanks|too|as (?:an?|the|its|one|his|her) |would |is a |because|rather|where|in which|who|which|that|planted|(?:and|with|for|in|on|at|after|before|under|to|among) (?=[\p{Ll}\d§])(?!(?:the|an?) \p{Lu}))|$/u

/** Where a name ends that nothing but a remark can follow, as in “rename this to A Walk in the rain”. */
const lastNameEnd =
  /[;(]|[,?!] (?!\p{Lu})|, I\b| [-–—] |(?<!\b(?:Mrs?|Ms|Dr|St|\p{Lu}|\d+))\.(?: |$)| (?:instead|please|pls|(?:for |from )?now|from here on|hence(?:forth|forward)|going forward|thx|cheers|thanks|too|because|rather|and (?:keep|leave)|in the binder|for me)\b|$/u

/** After these, strongest first, comes a name. */
const leads = [
  /\b(?:called|(?:en|re)?titled|(?:re)?named|headed|(?:known|listed)(?: \w+)? as|go(?:es)? by(?: the name(?: of)?)?|gets the name|aka|go with)\b(?: exactly)?:? (?:to |as )?/gi,
  /\s*(?:-+>|→|=+>|=)\s*|: /g,
  /\b(?:make it|use|(?:call(?:ing)?|name|title) (?:it|this(?: \p{Ll}+)?|that|him|her|(?:the )?§(?: \p{Ll}+)?|the (?:rest|(?:new |second |other )?\p{Ll}+))) (?=\p{Lu})/gu,
  /(?<=§.*|\b(?:this|it|title|heading|name|\w*name|\w*title)\b.*) (?:to|as|be|is(?: now)?|becomes) (?!be |the (?:name|title))/giu,
]

const isRemark = (words: string): boolean =>
  /^(?:now|then|instead|please|pls|again|that|this|it|something\b.*)$/.test(words)

/**
 * The title or name that a request gives something: in quotes, after words such as “called”, or told by its capital.
 * `request` has § in place of each note that is only being referred to.
 */
export function newNameIn(
  { story, isBrief }: Asked,
  request: string,
  { loosely = true, isLast = false } = {},
): string | undefined {
  if (!isBrief) return undefined
  const quoted = quotedIn(request).filter(
    (words) => !words.includes('§') && !story.all('note').some(({ title }) => title === words),
  )
  if (quoted.length > 0) return quoted.at(-1)
  const from = (at: number): string => {
    const words = request.slice(at, at + request.slice(at).search(isLast ? lastNameEnd : nameEnd))
    return bare(words) + (isLast && /^(?:Wh|How\b).*\?$/.test(words) ? '?' : '')
  }
  const after = (lead: RegExp): string[] =>
    [...request.matchAll(lead)].map(({ 0: words, index }) => from(index + words.length))
  const isName = (words: string): boolean => /[\p{L}\p{N}]/u.test(words) && !words.includes('§')
  const hasCapital = (words: string): boolean => /^[\p{Lu}\d]/u.test(words)
  const opening =
    /^\p{Lu}\S*(?: (?:(?:and|of|in|at|on|the|an?) )*\p{Lu}\S*)*(?= (?:is|would be|would make) (?:a|the) (?:\w+ ){0,2}(?:title|name|heading)\b)(?<!^(?:This|That|It|Here))/u.exec(
      request,
    )
  if (opening && isName(opening[0])) return opening[0]
  const led = leads.flatMap(after).filter(isName)
  // A sentence's first word begins a title only if more capitals follow. The lower-case words after those are a remark.
  const capitalised = after(
    /(?<![.!?]|\b(?:Mrs?|Ms|Dr|St)) (?=\p{Lu})(?!I\b|POV\b)|(?<=[.!?]) (?!Try|Use|Call|Make|Put|Maybe|Perhaps|Just|Thanks|Please|Cheers|Sorry|Ideas|Ugh|Help|Fix|Change|Rename)(?=\p{Lu}\p{Ll}*(?: (?:(?:and|of|in|at|on|the) )*\p{Lu}|\p{Ll}{3}\.))/gu,
  )
    .filter(isName)
    .map((words) => (/ \p{Lu}/u.test(words) ? words.replace(/(?: \p{Ll}+)+$/u, '') : words))
  return (
    led.find(hasCapital) ??
    after(leads[0]!).find((words) => isName(words) && !isRemark(words)) ??
    capitalised[0] ??
    (loosely ? led.find((words) => !isRemark(words)) : undefined)
  )
}
