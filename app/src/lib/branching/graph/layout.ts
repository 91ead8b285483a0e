import type { Point } from '../../views/graph/board'

/** A scene's box, and the room that each is given, in pixels. */
export const sceneSize = { x: 176, y: 72 }
export const pitch = { x: 256, y: 168 }

export interface Spot {
  id: string
  /** Where someone has put it. */
  at?: Point
  /** The spots that it leads to, in order. */
  next: readonly string[]
}

/** The spots in an order where each comes before all that it leads to, but for the ways back. */
function inOrder(spots: readonly Spot[]): Spot[] {
  const unseen = new Map(spots.map((spot) => [spot.id, spot]))
  const walks = spots.map((root) => {
    const finished: Spot[] = []
    const path = unseen.delete(root.id) ? [{ spot: root, left: [...root.next] }] : []
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const spot = unseen.get(top.left.shift() ?? '')
      if (spot && unseen.delete(spot.id)) path.push({ spot, left: [...spot.next] })
      else if (top.left.length === 0) finished.push((path.pop(), top.spot))
    }
    return finished.reverse()
  })
  return walks.flat()
}

/** The places nearest to those wanted, which are sorted, that keep a column apart. */
function spaced(wanted: readonly number[]): number[] {
  const runs: { start: number; size: number }[] = []
  for (const x of wanted) {
    let run = { start: x, size: 1 }
    for (let last = runs.at(-1); last && last.start + last.size * pitch.x > run.start; last = runs.at(-1)) {
      const size = last.size + run.size
      run = { start: (last.start * last.size + (run.start - last.size * pitch.x) * run.size) / size, size }
      runs.pop()
    }
    runs.push(run)
  }
  return runs.flatMap(({ start, size }) => Array.from({ length: size }, (_, at) => start + at * pitch.x))
}

/** The boxes on a surface, kept by the cell that they start in, so that a neighbour is found at once. */
export class Floor {
  readonly #cells = new Map<string, Point[]>()
  readonly #size: Point

  constructor(size = sceneSize) {
    this.#size = size
  }

  add(point: Point): Point {
    const key = this.#key(point, 0, 0)
    this.#cells.set(key, [...(this.#cells.get(key) ?? []), point])
    return point
  }

  /** Whether a box at this point would be within a margin of another. */
  isTaken(point: Point, margin = 16): boolean {
    const near = [-1, 0, 1].flatMap((across) =>
      [-1, 0, 1].flatMap((down) => this.#cells.get(this.#key(point, across, down)) ?? []),
    )
    return near.some(
      ({ x, y }) =>
        Math.abs(x - point.x) < this.#size.x + margin && Math.abs(y - point.y) < this.#size.y + margin,
    )
  }

  #key({ x, y }: Point, across: number, down: number): string {
    return `${Math.floor(x / pitch.x) + across},${Math.floor(y / pitch.y) + down}`
  }
}

/**
 * A place for every spot. One that has none goes a row under all that lead to it, where it covers no other.
 * The story's start should be given first.
 */
export function layOut(spots: readonly Spot[]): Map<string, Point> {
  const ordered = inOrder(spots)
  const above = new Map(
    ordered.map(({ id }): [string, { id: string; lean: number; drop: number }[]] => [id, []]),
  )
  const depths = new Map<string, number>()
  const rows: Spot[][] = []
  for (const spot of ordered) {
    const depth = Math.max(-1, ...(above.get(spot.id) ?? []).map(({ id }) => depths.get(id) ?? 0)) + 1
    depths.set(spot.id, depth)
    ;(rows[depth] ??= []).push(spot)
    const below = [...new Set(spot.next)].filter((id) => !depths.has(id))
    // A wide fan is also a deep one, or its edges would lie along each other.
    const drop = Math.min(2, Math.max(1, (below.length + 1) / 3))
    below.forEach((id, at) => above.get(id)?.push({ id: spot.id, drop, lean: at - (below.length - 1) / 2 }))
  }

  const floor = new Floor()
  const places = new Map(spots.flatMap(({ id, at }) => (at ? [[id, floor.add(at)]] : [])))
  for (const row of rows) {
    const wishes = row.flatMap(({ id, at }) => {
      if (at) return []
      const pulls = (above.get(id) ?? []).map(({ id, lean, drop }) => {
        const { x, y } = places.get(id) as Point
        return { x: x + lean * pitch.x, y: y + Math.round(drop * pitch.y) }
      })
      const x = pulls.reduce((sum, pull) => sum + pull.x / pulls.length, 0)
      return { id, x, y: pulls.length > 0 ? Math.max(...pulls.map(({ y }) => y)) : 0 }
    })
    const columns = spaced(wishes.sort((a, b) => a.x - b.x).map(({ x }) => x))
    wishes.forEach(({ id, y }, at) => {
      const place = { x: Math.round(columns[at] as number), y }
      while (floor.isTaken(place)) place.x += pitch.x / 4
      places.set(id, floor.add(place))
    })
  }
  return places
}
