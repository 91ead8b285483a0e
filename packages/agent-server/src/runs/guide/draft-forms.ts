import { isBrief, type Note } from '@inkwarden/protocol'
import type { GuideDraft } from '@inkwarden/protocol/run'
import { notesNamed } from '../../story/naming.js'
import { countWords } from '../../text/index.js'
import {
  isManuscript,
  oneAtATime,
  sceneKinds,
  schemaOf,
  settled,
  text,
  whichNote,
  type Asked,
  type Change,
  type Recogniser,
} from './asked.js'
import * as cues from './cues.js'
import { tellingWords } from './finding/ranking.js'
import { unprefaced } from './mood.js'
import { namedIn, noteWords } from './named-notes.js'
import { sentences, within } from './passages.js'
import { prompts } from './prompts.js'
import { asSentence, bare, numberOf, numberPattern, quotedIn, titleIn } from './values.js'

const tokens = { brief: 260, cast: 120, ending: 160 }
/** In words, when the request gives no number. */
const lengths = { line: 20, sentence: 20, paragraph: 90, page: 300, scene: 600, chapter: 1_500 }
/** A draft of more words is planned, and written in parts. */
const onePart = 400
/** The most that the loop's turns can hold. */
const longest = 6_000
const wordCount = new RegExp(
  `\\b(?:(\\d[\\d,]*(?:\\.\\d)?) ?(?:(k)(?:[- ]?words?)?|(?:-?ish)?[- ]?(?:words?|wds))|(${numberPattern}|a) (hundred|thousand)[- ]words?)\\b`,
  'i',
)
const writtenAlready = 'An earlier try at this step has written that already.'

function countIn(request: string): number | undefined {
  const [, digits, thousands, spelt, scale] = wordCount.exec(request) ?? []
  if (digits) return Number(digits.replaceAll(',', '')) * (thousands ? 1_000 : 1)
  return spelt ? (numberOf(spelt) ?? 1) * (/^t/i.test(scale!) ? 1_000 : 100) : undefined
}

function lengthIn({ message, order }: Asked, otherwise: number): number {
  const counted = countIn(message)
  if (counted !== undefined) return counted
  const pattern = `\\b(${numberPattern}|an?|another|few|couple of|some)(?: \\w+){0,2}? (line|sentence|paragraph|page)s?\\b`
  const [, count = '', unit] = new RegExp(pattern, 'i').exec(order) ?? []
  if (!unit) return otherwise
  return (
    lengths[unit.toLowerCase() as keyof typeof lengths] * (numberOf(count) ?? (/^an?/i.test(count) ? 1 : 3))
  )
}

/** The brief, who is in it, the job, and the text that it follows, which gives the voice. */
async function drafting(
  asked: Asked,
  follows: Note | undefined,
  words: number,
): Promise<{ prompt: string; draft: GuideDraft }> {
  const { story, reading, message, step } = asked
  const brief = story.children(null).find(isBrief)
  const rules = within(brief ? await sentences(reading, brief) : [], tokens.brief)
  const about = asked.all().filter(({ synopsis, kind }) => synopsis && kind !== 'folder')
  const cast = within(
    about.map((note) => ({ note, text: `${note.title}: ${note.synopsis}` })),
    tokens.cast,
  )
  const ending = within(follows ? (await sentences(reading, follows)).reverse() : [], tokens.ending).reverse()
  const joined = (passages: typeof rules): string => passages.map((each) => each.text).join(' ')
  const known = [rules.length > 0 && `Story brief: ${joined(rules)}`, joined(cast)]
    .filter(Boolean)
    .join('\n\n')
  const isLong = words > onePart
  const background = [
    await asked.marked(known, [...rules, ...cast]),
    step?.background,
    isLong && `The writer asks: ${message}`,
  ]
  return {
    prompt: background.flatMap((part) => (part ? `${part}\n\n` : [])).join(''),
    draft: {
      words: Math.min(words, longest),
      ending: (await asked.marked(joined(ending), ending)) || '(Nothing yet.)',
      part: prompts.part(),
      plan: isLong ? prompts.plan(message) : undefined,
    },
  }
}

/** A name inside the words to be added is part of them. So text goes to the open note unless it is sent elsewhere. */
function targetOf(asked: Asked): Note | undefined {
  const { story, order, open, mentioned, pointed } = asked
  const words = cues.wordsOf(order)
  const isDictated = cues.dictation(asked.message) !== undefined
  const sent = namedIn(story, order, open).find(({ note, words: name }) => {
    if (!asked.all().includes(note)) return false
    // “Walks back to the inn” sends nothing to the inn's note.
    const lead = isManuscript(note)
      ? '(?:^| (?:to|in|into|of|on|for|write|draft|continue|finish|extend|expand))'
      : '^(?: \\S+){0,4}(?<! \\S+s| back) (?:to|into|on)'
    return (
      (isDictated &&
        (isManuscript(note) ||
          new RegExp(`^${name}$| (?:to|in|into|on|onto|of|for|under)(?: the)?${name}`).test(words))) ||
      new RegExp(
        `${lead}(?: the)?(?: note| scene)?${name}|${name}(?:s )?(?:character )?(?:${noteWords}) `,
      ).test(words)
    )
  })
  const quoted = quotedIn(asked.message)
    .flatMap((name) => notesNamed(story, name))
    .find(isManuscript)
  const [only, other] = asked.meant
  // In “add this to Thaw”, “this” is the words.
  if (sent && /^\w+ this (?:to|at|in|on)\b(?!.*\b(?:this|here)\b)/i.test(order)) return sent.note
  return pointed[0] ?? sent?.note ?? quoted ?? mentioned[0] ?? open ?? (other ? undefined : only)
}

async function continued(asked: Asked, target: Note | undefined, usual: number): Promise<Change> {
  if (!target) return whichNote
  // A chapter that is divided into scenes ends with its last one.
  const note = asked.story.below(target.id).findLast((row) => row.note.kind === 'scene')?.note ?? target
  let words = lengthIn(asked, usual)
  if (asked.step?.written.includes(note.id)) {
    words -= countWords((await sentences(asked.reading, note)).map((each) => each.text).join(' '))
    if (words < lengths.paragraph) return writtenAlready
  }
  const fixed = { note: asked.name(note) }
  return { tool: 'write_text', schema: schemaOf({}), fixed, ...(await drafting(asked, note, words)) }
}

const isAnchored = (order: string): boolean =>
  /\b(?:after|before) (?:…|this$|the (?:first|second|third|opening) (?:one|line|sentence|paragraph))|\bbefore the (?:last|final)\b/i.test(
    order,
  )

/** It has the words to add, though it does not set them apart. */
const hasOwnWords =
  /\b(?:(?:those|these|exact) (?:\w+ )?words|verbatim|word for word|the (?:line|sentence) \p{Lu})/u

/** Words for the end of a note: the request's own, a remark for a note about the story, or new prose. */
async function add(asked: Asked): Promise<Change> {
  const target = targetOf(asked)
  const words = cues.dictation(asked.message)
  if (!target) return whichNote
  if (isAnchored(asked.order))
    return 'I can only write at the start or end of a note. To put words in the middle, quote them and the words that they follow.'
  if (words !== undefined && asked.order.includes('… and …')) return oneAtATime
  const where = cues.speaksOfStart(asked.order) ? 'start' : undefined
  if (where && words === undefined) return 'To add words at the start, put them after a colon.'
  const form = { tool: 'write_text', prompt: prompts.add(asked.message) }
  if (words === undefined && hasOwnWords.test(asked.message))
    return 'I could not tell which words to add. Put them in quotes, or after a colon.'
  if (
    words === undefined &&
    isManuscript(target) &&
    !/\b(?:last|final|closing) (?:line|sentence):/i.test(asked.message)
  )
    return continued(asked, target, lengths.paragraph)
  return words === undefined
    ? asked.aimed([target], { text }, { ...form, fixed: {}, prose: 'text' })
    : asked.aimed([target], {}, { ...form, fixed: { text: words, where } })
}

/** A weak model takes other changes for orders to write. A request that asks for no more of the story gets `other`. */
export async function addedOr(asked: Asked, other: Change): Promise<Change> {
  const { message, step } = asked
  const added = await add(asked)
  const isUnasked = !step && cues.isEnglish(message) && !cues.wantsMore(message)
  if (typeof added === 'string' || !isUnasked) return added
  // In “last line: evening post”, the line has a post already.
  const words = tellingWords(/^(?:last|final) \w+: (\p{Ll}.*)/u.exec(message)?.[1] ?? '')
  const line = cues.wordsOf((typeof other === 'object' && other.passages?.[0]?.text) || '')
  return added.draft || words.some((word) => line.includes(` ${word} `)) ? other : added
}

/** Sentences that the request spells out for the end of a note. */
export const dictated: Recogniser = (asked) =>
  cues.dictation(asked.message) !== undefined &&
  /\b(?:add|append|prepend|tack|stick|end|ending|bottom|finish|close|closing|conclude|of its own|after everything|(?:last|final|new|extra|another|more|fresh|own) (?:line|sentence|paragraph))\b/i.test(
    asked.order,
  ) &&
  !/\b(?:change|replace|swap|cut|remove|delete|instead|before|after(?! the (?:last|final)| everything)|should (?:be|say|read))\b/i.test(
    asked.order,
  )
    ? add(asked)
    : undefined

/** “Add to Tom’s note that he cannot swim”: words that are less than a sentence, for a note about the story. */
export const remark: Recogniser = (asked) => {
  const note = asked.named[0]?.note
  if (!note || isManuscript(note)) return undefined
  const lead = `^(?:add|append|put)(?: a note)? (?:to|in|on) (?:the )?§(?:['’]s)?(?: (?:${noteWords}))?(?::| that) (.+)`
  const words = new RegExp(lead, 'is').exec(unprefaced(asked.masked([note])))?.[1]
  return words && settled('write_text', { note: asked.name(note), text: asSentence(bare(words)) })
}

async function begun(asked: Asked, kind: 'scene' | 'chapter', title: string | undefined): Promise<Change> {
  const { story, message } = asked
  const after = asked.after('after|following', ...sceneKinds)
  const parent =
    kind === 'scene' && !after ? asked.after('in|to|for|of|under', 'chapter', 'folder') : undefined
  const before = after ?? parent
  const scenes = before ? asked.withInner([before]).filter((note) => story.isScene(note)) : story.scenes
  const { prompt, draft } = await drafting(asked, scenes.at(-1), lengthIn(asked, lengths[kind]))
  return {
    tool: 'create_note',
    prompt,
    schema: schemaOf(title === undefined ? { title: text } : {}),
    fixed: {
      kind,
      ...(title && { title }),
      after: after && asked.name(after),
      parent: parent && asked.name(parent),
    },
    draft: {
      ...draft,
      naming: prompts.pick(`a short title for the ${kind}`, message),
      next: { tool: 'write_text', argument: 'note', from: 'title' },
    },
  }
}

/** “Next chapter, 3k words” has no verb, but can mean nothing else. */
function wantedKind({ message }: Asked): 'scene' | 'chapter' | undefined {
  const [, kind] =
    /(?:^|\b(?:needs?|wants?|like|as) )(?:an? (?:whole )?)?(?:new|another|further|one more|^next)(?: (?!to|for|of)\w+)? (scene|ch(?:apter)?)\b/i.exec(
      message,
    ) ?? []
  const isWanted =
    kind &&
    (countIn(message) ?? 0) >= lengths.page &&
    !/\b(?:target|goal|aim\w*|cut|trim|split|empty|blank|done|finished|written|wrote|today)\b/i.test(message)
  return isWanted ? (/^s/i.test(kind) ? 'scene' : 'chapter') : undefined
}

/** An order to write: more of a note that exists, or a new scene or chapter. */
export const draft: Recogniser = async (asked) => {
  const { message, order, story } = asked
  const writes =
    /^(?:write(?! down)|draft|continue|carry on|keep (?:going|writing)|extend|finish|describe)\b/i.test(order)
  const makes = /^(?:create|add|start)\b/i.test(order) && /\b(?:write|draft|\d+[- ]?words?)\b/i.test(message)
  const adds =
    /^(?:(?:add|append|(?:i |we )?need|give me)(?: \w+){1,3}|\w+ more|another) (?:para(?:graph)?|line|sentence|passage|page|description)s?\b/i.test(
      order,
    )
  const wanted = writes || makes || adds ? undefined : wantedKind(asked)
  if (wanted) return begun(asked, wanted, titleIn(message))
  if ((!writes && !makes && !adds) || (adds && isAnchored(order))) return undefined
  if (adds || cues.dictation(message) !== undefined) return add(asked)
  const [, kind, number] =
    /^ \w+(?: me| out| up)?(?: an?| the| another)?(?: (?!this |of |to |for |in )\w+){0,3}? (scene|chapter)( \d+)? /.exec(
      cues.wordsOf(order.replace(wordCount, '')),
    ) ?? []
  if (kind !== 'scene' && kind !== 'chapter') {
    const target = targetOf(asked)
    const isWhole = target !== undefined && asked.after('write|draft') === target
    return isWhole ? continued(asked, target, target.targetWords ?? lengths.scene) : add(asked)
  }
  const numbered = number && kind === 'chapter' ? `Chapter${number}` : undefined
  const given =
    titleIn(message) ??
    quotedIn(message).find((words) => words.split(' ').length <= 8 && !/[.!?]$/.test(words))
  const title = numbered && given ? `${numbered}: ${given}` : (numbered ?? given)
  const existing =
    notesNamed(story, numbered ?? given ?? '').find(isManuscript) ?? asked.after(kind, ...sceneKinds)
  if (existing) return continued(asked, existing, existing.targetWords ?? lengths[kind])
  return /^(?:continue|carry|keep|extend|finish|describe)/i.test(order)
    ? add(asked)
    : begun(asked, kind, title)
}
