import { streamOf } from '../../story/search-words.js'
import { partsOf } from './english/forms.js'
import { isWord } from './english/spelling.js'
import { sensesOf } from './english/wordnet.js'
import { numberOf, ordinalOf } from './values.js'

/*
 * What a request's wording gives away without a model. These cues are English. Each only narrows what the model may
 * do, so a request in another language is left to the model and the passages.
 */

/** Without the words that lead up to it. */
export const unprefaced = (request: string): string =>
  request.replace(
    /^(?:\s*(?:please|pls|kindly|ok(?:ay)?|so|now|also|and|but|then|first|next|finally|actually|just|maybe|perhaps|hey|hi|oh|hmm+|right|btw|yes|let['’]?s|(?:can|could|would|will) (?:you|u|we)(?: mind)?|i(?: want|['’]?d like| would like| should like| need)(?: you)? to)\b[,:]?)*\s*/i,
    '',
  )

const ordering =
  /^(?:add|append|insert|put|set|mark|make|change|replace|swap|fix|correct|edit|update|re(?:name|title|write|word|phrase|vise|cord|tcon|solve|move)|call|create|new|write|draft|continue|describe|expand|extend|split|break|divide|move|delete|cut|drop|trash|bin|get rid|leave|comment|flag|note|log|plant|start|draw|pin|tag|link|connect|give(?! me| us)|stick|close|find and replace|remind me to|shorten|tighten|margin note|relabel|open up|track|save|scrap|ditch|lose|kill|take|bump|tack|use|turn|switch|substitute|attach|include|throw|end|finish|do (?:that|it|so)|go with|let it)\b/i

/** It begins with a verb of change, so it is no question, whatever it ends with. */
export const isOrder = (request: string): boolean => ordering.test(unprefaced(request))

const clausesIn = (request: string): string[] =>
  request.split(/(?<=(?<!\b(?:Mrs?|Ms|Dr|St))[.!?,;:]) | [-–—] /)

/** It gives an order in some clause, as in “Tom is forty, note that”. */
export const holdsOrder = (request: string): boolean =>
  clausesIn(request).some((clause) => isOrder(clause) && !asking.test(unprefaced(clause)))

/** It says that something is to be otherwise than it is, if not as an order. */
export const wishes = (request: string): boolean =>
  holdsOrder(request) ||
  proposes(request) ||
  /[>→=]|^s\/|\b(?:should|ought to|needs? to|is to be|instead|rather than|becomes?|prefer|(?<!right )now|from now on|i want|i['’]?d like|would like|would (?:be|work|suit))\b|, not /i.test(
    request,
  )

/** A change that is put as a question, such as “could the boat be red?”. */
const proposes = (request: string): boolean =>
  clausesIn(request).some((clause) =>
    /^\s*(?:(?:can|could|would|will) (?:you|u|we)\b(?! (?:please )?(?:tell|remind|show|find|look|check|explain|list(?!.* as )|say (?:wh|how|if)))|(?:how|what) about\b|any chance\b|what \w+ (?!(?:should|ought))[^?]* (?:should|ought to) (?:be|say) (?![^]*\?)|(?:can|could|might) (?!i\b)(?!.*\b(?:have (?:been|\w+(?:ed|en|wn|ne))|really|possibly|plausibly|realistically)\b).*\b(?:be|say|become|read|go|show)\b)/i.test(
      clause,
    ),
  )

const helping = 'is|are|was|were|do|does|did|has|had|will|would|can|could|should'
const asking = new RegExp(
  [
    `^(?:whos?e?|whom|whats?|which|why|how)\\b(?! about| if)`,
    `^(?:when|where)(?:['’]?s| (?:${helping}))\\b`,
    `^(?:is|are|was|were|does|did|has|should (?:i|we)|(?:do|have|can|could) (?:i|we)|any(?:thing|one|body)?) `,
    `^(?:(?:in|at|on|to|by|for|from|with) wh(?:at|ich|om|ose)|find(?! ?(?:and|/|&) ?replace)|look up|thoughts|ideas|suggest|brainstorm|tell me|remind me(?! to)|show me|give me(?!(?: \\w+){1,3} (?:line|paragraph|sentence|scene)s? (?:of|where|in which))|explain|summari[sz]e|list(?!.* as )|make (?:me )?a list|check|make sure)\\b(?![^]*\\b(?:and|then) (?:fix|change|correct)\\b)`,
    // What not to do, or what might be, must not be taken by its other words.
    `^(?:(?:don['’]?t|do not)(?! (?:need|like|want|think))|never|what if|if|suppose|imagine)\\b`,
    `^(?:i(?:['’]m| am| was)? )?(?:wonder(?:ing)?|forget|forgot|not sure|can['’]?t (?:remember|recall))\\b|^know\\b`,
  ].join('|'),
  'i',
)

/** It says that something is not to be done, was done or might be, or only checks a fact. */
const idle =
  /\b(?:(?:^|, )(?:leave|keep) (?!(?:me |us )?an? )|nearly|almost (?:\w+ed|cut)|(?:i|we) (?:may|might)|not (?:today|yet|now)|one day i|toying|tempted|no decision|sleep on it|part of me|used to be|(?:first|earlier|old|last) draft|just checking|or (?:am|did|was|have|is) |misremember\w*|(?:is|was|does|did|has)n['’]?t (?:it|s?he|that)\W*$|(?:, (?:yes|yeah|correct|no)|(?<!\bis) right| wh(?:at|ere|en|o|y)(?: (?:year|day|time|scene|chapter|again))?)\W*$)|^(?:thanks|thank you|lovely|great|perfect|morning)\b/i

const wholeOf = (request: string): string =>
  request.replace(/["“][^"“”]*["”]/g, '…').replace(/:\s+\p{Lu}[^]*/u, '')

export function isQuestion(request: string): boolean {
  const words = wholeOf(request)
  const [first = '', ...rest] = clausesIn(words).filter((clause) => unprefaced(clause) !== '')
  const isAsking = (clause: string): boolean => asking.test(unprefaced(clause))
  if (/^(?:don|do not|never)/i.test(unprefaced(first)) && isAsking(first))
    return !rest.some((clause) => /^(?:just|mark|only) /i.test(clause) && isOrder(clause))
  // A question may only lead up to an order: “whose scene is this? Give it to Tom”.
  if (isAsking(first) && !proposes(first))
    return !rest.some(
      (clause, at) =>
        holdsOrder(clause) &&
        (/^(?:yes|so|please|do)\b/i.test(clause) || [first, ...rest][at]!.endsWith('?')),
    )
  if (/^no need to/i.test(unprefaced(first))) return true
  if (holdsOrder(words) || proposes(words))
    return (
      /^(?:leave|keep) (?!(?:me |us )?an? )/i.test(unprefaced(first)) ||
      rest.some((clause) => /^(?:should i|what do you think|do you think|or )/i.test(unprefaced(clause)))
    )
  return (
    /[?？](?:\s*$| )/.test(words) ||
    (idle.test(words) && !/\b(?:should|needs? to|instead)\b|[>→]/.test(words)) ||
    rest.some((clause) => isAsking(clause) && !/^(?:who|do not|don|if|which (?:is|was))/i.test(clause))
  )
}

/** It may only be thinking aloud, though it reads as a change. */
export const muses = (request: string): boolean =>
  !holdsOrder(request) &&
  /\b(?:maybe|perhaps|might|wonder\w*|think\w*|thought|sure|guess|whether|if|wh(?:at|y|ich|o|en)|how|hmm+|tempted|toying|consider\w*|check\w*|remember|recall|later|someday|yet|love|glad|thanks|nice)\b/i.test(
    request,
  ) &&
  !proposes(request)

/** Without the writer's remarks about themselves, such as “I have lost track”, which say nothing of the story. */
export function questionIn(request: string): string {
  const parts = request.split(/(?<=(?<!\b(?:Mrs?|Ms|Dr|St))[.!?]) |, (?=so |but )/i)
  const kept = parts.filter(
    (part) =>
      !/^(?:sorry|thank|quick|silly|i\b|i['’]?(?:m|ve)\b)/i.test(part) ||
      /\b(?:wh\w+|how)\b|.\p{Lu}/u.test(part.replace(/\bI\b/g, '')),
  )
  return kept.join(' ') || request
}

/** It is about the wording of the story, and so not about a record, whatever it names. */
export const speaksOfText = (request: string): boolean =>
  /\b(?:sentences?|paragraphs?|(?<!(?:time|plot|story) )lines?|(?<!\d |target )words?|phrase|dialogue|prose|typo|where it says|rewrite|reword|write(?! down))\b/i.test(
    request.replace(/\bi(?: will| shall|['’]?ll) .*/i, ''),
  )

export const removes = (request: string): boolean =>
  clausesIn(request).some((clause) =>
    /^(?:remove|delete|erase|get rid of|scrap|clear|unset|unlink|untag|ditch|bin|kill|lose|take\b.*\b(?:off|out))\b/i.test(
      unprefaced(clause),
    ),
  )

export const cuts = (request: string): boolean =>
  /\b(?:remove|delete|cut|drop|lose|strike|omit|trim|kill|scrap|ditch|axe|without|get rid|(?:can|should) go|take\b.*\bout)\b/i.test(
    request,
  )

/** It leaves the new words to the model. */
export const leavesWording = (request: string): boolean =>
  /\b(?:re(?:write|word|phrase|vise)|tighten|shorten|polish|improve|simplify|typos?|spelling|misspel+\w*|grammar|tense|synonym|(?:better|another|different|stronger) word|(?:more|less) \w+$|(?:make|sound)\b.* \w{3,}(?<!\bh|oth|ath|ist|ilv|opp|mb|mm|nn|wat|aft|ov)er\W*$)/i.test(
    request,
  )

const units =
  'line|sentence|paragraph|speech|passage|account|description|dialogue|opening|ending|scene|chapter|exchange|bit|part'

/** It wants new writing, which takes more than one word for another. */
export function composes(request: string): boolean {
  const words = request.replace(/["“][^"“”]*["”]|\b(?:any ?|no )(?:more|longer)\b|\bwould be \w+/gi, '…')
  const isOfWhole = new RegExp(
    `\\b(?:change|replace|turn|make|swap|redo) (?:(?!in |to |with )\\S+ ){1,3}(?:${units})\\b(?! (?:say|read|so))|^the (?:\\w+ )?(?:${units})\\b.* be\\b`,
    'i',
  )
  const isComparative = (word: string): boolean =>
    /er$/.test(word) &&
    partsOf(word).includes('a') &&
    !partsOf(word).includes('n') &&
    sensesOf(
      word.replace(/i?er$/, (ending) => (ending === 'ier' ? 'y' : '')),
      'a',
    ).length > 0
  return (
    /\b(?:write|work (?:that|it|this) in(?:to)?|expand|show|describe|hint|flesh|invent|smooth|sound|tone|tension|some(?:thing)?|a (?:better|different|proper|new)|more|less|so that (?!it (?:is|says|reads)))\b/i.test(
      words,
    ) ||
    (isOfWhole.test(words) && !words.includes('…') && !/\b(?:not|instead)\b|\d/.test(words)) ||
    (/\b(?:be|make \w+|to) (\w+)\W*$/i.exec(words)?.slice(1).some(isComparative) ?? false)
  )
}

/** It speaks of the project's notes and records, and so may not be about the story's words. */
export const speaksOfProject = (request: string): boolean =>
  /\b(?:title|name (?:of|for)|(?:character|location|prop) note|field|sheet|profile|grid|faction|records?|binder|folder|web|map|move (?:the|this) (?:\w+ )?(?:paragraph|scene|chapter)|create)\b/i.test(
    request.replace(/["“][^"“”]*["”]/g, ''),
  )

/** Whether English cues can be gone by: most of its words, other than names, are English. */
export function isEnglish(request: string): boolean {
  const words = request.match(/(?<![\p{L}'’])(?!\p{Lu})\p{L}{4,}|(?![\p{sc=Latin}])\p{L}/gu) ?? []
  const english = words.filter((word) => /^[a-z]+$/.test(word) && isWord(word))
  return (
    english.length * 2 >= words.length &&
    (english.length > 0 || isOrder(request) || /\b(?:the|to|not|is|be)\b|[>→=]/i.test(request))
  )
}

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
  /\b(?:this|current|open) (?:whole |entire )?(?:note|scene|chapter|page|ones?|is|as|to|should|needs|has)\b|\bhere\b|\bthis\s*(?:[.,:;?=]|$)|\b(?:tag|call|calling|name|rename|retitle|mark|title|for) this\b/i.test(
    request,
  )

export const everywhere =
  /\b(?:(?:every ?where|throughout|globally|all (?:the way )?(?:through|over))(?: (?:in )?(?:the|my) (?:whole |entire )?(?:book|story|novel|manuscript|project|text))?|(?:across|through|in) (?:the|my) (?:whole |entire )?(?:book|novel|manuscript|project)|in (?:every|all(?: the)?) (?:scene|chapter|note|text|prose)s?|(?:every|all|all the) (?:mention|instance|occurr?ence|use)s?(?: of)?|every time(?: it (?:appears|comes up))?|(?:the )?(?:whole|entire) (?:book|novel|manuscript|project)|(?:book|project)[- ]wide|wherever|from (?:beginning|start) to (?:end|finish)|(?<=^(?:replace|swap|change) |^)(?:all|every)(?= \S+ (?:in the |to |with |-+>|→))|(?<=^(?:replace|swap) )(?:all|every)|(?:find|search) ?(?:and|\/|&) ?replace|global(?: replace)?)\b/gi

export const speaksOfNames = (request: string): boolean =>
  /\b(?:(?:re)?(?:name|title)d?|call(?:ed|ing)?|head(?:ing|ed))\b/i.test(request)

/** Whole sentences that the request spells out, after a colon or in quotes. They are the writer's, so no model retypes them. */
export function dictation(request: string): string | undefined {
  const afterColon = /^[^:"“]*:\s+(\P{Ll}[^]*[.!?…”"’])$/u.exec(request)?.[1]
  const quoted =
    /(?<!(?<!\b(?:that|which|paragraph|line|one|just) )\b(?:says?|said|saying|asks?|asking|shouts?|replies),? )["“](\p{Lu}[^"“”]*[.!?…])["”]/u.exec(
      request,
    )?.[1]
  const words = afterColon !== undefined && !/^["“][^"“”]*["”]$/.test(afterColon) ? afterColon : quoted
  return words === undefined || /^(?:describe|write|show|make|have|explain|mention|say|tell)\b/i.test(words)
    ? undefined
    : words
}

/** Folded words, in which “ch 6”, “chapter six” and “Chapter 6” are the same. */
export function wordsOf(text: string): string {
  return streamOf(text).replace(
    / (?:(?:chapter|chap|ch) ?(\d+|[a-z]+)|(\w+(?:st|nd|rd|th)) chapter)(?= )/g,
    (whole, after?: string, before?: string) => {
      const number = after ? numberOf(after) : ordinalOf(before ?? '')
      return number ? ` chapter ${number}` : whole
    },
  )
}

/** Without the words that are about the editing, and so say nothing of where it is. */
export function withoutEditing(words: string): string {
  return words.replace(
    / (?:change|replace|swap|make|fix|edit|delete|remove|cut|instead|should|words?|sentence|line|scene|chapter|note|please|pls|now|actually|really|say)(?= )/g,
    '',
  )
}
