import type { Note } from '@inkwarden/protocol'
import type { GuidePassage } from '@inkwarden/protocol/run'
import { isManuscript, settled, text, whichNote, type Asked, type Change, type Recogniser } from './asked.js'
import * as cues from './cues.js'
import { unprefaced } from './mood.js'
import { tellingWords } from './finding/ranking.js'
import { noteWords, type Named } from './named-notes.js'
import { newNameIn } from './new-names.js'
import { prompts } from './prompts.js'
import { quotedIn } from './values.js'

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
    /^(?:rename|retitle|call) (?!(?:it|this|(?:the )?(?:current |open )?(?:scene|chapter|note)|to|as)\b|-*>|→)/i.test(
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
    `\\bname (?:of|for) (?:the|that|his|her) (?!(?:\\S+ ){0,2}(?:§|(?:${noteWords}|folder)\\b))|\\bcall (?:it|that|him|her|them) (?:an?|his|her) \\p{Ll}|\\ban? (?:\\w+ )?(?:${noteWords}) (?:called|titled|named) \\P{Ll}`,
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
  /(?:§|\b(?:the|this) (?:scene|chapter))(?: \w+){0,4} (?:go by|(?:listed|known)(?: \w+)? as|gets the name)\b/i,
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
  const isCued =
    renaming.some((cue) => cue.test(unplaced)) ||
    (/\binstead\b/i.test(request) && numberedIn(asked) !== undefined)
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
  // A title with nothing to set it apart is for the model to pick out.
  if (
    note &&
    title &&
    (/^\P{Ll}/u.test(title) ||
      /^re(?:name|title)\b/i.test(request) ||
      quotedIn(asked.message).includes(title))
  )
    return settled('update_note', { note: asked.name(note), title: fullName(asked, note, title) })
  return /^re(?:name|title)\b/i.test(request) ? rename(asked, '') : undefined
}
