import { noteKinds, type NoteKind } from '@inkwarden/protocol'
import type { GuidePassage } from '@inkwarden/protocol/run'
import {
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
import { termsOf } from './passages.js'
import { prompts } from './prompts.js'

const kindWords: Record<string, NoteKind> = {
  ...Object.fromEntries(noteKinds.map((kind) => [kind, kind])),
  place: 'location',
  object: 'prop',
  secret: 'lore',
}

const creating = new RegExp(
  `^(?:(?:(?:create|add|make|start|(?:i |we )?need)(?: me)? (?:an?|another)(?: new| empty)?|add .* as an?(?: new)?|(?:create|add)(?: new)?|new) )(${Object.keys(kindWords).join('|')})\\b(?! (?:event|entry|card|break|field)\\b)`,
  'i',
)

export function create(asked: Asked): Change {
  const { message, order } = asked
  const kind = kindWords[creating.exec(order)?.[1]?.toLowerCase() ?? '']
  const after = asked.after('after', ...(kind ? [kind] : []))
  const parent = after
    ? undefined
    : asked.after('in|to|under|inside', 'folder', ...(kind === 'scene' ? ['chapter' as const] : []))
  return {
    tool: 'create_note',
    prompt: prompts.create(message),
    schema: schemaOf({ kind: oneOf(kind ? [kind] : noteKinds), title: text, text }),
    fixed: { after: kind && after && asked.name(after), parent: parent && asked.name(parent) },
    optional: 'text',
    said: ['title'],
  }
}

export const plainCreate: Recogniser = (asked) =>
  creating.test(asked.order) && !/^add a note (?:to|that)\b/i.test(asked.order) ? create(asked) : undefined

/** A weak model takes many an edit for a rename. One that quotes the text, and speaks of no title, is an edit. */
export async function rename(asked: Asked, edit: Change): Promise<Change> {
  const { message, open } = asked
  const certain = cues.speaksOfNames(message)
  const words = asked.subject.trim().split(' ')
  const quotes = (passage: GuidePassage): boolean =>
    words.some((word, at) => at > 0 && cues.wordsOf(passage.text).includes(` ${words[at - 1]} ${word} `))
  if (!certain && typeof edit !== 'string' && edit.passages?.some(quotes)) return edit
  // “Rename Budd to Mossop” names no note, and does not mean the open one.
  const namesOther = /^(?:rename|retitle|call) (?!(?:it|this|the (?:scene|chapter|note)|to|as)\b)/i.test(
    asked.order,
  )
  const [target = namesOther ? undefined : open] = asked.meant
  if (!target) return `${whichNote} To change a name in the text, say “everywhere”.`
  const check = certain ? { said: ['title'] } : { dictated: { argument: 'title', otherwise: 'edit' } }
  return asked.aimed(
    [target],
    { title: text },
    { tool: 'update_note', prompt: prompts.rename(message), fixed: {}, ...check },
  )
}

export const plainRename: Recogniser = (asked) =>
  /^re(?:name|title)\b|^(?:new|change the) title\b|\b(?:scene|chapter(?: \w+)?|note) should be (?:called|titled)\b/i.test(
    asked.order,
  )
    ? rename(asked, '')
    : undefined

const aboutTrashing = new RegExp(
  ` (?:delete|remove|trash|bin|scrap|ditch|drop|cut|kill|lose|chuck|dump|toss|discard|throw|away|get|rid|move|put|send|don|dont|need|want|longer|more|anymore|go|please|whole|entire|old|one|page|sheet|entry|current|open|here|called|${noteKinds.join('|')})(?= )`,
  'g',
)

/** A request that says more than which note is about something in the note, and so is an edit. */
export async function trash(asked: Asked, edit: Change): Promise<Change> {
  const { message, meant } = asked
  const clause = cues.wordsOf(cues.unprefaced(message).split(/[,;]| [-–—] | because /)[0] ?? '')
  const titles = cues.wordsOf(meant.flatMap(({ title, aliases }) => [title, ...aliases]).join(' '))
  const rest = termsOf(clause.replace(aboutTrashing, '')).filter((term) => term.find(titles).length === 0)
  if (meant.length > 0 && rest.length > 0 && cues.isEnglish(message)) return edit
  return asked.aimed(meant, {}, { tool: 'trash_note', prompt: prompts.trash(message), fixed: {} })
}

export const move: Recogniser = (asked) => {
  if (!/^(?:move|put)\b/i.test(asked.order) || cues.speaksOfText(asked.order)) return undefined
  const note = asked.after('move|put')
  const places = {
    after: asked.after('after|behind'),
    before: asked.after('before|ahead of|in front of'),
    parent: asked.after('into|to|under|inside|in', 'folder', 'chapter'),
  }
  const [where, other] = Object.entries(places).find(([, each]) => each && each !== note) ?? []
  return note && where && other
    ? settled('move_note', { note: asked.name(note), [where]: asked.name(other) })
    : undefined
}

export const canon: Recogniser = (asked) => {
  const { message } = asked
  const words = cues.wordsOf(asked.order)
  const statuses = {
    retconned: / retcon/,
    'non-canon': / (?:non ?|(?:not|isn t|isnt|no longer) )canon/,
    speculative: / speculative /,
    canon: / canon(?:ical|i[sz]e)? /,
  }
  const status = Object.entries(statuses).find(([, cue]) => cue.test(words))?.[0]
  if (!status || (/^ (?:change|replace|swap) /.test(words) && asked.meant.length === 0)) return undefined
  const [lead = '', ...rest] = message.split(/,? (?:because|since|reason:?) |[:,;] | [-–—] /)
  const inLead = asked.named.filter((each) => cues.wordsOf(lead).includes(each.words)).map(({ note }) => note)
  const [note = asked.one(), other] = inLead
  if (!note || other) return whichNote
  const reason = status === 'retconned' ? rest.join(', ').trim() : undefined
  if (reason === '') return 'A retcon needs a reason. Add it after “because”.'
  return settled('set_canon', { note: asked.name(note), canon: status, reason })
}
