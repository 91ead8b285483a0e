import type { BlockJson } from '@inkwarden/protocol/document'
import type * as Y from 'yjs'
import { readFlow, readRuns } from './document.js'
import { blocksOfRuns, runsOf, type Flow, type Run } from './flow.js'
import { viewOf, type View } from './suggestions.js'
import { countWords } from './words.js'

export const readView = (doc: Y.Doc, view: View): Flow => viewOf(readFlow(doc), view)

/** Most notes have no suggestion, and are read without making a format for every character. */
function runsIn(doc: Y.Doc, view: View): Run[] {
  const runs = readRuns(doc)
  return runs.some(({ format: { attrs } }) => attrs.insertion ?? attrs.deletion)
    ? runsOf(readView(doc, view))
    : runs
}

/** A note's blocks, without tracking. The document is not changed. */
export const readBlocks = (doc: Y.Doc, view: View): BlockJson[] => blocksOfRuns(runsIn(doc, view))

/** The words of the settled text. */
export const countDocWords = (doc: Y.Doc): number =>
  countWords(
    runsIn(doc, 'settled')
      .map(({ text }) => text)
      .join(''),
  )
