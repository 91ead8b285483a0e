import type { Point, Tie } from './board'

export interface Box extends Point {
  width: number
  height: number
}

const bowWidth = 72
const clearance = 4

/** How far each tie bows to its left, so that several between the same two pieces stay apart. */
export function bowsOf(ties: readonly Pick<Tie, 'id' | 'from' | 'to'>[]): Map<string, number> {
  const pairOf = ({ from, to }: Pick<Tie, 'from' | 'to'>): string => [from, to].sort().join()
  const counts = new Map<string, number>()
  const turns = ties.map((tie) => {
    const turn = counts.get(pairOf(tie)) ?? 0
    counts.set(pairOf(tie), turn + 1)
    return { tie, turn }
  })
  return new Map(
    turns.map(({ tie, turn }) => {
      const side = turn - ((counts.get(pairOf(tie)) ?? 1) - 1) / 2
      return [tie.id, side * bowWidth * (tie.from < tie.to ? 1 : -1)]
    }),
  )
}

const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 })

/** Where the line from a box's centre towards a point leaves the box. */
function exit(box: Box, towards: Point): Point {
  const { x, y } = centreOf(box)
  const [dx, dy] = [towards.x - x, towards.y - y]
  const share = Math.min(
    1,
    (box.width / 2 + clearance) / Math.abs(dx),
    (box.height / 2 + clearance) / Math.abs(dy),
  )
  return { x: x + dx * share, y: y + dy * share }
}

/** An SVG path, and the point at a share of its way. */
export interface Curve {
  path: string
  at: (share: number) => Point
}

/** A loop out of a box's right side and back in. `shift` moves its label down. */
export function loopAt({ x, y, width, height }: Box, shift: number): Curve {
  const [side, middle] = [x + width + clearance, y + height / 2]
  return {
    path: `M${side},${middle + 16} c${bowWidth},32 ${bowWidth},-64 0,-32`,
    at: () => ({ x: side + bowWidth, y: middle + shift }),
  }
}

/** The curve from the edge of one box to the edge of another. */
export function curveBetween(from: Box, to: Box, bow: number): Curve {
  const [a, b] = [centreOf(from), centreOf(to)]
  const lean = bow / (Math.hypot(b.x - a.x, b.y - a.y) || 1)
  const bend = { x: (a.x + b.x) / 2 + (b.y - a.y) * lean, y: (a.y + b.y) / 2 - (b.x - a.x) * lean }
  const [start, end] = [exit(from, bow ? bend : b), exit(to, bow ? bend : a)]
  const via = bow ? bend : { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 }
  const along = (t: number, axis: 'x' | 'y'): number =>
    (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * via[axis] + t ** 2 * end[axis]
  return {
    path: `M${start.x},${start.y} Q${via.x},${via.y} ${end.x},${end.y}`,
    at: (share) => ({ x: along(share, 'x'), y: along(share, 'y') }),
  }
}
