import type { BlockJson } from '@inkwarden/protocol/document'
import type * as Y from 'yjs'
import { readFlow } from './document.js'
import { blocksOf, type Flow } from './flow.js'
import { viewOf, type View } from './suggestions.js'
import { countWords } from './words.js'

export const readView = (doc: Y.Doc, view: View): Flow => viewOf(readFlow(doc), view)

/** A note's blocks, without tracking. The document is not changed. */
export const readBlocks = (doc: Y.Doc, view: View): BlockJson[] => blocksOf(readView(doc, view))

/** The words of the settled text. */
export const countDocWords = (doc: Y.Doc): number => countWords(readView(doc, 'settled').text)
