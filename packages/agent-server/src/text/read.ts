import type { BlockJson } from '@inkwarden/protocol/document'
import type * as Y from 'yjs'
import { readFlow, readRuns, storedRuns } from './document.js'
import { blocksOfRuns, runsOf, type Flow, type Run } from './flow.js'
import { rememberedByBlock } from './remembered.js'
import { viewOf, type View } from './suggestions.js'
import { countWords } from './words.js'

export const readView = (doc: Y.Doc, view: View): Flow => viewOf(readFlow(doc), view)

const hasSuggestion = (runs: Run[]): boolean =>
  runs.some(({ format: { attrs } }) => attrs.insertion ?? attrs.deletion)

/** Most notes have no suggestion, and are read without making a format for every character. */
function runsIn(doc: Y.Doc, view: View): Run[] {
  const runs = readRuns(doc)
  return hasSuggestion(runs) ? runsOf(readView(doc, view)) : runs
}

/** A note's blocks, without tracking. The document is not changed. */
export const readBlocks = (doc: Y.Doc, view: View): BlockJson[] => blocksOfRuns(runsIn(doc, view))

const wordsIn = (runs: Run[]): number => countWords(runs.map(({ text }) => text).join(''))

/** Not a number for a block with a suggestion, which may reach into its neighbours. */
const wordsByBlock = rememberedByBlock((block) => {
  const runs = storedRuns([block])
  return hasSuggestion(runs) ? NaN : wordsIn(runs)
})

/** The words of the settled text. */
export function countDocWords(doc: Y.Doc): number {
  const words = wordsByBlock(doc).reduce((sum, each) => sum + each, 0)
  return Number.isNaN(words) ? wordsIn(runsIn(doc, 'settled')) : words
}
