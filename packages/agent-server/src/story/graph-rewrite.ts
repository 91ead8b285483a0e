import { ordersBetween } from '@inkwarden/protocol'
import { diffArrays } from 'diff'

export interface Slot<Stored, Draft> {
  draft: Draft
  order: string
  /** The record that it is a new state of. */
  was?: Stored
}

/**
 * Turns a list of beats or edges into another with the fewest changes, so that what is unchanged keeps its record and
 * the rest merges, and is undone, one line at a time. A line that stands where another stood takes over its record.
 */
export function rewritten<Stored extends { order: string }, Draft>(
  stored: readonly Stored[],
  drafts: readonly Draft[],
  lineOf: (each: Stored | Draft) => string,
): { slots: Slot<Stored, Draft>[]; removed: Stored[] } {
  const slots: Slot<Stored, Draft>[] = []
  const removed: Stored[] = []
  let [storedAt, draftAt, going, coming] = [0, 0, 0, 0]
  const settle = (): void => {
    const reused = Math.min(going, coming)
    const next = storedAt + going
    const orders = ordersBetween(stored[storedAt + reused - 1]?.order, stored[next]?.order, coming - reused)
    for (const [at, draft] of drafts.slice(draftAt, draftAt + coming).entries()) {
      const was = at < reused ? stored[storedAt + at] : undefined
      slots.push({ draft, was, order: was?.order ?? (orders[at - reused] as string) })
    }
    removed.push(...stored.slice(storedAt + reused, next))
    ;[storedAt, draftAt, going, coming] = [next, draftAt + coming, 0, 0]
  }
  for (const part of diffArrays(stored.map(lineOf), drafts.map(lineOf))) {
    if (part.removed) going += part.count
    else if (part.added) coming += part.count
    else {
      settle()
      storedAt += part.count
      draftAt += part.count
    }
  }
  settle()
  return { slots, removed }
}
