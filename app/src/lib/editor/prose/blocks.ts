import type { BlockStyle, BlockSuggestion } from '@inkwarden/protocol/document'
import type { Attrs, Node } from '@tiptap/pm/model'
import { TextSelection, type Command, type EditorState, type Transaction } from '@tiptap/pm/state'
import { untracked } from './authorship'
import type { Block } from './changes'

export const deepestIndent = 8

export function isListItem({ attrs }: Node): boolean {
  return attrs.style === 'bullet' || attrs.style === 'number'
}

const isHeading = ({ attrs }: Node): boolean => String(attrs.style).startsWith('heading')

export function indentOf({ attrs }: Node): number {
  return Math.min(Math.max(Math.trunc(attrs.indent) || 0, 0), deepestIndent)
}

export function selectedParagraphs({ doc, selection }: EditorState): Block[] {
  const blocks: Block[] = []
  doc.nodesBetween(selection.from, selection.to, (node, pos) => {
    if (node.isTextblock) blocks.push({ node, pos })
    return false
  })
  return blocks
}

/** A person's choice of style settles any suggestion about it. */
export function restyle(tr: Transaction, { node, pos }: Block, style: BlockStyle, indent = 0): Transaction {
  if ((node.attrs.insertion as BlockSuggestion | null)?.was) tr.setNodeAttribute(pos, 'insertion', null)
  return tr.setNodeAttribute(pos, 'style', style).setNodeAttribute(pos, 'indent', indent)
}

/** Gives the selected paragraphs a style, or takes it away if they all have it. */
export function toggleStyle(style: BlockStyle): Command {
  return (state, dispatch) => {
    const blocks = selectedParagraphs(state)
    const next = blocks.every(({ node }) => node.attrs.style === style) ? 'body' : style
    const nests = next === 'bullet' || next === 'number'
    const { tr } = state
    for (const block of blocks) restyle(tr, block, next, nests ? indentOf(block.node) : 0)
    dispatch?.(tr)
    return blocks.length > 0
  }
}

/** An item goes at most one level deeper than the one above. Where it cannot, Tab moves the focus as usual. */
export const indentItems: Command = (state, dispatch) => {
  const items = selectedParagraphs(state).filter(({ node }) => isListItem(node))
  const above = items[0] && state.doc.resolve(items[0].pos).nodeBefore
  if (!items[0] || !above || !isListItem(above) || indentOf(items[0].node) > indentOf(above)) return false
  if (items.some(({ node }) => indentOf(node) === deepestIndent)) return false
  const { tr } = state
  for (const item of items) restyle(tr, item, item.node.attrs.style, indentOf(item.node) + 1)
  dispatch?.(tr)
  return true
}

export const outdentItems: Command = (state, dispatch) => {
  const items = selectedParagraphs(state).filter(({ node }) => isListItem(node) && indentOf(node) > 0)
  if (items.length === 0) return false
  const { tr } = state
  for (const item of items) restyle(tr, item, item.node.attrs.style, indentOf(item.node) - 1)
  dispatch?.(tr)
  return true
}

/** At the start of a styled paragraph: one level out, and from the top level to body text. */
export const stepOut: Command = (state, dispatch) => {
  const { $from, empty } = state.selection
  const node = $from.parent
  if (!empty || !node.isTextblock || $from.parentOffset > 0 || node.attrs.style === 'body') return false
  if (outdentItems(state, dispatch)) return true
  dispatch?.(restyle(state.tr, { node, pos: $from.before() }, 'body'))
  return true
}

/** Lists and quotes go on until Enter on an empty line. A heading's style stays with its words. */
export const splitParagraph: Command = (state, dispatch) => {
  if (state.selection.$from.parent.content.size === 0 && stepOut(state, dispatch)) return true
  const tr = state.tr.deleteSelection()
  const { $from } = tr.selection
  const node = $from.parent
  if (!node.isTextblock) return false

  const atEnd = $from.parentOffset === node.content.size
  const { style, indent, reveal } = node.attrs
  const attrs: Attrs = isHeading(node) && atEnd ? { reveal } : { style, indent, reveal }
  tr.split($from.pos, 1, [{ type: node.type, attrs }])
  if (isHeading(node) && $from.parentOffset === 0 && !atEnd)
    tr.setNodeAttribute($from.before(), 'style', 'body')
  if (atEnd) tr.ensureMarks(untracked(state.storedMarks ?? $from.marks()))
  dispatch?.(tr.scrollIntoView())
  return true
}

export const insertHardBreak: Command = (state, dispatch) => {
  const { $from } = state.selection
  if (!$from.parent.isTextblock) return false
  const marks = untracked(state.storedMarks ?? $from.marks())
  dispatch?.(
    state.tr.replaceSelectionWith(state.schema.node('hardBreak'), false).ensureMarks(marks).scrollIntoView(),
  )
  return true
}

/** Puts a scene break at the cursor, which is left in the paragraph after it. */
export function breakScene(tr: Transaction): Transaction {
  const { $from } = tr.deleteSelection().selection
  if (!$from.parent.isTextblock) return tr
  if ($from.parentOffset > 0) tr.split($from.pos)
  const at = $from.parentOffset > 0 ? $from.pos + 1 : $from.before()
  tr.insert(at, tr.doc.type.schema.node('sceneBreak'))
  return tr.setSelection(TextSelection.create(tr.doc, at + 2)).scrollIntoView()
}
