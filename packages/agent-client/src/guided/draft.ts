import type { GuideDraft, GuideForm } from '@inkwarden/protocol/run'
import type { Asker } from './asker.js'
import type { Call } from './fill.js'
import { sentencesOf, withoutCopies, wordsOf } from './support.js'

/** A weak model keeps its thread for about this many words. */
const partWords = 300
/** Within the loop's cap on turns in any mode that writes. */
const mostParts = 24
const mostSubjects = 12
const endingCharacters = 600
/** At temperature 0 a long text falls into loops. */
const temperature = 0.7
/** A draft that has this share of its length is finished. A short one is whatever its one part came to. */
const enough = 0.9

/** How far a draft has got. */
export interface Drafted {
  /** What each part is to tell. */
  subjects: string[]
  /** The next of them. */
  at: number
}

const countOf = (text: string): number => wordsOf(text.replace(/['’]/g, '')).length

/** Without a chat model's opening remark and headings, an unfinished last sentence, or what runs far over. */
function tidied(text: string, cutOff: boolean | undefined, most: number): string {
  const prose = text
    .replace(/^\s*(?:sure|certainly|of course|here(?: is| are|['’]s))\b.*:\s*\n/i, '')
    .replace(/^(?:#+ .*|\*\*.*\*\*|(?:chapter|part|scene) \d+(?::.*)?)$/gim, '')
  const sentences = sentencesOf(prose)
  if (cutOff) sentences.pop()
  let words = 0
  return sentences.filter((sentence, at) => (words += countOf(sentence)) <= most || at === 0).join('')
}

/** In the quotes of the text before it, which a new note cannot supply, and with a blank line between paragraphs. */
function matching(text: string, before: string): string {
  const paragraphs = text.replace(/\s*\n\s*/g, '\n\n')
  if (!/[“’]/.test(before)) return paragraphs
  return paragraphs
    .replace(/(?<=^|[\s(])"/g, '“')
    .replace(/"/g, '”')
    .replace(/(?<=^|[\s(“])'/g, '‘')
    .replace(/'/g, '’')
}

async function subjectsOf(asker: Asker, prompt: string, { plan, words }: GuideDraft): Promise<string[]> {
  if (plan === undefined) return []
  const count = Math.min(mostSubjects, Math.ceil(words / partWords))
  const parts = { type: 'array', items: { type: 'string' }, minItems: count, maxItems: count }
  const schema = { type: 'object', properties: { parts }, required: ['parts'] }
  const given = (await asker.json(prompt + plan, schema, 60 * count))?.parts
  const subjects = Array.isArray(given) ? given.map((each) => String(each).trim()) : []
  return [...new Set(subjects)].filter((each) => each && !asker.shownWith('').includes(each))
}

/** The call that saves a draft's next part. Undefined when it is long enough, or the model has nothing new. */
export async function nextPart(
  asker: Asker,
  request: string,
  form: GuideForm & { draft: GuideDraft },
  saved: readonly Call[],
  drafted?: Drafted,
): Promise<{ call: Call; drafted: Drafted } | undefined> {
  const { draft, prompt } = form
  const written = saved.map((call) => String(call.arguments.text)).join('\n\n')
  const left = draft.words - countOf(written)
  const [first] = saved
  const isLong = draft.plan !== undefined
  if (first && (!isLong || left < draft.words * (1 - enough) || saved.length >= mostParts)) return undefined

  const subjects = drafted?.subjects ?? (await subjectsOf(asker, prompt, draft))
  const ending = written ? written.slice(-endingCharacters).replace(/^\S*\s/, '') : draft.ending
  const words = Math.min(left, partWords)
  // A part that is all repeats gets one more try, on the next subject.
  const from = drafted?.at ?? 0
  for (let at = from; at < from + (subjects.length > 0 ? 2 : 1); at++) {
    // A subject is told at greater length if the parts come out short, so that the last one still ends the draft.
    const reached = Math.floor((1 - left / draft.words) * subjects.length) + at - from
    const subject = subjects[Math.min(at, reached + 1, subjects.length - 1)] ?? request
    const values: Record<string, string> = { ending, words: String(words), subject }
    const asked = prompt + draft.part.replace(/\{(\w+)\}/g, (_, name: string) => values[name] ?? '')
    const reply = await asker.words(asked, 2 * words + 40, temperature)
    asker.retract()
    const prose = matching(tidied(reply.text, reply.cutOff, 2 * words), prompt + draft.ending)
    const text = withoutCopies(prose, `${asker.shownWith(asked)}\n${written}`, request).replace(
      /\s*\n\s*/g,
      '\n\n',
    )
    if (!text) continue
    const progress = { subjects, at: at + 1 }
    if (first) {
      const { next } = draft
      const where = next ? { [next.argument]: first.arguments[next.from] } : first.arguments
      return { call: { name: next?.tool ?? first.name, arguments: { ...where, text } }, drafted: progress }
    }
    const given = await asker.json(draft.naming ?? prompt, form.schema, 60)
    return (
      given && { call: { name: form.tool, arguments: { ...given, ...form.fixed, text } }, drafted: progress }
    )
  }
  return undefined
}

/** What to add to the account of a draft that has ended well short. */
export function shortfall({ words, plan }: GuideDraft, saved: readonly Call[]): string {
  const count = saved.reduce((sum, call) => sum + countOf(String(call.arguments.text)), 0)
  return plan !== undefined && count < words * enough
    ? ` The model stopped at about ${count} of the ${words} words.`
    : ''
}
