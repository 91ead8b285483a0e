import { inlineContext, newId, type Command, type InlineRequest } from '@inkwarden/protocol'
import { editorJson, type Authored, type BlockJson } from '@inkwarden/protocol/document'
import { Fragment, Slice, type Node } from '@tiptap/pm/model'
import { TextSelection, type EditorState, type Transaction } from '@tiptap/pm/state'
import { toBase64 } from 'lib0/buffer'
import { encodeRelativePosition, type RelativePosition } from 'yjs'
import { modelWords } from '../editor/prose/authorship'
import { asProposed, proposedText } from '../editor/prose/copying'
import { isFootnote, proseBetween } from '../editor/prose/footnotes'
import type { Span } from '../editor/prose/matches'
import { mostHidden, type Releases } from '../editor/prose/reveal'
import { pinsOf } from '../editor/prose/spotlight'

/** The selected words without the spaces and paragraph ends around them, or else the cursor's paragraph. */
export function passageIn({ doc, selection }: EditorState): Span {
  const { $from, $to, empty } = TextSelection.between(selection.$from, selection.$to)
  let [from, to] = empty ? [$from.start(), $from.end()] : [$from.pos, $to.pos]
  const isBlank = (pos: number): boolean => /^\s*$/.test(proseBetween(doc, pos, pos + 1, '', footnoteOrBreak))
  while (from < to && isBlank(from)) from++
  while (from < to && isBlank(to - 1)) to--
  return from < to ? { from, to } : { from: $to.pos, to: $to.pos }
}

const footnoteOrBreak = (leaf: Node): string => (isFootnote(leaf) ? '*' : '')

/** What must still be the same for an answer to be placed. At a cursor, that is the paragraph on both sides of it. */
export function fingerprint(doc: Node, { from, to }: Span): string {
  if (from < to) return JSON.stringify(doc.slice(from, to).content)
  const { parent, parentOffset } = doc.resolve(from)
  return JSON.stringify([parent.content, parentOffset])
}

function blockJson(block: Node): InlineRequest['selection'][number] {
  const content = block.children.map((node) =>
    isFootnote(node) ? { type: 'footnote', attrs: { text: node.textContent } } : node.toJSON(),
  )
  return { ...block.toJSON(), content }
}

/** The passage and the text around it, as they read with their suggestions accepted. */
export function surroundings(
  doc: Node,
  { from, to }: Span,
): Pick<InlineRequest, 'selection' | 'before' | 'after'> {
  const read = (start: number, end: number): string =>
    proposedText(doc.slice(Math.max(0, start), Math.min(end, doc.content.size), true).content)
  const { content } = doc.slice(from, to, true)
  // Words from within one paragraph are sent without its heading or list sign, and get it back where they land.
  const blocks =
    content.childCount === 1
      ? Fragment.from(doc.type.schema.node('paragraph', {}, content.child(0).content))
      : content
  return {
    selection: from < to ? asProposed(blocks).content.map(blockJson) : [],
    before: read(from - inlineContext.before, from)
      .slice(-inlineContext.before)
      .toWellFormed(),
    after: read(to, to + inlineContext.after)
      .slice(0, inlineContext.after)
      .toWellFormed(),
  }
}

export function offerOf(state: EditorState, note: string, span: Span, text: string): Command {
  const encode = (at: RelativePosition): string => toBase64(encodeRelativePosition(at))
  const [start, end] = pinsOf(state, span)
  const was = proseBetween(state.doc, span.from, span.to, '\n\n')
  return { type: 'text.offer', note, span: { start: encode(start), end: encode(end) }, was, text }
}

/** Puts a model's words in place of a passage, marked as the AI's and held back as far as any of the passage was. */
export function placeAnswer(
  tr: Transaction,
  { from, to }: Span,
  blocks: BlockJson[],
  releases: Releases,
): Transaction {
  const { schema } = tr.doc.type
  const authored: Authored = { op: newId(), ai: true }
  const replaced = tr.doc.slice(from, to, true).content.content
  const host = tr.doc.resolve(from)
  const reveal = mostHidden(
    [host.parent, ...replaced].map(({ attrs }) => attrs.reveal ?? null),
    releases,
  )
  const { style, indent } = host.parent.attrs
  const inherited = replaced.length <= 1 && !style.startsWith('heading') ? { style, indent } : {}

  const marked = (node: Node): Node =>
    node.isText
      ? node.mark(schema.mark('authored', authored).addToSet(node.marks))
      : node.type.create({ ...node.attrs, authored }, node.content)
  const nodes = blocks.map((json) => {
    const block = schema.nodeFromJSON(editorJson(json))
    const attrs = { ...block.attrs, ...(block.attrs.style === 'body' && inherited), reveal }
    return block.type.create(attrs, block.children.map(marked))
  })
  tr.setNodeAttribute(host.before(), 'reveal', reveal).replace(
    from,
    to,
    Slice.maxOpen(Fragment.from(nodes), false),
  )
  const end = TextSelection.near(tr.doc.resolve(tr.mapping.map(to)), -1)
  return tr.setSelection(end).setMeta(modelWords, true).scrollIntoView()
}
