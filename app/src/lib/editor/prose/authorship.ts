import { newId } from '@inkwarden/protocol'
import { trackingNames } from '@inkwarden/protocol/document'
import { combineTransactionSteps } from '@tiptap/core'
import type { Attrs, Mark, Node } from '@tiptap/pm/model'
import { Plugin, type Transaction } from '@tiptap/pm/state'
import { ReplaceStep, type Mapping, type Transform } from '@tiptap/pm/transform'
import { changedBlocks, isShared } from './changes'

/*
 * Undo removes whatever carries an operation's mark, and resolving a suggestion removes whatever carries its
 * mark. ProseMirror hands the marks and attributes around the cursor to what is typed or split off, so after
 * every local change they are taken off what is new. Changes that arrive through Yjs, which are other people's
 * and this person's own undo, are left exactly as they are.
 */

/** As a transaction's meta: what it inserts is a model's, and carries the marks that it should. */
export const modelWords = 'model words'

const isTracking = (mark: Mark): boolean => trackingNames.some((name) => name === mark.type.name)

export function untracked(marks: readonly Mark[]): Mark[] {
  return marks.filter((mark) => !isTracking(mark))
}

/** Makes the node at `pos` the person's own. */
export function disown(tr: Transaction, node: Node, pos: number): Transaction {
  for (const name of trackingNames) if (node.attrs[name]) tr.setNodeAttribute(pos, name, null)
  return tr
}

export function authorship(): Plugin {
  return new Plugin({
    appendTransaction(transactions, before, after) {
      if (!transactions.some((tr) => tr.docChanged)) return null
      if (transactions.some(isShared)) return null
      const change = combineTransactionSteps(before.doc, [...transactions])
      const { tr } = after
      if (!transactions.some((tr) => tr.getMeta(modelWords))) untrackInserted(tr, change)
      if (!staysInBlock(change)) identifyBlocks(tr, change)
      if (!tr.docChanged) return null
      return after.storedMarks ? tr.setStoredMarks(untracked(after.storedMarks)) : tr
    },
    props: {
      handleDOMEvents: {
        // Redrawing the text under an input method would end its composition, so that starts without the marks.
        compositionstart({ state, dispatch }) {
          const marks = state.storedMarks ?? state.selection.$from.marks()
          if (marks.some(isTracking)) dispatch(state.tr.setStoredMarks(untracked(marks)))
        },
      },
    },
  })
}

function untrackInserted(tr: Transaction, { steps, mapping }: Transform): void {
  steps.forEach((step, index) => {
    if (!(step instanceof ReplaceStep)) return
    const later = mapping.slice(index + 1)
    const from = later.map(step.from, 1)
    const to = later.map(step.from + step.slice.size, -1)
    if (from >= to) return
    for (const name of trackingNames) tr.removeMark(from, to, tr.doc.type.schema.marks[name])
    tr.doc.nodesBetween(from, to, (node, pos) => {
      if (node.isInline && !node.isText) disown(tr, node, pos)
    })
  })
}

function staysInBlock({ before, doc }: Transform): boolean {
  const { removed, added } = changedBlocks(before, doc)
  const [was, is] = [removed[0]?.node, added[0]?.node]
  return removed.length === 1 && added.length === 1 && Boolean(is?.attrs.id && was?.sameMarkup(is))
}

/** A block's id and tracking follow the start of its text. Every other block is new, and the person's own. */
function identifyBlocks(tr: Transaction, { before, mapping }: Transform): void {
  const origins = survivors(before, mapping)
  const taken = new Set<unknown>()
  let next = 0
  tr.doc.forEach((block, pos) => {
    let inherited: Attrs | undefined
    for (let origin; (origin = origins[next]) && origin.at < pos + block.nodeSize; next++) {
      const inside = block.isLeaf ? origin.at === pos : origin.at > pos
      if (inside && origin.block.type === block.type) inherited ??= origin.block.attrs
    }
    // People who split the same block at the same moment can leave two with one id.
    const id = inherited?.id && !taken.has(inherited.id) ? inherited.id : newId()
    taken.add(id)
    if (block.attrs.id !== id) tr.setNodeAttribute(pos, 'id', id)
    // A block that kept its id keeps its tracking, less whatever a command has taken off.
    if (inherited && block.attrs.id === inherited.id) return
    for (const name of trackingNames) {
      const value = inherited?.[name] ?? null
      if (block.attrs[name] !== value) tr.setNodeAttribute(pos, name, value)
    }
  })
}

/** Where the start of each block has gone, in order. A block that was deleted whole is left out. */
function survivors(doc: Node, mapping: Mapping): { block: Node; at: number }[] {
  const found: { block: Node; at: number }[] = []
  doc.forEach((block, pos) => {
    const start = mapping.mapResult(
      block.isLeaf ? pos : pos + 1,
      block.isLeaf || block.content.size > 0 ? 1 : -1,
    )
    const gone = block.isLeaf
      ? start.deletedAfter
      : start.deletedAcross && mapping.mapResult(pos + block.nodeSize - 1, -1).deletedAfter
    if (!gone) found.push({ block, at: start.pos })
  })
  return found
}
