import { streamOf } from '../../story/search-words.js'
import { partsOf } from './english/forms.js'
import { isWord } from './english/spelling.js'
import { sensesOf } from './english/wordnet.js'
import { clausesIn, isOrder, unprefaced } from './mood.js'
import { numberOf, ordinalOf } from './values.js'

/*
 * What a request's wording gives away without a model. These cues are English. Each only narrows what the model may
 * do, so a request in another language is left to the model and the passages.
 */

/** It is about the wording of the story, and so not about a record, whatever it names. */
export const speaksOfText = (request: string): boolean =>
  /\b(?:sentences?|paragraphs?|(?<!(?:time|plot|story) )lines?|(?<!\d |target )words?(?! (?:target|goal|count))|phrase|dialogue|prose|typo|where it says|rewrite|reword|write(?! down))\b/i.test(
    request.replace(
      /\bi(?: will| shall|['’]?ll) .*|\b(?:not|leave|(?:don['’]?t|do not) \w+) the (?:prose|words)\b/gi,
      '',
    ),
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

export const begins = (order: string): boolean =>
  /\b(?:write|draft|create|start|begin|continue|describe|plan|outline|split|new|words?) (?:\S+ ){0,3}(?:next|following)\b|^(?:write|draft|create|start|continue|describe|split)\b/i.test(
    order,
  )

/** It leaves the new words to the model. */
export const leavesWording = (request: string): boolean =>
  /\b(?:re(?:write|word|phrase|vise)|tighten|shorten|polish|improve|simplify|typos?|spelling|misspel+\w*|grammar|tense|synonym|(?:better|another|different|stronger) word|(?:more|less) \w+$|(?:make|sound)\b.* \w{3,}(?<!\bh|oth|ath|ist|ilv|opp|mb|mm|nn|wat|aft|ov)er\W*$)/i.test(
    request,
  )

const units =
  'line|sentence|paragraph|speech|passage|account|description|dialogue|opening|ending|scene|chapter|exchange|bit|part'

/** It asks for more of the story, as “add one more cottage” and “last line, evening post” do not. */
export const wantsMore = (request: string): boolean =>
  new RegExp(
    `\\b(?:writ\\w+|draft|continu\\w+|descri\\w+|extend|expand|finish|flesh|show|coda|(?:para(?:graph)?|line|sentence) or two|(?:go|carry) on|keep going|next|then|more of|(?:end|close) (?:\\w+ ){0,2}(?:with|on)|(?:at|to|on) the (?:end|bottom)|(?:an?|another|more|few|some|couple|new|extra|closing|\\d+|two|three) (?:\\S+ ){0,2}(?:${units}|para|page|beat|moment|word)s?(?!s? (?:back|ago|earlier|later)))\\b`,
    'i',
  ).test(request)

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
    /\b(?:write|work (?:that|it|this) in(?:to)?|expand|show|describe|hint|flesh|invent|whatever|smooth|sound|tone|tension|some(?:thing)?|a (?:better|different|proper|new|\w+er (?:image|simile|metaphor|phrase|line|one))|more|less|(?:old|young)er than|so that (?!it (?:is|says|reads)))\b/i.test(
      words,
    ) ||
    (isOfWhole.test(words) && !words.includes('…') && !/\b(?:not|instead)\b|\d/.test(words)) ||
    (/\b(?:be|make \w+|to) (\w+)\W*$/i.exec(words)?.slice(1).some(isComparative) ?? false)
  )
}

/** It speaks of the project's notes and records, and so may not be about the story's words. */
export const speaksOfProject = (request: string): boolean =>
  /\b(?:title|name (?:of|for)|(?:character|location|prop) note|field|alias(?:es)?|synopsis|sheet|profile|grid|faction|records?|binder|folder|web|map|move (?:the|this) (?:\w+ )?(?:paragraph|scene|chapter)|create)\b/i.test(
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

/** It is so plainly in another language that an English cue in it, such as the German “Tag”, is there by chance. */
export const isForeign = (order: string): boolean =>
  !isOrder(order) && /\p{Ll}{4}.* \p{Ll}{4}|(?!\p{sc=Latin})\p{L}/u.test(order) && !isEnglish(order)

export const pointsAtOpenNote = (request: string): boolean =>
  /\b(?:this|current|open) (?:whole |entire )?(?:note|scene|chapter|page|ones?|is|as|to|should|needs|has)\b|\bhere\b|\bthis\s*(?:[.,:;?=]|$)|\b(?:tag|call|calling|name|rename|retitle|mark|title|move|for) this\b/i.test(
    request,
  )

const wholeOf = '(?:the|my) (?:whole |entire )?'
const book = 'book|novel|manuscript|ms|project'
const occurring = '(?:it|that) (?:appears|occurs|comes up)'
const throughout = [
  `(?:every ?where|throughout|globally|all (?:the way )?(?:through|thru|over))(?: (?:in )?${wholeOf}(?:${book}|story|text)| ${occurring})?`,
  `(?:across|through|(?:anywhere )?in) ${wholeOf}(?:${book})`,
  '(?:in|of|over|across|(?<=, )) ?(?:every|each|all(?: the| \\w+teen| \\d+)?) (?:scene|chap(?:ter)?|note|text|prose)s?',
  '(?:every|each|all|all the) (?:mention|instance|occurr?ence|use)s?(?: of)?',
  `every time(?: ${occurring})?|each time ${occurring}`,
  'anywhere(?: else|(?=[,.]|$))|(?:do|change|fix|catch|get) them all|in every place|(?<=[,.] )all of them',
  `(?:the )?(?:whole|entire) (?:${book})`,
  '(?:book|project)[- ]wide|wherever|(?:from )?(?:beginning|start|cover|first page) to (?:end|finish|cover|last)',
  '(?<=^(?:replace|swap|change) |^)(?:all|every)(?= \\S+ (?:in |here |to |with |should |becomes |-+>|→))',
  '(?<=^(?:replace|swap) )(?:all|every)',
  '(?:find|search) ?(?:and|[/&+]) ?replace|global(?: replace| swap)?',
]
export const everywhere = new RegExp(`\\b(?:${throughout.join('|')})\\b`, 'gi')

export const speaksOfStart = (order: string): boolean =>
  /\b(?:(?:to|at) the (?:very )?(?:start|beginning|top)|(?:first|opening) (?:line|sentence|paragraph)$|^prepend)\b/i.test(
    order,
  )

export const speaksOfNames = (request: string): boolean =>
  /\b(?:(?:re)?(?:name|title)d?|call(?:ed|ing)?|head(?:ing|ed))\b/i.test(request)

/** Whole sentences that the request spells out, after a colon or in quotes. They are the writer's, so no model retypes them. */
export function dictation(request: string): string | undefined {
  const afterColon = (/^[^:"“]*:\s+(\P{Ll}[^]*[.!?…”"’])$/u.exec(request) ??
    /^(?=[^]*[.!…”"’]$)[^:"“]{0,200}\b(?:line|para(?:graph)?|sentence|this|end|bottom)\b[^:"“.]{0,80}?(?: -+>?| [–—→]|(?<=(?:line|para(?:graph)?|sentence)) (?:saying|reading)|\?) (\p{Lu}[^]*)$/u.exec(
      request,
    ))?.[1]
  const quoted =
    /(?<!(?<!\b(?:that|which|paragraph|line|one|just|\d+|chapter|scene) )\b(?:says?|said|saying|asks?|asking|shouts?|replies),? )["“](\p{Lu}[^"“”]*[.!?…])["”]/u.exec(
      request,
    )?.[1]
  // A quotation may be followed by a word on where it goes.
  const isOnlyQuoted =
    /^["“][^"“”]*["”](?:$| [^"“”]*\b(?:para(?:graph)?|(?:last|new|own) line|verbatim|the (?:very )?(?:end|bottom)\W*$))/
  const words = afterColon !== undefined && !isOnlyQuoted.test(afterColon) ? afterColon : quoted
  return words === undefined ||
    /^(?:describe|write|show|make|have|explain|mention|say|tell|thanks|keep it)\b/i.test(words)
    ? undefined
    : words
}

/** Folded words, in which “ch 6”, “chapter six” and “Chapter 6” are the same. */
export function wordsOf(text: string): string {
  return streamOf(text).replace(
    / (?:(?:chapter|chap|ch) ?(\d+|[a-z]+)(?:(?<=\d)s)?|(\w+(?:st|nd|rd|th)) chapter)(?= )/g,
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
