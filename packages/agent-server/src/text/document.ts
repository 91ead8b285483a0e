import { newId } from '@inkwarden/protocol'
import {
  blockStyles,
  closedName,
  fragmentName,
  markSpecs,
  nodeSpecs,
  type BlockJson,
} from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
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
  type Attrs,
  type Flow,
  type NodeName,
  type Run,
} from './flow.js'
import { remembered } from './remembered.js'

/*
 * The layout is y-prosemirror's: an XmlElement for each node, holding the attributes that are not null, and an
 * XmlText for each stretch of text between inline nodes, with marks as its formatting.
 */

export type Child = Y.XmlElement | Y.XmlText

interface Insertion {
  insert: string
  attributes?: Attrs
}

export const fragmentOf = (doc: Y.Doc): Y.XmlFragment => doc.getXmlFragment(fragmentName)
export const childrenOf = (parent: Y.XmlFragment): Child[] => parent.toArray() as Child[]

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
export const readRuns = remembered(storedRuns)

function storedRuns(doc: Y.Doc): Run[] {
  const runs: Run[] = []
  const read = (child: Child): void => {
    if (child instanceof Y.XmlElement) {
      runs.push(nodeRun(child.nodeName as NodeName, child.getAttributes()))
      childrenOf(child).forEach(read)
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
  childrenOf(fragmentOf(doc)).forEach(read)
  return runs
}

export function createText(runs: Run[]): Y.XmlText {
  const text = new Y.XmlText()
  text.applyDelta(runs.map((run) => ({ insert: run.text, attributes: { ...run.format.attrs } })))
  return text
}

/** The element for a node, which is the first run, and for its content. */
export function createElement([first, ...content]: Run[]): Y.XmlElement {
  const element = new Y.XmlElement(first!.format.node)
  for (const [name, value] of Object.entries(first!.format.attrs)) element.setAttribute(name, value as string)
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
  const doc = new Y.Doc()
  fragmentOf(doc).insert(0, elements)
  return doc
}

type Check = (value: unknown) => boolean
const isString: Check = (value) => typeof value === 'string'
const fields =
  (checks: Record<string, Check>): Check =>
  (value) =>
    typeof value === 'object' &&
    value !== null &&
    Object.entries(checks).every(([name, check]) => check((value as Attrs)[name]))
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || value === null || check(value)
const blockFormat = {
  style: (value: unknown) => (blockStyles as readonly unknown[]).includes(value),
  indent: (value: unknown) => Number.isInteger(value) && (value as number) >= 0 && (value as number) <= 100,
}
const suggestion = {
  id: isString,
  by: isString,
  text: optional(isString),
  was: optional(fields(blockFormat)),
}

/** By the name of a mark or of a node's attribute. A mark that is not here has no attributes. */
const valueChecks: Record<string, Check> = {
  ...blockFormat,
  id: isString,
  reveal: isString,
  text: isString,
  link: fields({ href: isString }),
  noteLink: fields({ note: isString }),
  authored: fields({ op: isString, ai: (value) => typeof value === 'boolean' }),
  insertion: fields(suggestion),
  deletion: fields(suggestion),
}

function refuse(what: string): never {
  throw new InkwardenError('bad_request', `The editor sent ${what}, which a note cannot hold.`, {
    remedy: 'Reload the page.',
  })
}

function checkAttrs(attrs: Attrs, known: object): void {
  for (const [name, value] of Object.entries(attrs)) {
    const label = JSON.stringify(name.slice(0, 40))
    if (!Object.hasOwn(known, name)) refuse(`formatting named ${label}`)
    if (!(valueChecks[name] ?? fields({}))(value)) refuse(`a malformed value for ${label}`)
  }
}

function checkElement(element: unknown, allowed: NodeName[]): void {
  const name = allowed.find((name) => element instanceof Y.XmlElement && element.nodeName === name)
  if (!name || !(element instanceof Y.XmlElement))
    refuse(`something in the place of a ${allowed.join(' or ')}`)
  checkAttrs(element.getAttributes(), nodeSpecs[name].attrs)
  if (name !== 'paragraph' && element.length > 0) refuse(`content inside a ${name}`)
  for (const child of childrenOf(element)) {
    if (!(child instanceof Y.XmlText)) checkElement(child, ['hardBreak', 'footnote'])
    else {
      const delta = child.toDelta() as Insertion[]
      for (const { insert, attributes } of delta) {
        if (typeof insert !== 'string') refuse('an object inside text')
        if (attributes) checkAttrs(attributes, markSpecs)
      }
      if (delta.reduce((sum, { insert }) => sum + insert.length, 0) !== child.length)
        refuse('an object inside text')
    }
  }
}

/** Throws `bad_request` if the document holds anything that the schema cannot read. */
export function checkShape(doc: Y.Doc): void {
  const fragment = fragmentOf(doc)
  const roots = [...doc.share.keys()].filter((name) => name !== fragmentName && name !== closedName)
  if (roots.length > 0 || fragment._map.size > 0) refuse('data beside the text')
  for (const block of childrenOf(fragment)) checkElement(block, ['paragraph', 'sceneBreak'])
}
