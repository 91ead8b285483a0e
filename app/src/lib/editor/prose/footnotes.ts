import { DOMSerializer, Fragment, type Node, type Schema } from '@tiptap/pm/model'
import { Plugin, TextSelection, type Transaction } from '@tiptap/pm/state'
import { disown } from './authorship'

/*
 * A footnote holds its words as content, so that Yjs merges typing there as it does in a paragraph. They take up
 * positions in the document, but are no part of the text around them: readings skip them, and so does the cursor.
 */

export const isFootnote = ({ type }: Node): boolean => type.name === 'footnote'

export const footnoteContent = (schema: Schema, text: string | undefined): Fragment =>
  text ? Fragment.from(schema.text(text)) : Fragment.empty

/** A footnote that a person rewrites becomes theirs, so no undo or rejection takes their words. */
export function writeFootnote(tr: Transaction, pos: number, text: string): Transaction {
  const node = tr.doc.nodeAt(pos)
  if (!node || !isFootnote(node)) return tr
  const content = footnoteContent(node.type.schema, text)
  return disown(tr, node, pos).replaceWith(pos + 1, pos + node.nodeSize - 1, content)
}

/** As ProseMirror's `textBetween`, except that a footnote is read as a leaf. */
export function proseBetween(
  content: Node | Fragment,
  from: number,
  to: number,
  separator = '',
  leafText: (leaf: Node) => string = () => '',
): string {
  let [text, first] = ['', true]
  content.nodesBetween(from, to, (node, pos) => {
    const own = node.text?.slice(Math.max(0, from - pos), to - pos) ?? (node.isAtom ? leafText(node) : '')
    if (node.isTextblock || (node.isBlock && own)) {
      if (!first) text += separator
      first = false
    }
    text += own
    return !node.isAtom
  })
  return text
}

/** One character for each position in the block. */
export const lettersOf = (block: Node): string =>
  proseBetween(block, 0, block.content.size, '', (leaf) =>
    isFootnote(leaf) ? '\ufffc'.repeat(leaf.nodeSize) : '\n',
  )

/** Keeps the selection out of footnotes, and each footnote's tooltip in step with its words. */
export function footnotes(): Plugin {
  return new Plugin({
    appendTransaction(_transactions, _before, state) {
      const ends = [state.selection.$anchor, state.selection.$head]
      if (!ends.some(({ parent }) => isFootnote(parent))) return null
      const [anchor, head] = ends.map(($end) => (isFootnote($end.parent) ? $end.after() : $end.pos))
      return state.tr.setSelection(TextSelection.create(state.doc, anchor!, head))
    },
    props: {
      nodeViews: {
        footnote: (node) => ({
          dom: DOMSerializer.renderSpec(document, node.type.spec.toDOM!(node)).dom as HTMLElement,
          update: (next) => next.eq(node),
        }),
      },
    },
  })
}
