import type { BlockJson } from '@inkwarden/protocol/document'
import type * as Y from 'yjs'
import { closedOf, readFlow, readRuns, storedRuns } from './document.js'
import { blocksOfRuns, flowOfRuns, runsOf, suggestionIds, type Flow, type Run } from './flow.js'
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

/** `suggestions` are the ids of those in it. With `runsOn`, rejecting one of them joins it to the block before. */
const countsByBlock = rememberedByBlock((block) => {
  const runs = storedRuns([block])
  if (!hasSuggestion(runs))
    return { words: countWords(runs.map(({ text }) => text).join('')), suggestions: [], runsOn: false }
  const flow = flowOfRuns(runs)
  const runsOn = Boolean(flow.formats[0]?.attrs.insertion?.joins)
  return { words: countWords(viewOf(flow, 'settled').text), suggestions: [...suggestionIds(flow)], runsOn }
})

/** The words of the settled text. */
export function countDocWords(doc: Y.Doc): number {
  const blocks = countsByBlock(doc)
  const closed = closedOf(doc)
  return blocks.some(({ runsOn, suggestions }) => runsOn || suggestions.some((id) => closed.has(id)))
    ? countWords(readView(doc, 'settled').text)
    : blocks.reduce((sum, { words }) => sum + words, 0)
}
