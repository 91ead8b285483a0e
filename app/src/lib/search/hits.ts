import type { SearchHit } from '@inkwarden/protocol'
import type { Passage } from '../project/project.svelte'

/** A hit's passage in pieces, each marked or not. */
export function piecesOf({ passage, matches }: SearchHit): { text: string; marked: boolean }[] {
  const cuts = [0, ...matches.flatMap(({ start, end }) => [start, end]), passage.length]
  return cuts
    .slice(1)
    .map((end, index) => ({ text: passage.slice(cuts[index], end), marked: index % 2 === 1 }))
}

/** The first match of a hit, with the words around it, which tell it from other matches in the note. */
export function passageOf({ passage, matches: [first] }: SearchHit): Passage {
  if (!first) return {}
  const around = { before: passage.slice(0, first.start), after: passage.slice(first.end) }
  return { text: passage.slice(first.start, first.end), around }
}
