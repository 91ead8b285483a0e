import { noteStatuses, type Note } from '@inkwarden/protocol'
import { nameKey, notesNamed } from '../../story/naming.js'
import {
  isManuscript,
  oneAtATime,
  orderIn,
  settled,
  whichNote,
  type Asked,
  type Change,
  type Recogniser,
} from './asked.js'
import * as cues from './cues.js'
import { unprefaced } from './mood.js'
import { namedIn, noteWords } from './named-notes.js'
import { newNameIn } from './new-names.js'
import { afterColon, bare, quotedIn } from './values.js'

/* The fields that every kind of note has. */

type Fields = Partial<Pick<Note, 'status' | 'synopsis' | 'tags' | 'aliases'>>
/** `request` has § in place of the note's name. */
type Reader = (asked: Asked, note: Note, request: string) => Fields | undefined

const drops = (request: string): boolean =>
  cues.removes(request) || /\b(?:drop|no longer|stop)\b/i.test(request)

const status: Reader = (asked, note, request) => {
  const words = cues
    .wordsOf(request.replace(/\b(?:done|finished) revising\b/i, 'revised'))
    .replace(/ (?:not|from|instead of|no longer|longer)(?: an?)? (?:draft|revised|final) /g, ' ')
  const said = noteStatuses.findLast(
    (each) =>
      new RegExp(` ${each} (?!(?:line|sentence|paragraph|scene|chapter|word|an?|the) (?!.*status))`).test(
        words,
      ) &&
      (each !== note.status || !noteStatuses.some((other) => other !== each && words.includes(` ${other} `))),
  )
  if (!said || /^ draft /.test(cues.wordsOf(asked.order))) return undefined
  const isPredicate =
    asked.all().includes(note) &&
    new RegExp(
      `(?:^|[,.;] )(?:(?:the )?§|this|it)(?: scene| chapter| one| note)?(?:['’]?s| is| counts as| (?:goes |is )?(?:back|down|up) to| ?=)(?: now| a)? ${said}(?: now)?\\W*$`,
      'i',
    ).test(unprefaced(request))
  const isCued = isPredicate || / (?:status|mark|flag|(?:put|set) (?:\w+ )?down as) /.test(words)
  return isCued ||
    asked.unexplained(/^(?:draft|revised|final|bump|move|done|finished|revising|call|consider|happy|ready)$/)
      .length === 0
    ? { status: said }
    : undefined
}

const synopsis: Reader = ({ message, order, story }, note) => {
  if (!/\b(?:synopsis|summary|blurb|logline)\b/i.test(order)) return undefined
  const quoted = quotedIn(message).findLast((words) => notesNamed(story, words).length === 0)
  const words =
    afterColon(message) ??
    quoted ??
    /\b(?:synopsis|summary)\b.*? (?:to|is|be|say|read)(?: say| read)? (?!be )(\p{Lu}.+)$/su.exec(message)?.[1]
  const kept = /^(?:add|append)\b.*\bto (?:the|its|this|.*['’]s) (?:synopsis|summary)/i.test(order)
    ? note.synopsis
    : ''
  return words ? { synopsis: `${kept} ${words.replace(/^["“]([^"“”]*)["”]\.?$/, '$1')}`.trim() } : undefined
}

function listed(had: readonly string[], said: readonly string[], request: string): string[] {
  const isSaid = (name: string): boolean => cues.wordsOf(request).includes(cues.wordsOf(name))
  if (drops(request)) return had.filter((name) => !isSaid(name))
  return [...had, ...said.filter((name) => !had.some((each) => nameKey(each) === nameKey(name)))]
}

const tags: Reader = (asked, note, request) => {
  if (!/\b(?:un)?tag(?:s|ged)?\b|(?:^| )#\p{L}/iu.test(request) || /\b(?:dialogue|speech) tag/i.test(request))
    return undefined
  const setApart = [...quotedIn(request), ...(request.match(/(?<=(?:^| )#)[\p{L}\p{N}_-]+/gu) ?? [])]
  const quoted =
    setApart.length > 0
      ? setApart
      : (/(?<=\b(?:add|give \S+(?: scene| chapter| one)?|stick|put|slap|gets?|needs|remove|drop|lose|take) (?:an?|the) )(?!new )[\p{L}-]+(?= tag\b)/iu.exec(
          request,
        ) ?? [])
  const rest = asked.unexplained(/^(?:(?:un)?tag(?:s|ged)?|give|label|stick|drop|remove|take|off|gets|can)$/)
  const phrase =
    /\b(?:tag(?:s|ged)?(?: \S+){0,3}? (?:as|with)|tags?:|tagged) ([^§.?]+?)(?: (?:to|on|for|so) .*)?[.?]?$/i.exec(
      request,
    )?.[1]
  const said =
    quoted.length > 0
      ? quoted
      : phrase
        ? bare(phrase).split(/,\s*(?:and )?| and | \+ /)
        : rest.length <= 3
          ? rest
          : []
  return said.length > 0
    ? {
        tags: listed(
          note.tags,
          said.map((tag) => tag.replace(/^#/, '')),
          request,
        ),
      }
    : undefined
}

const aliases: Reader = (asked, note, request) => {
  if (
    request.search(cues.everywhere) >= 0 ||
    !/\b(?:alias(?:es)?|nicknames?d?|also (?:known as|called)|goes by|aka|(?:another|other) names?)\b/i.test(
      request,
    )
  )
    return undefined
  const name = newNameIn(asked, request) ?? /\b(?:alias|nickname) (?!for|to|is)(\S+)/i.exec(request)?.[1]
  const unwanted = /\b(?:but|,) not (.+)/i.exec(asked.message)?.[1]
  if (drops(request) || (unwanted && /\bkeeps?\b/i.test(request))) {
    // The note may be named by one of the aliases that it is to keep.
    const said = (unwanted ?? (quotedIn(asked.message).join(' ') || asked.message)).replace(
      /\S+['’]s (?=alias|nick)|\b(?:from|for|of|on|off) (?!the (?:alias|nick))[^"“]*$/gi,
      ' ',
    )
    const words = cues.wordsOf(said).replace(cues.wordsOf(note.title), ' ')
    const [longest] = note.aliases
      .filter((alias) => words.includes(cues.wordsOf(alias)))
      .sort((a, b) => b.length - a.length)
    return longest === undefined ? undefined : { aliases: note.aliases.filter((alias) => alias !== longest) }
  }
  return name ? { aliases: listed(note.aliases, [name], request) } : undefined
}

const ofSeveral =
  /§(?:,| and| &) (?:the )?§|\b(?:all|every|each|both)(?: of)?(?: the| my)? (?:scene|chapter|note|character)/i

export const commonField: Recogniser = (asked): Change | undefined => {
  // A name inside a quotation, or inside a synopsis that is dictated, is not the note meant.
  const lead = asked.message.replace(/["“][^"“”]*["”]|(?<=\b(?:synopsis|summary)\b[^:]*):.*/gis, ' ')
  const named = namedIn(asked.story, lead, asked.open).flatMap(({ note }) =>
    asked.all().includes(note) ? note : [],
  )
  const isOfPerson = /\b(?:alias|nickname|goes by|aka|known as)/i.test(asked.message)
  const [note] = [
    ...(isOfPerson ? named : []),
    ...asked.pointed,
    ...named,
    ...asked.mentioned,
    ...(asked.open ? [asked.open] : []),
  ]
  if (!note) return undefined
  const request = asked.masked([note])
  for (const read of [synopsis, tags, aliases, status]) {
    const fields = read(asked, note, request)
    // “Tom goes by Ash” is not about the open chapter.
    if (fields?.aliases && isManuscript(note) && !asked.all().includes(note)) return undefined
    // Nor is “Tom’s inn needs a new synopsis”.
    if (
      fields?.synopsis &&
      new RegExp(`§['’]s (?!(?:\\w+ )?(?:synopsis|summary|blurb|logline|${noteWords})\\b)`).test(
        orderIn(request),
      )
    )
      return whichNote
    if (fields && !asked.all().includes(note) && /\p{Lu}\p{Ll}{3,}(?<!That|Here|There)['’]s /u.test(lead))
      return whichNote
    if (fields && (fields.tags ?? fields.status) && ofSeveral.test(orderIn(asked.masked()))) return oneAtATime
    if (fields) return settled('update_note', { note: asked.name(note), ...fields })
  }
  return undefined
}
