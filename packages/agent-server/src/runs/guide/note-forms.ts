import { isManuscript, oneAtATime, settled, whichNote, type Recogniser } from './asked.js'
import * as cues from './cues.js'
import { unprefaced } from './mood.js'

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
