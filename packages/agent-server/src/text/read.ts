import type { BlockJson } from '@inkwarden/protocol/document'
import type * as Y from 'yjs'
import { readFlow } from './document.js'
import { blocksOf } from './flow.js'
import { viewOf, type View } from './suggestions.js'
import { countWords } from './words.js'

/** A note's blocks, without tracking. The document is not changed. */
export const readBlocks = (doc: Y.Doc, view: View): BlockJson[] => blocksOf(viewOf(readFlow(doc), view))

/** The words of the settled text. */
export const countDocWords = (doc: Y.Doc): number => countWords(viewOf(readFlow(doc), 'settled').text)
