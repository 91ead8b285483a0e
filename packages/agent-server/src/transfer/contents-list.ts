import type { HeadingLabel } from './heading-label.js'

export interface Entry {
  label: HeadingLabel
  /** Characters of text between it and the next entry. */
  length: number
}

/** An entry may have a title or a summary under it, but that is short, and far shorter than the chapter. */
const longestSummary = 600
const chapterToSummary = 6

const isChapter = ({ label }: Entry): boolean => !['part', 'contents', 'matter'].includes(label.type)

/**
 * The would-be headings that are really lines of a contents list: a stretch with next to nothing under each,
 * which comes before the story or under a "Contents" heading, and whose chapters appear elsewhere in full.
 */
export function listedEntries<T extends Entry>(entries: readonly T[]): Set<T> {
  const longest = new Map<string, number>()
  const lastSeen = new Map<string, number>()
  entries.forEach(({ label: { key }, length }, index) => {
    longest.set(key, Math.max(length, longest.get(key) ?? 0))
    lastSeen.set(key, index)
  })
  const recurs = (index: number): boolean => lastSeen.get(entries[index]!.label.key)! > index
  const isThin = (entry?: T): boolean =>
    entry !== undefined &&
    entry.length <= longestSummary &&
    entry.length * chapterToSummary <= longest.get(entry.label.key)!

  /** The index after the list that starts at `start`. */
  const endOfList = (start: number): number => {
    const seen = new Set<string>()
    let part = ''
    let end = start
    for (let index = start; index < entries.length; index++) {
      const entry = entries[index]!
      const { key, type, number } = entry.label
      if (type === 'part' || type === 'epilogue') part = key
      if (seen.has(`${part}/${key}`)) break
      seen.add(`${part}/${key}`)
      if (type === 'part') continue
      // The last entry has whatever follows the list under it.
      const restarts = number === 1 || key === entries[start]!.label.key
      if (isThin(entry) || (recurs(index) && !restarts)) end = index + 1
      if (!isThin(entry)) break
    }
    return end
  }

  const listed = new Set<T>()
  let announced = false
  let storyBegun = false
  for (let index = 0; index < entries.length; index++) {
    const entry = entries[index]!
    if (entry.label.type === 'contents') announced = true
    if (!isChapter(entry)) continue
    const opensBook = !storyBegun && recurs(index) && (entry.length === 0 || isThin(entries[index + 1]))
    if (isThin(entry) && (announced || opensBook)) {
      let start = index
      while (
        start > 0 &&
        entries[start - 1]!.length === 0 &&
        recurs(start - 1) &&
        !isChapter(entries[start - 1]!)
      )
        start--
      const end = endOfList(index)
      for (const each of entries.slice(start, end)) listed.add(each)
      index = end - 1
    } else if (entry.label.type !== 'numeral') storyBegun = true
    announced = false
  }
  return listed
}
