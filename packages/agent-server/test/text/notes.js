import { fragmentName, schema } from '@inkwarden/protocol/document'
import { Transform } from 'prosemirror-transform'
import { initProseMirrorDoc, updateYFragment } from 'y-prosemirror'
import * as Y from 'yjs'
import {
  checkShape,
  countDocWords,
  countWords,
  plainText,
  readBlocks,
  readView,
  seedText,
} from '#src/text/index.js'
import { fromMarkdown, toMarkdown } from '#src/text/markdown.js'

export const resolveLink = (title) => (title === 'Ann' ? 'ann00000' : undefined)
const titleOf = () => 'Ann'

let clients = 0
let operations = 0

export const direct = () => ({ op: `op${++operations}`, ai: true })
export const suggested = () => ({ ...direct(), suggestBy: 'AI, for Ada' })
export const byHand = () => ({ ...direct(), ai: false })

/** Yjs orders concurrent insertions by client id, so the ids are scattered but the same in every run. */
function load(update) {
  const doc = new Y.Doc()
  doc.clientID = Math.imul(++clients, 2654435761) >>> 0
  Y.applyUpdate(doc, update)
  return doc
}

export const blocks = (markdown) => fromMarkdown(markdown, { resolveLink })
export const note = (source) => load(seedText(typeof source === 'string' ? blocks(source) : source))

/** Another replica, or the same note after a restart. */
export const fork = (doc) => load(Y.encodeStateAsUpdate(doc))
export const stored = (change) => JSON.parse(JSON.stringify(change))
export const pull = (doc, from) => Y.applyUpdate(doc, Y.encodeStateAsUpdate(from, Y.encodeStateVector(doc)))

export const markdown = (doc, view = 'proposed') =>
  toMarkdown(readBlocks(doc, view), { titleOf, forModel: true })
export const withoutIds = (list) => list.map(({ attrs: { id, ...attrs }, ...block }) => ({ ...block, attrs }))

/** The note as an editor reads it, tracking included. Throws unless the editor finds nothing to repair. */
export function asEditorReads(doc) {
  checkShape(doc)
  if (countDocWords(doc) !== countWords(readView(doc, 'settled').text))
    throw new Error('The words of the blocks do not add up to those of the note.')
  const copy = fork(doc)
  copy.on('update', () => {
    throw new Error('y-prosemirror changed the document while reading it.')
  })
  const fragment = copy.getXmlFragment(fragmentName)
  const read = initProseMirrorDoc(fragment, schema).doc
  read.check()
  return read
}

/** The ids of the pending suggestions, in reading order. */
export function pendingIds(doc) {
  const ids = new Set()
  asEditorReads(doc).descendants(({ attrs, marks }) => {
    for (const name of ['deletion', 'insertion'])
      ids.add((attrs[name] ?? schema.marks[name].isInSet(marks)?.attrs)?.id)
  })
  return [...ids].filter(Boolean)
}

/** One character for each position in the block. */
export const positional = (block) =>
  block.children.map((node) => node.text ?? '\ufffc'.repeat(node.nodeSize)).join('')

/** A person at an editor, who changes a document through y-prosemirror and adds no tracking. */
export class Person {
  constructor(doc) {
    this.doc = doc
  }

  change(steps) {
    const fragment = this.doc.getXmlFragment(fragmentName)
    const { doc, meta } = initProseMirrorDoc(fragment, schema)
    const transform = new Transform(doc)
    steps(transform)
    updateYFragment(this.doc, fragment, transform.doc, meta)
    return this
  }

  /** A place is a position, or text in the note with `|` at the caret. */
  #position(doc, place) {
    if (typeof place === 'number') return place
    let found
    doc.forEach((block, start) => {
      const at = positional(block).indexOf(place.replace('|', ''))
      if (at >= 0) found ??= start + 1 + at + place.indexOf('|')
    })
    if (found === undefined) throw new Error(`The note does not have ${place}`)
    return found
  }

  type(place, text) {
    return this.change((transform) => {
      const at = this.#position(transform.doc, place)
      const marks = transform.doc.resolve(at).marks()
      const kept = marks.filter(({ type }) => !['authored', 'insertion', 'deletion'].includes(type.name))
      transform.insert(at, schema.text(text, kept))
    })
  }

  /** Makes the note's first footnote read as `text`, and their own. */
  annotate(text) {
    return this.change((transform) => {
      let at
      transform.doc.descendants(({ type }, pos) => void (type.name === 'footnote' && (at ??= pos)))
      const end = at + transform.doc.nodeAt(at).nodeSize - 1
      transform.setNodeAttribute(at, 'authored', null).replaceWith(at + 1, end, text ? schema.text(text) : [])
    })
  }

  delete(from, to) {
    return this.change((transform) =>
      transform.delete(this.#position(transform.doc, from), this.#position(transform.doc, to)),
    )
  }

  split(place) {
    return this.change((transform) => {
      const attrs = { id: `typed${++operations}` }
      transform.split(this.#position(transform.doc, place), 1, [{ type: schema.nodes.paragraph, attrs }])
    })
  }

  /** Joins the paragraph to the one before, if there is one. */
  join(place) {
    return this.change((transform) => {
      const start = transform.doc.resolve(this.#position(transform.doc, place)).before()
      if (transform.doc.resolve(start).nodeBefore?.isTextblock) transform.join(start)
    })
  }

  restyle(place, style) {
    return this.change((transform) =>
      transform.setNodeAttribute(
        transform.doc.resolve(this.#position(transform.doc, place)).before(),
        'style',
        style,
      ),
    )
  }
}

export const textOf = (doc, view = 'proposed') => plainText(readBlocks(doc, view))

/** The text that carries no `authored` mark, and so is a person's. */
export function unmarkedText(doc) {
  let text = ''
  asEditorReads(doc).descendants((node) => {
    if (node.isText && !schema.marks.authored.isInSet(node.marks)) text += node.text
    return node.isBlock
  })
  return text
}
