import type { Point } from '../graph/board'

/** A card's width, and about its height, in pixels. */
export const cardSize = { x: 208, y: 110 }
const gap = 32

/** Where a new card goes: centred on a point, or as near to it as it covers no other. */
export function freeSpot(cards: readonly Point[], near: Point): Point {
  const isFree = ({ x, y }: Point): boolean =>
    cards.every((card) => Math.abs(card.x - x) >= cardSize.x || Math.abs(card.y - y) >= cardSize.y)
  for (let ring = 0; ; ring++) {
    const steps = Array.from({ length: 2 * ring + 1 }, (_, index) => ring - index)
    const spot = steps
      .flatMap((across) =>
        steps.map((down) => ({ x: across * (cardSize.x + gap), y: down * (cardSize.y + gap) })),
      )
      .sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y))
      .map(({ x, y }) => ({
        x: Math.round(near.x + x - cardSize.x / 2),
        y: Math.round(near.y + y - cardSize.y / 2),
      }))
      .find(isFree)
    if (spot) return spot
  }
}
