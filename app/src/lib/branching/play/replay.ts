import { advance, limits, startPlay, withValue, type Play, type Script } from '@inkwarden/protocol'
import type { Value } from '@inkwarden/protocol/rules'

/** One stop of a reading, in terms that outlast a change to the story. */
export interface Stop {
  /** The beat that was shown, or else the scene that play had come to the end of. */
  place: string
  /** The choice that led here. */
  edge?: string
  /** The variables that were set by hand here, by name. */
  values: [name: string, value: Value][]
}

export interface Moment extends Stop {
  play: Play
}

export function momentOf(play: Play): Moment {
  return { place: play.at === 'line' ? play.beat : play.scene.id, edge: play.chose?.edge, values: [], play }
}

/** The moments from one to the first that is wanted, if no choice comes between. Lines may go round for ever. */
function stretch(script: Script, first: Moment, wanted: (moment: Moment) => boolean): Moment[] | undefined {
  const moments = [first]
  for (let last = first; !wanted(last); moments.push(last)) {
    if (last.play.at !== 'line' || moments.length > limits.beats) return undefined
    last = momentOf(advance(script, last.play))
  }
  return moments
}

/**
 * Reads a story as it now stands the way that it was read before: the same choices, and on to the same line. New
 * lines on the way count as read. If a choice can no longer be made, the reading is `cut` short of it.
 */
export function replay(
  script: Script,
  from: string | undefined,
  trail: readonly Stop[],
): { moments: Moment[]; cut: boolean } {
  const first = startPlay(script, from)
  if (!first) return { moments: [], cut: false }
  const moments = [momentOf(first)]
  const last = () => moments.at(-1) as Moment
  const goTo = (wanted: (moment: Moment) => boolean): boolean => {
    const found = stretch(script, last(), wanted)
    moments.push(...(found?.slice(1) ?? []))
    return found !== undefined
  }

  let arrived = false
  for (const { place, edge, values } of trail) {
    if (edge) goTo(({ play }) => play.at !== 'line')
    const { play } = last()
    const next = edge || arrived ? advance(script, play, edge) : play
    if (edge && (next === play || play.at === 'line')) return { moments, cut: true }
    if (next !== play) moments.push(momentOf(next))
    arrived = goTo((moment) => moment.place === place)
    for (const [name, value] of values) {
      last().play = withValue(script, last().play, name, value)
      last().values.push([name, value])
    }
  }
  return { moments, cut: false }
}
