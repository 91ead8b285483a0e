import type { Note } from '@inkwarden/protocol'
import { settled, type Asked, type Change } from '../asked.js'
import { composes } from '../cues.js'
import { unprefaced } from '../mood.js'
import { paragraphsOf, sentences, sentencesOf } from '../passages.js'
import { bare, ordinalOf } from '../values.js'
import { occurrences } from './literal.js'
import { spliced } from './tokens.js'

/* Edits that point at their place, and do not describe it: the selection, “the last paragraph”, “the second Tom”. */

const cutting = '(?:delete|remove|cut|drop|strike)'
const changing = '(?:change|replace|swap)'
const nth = '(first|second|third|fourth|fifth|opening|last|final)'
const quoted = '["“]([^"“”]+)["”]'
const thisText =
  '(?:this|that|it|the selection|the selected text)(?: (?:word|phrase|sentence|line|paragraph|bit|text))?'
const newWords = `(?:to|with)(?: ${quoted}\\.?|: ["“]?([^"“”]+)["”]?)`
const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`, 'iu')

const ofSelection = whole(
  `${cutting} ${thisText}\\.?|${changing}(?: ${thisText})? ${newWords}|replace(?: ${thisText})? with ([^"“”]+)`,
)
const ofUnit = whole(`(?:${cutting}|(${changing})) the ${nth} (paragraph|sentence|line)(?: ${newWords}|\\.?)`)
const word = `(?:${quoted}|([\\p{L}\\p{N}'’-]+))`
const ofWords = whole(`${changing} (?:the ${nth} )?(?:the word )?${word} (?:to|with) ${word}\\.?`)

const indexOf = (ordinal: string): number =>
  /^(?:last|final)$/i.test(ordinal) ? -1 : (ordinalOf(ordinal) ?? 1) - 1

async function made(asked: Asked, note: Note, find: string, replace: string): Promise<Change> {
  await asked.quoting(note)
  return settled('edit_text', { note: asked.name(note), find, replace })
}

/** A stretch is quoted with its paragraph, if only one has it, so that the spaces and stops round it can be mended. */
async function replaced(asked: Asked, note: Note, old: string, words: string): Promise<Change> {
  const [paragraph, other] = (await paragraphsOf(asked.reading, note)).filter((each) => each.includes(old))
  const start = paragraph?.indexOf(old) ?? 0
  if (!paragraph || other || paragraph.lastIndexOf(old) !== start) return made(asked, note, old, words)
  const isLast = words === '' && paragraph.endsWith(` ${old}`)
  const changed = isLast
    ? paragraph.slice(0, start - 1)
    : spliced(paragraph, start, start + old.length, words)
  return made(asked, note, paragraph, changed)
}

async function unitEdit(asked: Asked, note: Note, request: string): Promise<Change | undefined> {
  const [, changes, ordinal, unit, inQuotes, dictated] = ofUnit.exec(request) ?? []
  const words = inQuotes ?? dictated ?? ''
  if (!ordinal || Boolean(changes) !== Boolean(words)) return undefined
  const paragraphs = await paragraphsOf(asked.reading, note)
  const old = (/^p/i.test(unit!) ? paragraphs : paragraphs.flatMap(sentencesOf)).at(indexOf(ordinal))
  // A speech's quotation marks would go with it.
  const isWhole = old !== undefined && (!/["“”]/.test(old) || (words === '' && /^p/i.test(unit!)))
  if (!isWhole) return undefined
  const stop = words === '' || /\p{P}$/u.test(words) ? '' : (/[.!?]$/.exec(old)?.[0] ?? '')
  return replaced(asked, note, old, words + stop)
}

/** Words that a note has several times are changed only where the request says which. */
async function repeatedEdit(asked: Asked, note: Note, request: string): Promise<Change | undefined> {
  const [, ordinal, inQuotes, plain, freshInQuotes, freshPlain] = ofWords.exec(request) ?? []
  const [old, fresh] = [inQuotes ?? plain, freshInQuotes ?? freshPlain]
  if (!old || !fresh || /^(?:it|this|that|them)$/i.test(plain ?? '') || (ordinal && plain)) return undefined
  const found = (await sentences(asked.reading, note)).flatMap(({ text }) =>
    occurrences(text, old).map(([start, end]) => ({ text, start, end })),
  )
  if (!ordinal)
    return found.length > 1
      ? `“${old}” is there ${found.length} times, so nothing was changed. Quote more of the words round it, or say “the first” or “every”.`
      : undefined
  const place = found.at(indexOf(ordinal))
  return place && made(asked, note, place.text, spliced(place.text, place.start, place.end, fresh))
}

export async function pointedEdit(asked: Asked): Promise<Change | undefined> {
  if (!asked.isBrief) return undefined
  const [selected] = asked.selected
  if (selected) {
    const [match, inQuotes, dictated, plain] = ofSelection.exec(unprefaced(asked.message).trim()) ?? []
    if (!match || (plain && (composes(match) || /^(?:an?|another) /i.test(plain)))) return undefined
    return replaced(asked, selected.note, selected.text, inQuotes ?? dictated ?? bare(plain ?? ''))
  }
  const [note = asked.open, other] = new Set(asked.scope)
  if (!note || other) return undefined
  const request = unprefaced(asked.unplaced)
    .replace(/ (?:(?:in|of|from) this (?:scene|chapter|note)|here|please)\b(?![^"“”]*["”]\W*$)(?<!:.*)/gi, '')
    .trim()
  return (await unitEdit(asked, note, request)) ?? repeatedEdit(asked, note, request)
}
