import { compile, type Story } from '@inkwarden/protocol'
import { countWords } from '@inkwarden/protocol/document'

/** A record that has not changed is the same object, so an edit recounts only what it touched. */
const counted = new WeakMap<object, number>()

function wordsIn(record: object, text = ''): number {
  const words = counted.get(record) ?? countWords(text)
  counted.set(record, words)
  return words
}

/** The words in each chapter's beats and choices. */
export function graphWords(story: Story): [chapter: string, words: number][] {
  return [...compile(story).chapters].map(([chapter, { scenes }]) => [
    chapter,
    scenes
      .flatMap(({ beats, edges }) => [
        ...beats.map((beat) => wordsIn(beat, beat.text)),
        ...edges.map((edge) => wordsIn(edge, edge.label)),
      ])
      .reduce((sum, words) => sum + words, 0),
  ])
}
