import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from 'd3-force'
import type { Point, Tie } from '../graph/board'

type Body = SimulationNodeDatum & { id: string }

/** The map is laid out in a space this much taller, since names are wider than they are high. */
const stretch = 1.35
const steps = 160

/** A place for every id: the one it has in `fixed`, or else one near those it is tied to. Always the same one. */
export function layOut(
  ids: readonly string[],
  ties: readonly Pick<Tie, 'from' | 'to'>[],
  fixed: ReadonlyMap<string, Point>,
): Map<string, Point> {
  const bodies = ids.map((id): Body => {
    const place = fixed.get(id)
    return place ? { id, fx: place.x, fy: place.y * stretch } : { id }
  })
  if (ids.some((id) => !fixed.has(id))) {
    const links = ties.map(({ from, to }) => ({ source: from, target: to }))
    forceSimulation(bodies)
      .stop()
      .alphaDecay(1 - 0.001 ** (1 / steps))
      .force(
        'ties',
        forceLink<Body, (typeof links)[number]>(links)
          .id(({ id }) => id)
          .distance(280),
      )
      .force('apart', forceManyBody().strength(-1_400))
      .force('room', forceCollide(100))
      .force('x', forceX().strength(0.06))
      .force('y', forceY().strength(0.06))
      .tick(steps)
  }
  return new Map(
    bodies.map(({ id, x = 0, y = 0 }) => [
      id,
      fixed.get(id) ?? { x: Math.round(x), y: Math.round(y / stretch) },
    ]),
  )
}
