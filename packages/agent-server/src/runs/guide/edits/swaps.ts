import { partsOf } from '../english/forms.js'
import { likenesses } from '../english/kin.js'
import { isWord } from '../english/spelling.js'
import type { Place } from './places.js'
import { Trial, type Span } from './trial.js'
import { spliced, tokensOf, type Token } from './tokens.js'
import { wishOf } from './wish.js'

/*
 * “Make the boat red” does not say what red replaces, and “steel rims, not gold” says more than comes in. So every
 * few words of the request are tried in place of every few words of the likely clauses.
 */

export interface Swap {
  place: Place
  /** The clause with the swap made. */
  changed: string
  /** What `changed` takes the place of, if that is more than the clause. */
  quote?: string
  score: number
  /** It rests on more than a guess: the request names the old words, or they are plainly of the new ones' kind. */
  isFounded: boolean
  /** The request spells it out. */
  isSpelt?: boolean
}

const most = { places: 14, characters: 1_000, wished: 60, words: 4, swaps: 12 }

/** Runs of a few tokens, within one phrase, that begin and end with one that `bounds` accepts. */
function spansOf<Each extends Token>(
  tokens: readonly Each[],
  text: string,
  bounds: (token: Each) => boolean,
): Span[] {
  return tokens.flatMap((first, from) => {
    const spans: Span[] = []
    for (let to = from; bounds(first) && to < Math.min(tokens.length, from + most.words); to++) {
      if (/[.,;:!?“”"—]/.test(text.slice(first.start, tokens[to]!.end).replace(/\d,\d/g, ''))) break
      if (bounds(tokens[to]!)) spans.push({ from, to: to + 1 })
    }
    return spans
  })
}

/** As typed, but with the capitals of a name that they replace, and without one that only began a sentence. */
function cased(request: string, fresh: readonly Token[], old: readonly Token[]): string {
  const words = request.slice(fresh[0]!.start, fresh.at(-1)!.end)
  if (old.every(({ isName }) => isName) || old[0]!.family === 'weekday')
    return words.replace(/(?<=^| )\p{Ll}/gu, (letter) => letter.toUpperCase())
  const isOpening = /(?:^|[.!?] )$/.test(request.slice(0, fresh[0]!.start)) && isWord(fresh[0]!.word)
  return isOpening ? words.charAt(0).toLowerCase() + words.slice(1) : words
}

function swapsIn(place: Place, trial: Trial): Swap[] {
  const { request, wish, clause } = trial
  const { text } = place
  const olds = spansOf(clause, text, (token) => token.tells || trial.oldness(token) > 1)
  return spansOf(wish, request, ({ fresh }) => fresh > 0).flatMap((span) => {
    const base = trial.ofFresh(span)
    if (base === undefined) return []
    const fresh = wish.slice(span.from, span.to)
    const replaced = olds.flatMap((old): Swap[] => {
      const { score, isFounded = false } = trial.ofSwap(span, old) ?? {}
      if (score === undefined) return []
      const gone = clause.slice(old.from, old.to)
      const changed = spliced(text, gone[0]!.start, gone.at(-1)!.end, cased(request, fresh, gone))
      return [{ place, changed, score: base + score, isFounded }]
    })
    const inserted = clause.flatMap(({ start }, at): Swap[] => {
      const score = trial.ofInsertion(span, at)
      if (score === undefined) return []
      const changed = spliced(text, start, start, `${request.slice(fresh[0]!.start, fresh.at(-1)!.end)} `)
      return [
        {
          place,
          changed,
          score: base + score,
          isFounded: partsOf(fresh.at(-1)!.word).includes('a') && fresh.every(({ fresh }) => fresh > 0.5),
        },
      ]
    })
    return [...replaced, ...inserted]
  })
}

/** The swaps that a request could mean in the likeliest places, best first, each outcome once. */
export function swapsFor(request: string, places: readonly Place[]): Swap[] {
  const wish = wishOf(request)
  if (wish.length > most.wished) return []
  const { previous, text, next } = places[0] ?? {}
  const setting = new Set(tokensOf([previous, text, next].join(' ')).map(({ key }) => key))
  const alike = likenesses()
  const best = places
    .slice(0, most.places)
    .filter((place) => place.text.length <= most.characters)
    .flatMap((place) => swapsIn(place, new Trial({ request, wish, place, setting, alike })))
    .sort((a, b) => b.score - a.score)
    .slice(0, most.swaps)
  return best.filter(
    (swap) => swap === best.find(({ place, changed }) => place === swap.place && changed === swap.changed),
  )
}
