import { estimateTokens } from '@inkwarden/agent-client'
import type { Match, Source } from './ranking.js'

export interface Excerpt<Of extends Source> {
  source: Of
  text: string
}

/** Of one source's clauses, by their numbers, both ends included. */
interface Stretch<Of extends Source> {
  source: Of
  from: number
  to: number
}

/** A match grows to about this many characters: enough to hold a fact along with whom it is about. */
const characters = 350
/** In tokens: the title that an excerpt is shown under, and the least that is worth filling. */
const [heading, fewest] = [6, 30]

const textOf = ({ source, from, to }: Stretch<Source>): string =>
  source.clauses
    .slice(from, to + 1)
    .map(({ text }) => text)
    .join(' ')

/** Two that meet are read better as one, in the order of the text. It takes the place of the earlier. */
function joined<Of extends Source>(stretches: readonly Stretch<Of>[], added: Stretch<Of>): Stretch<Of>[] {
  const meeting = stretches.filter(
    ({ source, from, to }) => source === added.source && (to + 1 === added.from || from - 1 === added.to),
  )
  const whole = {
    source: added.source,
    from: Math.min(added.from, ...meeting.map(({ from }) => from)),
    to: Math.max(added.to, ...meeting.map(({ to }) => to)),
  }
  return meeting.length === 0
    ? [...stretches, added]
    : stretches.flatMap((each) => (each === meeting[0] ? whole : meeting.includes(each) ? [] : each))
}

/** Cuts matches out of their sources, each with some of its surroundings, and gives no clause twice. */
export class Excerpts<Of extends Source> {
  readonly #taken = new Map<Of, Set<number>>()

  /** The best of `found` that have not been given, as many as fit. */
  take(found: readonly Match<Of>[], tokens: number): Excerpt<Of>[] {
    let stretches: Stretch<Of>[] = []
    let left = tokens
    for (const match of found) {
      if (left < fewest) break
      const taken = this.#taken.get(match.source) ?? new Set()
      if (taken.has(match.at)) continue
      const stretch = around(match, found, taken)
      const cost = estimateTokens(textOf(stretch))
      if (cost > left) continue
      for (let at = stretch.from; at <= stretch.to; at++) taken.add(at)
      this.#taken.set(match.source, taken)
      left -= cost + heading
      stretches = joined(stretches, stretch)
    }
    return stretches.map((stretch) => ({ source: stretch.source, text: textOf(stretch) }))
  }
}

function around<Of extends Source>(
  { source, at }: Match<Of>,
  found: readonly Match<Of>[],
  taken: ReadonlySet<number>,
): Stretch<Of> {
  const { clauses } = source
  const scoreAt = (place: number): number =>
    found.find((each) => each.source === source && each.at === place)?.score ?? 0
  let [from, to, length] = [at, at, clauses[at]!.text.length]
  for (;;) {
    // Of equals, the next clause is taken: an answer follows its question.
    const [next] = [to + 1, from - 1]
      .filter(
        (place) =>
          clauses[place] && !taken.has(place) && length + clauses[place].text.length / 2 < characters,
      )
      .sort((a, b) => scoreAt(b) - scoreAt(a))
    if (next === undefined) return { source, from, to }
    ;[from, to, length] = [Math.min(from, next), Math.max(to, next), length + clauses[next]!.text.length]
  }
}
