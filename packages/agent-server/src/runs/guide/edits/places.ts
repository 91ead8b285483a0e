import type { Note } from '@inkwarden/protocol'
import type { Asked } from '../asked.js'
import { withoutEditing } from '../cues.js'
import { textsOf } from '../finding/corpus.js'
import { notesInStory } from '../finding/facts.js'
import { ideasOf, matches, tellingWords } from '../finding/ranking.js'

/** A sentence or clause that an edit may be meant for. */
export interface Place {
  note: Note
  text: string
  /** How well it fits the request, beside the best one: from 0 to 1. */
  fit: number
  /** By key, the words of its note. */
  vocabulary?: ReadonlyMap<string, unknown>
  /** The clauses on either side of it in its paragraph. */
  previous?: string
  next?: string
}

/** What a clause gains for being at the end of its note that the request speaks of. */
const placed = 2
const mostPlaces = 120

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

/** Best first. They are in the notes that the request names, or else the open one, or with none open anywhere. */
export async function placesFor(asked: Asked): Promise<Place[]> {
  const { scope, open, meant, story, selected } = asked
  if (selected.length > 0) return selected.map(({ note, text }) => ({ note, text, fit: 1 }))
  const near = scope.length > 0 ? scope : [...(open ? [open] : []), ...(open ? asked.sheets : meant)]
  const notes = near.length === 0 || (!open && scope.length === 0) ? notesInStory(story) : [...new Set(near)]
  const sources = [...(await textsOf(asked.reading, notes))].map(([note, text]) => ({ ...text, note }))
  const words = tellingWords(
    withoutEditing(asked.subject.replace(unitAt, ' ')).replace(/ (?:typos?|spelling)(?= )/g, ''),
  )
  const nearness = nearnessFor(asked.message)
  const matching = matches(sources, ideasOf(words, sources), mostPlaces)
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
    return { note, text, vocabulary, previous, next, fit: score / found[0]!.score }
  })
}
