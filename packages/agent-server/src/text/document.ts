import { newId } from '@inkwarden/protocol'
import { closedName, fragmentName, type BlockJson } from '@inkwarden/protocol/document'
import * as Y from 'yjs'
import {
  blockSpans,
  changeAttrs,
  flowOfBlocks,
  flowOfRuns,
  nodeRun,
  runsOf,
  sliceFlow,
  suggestionIds,
  suggestionNames,
  type Flow,
  type NodeName,
  type Run,
} from './flow.js'
import { remembered } from './remembered.js'

/*
 * The layout is y-prosemirror's: an XmlElement for each node, holding the attributes that are not null, and an
 * XmlText for each stretch of text between inline nodes, with marks as its formatting. A footnote's words are
 * XmlText inside its element, but in a flow it is one cell, which has them as the attribute `text`.
 */

export type Child = Y.XmlElement | Y.XmlText

/** Yjs would draw a random name for it, which costs as much as reading a page, and nothing here uses one. */
export const emptyDoc = (): Y.Doc => new Y.Doc({ guid: '' })

export const fragmentOf = (doc: Y.Doc): Y.XmlFragment => doc.getXmlFragment(fragmentName)
export const childrenOf = (parent: Y.XmlFragment): Child[] => parent.toArray() as Child[]

export const isFootnote = (child: Child): boolean =>
  child instanceof Y.XmlElement && child.nodeName === 'footnote'

/** How many cells a block's child takes. */
export const widthOf = (child: Child): number => (child instanceof Y.XmlText ? child.length : 1)

export const closedOf = (doc: Y.Doc): Y.Map<true> => doc.getMap(closedName)

/** The note without any marks left over from closed suggestions. */
export const readFlow = remembered((doc): Flow => withoutClosed(doc, readStored(doc)))

/** The same flow if it has no such marks. */
export function withoutClosed(doc: Y.Doc, flow: Flow): Flow {
  const closed = closedOf(doc)
  if (![...suggestionIds(flow)].some((id) => closed.has(id))) return flow
  const cleaned = runsOf(flow).map(({ text, format }) => {
    const names = suggestionNames.filter((name) => closed.has(format.attrs[name]?.id ?? ''))
    return { text, format: changeAttrs(format, Object.fromEntries(names.map((name) => [name, null]))) }
  })
  return flowOfRuns(cleaned)
}

/** The note as it is stored. The flow is shared, so it must not be changed. */
export const readStored = remembered((doc) => flowOfRuns(readRuns(doc)))

/** The same as runs, of which neighbours may have the same format. */
export const readRuns = remembered((doc) => storedRuns(childrenOf(fragmentOf(doc))))

export function storedRuns(blocks: Child[]): Run[] {
  const runs: Run[] = []
  const read = (child: Child): void => {
    if (child instanceof Y.XmlElement) {
      const attrs = child.getAttributes()
      if (isFootnote(child)) {
        const words = storedRuns(childrenOf(child)).map(({ text }) => text)
        runs.push(nodeRun('footnote', { text: words.join(''), ...attrs }))
      } else {
        runs.push(nodeRun(child.nodeName as NodeName, attrs))
        childrenOf(child).forEach(read)
      }
    } else {
      // toDelta() would do, but opens a transaction for every block.
      let format = { attrs: {} }
      for (let item = child._start; item; item = item.right) {
        if (item.deleted) continue
        const { content } = item
        if (content instanceof Y.ContentString) runs.push({ text: content.str, format })
        else if (content instanceof Y.ContentFormat)
          format = changeAttrs(format, { [content.key]: content.value })
      }
    }
  }
  blocks.forEach(read)
  return runs
}

export function createText(runs: Run[]): Y.XmlText {
  const text = new Y.XmlText()
  text.applyDelta(runs.map((run) => ({ insert: run.text, attributes: { ...run.format.attrs } })))
  return text
}

/** Stores one of a node's attributes. Null removes it. */
export function setAttr(element: Y.XmlElement, name: string, value: unknown): void {
  if (name === 'text' && isFootnote(element)) {
    if (element.doc) element.delete(0, element.length)
    if (value) element.insert(0, [new Y.XmlText(value as string)])
  } else if (value === null) element.removeAttribute(name)
  else element.setAttribute(name, value as string)
}

/** The element for a node, which is the first run, and for its content. */
export function createElement([first, ...content]: Run[]): Y.XmlElement {
  const element = new Y.XmlElement(first!.format.node)
  for (const [name, value] of Object.entries(first!.format.attrs)) setAttr(element, name, value)
  const groups: Run[][] = []
  for (const run of content) {
    const last = groups.at(-1)
    if (last && !last[0]!.format.node && !run.format.node) last.push(run)
    else groups.push([run])
  }
  const children = groups.map((group) => (group[0]!.format.node ? createElement(group) : createText(group)))
  element.insert(0, children)
  return element
}

/** The first update of a note. */
export const seedText = (blocks: BlockJson[]): Uint8Array =>
  Y.encodeStateAsUpdate(seedDoc(flowOfBlocks(blocks)))

/** A new document. It has at least one paragraph, and every block has an id of its own. */
export function seedDoc(given: Flow): Y.Doc {
  const flow = given.text ? sliceFlow(given, 0) : flowOfRuns([nodeRun('paragraph')])
  const ids = new Set<unknown>([undefined])
  const elements = blockSpans(flow).map(({ from, to }) => {
    const opener = flow.formats[from]!
    if (ids.has(opener.attrs.id)) flow.formats[from] = changeAttrs(opener, { id: newId() })
    ids.add(opener.attrs.id)
    return createElement(runsOf(flow, from, to))
  })
  const doc = emptyDoc()
  fragmentOf(doc).insert(0, elements)
  return doc
}
