import type { Card, CardLine } from '@inkwarden/protocol'

/** The operations of some cards that stand. */
export function linesOf(cards: readonly Card[] = []): CardLine[] {
  return cards.flatMap(({ state, lines }) =>
    state === 'applied' ? lines.filter((line) => !line.declined) : [],
  )
}
