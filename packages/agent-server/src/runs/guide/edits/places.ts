import type { Note } from '@inkwarden/protocol'
import type { Asked } from '../asked.js'
import { withoutEditing } from '../cues.js'
import { keyOf } from '../english/forms.js'
import { textsOf, type Indexed } from '../finding/corpus.js'
import { notesInStory } from '../finding/facts.js'
import { ideasOf, matches, tellingWords, type Idea, type Match } from '../finding/ranking.js'

/** A sentence or clause that an edit may be meant for. */
export interface Place {
  note: Note
  text: string
  /** How well it fits the request, beside the best one: from 0 to 1. */
  fit: number
  /** The request's words that it has and few other clauses do, and `end` if it is the end that the request speaks of. */
  clues?: string[]
  /** By key, the words of its note. */
  vocabulary?: ReadonlyMap<string, unknown>
  /** The clauses on either side of it in its paragraph. */
  previous?: string
  next?: string
}

/** What a clause gains for being at the end of its note that the request speaks of. */
const placed = 2
const mostPlaces = 120
/** A word is a clue to a place if no more clauses than this have it. */
const rare = 3
/** A note that a request only describes must fit this much better than the open one. */
const betterElsewhere = 1.3

type Text = Indexed & { note: Note }

const unitAt = /\b(first|opening|last|final|closing) (line|sentence|para)\w*/i
const endOf = /\b(?:at|in|near|towards?) the (?:very )?(start|beginning|opening|top|end|ending|bottom)\b/i

/** From 0 to 1: how near a clause is to where a request says, as in “the last line” or “at the start”. */
function nearnessFor(request: string): ((at: number, count: number) => number) | undefined {
  const [, side, unit] = unitAt.exec(request) ?? endOf.exec(request) ?? []
  if (!side) return undefined
  const fromEnd = /^(?:last|final|closing|end|bottom)/i.test(side)
  const reach = /^[ls]/i.test(unit ?? '') ? 1 : 6
  return (at, count) => Math.exp(-(fromEnd ? count - 1 - at : at) / reach)
}

const describesPlace =
  /\b(?:back (?:in|at|where|when)|(?:earlier|later) (?:scene|chapter)|(?:chapters?|scenes?) (?:back|ago|on|later)|the \w+ (?:scene|chapter)|where \w+ first)\b/i

/** The notes that the request names, or else the open one, or with none open all. */
function notesFor(asked: Asked): Note[] {
  const { scope, open, meant, sheets, story, named, message } = asked
  if (
    scope.length === 0 &&
    sheets.length > 0 &&
    /§(?:['’]s)? (?:character )?(?:sheet|note|page|profile|entry|bio)\b/.test(asked.masked())
  )
    return sheets
  if (scope.length === 0)
    return open ? [...new Set([open, ...sheets])] : [...new Set([...notesInStory(story), ...meant])]
  // A one-word title that is typed without its capital may be just the word.
  const isDoubtful = named.some(
    ({ note, start, end }) =>
      scope.includes(note) &&
      /^\p{Lu}\p{Ll}+$/u.test(note.title) &&
      message.slice(start, end) === note.title.toLowerCase(),
  )
  return open && isDoubtful ? [...new Set([...scope, open])] : scope
}

async function search(
  asked: Asked,
  notes: Note[],
  words: string[],
): Promise<{ sources: Text[]; ideas: Idea[]; matching: Match<Text>[] }> {
  const sources = [...(await textsOf(asked.reading, notes))].map(([note, text]) => ({ ...text, note }))
  const ideas = ideasOf(words, sources)
  return { sources, ideas, matching: matches(sources, ideas, mostPlaces) }
}

/** The note that “back in the supper scene” is about, if it is plainly not the open one. */
async function described(asked: Asked, words: string[]): Promise<Note[] | undefined> {
  const { scope, open, story, message } = asked
  if (!open || scope.length > 0 || !describesPlace.test(message)) return undefined
  const { matching } = await search(asked, story.scenes, words)
  const [best, here] = [matching[0], matching.find(({ source }) => source.note === open)]
  return best && best.score > (here?.score ?? 0) * betterElsewhere ? [best.source.note] : undefined
}

/** Best first. */
export async function placesFor(asked: Asked): Promise<Place[]> {
  if (asked.selected.length > 0) return asked.selected.map(({ note, text }) => ({ note, text, fit: 1 }))
  const words = tellingWords(
    withoutEditing(asked.subject.replace(unitAt, ' ')).replace(/ (?:typos?|spelling)(?= )/g, ''),
  )
  const { sources, ideas, matching } = await search(
    asked,
    (await described(asked, words)) ?? notesFor(asked),
    words,
  )
  const nearness = nearnessFor(asked.message)
  const clues = ideas
    .map(({ word }) => keyOf(word))
    .filter((key) => sources.flatMap(({ places }) => places.get(key) ?? []).length <= rare)
  // The place alone may be all that the request gives.
  const ends =
    nearness && sources.length === 1
      ? sources.flatMap((source) =>
          [...new Set([0, source.clauses.length - 1])].map((at) => ({
            source,
            at,
            score: (matching[0]?.score ?? 1) / 4,
          })),
        )
      : []
  const found = [
    ...matching,
    ...ends.filter(({ source, at }) => source.clauses[at] && !matching.some((each) => each.at === at)),
  ]
    .map((match) => ({
      ...match,
      score: match.score * (1 + (placed - 1) * (nearness?.(match.at, match.source.clauses.length) ?? 0)),
    }))
    .sort((a, b) => b.score - a.score)
  return found.map(({ source: { note, clauses, places: vocabulary }, at, score }) => {
    const [previous, text = '', next] = [at - 1, at, at + 1].map((place) =>
      clauses[place]?.paragraph === clauses[at]!.paragraph ? clauses[place].text : undefined,
    )
    const own = clues.filter((key) => vocabulary.get(key)?.includes(at))
    if (nearness?.(at, clauses.length) === 1) own.push('end')
    return { note, text, clues: own, vocabulary, previous, next, fit: score / found[0]!.score }
  })
}

/** In their order, but first the likeliest, and then each one that has a clue which none before it has. */
export function variedFirst(places: readonly Place[]): Place[] {
  const met = new Set<string>()
  const varied = places.filter(({ clues = [] }, at) => {
    const isNew = at === 0 || clues.some((clue) => !met.has(clue))
    for (const clue of clues) met.add(clue)
    return isNew
  })
  return [...new Set([...varied, ...places])]
}
