import { nameKey } from '../../story/naming.js'
import { isManuscript, settled, whichNote, type Asked, type Change, type Recogniser } from './asked.js'
import * as cues from './cues.js'
import { paragraphsOf, sentences, termsOf, type Passage } from './passages.js'
import { afterColon, bare, quotedIn, titleIn } from './values.js'

/** The sentence that a request quotes, or else the one that has most of the words that describe it. */
async function placeOf(
  asked: Asked,
  quote: string | undefined,
  described: string,
): Promise<Passage | undefined> {
  const notes = asked.scope.length > 0 ? asked.scope : asked.open ? [asked.open] : []
  const all = (await Promise.all([...new Set(notes)].map((note) => sentences(asked.reading, note)))).flat()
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
    !/^(?:flag|annotate|(?:leave|stick) (?:me )?a note|note to self|remind me to)\b|\b(?:comment|margin note|in the margin|attach an? (?:remark|note))\b(?<!\b(?:his|her|their|\w+['’]s) comment)/i.test(
      order,
    )
  )
    return undefined
  const dictated = afterColon(message)
  const [, lead = message, said] = dictated
    ? [undefined, message.slice(0, message.lastIndexOf(dictated)), dictated]
    : (/^([^]*?),? (?:saying|that says|asking|reminding me)(?: that| to)?\s+([^]+)$/i.exec(message) ??
      /^([^]*?)(?:,? to say(?: that)?|(?<=remind me) to| [-–—]|,| that(?= \w+ \w+)| to(?= check| fix))\s+([^]+)$/i.exec(
        message,
      ) ??
      [])
  const quotes = quotedIn(lead)
  const words =
    (/^(?:can|could|would|will) /i.test(message) && !dictated ? said?.replace(/\?$/, '') : said) ??
    quotes.pop()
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
    .replace(
      / (?:note to self|remind me|for later|leave|add|put|make|stick|write|drop|attach|flag|annotate|remark)(?= )/g,
      '',
    )
    .replace(/ (?:scene|chapter|note|here|sheet|next|beside|comment|margin|please)(?= )/g, '')
  if (quotes.length === 0 && termsOf(described).length === 0) {
    const note = target ?? asked.open
    return note ? made(asked.name(note)) : whichNote
  }
  const place = await placeOf(asked, quotes[0], described)
  if (!place) return noPlace
  await asked.quoting(place.note)
  return made(asked.name(place.note), place.text)
}

/** A title at the end of the request, as in “…, new scene Market Day”. */
const newPart =
  /(?:,|\binto|\bas|\band)? (?:an? |the )?(?:new|second) (?:scene|chapter|part|half|one)(?: is| should be|[:,])? (["“][^"“”]+["”]|\p{Lu}[^"“”]*)\.?$/u

export const split: Recogniser = async (asked) => {
  const { message, order, selected } = asked
  if (
    !/^(?:split|divide|break|(?:start|begin) a new (?:scene|chapter) (?:at|from))\b/i.test(order) ||
    /^\w+ (?:up )?(?:this|that|the)(?: \w+)? (?:sentence|paragraph)/i.test(order)
  )
    return undefined
  const [titled = '', given] = newPart.exec(message) ?? []
  const title = titleIn(message) ?? (given && bare(given))
  const lead = message
    .replace(titled, '')
    .replace(/\b(?:and |then )?(?:call|name|title)d?\b(?![^"“]*["”](?:\s|$))[^]*/i, '')
  const quote = quotedIn(message).find(
    (each) => each !== title && !asked.all().some((note) => note.title === each),
  )
  const [, side, described] = / (at|before|after|where|when|from) (.*)/.exec(cues.wordsOf(lead)) ?? []
  if (!selected[0] && quote === undefined && described === undefined)
    return 'Say where to split it: select the first words of the new part, or quote them.'
  const place = await placeOf(asked, quote ?? selected[0]?.text.split('\n')[0], ` ${described}`)
  if (!place) return noPlace
  const paragraphs = await paragraphsOf(asked.reading, place.note)
  const first = paragraphs[paragraphs.indexOf(place.paragraph ?? '') + (side === 'after' ? 1 : 0)]
  if (first === undefined || first === paragraphs[0])
    return 'A split there would leave one of the two parts empty.'
  await asked.quoting(place.note)
  return settled('move_text', {
    note: asked.name(place.note),
    first,
    new_note: title ?? `${place.note.title} (continued)`,
  })
}

/** A note's first, last or quoted paragraph, or the selected ones, for the start or end of another. */
export const moveText: Recogniser = async (asked) => {
  const { order, selected, reading } = asked
  const side = /^move the (first|opening|last|final) paragraph\b/i.exec(order)?.[1]
  const isSelected = /^move (?:this|these|that|the selection)(?: paragraphs?| text)? (?:in)?to\b/i.test(order)
  const chosen = isSelected ? selected[0] : undefined
  const [quote] = /^move the paragraph\b/i.test(order) ? quotedIn(asked.masked()) : []
  if (!side && !chosen && !quote) return undefined
  const from = chosen?.note ?? asked.after('paragraph of|out of|from|in') ?? asked.open
  const to = asked.after('(?:in)?to(?: the (?:start|beginning|top|end|bottom) of)?')
  if (!from || !to || from === to) return 'Name the other note that the paragraph goes to.'
  const all = await paragraphsOf(reading, from)
  const quoting = quote ? all.filter((each) => nameKey(each).includes(nameKey(quote))) : undefined
  if (quoting && quoting.length !== 1) return noPlace
  const atSide = /^(?:first|opening)/i.test(side ?? '') ? all.slice(0, 1) : all.slice(-1)
  const moved = chosen?.text.split(/\n+/) ?? quoting ?? atSide
  if (moved.length === 0 || !moved.every((paragraph) => all.includes(paragraph)))
    return 'I can only move whole paragraphs. Select them from their first word to their last.'
  await asked.quoting(from)
  return settled('move_text', {
    note: asked.name(from),
    first: moved[0],
    last: moved.at(-1),
    to: asked.name(to),
    where: cues.speaksOfStart(order) ? 'start' : undefined,
  })
}
