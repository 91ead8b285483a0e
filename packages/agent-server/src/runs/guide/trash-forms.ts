import { noteKinds, type Note } from '@inkwarden/protocol'
import { oneAtATime, type Asked, type Change, type Recogniser } from './asked.js'
import * as cues from './cues.js'
import { tellingWords } from './finding/ranking.js'
import { prompts } from './prompts.js'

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
