import type { Point, Tie } from '../../views/graph/board'
import { bowsOf, curveBetween } from '../../views/graph/curves'
import { Floor, pitch, sceneSize } from './layout'

type Route = Required<Pick<Tie, 'bow' | 'along'>>
type Edge = Pick<Tie, 'id' | 'from' | 'to'> & { label?: string; condition?: string }

const labelSize = { x: 112, y: 34 }

/** The least bow that takes an edge round the scenes in its way, as far as a few points along it can tell. */
function detour(floor: Floor, a: Point, b: Point): number {
  const [dx, dy] = [b.x - a.x, b.y - a.y]
  const length = Math.hypot(dx, dy)
  const steps = Math.min(8, Math.round(length / pitch.y))
  const isClear = (bow: number): boolean =>
    Array.from({ length: Math.max(0, steps - 1) }, (_, at) => (at + 1) / steps).every((share) => {
      const lean = (2 * share * (1 - share) * bow) / length
      return !floor.isTaken({ x: a.x + dx * share + dy * lean, y: a.y + dy * share - dx * lean }, -40)
    })
  return [0, 1.5, -1.5, 3, -3].map((columns) => columns * pitch.x).find(isClear) ?? 0
}

/** How each edge bows and where its label stands, so that where there is room no label covers a scene or another. */
export function routesOf(edges: readonly Edge[], places: ReadonlyMap<string, Point>): Map<string, Route> {
  const [scenes, labels] = [new Floor(), new Floor(labelSize)]
  for (const place of places.values()) scenes.add(place)
  const bows = bowsOf(edges)
  const boxOf = (id: string) => ({ ...(places.get(id) as Point), width: sceneSize.x, height: sceneSize.y })

  function routeOf({ id, from, to, label, condition }: Edge): Route {
    const [a, b] = [boxOf(from), boxOf(to)]
    const usual = { bow: (bows.get(id) ?? 0) + detour(scenes, a, b), along: 0.5 }
    if (from === to) return { ...usual, bow: usual.bow * 4 }
    if (!label && !condition) return usual
    for (const columns of [0, 1, -1]) {
      const bow = usual.bow + columns * pitch.x * (Math.sign(usual.bow) || 1)
      for (const along of [0.5, 0.7, 0.3, 0.85, 0.15]) {
        const { x, y } = curveBetween(a, b, bow).at(along)
        const onScene = scenes.isTaken({ x: x - sceneSize.x / 2, y: y - sceneSize.y / 2 }, -16)
        if (onScene || labels.isTaken({ x, y })) continue
        labels.add({ x, y })
        return { bow, along }
      }
    }
    return usual
  }

  return new Map(edges.map((edge) => [edge.id, routeOf(edge)]))
}
