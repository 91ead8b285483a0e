import { noteKinds, type Note, type NoteKind } from '@inkwarden/protocol'
import type { GuidePassage } from '@inkwarden/protocol/run'
import { notesNamed } from '../../story/naming.js'
import {
  isManuscript,
  oneAtATime,
  oneOf,
  schemaOf,
  settled,
  text,
  whichNote,
  type Asked,
  type Change,
  type Recogniser,
} from './asked.js'
import * as cues from './cues.js'
import { holdsOrder, unprefaced } from './mood.js'
import { tellingWords } from './finding/ranking.js'
import { noteWords, type Named } from './named-notes.js'
import { newNameIn } from './new-names.js'
import { prompts } from './prompts.js'
import { asSentence, bare, quotedIn } from './values.js'

const kindWords: Record<string, NoteKind> = {
  ...Object.fromEntries(noteKinds.map((kind) => [kind, kind])),
  place: 'location',
  object: 'prop',
  item: 'prop',
  secret: 'lore',
  person: 'character',
  page: 'note',
}
const kindPattern = `(${Object.keys(kindWords).join('|')})\\b(?! (?:event|card|break|field|title|name|heading|date|synopsis)\\b)`

const creating = new RegExp(
  `(?:(?<!(?:n['’]?t|not|no longer|never) )\\b(?:create|add|make|start|need|want|like|have|set up|open(?: up)?|give me|gimme)(?: me)? (?:an?|another)(?: new| empty| blank)?|\\b(?:add|put|log) .* as an?(?: new)?|^(?:create|add)(?: new)?|^new|^another(?= \\w+(?::|$| [-–—] | called))|\\ba new|\\banother(?= \\w+\\W.*\\b(?:create|add|make) one)) ${kindPattern}`,
  'i',
)

function siblingBefore({ story }: Asked, note: Note): Note | undefined {
  const siblings = story.children(note.parent)
  return siblings[siblings.indexOf(note) - 1]
}

export function create(asked: Asked): Change {
  const { message, order } = asked
  // In “a note for a new character” the last word for a kind is the one meant.
  const said = [...order.matchAll(new RegExp(`\\b${kindPattern}`, 'gi'))].filter(
    ([word]) => creating.test(order) || /^(?:character|location|faction|prop)$/i.test(word),
  )
  const kinds = said.map(([word]) => kindWords[word.toLowerCase()])
  const kind = kinds.find((each) => each !== 'note') ?? kinds[0]
  const before = kind && asked.after('before', kind)
  const after = before ? siblingBefore(asked, before) : asked.after('after', ...(kind ? [kind] : []))
  if (before && !after) return 'I can only create a note after another. Create it, and then move it.'
  const parent = after
    ? undefined
    : asked.after('in|to|under|inside', 'folder', ...(kind === 'scene' ? ['chapter' as const] : []))
  const place = { after: kind && after && asked.name(after), parent: parent && asked.name(parent) }
  const title = newNameIn(asked, asked.masked([before ?? after, parent].flatMap((note) => note ?? [])), {
    loosely: false,
    isLast: kind === 'note' && /^new note: [^,:]*$/i.test(message) && !parent,
  })
  if (
    title &&
    asked.after('like|as|for|about|of')?.kind === kind &&
    notesNamed(asked.story, title).length > 0
  )
    return `There is a note called “${title}” already. Give the new one’s name.`
  if (kind && title && creating.test(order)) {
    const about = /^["”]?(?:[,:]| [-–—]) (\p{L}.*)/u.exec(
      message.slice(message.indexOf(title) + title.length),
    )?.[1]
    const words = about && !holdsOrder(about) && asked.unexplained(/^$/).length > 0 ? bare(about) : ''
    const text = /\s/.test(words) ? asSentence(words) : undefined
    return settled('create_note', { kind, title, text, ...place })
  }
  return {
    tool: 'create_note',
    prompt: prompts.create(message),
    schema: schemaOf({
      kind: oneOf(kind ? [kind] : noteKinds),
      title: text,
      text: { ...text, maxLength: message.length },
    }),
    fixed: place,
    optional: 'text',
    said: ['title'],
  }
}

export const plainCreate: Recogniser = (asked) =>
  creating.test(asked.order) && !/^add a note (?:to|that)\b|\b(?:where|in which)\b/i.test(asked.order)
    ? create(asked)
    : undefined

/** A new title that keeps its chapter's number, and so reads as the name of the chapter and a title. */
function numberedIn({ message, story }: Asked): string | undefined {
  const pattern =
    /\bChapter \d+[.:] \p{Lu}[\p{L}’']*(?: (?:(?:and|of|in|at|on|upon|the|an?) )*\p{Lu}[\p{L}’']*)*/gu
  const isNew = (words: string): boolean => !story.all('note').some(({ title }) => title.startsWith(words))
  const numbered = message.match(pattern)?.findLast(isNew)
  return numbered && (quotedIn(message).find((words) => words.startsWith(numbered)) ?? numbered)
}

/** The note to be renamed: the one that is named ahead of the new title, or else the open one. */
function renamed(asked: Asked): { note?: Note; title?: string } {
  const { message, pointed } = asked
  const [first] = asked.named
  const isLast = /^re(?:name|title)\b/i.test(asked.order)
  const numbered = numberedIn(asked)
  if (numbered) {
    const isOutside = ({ start }: Named): boolean => start !== message.lastIndexOf(numbered)
    return { note: asked.named.find(isOutside)?.note ?? pointed[0] ?? first?.note, title: numbered }
  }
  const own = newNameIn(asked, message, { isLast })
  const start = own === undefined ? Infinity : message.indexOf(own)
  // A new title may hold the name of another note, as “The Mill Road” does.
  const isInTitle = first !== undefined && first.start >= start && first.end <= start + own!.length
  const beside = first && newNameIn(asked, asked.masked([first.note]), { isLast })
  const isOfTitle =
    isInTitle && (pointed.length > 0 || !/^\p{Lu}/u.test(beside ?? '') || own!.includes(beside!))
  if (first && !isOfTitle && (pointed.length === 0 || first.note.kind !== 'character'))
    return { note: first.note, title: beside }
  // “Rename Budd to Mossop” names no note, and does not mean the open one.
  const namesOther =
    /^(?:rename|retitle|call) (?!(?:it|this|(?:the )?(?:current |open )?(?:scene|chapter|note)|to|as)\b)/i.test(
      asked.order,
    )
  return { note: asked.mentioned[0] ?? (namesOther && !isOfTitle ? undefined : asked.open), title: own }
}

/** “Rename Tom’s boat” is not about Tom’s note. */
const isOfPossession = (asked: Asked): boolean =>
  new RegExp(`\\b(?:rename|call) §['’]s (?!(?:character )?(?:${noteWords}|title|name)\\b)`, 'i').test(
    asked.masked(),
  )

/** “The scene where they quarrel” is not the open one, and the title of a note is not guessed at. */
const isOfUnnamed = (asked: Asked, note: Note | undefined): boolean =>
  asked.pointed.length === 0 &&
  /\b(?:scene|chapter) (?:where|in which|with)\b|\b(?:first|last|next|previous|opening|final|the (?!(?:whole|current|open|word)\b)(?:\w+ )?\w+(?<!\b(?:of|for|the|this|my))) (?:scene|chapter)/i.test(
    asked.masked(),
  ) &&
  !(note && asked.all().includes(note) && isManuscript(note))

/** “A new name for the inn” and “call it a wallet” are about something in the story. */
const namesThing = (asked: Asked): boolean =>
  new RegExp(
    `\\bname (?:of|for) (?:the|that|his|her) (?!(?:\\S+ ){0,2}(?:§|(?:${noteWords}|folder)\\b))|\\bcall (?:it|that|him|her|them) (?:an?|his|her) \\p{Ll}`,
    'u',
  ).test(asked.masked())

/** A weak model takes many an edit for a rename. One that quotes the text, and speaks of no title, is an edit. */
export async function rename(asked: Asked, edit: Change): Promise<Change> {
  const { message } = asked
  if (namesThing(asked)) return edit
  const certain = cues.speaksOfNames(message)
  const words = asked.subject.trim().split(' ')
  const quotes = (passage: GuidePassage): boolean =>
    words.some((word, at) => at > 0 && cues.wordsOf(passage.text).includes(` ${words[at - 1]} ${word} `))
  if (!certain && typeof edit !== 'string' && (!edit.passages || edit.guess || edit.passages.some(quotes)))
    return edit
  const note = isOfPossession(asked) ? undefined : renamed(asked).note
  // Of a note that is only open, the request must at least speak.
  const isSpokenOf =
    note && (asked.all().includes(note) || certain || /\b(?:this|it|scene|chapter|note|top)\b/i.test(message))
  if (!note || !isSpokenOf || isOfUnnamed(asked, note))
    return `${whichNote} To change a name in the text, say “everywhere”.`
  const check = certain ? { said: ['title'] } : { dictated: { argument: 'title', otherwise: 'edit' } }
  return asked.aimed(
    [note],
    { title: text },
    { tool: 'update_note', prompt: prompts.rename(message), fixed: {}, ...check },
  )
}

/** “Rename Ash to Elm” makes Tom Ash into Tom Elm, as does “in the title, make Ash into Elm”. */
function fullName(asked: Asked, { id, kind, title }: Note, given: string): string {
  if (/\bin (?:the|its|this \S+) (?:title|heading)\b/i.test(asked.message)) {
    const fresh = given.replace(/^.+? (?:into|to|with|-+>|→) /, '')
    const rest = cues.wordsOf(asked.unplaced.replace(fresh, ' ').replace(/\bin the\b/gi, ' '))
    const [old] = (title.match(/[\p{L}\p{N}’']+/gu) ?? [])
      .flatMap((_, from, words) =>
        words.slice(from).map((_, more) => words.slice(from, from + more + 1).join(' ')),
      )
      .filter(
        (run) => title.includes(run) && tellingWords(run).length > 0 && rest.includes(cues.wordsOf(run)),
      )
      .sort((a, b) => b.length - a.length)
    if (old) return title.replace(old, () => fresh)
  }
  const [number] = /^(?:Chapter|Part) \w+[.:] /.exec(title) ?? []
  if (
    number &&
    !given.startsWith(number) &&
    /\bkeep(?:ing)? (?:the |its )?(?:chapter|part|number)/i.test(asked.message)
  )
    return number + given
  const said = asked.named.find(({ note }) => note.id === id)?.words
  if (kind !== 'character' || /\s/.test(given)) return given
  const parts = title.split(' ')
  const at = parts.findIndex((part) => cues.wordsOf(part) === said)
  return at < 0 ? given : parts.with(at, given).join(' ')
}

const renaming = [
  /\b(?:re(?:nam|titl)(?:ed?|ing)|(?:re)?label|titled?|heading|headed|in the (?:sidebar|binder) as)\b/i,
  /\b(?:call(?:ing)?|name) (?:it|this|(?:the |my )?(?:§|scene|chapter|note))/i,
  /\b(?:this|it|scene|chapter|note|one|canvas)\b.* (?:be|is|is now) (?:called|named|known as)\b/i,
  /§.* (?:be|is|is now) (?:called|named)\b/i,
  /(?:§|\b(?:the|this) (?:scene|chapter))(?: \w+){0,3} (?:go by|(?:listed|known)(?: \w+)? as|gets the name)\b/i,
  /\b(?:new|better|different|rest of (?:the|its)|(?:scene|chapter|note)(?:['’]s)?) name\b/i,
  /\bname (?:of|for) (?:this|the (?:\w+ ){0,2}(?:§|scene|chapter|note)|§)/i,
]

/** “Drop the part in brackets from the title.” */
function unbracketed(asked: Asked): Change | undefined {
  const note = asked.one()
  const title = note?.title.replace(/ ?[[(][^[\]()]*[\])]/, '')
  const isCued =
    cues.cuts(asked.order) && cues.speaksOfNames(asked.order) && /\b(?:bracket|parenthes)/i.test(asked.order)
  return isCued && note && title !== note.title
    ? settled('update_note', { note: asked.name(note), title })
    : undefined
}

export const plainRename: Recogniser = (asked) => unbracketed(asked) ?? retitled(asked)

const retitled: Recogniser = (asked) => {
  const request = unprefaced(asked.masked())
  // What is called something in a chapter is not the chapter.
  const unplaced = request.replace(/\b(?:in|during) (?:the )?(?:§|this (?:scene|chapter))/gi, '')
  const isCued = renaming.some((cue) => cue.test(unplaced))
  if (
    isOfPossession(asked) ||
    namesThing(asked) ||
    (cues.removes(asked.order) && !/\bre(?:nam|titl)|\bcall/i.test(request))
  )
    return undefined
  const isEquated = /^(?:the )?(?:§|this)(?: \w+)? ?(?:-+>|→|=+>?) ?["“]?\p{Lu}/iu.test(request)
  if (!isCued && !isEquated) return undefined
  const { note, title } = renamed(asked)
  // What a character is called in the story is its text, unless the request is plainly about their note.
  const isOfText =
    note?.kind === 'character' &&
    (!/\bre(?:name|title)|\b(?:note|sheet|page|title)\b/i.test(request) ||
      /\b(?:scene|chapter)\b/i.test(request))
  if (isOfUnnamed(asked, note)) return whichNote
  if (
    isOfText ||
    (cues.speaksOfText(asked.order.replace(title ?? '', '')) && !/\bre(?:name|title)/i.test(request))
  )
    return undefined
  if (note && title)
    return settled('update_note', { note: asked.name(note), title: fullName(asked, note, title) })
  return /^re(?:name|title)\b/i.test(request) ? rename(asked, '') : undefined
}

const trashing =
  /^(?:delete|remove|trash|bin|scrap|ditch|drop|cut|cutting|kill|lose|chuck|dump|toss|discard|throw|rid|junk|axe|nuke|erase|rm|del|zap)$/
const aboutTrashing = new RegExp(
  `${trashing.source}|^(?:away|move|send|don|old|called|book|project|binder|done|finished|used|use|point|altogether|completely|entirely|${noteKinds.join('|')})$`,
)

/** A reason may be given in a clause of its own. */
const trashingClauses = (request: string): string[] =>
  request
    .split(/[,;.]| [-–—] | because /)
    .filter((clause) => tellingWords(clause).some((word) => trashing.test(word)))

/** In “it ends better here, bin Thaw”, the open note is only part of the reason. */
function toTrash(asked: Asked): Note[] {
  const words = cues.wordsOf(trashingClauses(asked.message).join(' '))
  const named = asked.named.filter((each) => words.includes(each.words)).map(({ note }) => note)
  return named.length > 0 && !/ (?:this|here) /.test(words) && asked.pointed.length > 0 ? named : asked.meant
}

/** A request that says more than which note is about something in the note, and so is an edit. */
export async function trash(asked: Asked, edit: Change): Promise<Change> {
  const { message } = asked
  const meant = toTrash(asked)
  const isOfText =
    cues.speaksOfText(message) ||
    // In “that alias of Tom is dull, lose it”, the note is not what goes.
    /["“]|(?<!\b(?:rid|all|whole|more)) (?:of|in|from|on) (?:the )?§[^§]* (?:it|that|them)\W*$|\b(?:alias|nickname|tag|field|synopsis|comment|title|heading)/i.test(
      asked.masked(),
    ) ||
    (asked.selected.length > 0 && !/\b(?:note|scene|chapter)\b/i.test(message))
  const clauses = trashingClauses(message)
  const rest = asked
    .unexplained(aboutTrashing)
    .filter((word) => clauses.length === 0 || tellingWords(clauses.join(' ')).includes(word))
  const titles = tellingWords(meant.map(({ title }) => title).join(' '))
  if (
    meant.length > 0 &&
    (cues.isEnglish(asked.masked()) || /\b(?:delete|remove|trash)\b/i.test(message)) &&
    (isOfText ||
      (clauses.length === 0 && !/\b(?:go|need|want)\b/i.test(message)) ||
      rest.some((word) => !titles.includes(word)))
  )
    return edit
  if (meant.length > 1) return oneAtATime
  return asked.aimed(meant, {}, { tool: 'trash_note', prompt: prompts.trash(message), fixed: {} })
}

export const plainTrash: Recogniser = async (asked) => {
  const [note, other] = toTrash(asked)
  const isCued =
    tellingWords(asked.masked()).some((word) => trashing.test(word)) || /\bcan go\b/i.test(asked.order)
  // “Kill Tom” and “drop Tom from this scene” are about the story.
  const isOfStory =
    (asked.all().length > 1 && (asked.meant.includes(note!) || asked.all().length > 2)) ||
    (note?.kind === 'character' &&
      !/\b(?:note|sheet|page|entry|character|trash|bin|delete|get rid)\b/i.test(asked.order))
  const form = isCued && note && !other && !isOfStory ? await trash(asked, '') : ''
  return form || undefined
}

export const move: Recogniser = (asked) => {
  if (!/^(?:move|put)\b/i.test(asked.order) || cues.speaksOfText(asked.order)) return undefined
  const note = asked.after('move|put')
  const opened = asked.after('(?:start|beginning|top) of', 'folder', 'chapter')
  const places = {
    after: asked.after('after|behind'),
    before: asked.after('before|ahead of|in front of') ?? (opened && asked.story.children(opened.id)[0]),
    parent: opened ?? asked.after('into|to|under|inside|in|(?:end|bottom) of', 'folder', 'chapter'),
  }
  const [where, other] = Object.entries(places).find(([, each]) => each && each !== note) ?? []
  if (!note) return undefined
  if (/^move (?:the )?§(?:,| and) (?:the )?§/i.test(unprefaced(asked.masked()))) return oneAtATime
  if (where && other) return settled('move_note', { note: asked.name(note), [where]: asked.name(other) })
  return isManuscript(note) && /^move\b/i.test(asked.order)
    ? 'Say which note it goes before or after, or which chapter or folder it goes into.'
    : undefined
}

export const canon: Recogniser = (asked) => {
  const { message } = asked
  const words = cues.wordsOf(asked.message.replace(/["“][^"“”]*["”]|:\s+\p{Lu}[^]*/gu, ''))
  const statuses = {
    retconned: / retcon/,
    'non-canon': / (?:non ?|(?:not|isn t|isnt|no longer) )canon/,
    speculative: / speculative /,
    canon: / canon(?:ical|i[sz]e)? /,
  }
  const status = Object.entries(statuses).find(([, cue]) => cue.test(words))?.[0]
  if (
    !status ||
    cues.speaksOfText(asked.order) ||
    (/^ (?:change|replace|swap) /.test(words) && asked.meant.length === 0)
  )
    return undefined
  const [lead = '', ...rest] = message.split(/,? (?:because|since|reason:?) |[:,;] | [-–—] /)
  const inLead = asked.named.filter((each) => cues.wordsOf(lead).includes(each.words)).map(({ note }) => note)
  const [note = asked.one(), other] = inLead
  if (!note || other) return whichNote
  const reason = status === 'retconned' ? rest.join(', ').trim() : undefined
  if (reason === '') return 'A retcon needs a reason. Add it after “because”.'
  return settled('set_canon', { note: asked.name(note), canon: status, reason })
}
