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

type Ends = Pick<Tie, 'from' | 'to'>
type Places = ReadonlyMap<string, Point>
type Body = SimulationNodeDatum & { id: string }

/** The map is laid out in a space this much taller, since names are wider than they are high. */
const stretch = 1.35
const steps = 120
/** A small map is laid out several times, and the least tangled is kept. This bounds notes times tries. */
const effort = 240

/** A place for every id: the one it has in `fixed`, or else one near those it is tied to. Always the same one. */
export function layOut(ids: readonly string[], ties: readonly Ends[], fixed: Places): Places {
  if (ids.every((id) => fixed.has(id))) return fixed
  const tries = Math.min(24, Math.floor(effort / ids.length))
  let best = simulate(ids, ties, fixed, 0)
  let least = tries > 1 ? tangles(best, ties) : 0
  for (let turn = 1; turn < tries && least > 0; turn++) {
    const places = simulate(ids, ties, fixed, turn)
    const found = tangles(places, ties)
    if (found < least) [best, least] = [places, found]
  }
  return best
}

function simulate(ids: readonly string[], ties: readonly Ends[], fixed: Places, turn: number): Places {
  const bodies = ids.map((id, index): Body => {
    const place = fixed.get(id)
    // A spiral, wound differently at each turn.
    const [radius, angle] = [90 * Math.sqrt(index + 1), index * (2.4 + turn * 0.77)]
    return place
      ? { id, fx: place.x, fy: place.y * stretch }
      : { id, x: radius * Math.cos(angle), y: radius * Math.sin(angle) }
  })
  const links = ties.map(({ from, to }) => ({ source: from, target: to }))
  forceSimulation(bodies)
    .stop()
    .alphaDecay(1 - 0.002 ** (1 / steps))
    .force(
      'ties',
      forceLink<Body, (typeof links)[number]>(links)
        .id(({ id }) => id)
        .distance(300),
    )
    .force('apart', forceManyBody().strength(-2_200))
    .force('room', forceCollide(120))
    .force('x', forceX().strength(0.07))
    .force('y', forceY().strength(0.07))
    .tick(steps)
  return new Map(
    bodies.map(({ id, x = 0, y = 0 }) => [
      id,
      fixed.get(id) ?? { x: Math.round(x), y: Math.round(y / stretch) },
    ]),
  )
}

const side = (a: Point, b: Point, c: Point): number => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)

/** Counts lines that cross, and three times over those that pass behind a note, which would seem to end there. */
export function tangles(places: Places, ties: readonly Ends[]): number {
  const lines = ties.map(({ from, to }) => [places.get(from), places.get(to)] as [Point, Point])
  let found = 0
  for (const [index, [a, b]] of lines.entries()) {
    const length = Math.hypot(b.x - a.x, b.y - a.y)
    for (const [c, d] of lines.slice(0, index))
      if (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0) found++
    for (const c of places.values()) {
      const between = (c.x - a.x) * (c.x - b.x) + (c.y - a.y) * (c.y - b.y) < 0
      if (between && Math.abs(side(a, b, c)) < 70 * length) found += 3
    }
  }
  return found
}
