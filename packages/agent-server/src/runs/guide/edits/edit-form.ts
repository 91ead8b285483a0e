import type { GuideLeave } from '@inkwarden/protocol/run'
import { orderIn, schemaOf, settled, text, type Asked, type Change, type Recogniser } from '../asked.js'
import * as cues from '../cues.js'
import { partsOf } from '../english/forms.js'
import { isWord, respellings } from '../english/spelling.js'
import { foldedWords } from '../finding/corpus.js'
import { isOrder, wishes } from '../mood.js'
import { within } from '../passages.js'
import { prompts } from '../prompts.js'
import { numberPattern, quotedIn } from '../values.js'
import { describedCuts } from './cuts.js'
import { literalSwaps, speaksOfMarks } from './literal.js'
import { placesFor, variedFirst, type Place } from './places.js'
import { pointedEdit } from './pointed.js'
import { swapsFor, type Swap } from './swaps.js'

/** For the passages after the likeliest. */
const others = { most: 4, tokens: 200 }
/** A swap stands out if it scores this much, and leads every other by this much. */
const margins = { score: 5.4, lead: 0.2 }

function leaveOf({ message, order, selected }: Asked): GuideLeave | undefined {
  // A typo that is quoted is one slip away from what was meant.
  const misspelt = /\b(?:typo|spelling|misspel+\w*)\b/i.test(message)
    ? quotedIn(message).flatMap(foldedWords)
    : []
  if (
    selected.length > 0 ||
    (cues.leavesWording(message) && misspelt.length === 0) ||
    !cues.isEnglish(message)
  )
    return undefined
  const words = message.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  // The verb that gives the order is not a word for the text.
  const isOrdering = (word: string, at: number): boolean => at === 0 && isOrder(word)
  const meant = words.flatMap((word, at) =>
    isOrdering(word, at)
      ? []
      : [word, ...(isWord(word) && !misspelt.includes(word) ? [] : respellings(word).filter(isWord))],
  )
  return {
    words: meant,
    adjectives: meant.filter((word) => partsOf(word).join() === 'a'),
    cuts: cues.cuts(message),
    onlyInserts:
      /^(?:add|append|insert)\b/i.test(order) &&
      !/\b(?:instead|in place|not|rather|replac)/i.test(message) &&
      !cues.cuts(message),
    inserts:
      misspelt.length > 0 || /["“]|\b(?:add|insert|put|slip|stick|missing|also|too|as well)\b/i.test(message),
  }
}

const isSure = ([best, next]: readonly Swap[]): boolean =>
  best !== undefined &&
  best.isFounded &&
  best.score >= margins.score &&
  best.score - (next?.score ?? 0) >= margins.lead

/** No swap is guessed at for quoted words that the text lacks, an order of another kind, a sum, or how someone should be. */
const unguessed = [
  /^(?:change|replace) … (?:to|with) …\W*$/i,
  /^(?:append|link|copy|duplicate)\b|^add\b.* to (?:the )?§/i,
  /[>→]/,
  new RegExp(`${numberPattern} (?:\\w+ )?(?:too|more|fewer|less|earlier|later)\\b`, 'i'),
  /^§ should be \p{Ll}+ (?:here|in this \w+)\W*$/u,
]

function swapsOf(asked: Asked, places: readonly Place[]): Swap[] {
  if (!asked.isBrief) return []
  // What is to be left alone is neither the old words nor the new, and nor is a closing aside.
  const request = asked.unplaced.replace(
    /,? but (?:not|leave|keep) [^"“”]*$| \(\w+ (?:it|that|this)\b[^"“”()]*\)\W*$/i,
    '',
  )
  if (/^swap … and …/i.test(asked.order)) return []
  const spelt = literalSwaps(request, places) ?? describedCuts(request, places)
  if (spelt) return spelt.map((swap) => ({ ...swap, isSpelt: true }))
  if (speaksOfMarks(request) || unguessed.some((cue) => cue.test(orderIn(asked.masked())))) return []
  return cues.leavesWording(request) || cues.composes(request) || !cues.isEnglish(request)
    ? []
    : swapsFor(request, places)
}

/** An edit that the request spells out, or else a form in which the model quotes one of the likeliest clauses. */
export const edit = async (asked: Asked): Promise<Change> => (await pointedEdit(asked)) ?? editByWords(asked)

async function editByWords(asked: Asked): Promise<Change> {
  const { message, selected } = asked
  const isPlaced =
    selected.length > 0 || /["“]|\b(?:sentence|line|word|typo|spelling|misspel+\w*)\b/i.test(message)
  const places = await placesFor(asked)
  const swaps = swapsOf(asked, places)
  const where = ({ note }: Place): { note: string } => ({ note: asked.name(note) })
  const sure = isSure(swaps) ? swaps[0] : undefined
  const guess = sure && { ...where(sure.place), find: sure.quote ?? sure.place.text, replace: sure.changed }
  if (guess && sure.isSpelt) {
    await asked.quoting(sure.place.note)
    return settled('edit_text', guess)
  }
  if (cues.leavesWording(message) && !isPlaced) return 'Select the passage to reword, or quote it.'
  const best = [...new Set([...swaps.slice(0, 2).map(({ place }) => place), ...variedFirst(places)])]
  const passages = [...best.slice(0, 1), ...within(best.slice(1, 1 + others.most), others.tokens)]
  if (passages.length === 0)
    return 'I could not find the words to change. Open the note they are in, or select them.'
  return {
    tool: 'edit_text',
    prompt: prompts.edit(message, await asked.marked(passages.map((each) => each.text).join('\n'), passages)),
    schema: schemaOf({ find: text, replace: text }),
    fixed: {},
    passages: passages.map((passage) => ({ text: passage.text, arguments: where(passage) })),
    leave: leaveOf(asked),
    guess,
  }
}

const editing = /^(?:change|replace|swap|fix|correct|edit|re(?:word|write|phrase)|tighten|shorten)\b/i

/** An edit that the server can work out, of a request that plainly wants something changed, or any edit that is ordered as one. */
export const plainEdit: Recogniser = async (asked) => {
  const { message, order, unplaced } = asked
  if (!wishes(message) || cues.speaksOfProject(unplaced)) return undefined
  const pointed = await pointedEdit(asked)
  if (pointed) return pointed
  const form = await editByWords(asked)
  const isOrdered = editing.test(order) && !cues.speaksOfNames(order)
  return typeof form === 'object' && (!form.passages || form.guess || isOrdered) ? form : undefined
}
