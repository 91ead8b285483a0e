import { diffArrays } from 'diff'

/*
 * Alignment of two sequences at close to linear cost. Myers' diff is exact but quadratic in the number of
 * differences, so it gets a budget. Past that, items that occur once on each side divide the problem (patience
 * diff), and a part that is still too different stays unmatched.
 */

/** An item with no key takes no part. */
export type Key = string | undefined
export type Pair<Item = number> = [Item, Item]
export type Matcher<Item> = (a: Item[], b: Item[]) => Pair<Item>[]

const quickBudget = 40
const lastBudget = 400
const deepest = 4

/** Indexes of equal keys, increasing on both sides. */
export function common(a: Key[], b: Key[]): Pair[] {
  const shared = (keys: Key[], others: Set<Key>): number[] => {
    const indexes: number[] = []
    keys.forEach((key, index) => key !== undefined && others.has(key) && indexes.push(index))
    return indexes
  }
  const match = (left: number[], right: number[], depth: number): Pair[] => {
    const shorter = Math.min(left.length, right.length)
    let head = 0
    let tail = 0
    while (head < shorter && a[left[head]!] === b[right[head]!]) head++
    while (head + tail < shorter && a[left.at(-1 - tail)!] === b[right.at(-1 - tail)!]) tail++
    const ends: Pair[] = []
    for (let at = 0; at < head; at++) ends.push([at, at])
    for (let back = tail; back > 0; back--) ends.push([left.length - back, right.length - back])

    return fillGaps(left, right, ends, (left, right) => {
      const keys: Pair<Key[]> = [left.map((index) => a[index]), right.map((index) => b[index])]
      const exact = myers(...keys, quickBudget)
      if (exact) return fillGaps(left, right, exact)
      const found = depth < deepest ? anchors(...keys) : []
      if (found.length === 0) return fillGaps(left, right, myers(...keys, lastBudget) ?? [])
      return fillGaps(left, right, found, (left, right) => match(left, right, depth + 1))
    })
  }
  return match(shared(a, new Set(b)), shared(b, new Set(a)), 0)
}

function myers(a: Key[], b: Key[], maxEditLength: number): Pair[] | undefined {
  if (Math.abs(a.length - b.length) > maxEditLength) return undefined
  const parts = diffArrays(a, b, { maxEditLength })
  if (!parts) return undefined
  const pairs: Pair[] = []
  let left = 0
  let right = 0
  for (const { added, removed, count } of parts) {
    if (added) right += count
    else if (removed) left += count
    else for (let step = 0; step < count; step++) pairs.push([left++, right++])
  }
  return pairs
}

/** The longest chain, increasing on both sides, of keys that occur exactly once on each. */
export function anchors(a: Key[], b: Key[]): Pair[] {
  const once = (keys: Key[]): Map<Key, number> => {
    const indexes = new Map<Key, number>()
    keys.forEach((key, index) => key !== undefined && indexes.set(key, indexes.has(key) ? -1 : index))
    return indexes
  }
  interface Link {
    pair: Pair
    previous: Link | undefined
  }
  const inB = once(b)
  const chainEnds: Link[] = []
  for (const [key, left] of once(a)) {
    const right = inB.get(key) ?? -1
    if (left < 0 || right < 0) continue
    let low = 0
    for (let high = chainEnds.length; low < high;) {
      const middle = (low + high) >> 1
      if (chainEnds[middle]!.pair[1] < right) low = middle + 1
      else high = middle
    }
    chainEnds[low] = { pair: [left, right], previous: chainEnds[low - 1] }
  }
  const chain: Pair[] = []
  for (let link = chainEnds.at(-1); link; link = link.previous) chain.push(link.pair)
  return chain.reverse()
}

/** The items at the paired indexes, with whatever `between` matches in the gaps and `atEnd` after the last pair. */
export function fillGaps<Item>(
  a: Item[],
  b: Item[],
  pairs: Pair[],
  between?: Matcher<Item>,
  atEnd = between,
): Pair<Item>[] {
  const matched: Pair<Item>[] = []
  let left = 0
  let right = 0
  const fill = (leftEnd: number, rightEnd: number, matcher?: Matcher<Item>): void => {
    if (!matcher || left === leftEnd || right === rightEnd) return
    for (const pair of matcher(a.slice(left, leftEnd), b.slice(right, rightEnd))) matched.push(pair)
  }
  for (const [nextLeft, nextRight] of pairs) {
    fill(nextLeft, nextRight, between)
    matched.push([a[nextLeft]!, b[nextRight]!])
    left = nextLeft + 1
    right = nextRight + 1
  }
  fill(a.length, b.length, atEnd)
  return matched
}

/** Matches items by key, and leaves the gaps to a finer matcher. */
export const byKey =
  <Item>(keyOf: (item: Item) => Key, between?: Matcher<Item>): Matcher<Item> =>
  (a, b) => {
    const keys: Pair<Key[]> = [a.map(keyOf), b.map(keyOf)]
    // Most gaps are a single space.
    if (a.length === 1 && b.length === 1) {
      return keys[0][0] !== undefined && keys[0][0] === keys[1][0]
        ? [[a[0]!, b[0]!]]
        : (between?.(a, b) ?? [])
    }
    return fillGaps(a, b, common(...keys), between)
  }
