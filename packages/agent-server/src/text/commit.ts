import * as Y from 'yjs'
import {
  childrenOf,
  closedOf,
  createElement,
  createText,
  fragmentOf,
  readStored,
  setAttr,
  widthOf,
  withoutClosed,
  type Child,
} from './document.js'
import {
  attrChanges,
  blockSpans,
  runsOf,
  suggestionIds,
  type AttrChanges,
  type Flow,
  type Format,
  type Span,
} from './flow.js'
import { unrevised, type Revised } from './revision.js'

/*
 * Kept cells keep their Yjs items, which is what holds comment anchors and keystrokes in flight. Yjs cannot move
 * text to another element, so what a split or a join carries over is copied.
 */

type DeltaStep =
  | { retain: number; attributes?: AttrChanges }
  | { insert: string; attributes: AttrChanges }
  | { delete: number }

/** A child with the cells that it holds in the old flow. */
type Held = Span & { child: Child }

/** Turns the document that `before` was read from into `after`, in one transaction. */
export function commit(doc: Y.Doc, before: Flow, after: Revised): void {
  doc.transact(() => {
    const closed = closedOf(doc)
    const pending = suggestionIds(after)
    // A suggestion that an undo brings back must not revive its leftover marks.
    if ([...pending].some((id) => closed.has(id))) sweep(doc)
    write(doc, before, after)
    for (const id of pending) closed.delete(id)
    for (const id of suggestionIds(before)) if (!pending.has(id)) closed.set(id, true)
  })
}

/** Takes off the marks left over from closed suggestions, and returns their ids. */
export function sweep(doc: Y.Doc): string[] {
  const stored = readStored(doc)
  const clean = withoutClosed(doc, stored)
  if (clean === stored) return []
  write(doc, stored, unrevised(clean))
  return [...suggestionIds(stored)].filter((id) => closedOf(doc).has(id))
}

function write(doc: Y.Doc, before: Flow, after: Revised): void {
  const fragment = fragmentOf(doc)
  const elements = childrenOf(fragment)
  const blocks = blockSpans(before).map((span, index) => ({ ...span, child: elements[index]! }))
  const blockAt = new Map(blocks.map((block) => [block.from, block]))
  doc.transact(() => {
    const wanted = blockSpans(after).map((span) => {
      const held = blockAt.get(after.origin[span.from]!)
      if (!held) return createElement(runsOf(after, span.from, span.to))
      if (!isUnchanged(held, span, before, after)) updateBlock(held, span, before, after)
      return held.child
    })
    setChildren(fragment, elements, wanted)
  })
}

function isUnchanged(held: Span, { from, to }: Span, before: Flow, after: Revised): boolean {
  if (held.to - held.from !== to - from) return false
  for (let at = from, old = held.from; at < to; at++, old++) {
    if (after.origin[at] !== old || after.formats[at] !== before.formats[old]) return false
  }
  return true
}

function setChildren(parent: Y.XmlFragment, present: Child[], wanted: Child[]): void {
  const staying = new Set(wanted)
  for (let end = present.length; end > 0; end--) {
    let start = end
    while (start > 0 && !staying.has(present[start - 1]!)) start--
    if (start < end) parent.delete(start, end - start)
    end = start
  }
  wanted.forEach((child, index) => {
    if (!child.doc) parent.insertAfter(wanted[index - 1] ?? null, [child])
  })
}

function setAttrs(element: Y.XmlElement, from: Format, to: Format): void {
  for (const [name, value] of Object.entries(attrChanges(from.attrs, to.attrs))) setAttr(element, name, value)
}

function updateBlock(block: Held, span: Span, before: Flow, after: Revised): void {
  const element = block.child as Y.XmlElement
  setAttrs(element, before.formats[block.from]!, after.formats[span.from]!)
  const children = childrenOf(element)
  let end = block.from + 1
  const held = children.map((child) => ({ child, from: end, to: (end += widthOf(child)) }))

  const wanted: Child[] = []
  let next = 0
  for (let at = span.from + 1; at < span.to;) {
    const from = at++
    const isNode = after.formats[from]!.node !== undefined
    while (!isNode && at < span.to && !after.formats[at]!.node) at++

    const free = held[next]?.from ?? block.to
    const kept = after.origin.subarray(from, at).find((old) => old >= free && old < block.to)
    if (kept !== undefined) while (held[next]!.to <= kept) next++
    // Text that is all new still goes into the only XmlText, where someone may be typing.
    const takesOver = !isNode && held.length === 1 && at === span.to && held[next]?.child instanceof Y.XmlText
    const host = kept !== undefined || takesOver ? held[next++] : undefined

    if (!host) wanted.push((isNode ? createElement : createText)(runsOf(after, from, at)))
    else {
      if (host.child instanceof Y.XmlText)
        host.child.applyDelta(deltaFor(host, { from, to: at }, before, after))
      else setAttrs(host.child, before.formats[host.from]!, after.formats[from]!)
      wanted.push(host.child)
    }
  }
  // Like y-prosemirror, empty a paragraph's only XmlText instead of deleting it.
  const [only] = children
  if (wanted.length === 0 && children.length === 1 && only instanceof Y.XmlText) only.delete(0, only.length)
  else setChildren(element, children, wanted)
}

function deltaFor(host: Span, { from, to }: Span, before: Flow, after: Revised): DeltaStep[] {
  const { origin, formats } = after
  const isKept = (at: number): boolean => origin[at]! >= host.from && origin[at]! < host.to
  const delta: DeltaStep[] = []
  let old = host.from
  for (let at = from; ;) {
    const start = at
    while (at < to && !isKept(at)) at++
    const deleted = (at < to ? origin[at]! : host.to) - old
    // New text goes inside what it replaces, so that anchors and keystrokes at either end stay on their own side.
    const lead = at > start ? Math.min(deleted, before.text.codePointAt(old)! > 0xffff ? 2 : 1) : 0
    if (lead > 0) delta.push({ delete: lead })
    for (const run of runsOf(after, start, at))
      delta.push({ insert: run.text, attributes: { ...run.format.attrs } })
    if (deleted > lead) delta.push({ delete: deleted - lead })
    if (at === to) return delta

    old = origin[at]!
    const [was, now, first] = [before.formats[old]!, formats[at]!, at]
    while (
      at < to &&
      old < host.to &&
      origin[at] === old &&
      formats[at] === now &&
      before.formats[old] === was
    ) {
      at++
      old++
    }
    delta.push({ retain: at - first, attributes: was === now ? {} : attrChanges(was.attrs, now.attrs) })
  }
}
