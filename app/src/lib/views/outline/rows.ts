import type { Note, Story } from '@inkwarden/protocol'

export interface OutlineRow {
  id: string
  note: Note
  depth: number
  /** Its own, and those of the manuscript inside it. */
  words: number
  /** The sum of the targets inside it. */
  targetInside: number
}

/** The manuscript in reading order: every chapter and scene, and the notes that hold them. */
export function outlineRows(
  story: Story,
  words: ReadonlyMap<string, number>,
  parent: string | null = null,
  depth = 0,
): OutlineRow[] {
  return story.children(parent).flatMap((note) => {
    const inside = outlineRows(story, words, note.id, depth + 1)
    const isText = note.kind === 'scene' || note.kind === 'chapter'
    if (!isText && inside.length === 0) return []
    const sums = totalsAt(inside, depth + 1)
    const own = words.get(note.id) ?? 0
    return [{ id: note.id, note, depth, words: own + sums.words, targetInside: sums.target }, ...inside]
  })
}

/** What the rows of one level add up to. */
export function totalsAt(rows: readonly OutlineRow[], depth: number): { words: number; target: number } {
  const level = rows.filter((row) => row.depth === depth)
  return {
    words: level.reduce((sum, row) => sum + row.words, 0),
    target: level.reduce((sum, row) => sum + (row.note.targetWords ?? row.targetInside), 0),
  }
}
