import type { GuideLeave } from '@inkwarden/protocol/run'
import { nameKey } from '../../story/naming.js'
import {
  isManuscript,
  schemaOf,
  settled,
  text,
  whichNote,
  type Asked,
  type Change,
  type Recogniser,
} from './asked.js'
import * as cues from './cues.js'
import { likelyNotes, ranked, sentences, termsOf, within, type Passage } from './passages.js'
import { prompts } from './prompts.js'
import { swapIn } from './swaps.js'
import { afterColon, bare, quotedIn, titleIn } from './values.js'

/** For the passages after the likeliest. */
const editTokens = 220

function leaveOf({ message, selected }: Asked): GuideLeave | undefined {
  if (selected.length > 0 || cues.leavesWording(message) || !cues.isEnglish(message)) return undefined
  const words = message.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  // The verb that gives the order is not a word for the text.
  const isOrdering = (word: string, at: number): boolean => at === 0 && cues.isOrder(word)
  return { words: words.filter((word, at) => !isOrdering(word, at)), cuts: cues.cuts(message) }
}

export async function edit(asked: Asked): Promise<Change> {
  const { message, selected, open, subject } = asked
  const isPlaced =
    selected.length > 0 || /["“]|\b(?:sentence|line|word|typo|spelling|misspel+\w*)\b/i.test(message)
  if (cues.leavesWording(message) && !isPlaced) return 'Select the passage to reword, or quote it.'
  const words = cues.withoutEditing(subject)
  const near = asked.scope.length > 0 ? asked.scope : [...(open ? [open] : []), ...asked.meant]
  const searched = near.length > 0 ? near : await likelyNotes(asked.reading, words)
  const all = selected.length > 0 ? selected : await asked.cut(searched, sentences)
  const swap = cues.cuts(message) ? undefined : swapIn(all, subject, words)
  const best = [
    ...new Set([...(swap ? [swap.passage] : []), ...(selected.length > 0 ? all : ranked(all, words))]),
  ]
  const passages = [...best.slice(0, 1), ...within(best.slice(1, 3), editTokens)]
  if (passages.length === 0)
    return 'I could not find the words to change. Open the note they are in, or select them.'
  const where = ({ note }: Passage): { note: string } => ({ note: asked.name(note) })
  return {
    tool: 'edit_text',
    prompt: prompts.edit(message, await asked.marked(passages.map((each) => each.text).join('\n'), passages)),
    schema: schemaOf({ find: text, replace: text }),
    fixed: {},
    passages: passages.map((passage) => ({ text: passage.text, arguments: where(passage) })),
    leave: leaveOf(asked),
    swap: swap && {
      word: swap.word,
      arguments: { ...where(swap.passage), find: swap.passage.text, replace: swap.changed },
    },
  }
}

const replacing =
  /^(?:(?:rename|change|replace|swap|turn|make)\s+)?(?:the (?:word|name)\s+)?(.+?)\s*(?:->|→|=>|\s(?:to|with|for|into|becomes|should be(?: called)?|is now(?: called)?)\s)\s*(.+)$/i

export const replaceEverywhere: Recogniser = (asked) => {
  const { message, order } = asked
  const verb =
    /\b(?:rename|change|replace|swap|turn|make|call(?:ed)?|becomes|should be|is now|instead of|not)\b|->|→|=>/i
  if (order.search(cues.everywhere) < 0 || !verb.test(order) || cues.leavesWording(order)) return undefined
  if (/^(?:add|append|write|draft|comment|leave|create)\b/i.test(order)) return undefined
  const place = asked.after('in|throughout|through|within|across')
  const scope = place && isManuscript(place) ? place : undefined
  const rest = cues
    .unprefaced(
      cues
        .unprefaced(message)
        .replace(cues.everywhere, ' ')
        .replace(/, (?:change|fix|update|do) (?:it|that)\b/i, ''),
    )
    .replace(/\s+/g, ' ')
  const quoted = quotedIn(message)
  const [find, replace] = (replacing.exec(rest.replace(/^[\s,]+|[\s,.?]+$/g, ''))?.slice(1) ?? []).map(
    (words, at) => (quoted.length === 2 ? quoted[at]! : bare(words)),
  )
  const fixed = { within: scope && asked.name(scope) }
  const isPlain = (words = ''): boolean =>
    words !== '' && !/,|\b(?:in|not|instead|name)\b/.test(words) && words.split(' ').length <= 4
  if (find && replace && (quoted.length === 2 || (!scope && isPlain(find) && isPlain(replace))))
    // A name that is also a word, like Will, must leave the word alone.
    return settled('replace_all', { ...fixed, find, replace, match_case: /^\p{Lu}/u.test(find) })
  return {
    tool: 'replace_all',
    prompt: prompts.pick('the old words to find, and the new words to replace them', message),
    schema: schemaOf({ find: text, replace: text }),
    fixed,
    said: ['find', 'replace'],
  }
}

/** The sentence that a request quotes, or else the one that has most of the words that describe it. */
async function placeOf(
  asked: Asked,
  quote: string | undefined,
  described: string,
): Promise<Passage | undefined> {
  const notes = asked.scope.length > 0 ? asked.scope : asked.open ? [asked.open] : []
  const all = await asked.cut(notes, sentences)
  if (quote !== undefined) {
    const found = all.filter((each) => nameKey(each.paragraph ?? '').includes(nameKey(quote)))
    const sentence = found.find((each) => nameKey(each.text).includes(nameKey(quote))) ?? found[0]
    return new Set(found.map(({ paragraph }) => paragraph)).size === 1 ? sentence : undefined
  }
  const words = described.replace(
    / (?:bit|part|paragraph|line|sentence|passage|point|says|starts?|starting|beginning)(?= )/g,
    '',
  )
  const terms = termsOf(words)
  const count = (said: string): number =>
    terms.filter((term) => term.find(cues.wordsOf(said)).length > 0).length
  // Of equally good places, the first is where the thing happens, and the others speak of it.
  const [best] = all
    .map((passage) => ({ passage, near: count(passage.paragraph ?? ''), own: count(passage.text) }))
    .sort((a, b) => b.near + b.own - a.near - a.own)
  return best && best.near > 0 && best.near * 2 >= terms.length ? best.passage : undefined
}

const noPlace = 'I could not find that place in the text. Select it, or quote a few of its words.'

export const comment: Recogniser = async (asked) => {
  const { message, order, selected } = asked
  if (
    !/^(?:comment|flag|annotate|(?:add|leave|put|make|stick|write|drop)\b.{0,20}\b(?:comment|margin note)|(?:leave|stick) (?:me )?a note|note to self|remind me to)\b/i.test(
      order,
    )
  )
    return undefined
  const dictated = afterColon(message)
  const [, lead = message, said] = dictated
    ? [undefined, message.slice(0, message.lastIndexOf(dictated)), dictated]
    : (/^([^]*?)(?:,? (?:saying|that says|to say|asking|reminding me)(?: that| to)?|(?<=remind me) to| [-–—]|,| that(?= \w+ \w+)| to(?= check| fix))\s+([^]+)$/i.exec(
        message,
      ) ?? [])
  const quotes = quotedIn(lead)
  const words = said ?? quotes.pop()
  if (words === undefined) return 'I could not tell what the comment should say. Put it after a colon.'
  const made = (note: string, quote?: string): Change =>
    settled('comment', { note, quote, text: words.replace(/^["“]([^"“”]*)["”]$/, '$1') })
  if (selected[0]) return made(asked.name(selected[0].note), selected[0].text)
  const target = asked.after('on|to|in|for') ?? asked.mentioned[0]
  const leadWords = asked.named
    .filter(({ note }) => note === target || isManuscript(note))
    .reduce(
      (rest, named) => rest.replace(named.words, ' '),
      cues.wordsOf(lead.replace(/["“][^"“”]*["”]/g, '')),
    )
  const described = leadWords
    .replace(/^.*? (?:comment|flag|annotate|note(?: to self)?|remind me) /, ' ')
    .replace(/ (?:scene|chapter|note|here|sheet|next|beside)(?= )/g, '')
  if (quotes.length === 0 && termsOf(described).length === 0) {
    const note = target ?? asked.open
    return note ? made(asked.name(note)) : whichNote
  }
  const place = await placeOf(asked, quotes[0], described)
  return place ? made(asked.name(place.note), place.text) : noPlace
}

export const split: Recogniser = async (asked) => {
  const { message, order, selected } = asked
  if (
    !/^(?:split|divide|break|(?:start|begin) a new (?:scene|chapter) (?:at|from))\b/i.test(order) ||
    /^\w+ (?:up )?(?:this|that|the)(?: \w+)? (?:sentence|paragraph)/i.test(order)
  )
    return undefined
  const title = titleIn(message)
  const lead = message.replace(/\b(?:and |then )?(?:call|name|title)d?\b(?![^"“]*["”](?:\s|$))[^]*/i, '')
  const quote = quotedIn(message).find(
    (each) => each !== title && !asked.all().some((note) => note.title === each),
  )
  const [, side, described] = / (at|before|after|where|when|from) (.*)/.exec(cues.wordsOf(lead)) ?? []
  if (!selected[0] && quote === undefined && described === undefined)
    return 'Say where to split it: select the first words of the new part, or quote them.'
  const place = await placeOf(asked, quote ?? selected[0]?.text.split('\n')[0], ` ${described}`)
  if (!place) return noPlace
  const paragraphs = [...new Set((await sentences(asked.reading, place.note)).map((each) => each.paragraph))]
  const first = paragraphs[paragraphs.indexOf(place.paragraph) + (side === 'after' ? 1 : 0)]
  if (first === undefined || first === paragraphs[0])
    return 'A split there would leave one of the two parts empty.'
  return settled('move_text', {
    note: asked.name(place.note),
    first,
    new_note: title ?? `${place.note.title} (continued)`,
  })
}
