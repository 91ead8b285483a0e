import { countWords } from '@inkwarden/protocol/document'
import type { Node } from '@tiptap/pm/model'
import { changedBlocks, type Block } from './changes'
import { isFootnote } from './footnotes'

/** What the interface shows of a whole note. */
export interface Survey {
  doc: Node
  /** As the binder counts them: without footnotes, and without words that are only suggested. */
  words: number
  /** The blocks that hold a footnote or a suggestion, in order. */
  annotated: Block[]
}

const hasMark = ({ marks }: Node, name: string): boolean => marks.some(({ type }) => type.name === name)

function isAnnotated(node: Node): boolean {
  const suggests = ['insertion', 'deletion'].some((name) => node.attrs[name] || hasMark(node, name))
  return suggests || isFootnote(node) || node.children.some(isAnnotated)
}

function settledText(node: Node): string {
  if (node.isText) return hasMark(node, 'insertion') ? '' : node.textContent
  if (isFootnote(node)) return ''
  return node.type.name === 'hardBreak' ? '\n' : node.children.map(settledText).join('')
}

const total = (blocks: Block[]): number =>
  blocks.reduce((words, { node }) => words + countWords(settledText(node)), 0)

/** Given the survey of an earlier state of the note, it reads only the blocks that have changed. */
export function survey(doc: Node, earlier?: Survey): Survey {
  if (earlier?.doc === doc) return earlier
  const { from, oldTo, newTo, removed, added } = changedBlocks(earlier?.doc, doc)
  const known = earlier?.annotated ?? []
  return {
    doc,
    words: (earlier?.words ?? 0) - total(removed) + total(added),
    annotated: [
      ...known.filter(({ pos }) => pos < from),
      ...added.filter(({ node }) => isAnnotated(node)),
      ...known.filter(({ pos }) => pos >= oldTo).map(({ node, pos }) => ({ node, pos: pos + newTo - oldTo })),
    ],
  }
}

/** Each of these blocks and everything in it, with its position in the document. */
export function* nodesOf(blocks: readonly Block[]): Generator<Block & { block: Node }> {
  for (const { node: block, pos: start } of blocks) {
    yield { node: block, pos: start, block }
    let pos = start + 1
    for (const node of block.children) {
      yield { node, pos, block }
      pos += node.nodeSize
    }
  }
}
