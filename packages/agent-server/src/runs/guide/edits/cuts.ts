import { cuts } from '../cues.js'
import { partsOf } from '../english/forms.js'
import type { Place } from './places.js'
import type { Swap } from './swaps.js'
import { spliced, tokensOf } from './tokens.js'

const mostPlaces = 6
const scoreOf = ({ fit }: Place): number => 4 + 2 * fit

/** It is quoted along with a neighbour, so that no space is left over. One that opens or closes a speech cannot go alone. */
export function withoutSentence(place: Place): Swap[] {
  const { previous, text, next } = place
  const isWhole = /^\P{Ll}.*[.!?…][”"’]?$/su.test(text) && (text.match(/["“”]/g)?.length ?? 0) % 2 === 0
  const quote = previous ? `${previous} ${text}` : next ? `${text} ${next}` : text
  return isWhole
    ? [{ place, quote, changed: previous ?? next ?? '', score: scoreOf(place), isFounded: true }]
    : []
}

function withoutAdverb(place: Place): Swap[] {
  return tokensOf(place.text)
    .filter(({ word }) => word.endsWith('ly') && partsOf(word).join() === 'r')
    .map(({ start, end }) => ({
      place,
      changed: spliced(place.text, start, end, ''),
      score: scoreOf(place),
      isFounded: true,
    }))
}

/** The cuts that a request could mean by “the sentence where…” or “the adverb”. Undefined if it asks for no cut. */
export function describedCuts(request: string, places: readonly Place[]): Swap[] | undefined {
  if (!cuts(request) || /\b(?:put|use|replace|instead|make|say)\b/i.test(request)) return undefined
  const likely = places.slice(0, mostPlaces)
  if (/\badverb\b/i.test(request)) return likely.flatMap(withoutAdverb)
  const isSentence =
    /\b(?:the|that|this)(?: \w+)? (?:sentence|line)\b/i.test(request) &&
    !/\b(?:from|in|of) (?:the|that|this)(?: \w+)? (?:sentence|line)\b/i.test(request)
  // A sentence that cannot go alone must not leave the cut to the next likeliest.
  return isSentence && likely[0] && withoutSentence(likely[0]).length > 0
    ? likely.flatMap(withoutSentence)
    : []
}
