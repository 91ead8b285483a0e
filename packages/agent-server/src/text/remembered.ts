import { fragmentName } from '@inkwarden/protocol/document'
import { LRUCache } from 'lru-cache'
import type * as Y from 'yjs'

/** One commit reads a note many times, and only the notes being worked on are worth the memory. */
const readings = new LRUCache<Y.Doc, Map<unknown, unknown>>({ max: 8 })
const watched = new WeakSet<Y.Doc>()

/** A reading of a document that is made again only once the document may have changed. */
export function remembered<Reading>(read: (doc: Y.Doc) => Reading): (doc: Y.Doc) => Reading {
  return (doc) => {
    if (doc._transaction) return read(doc)
    if (!watched.has(doc)) {
      watched.add(doc)
      doc.on('beforeTransaction', () => readings.delete(doc))
    }
    const known = readings.get(doc) ?? new Map<unknown, unknown>()
    readings.set(doc, known)
    if (!known.has(read)) known.set(read, read(doc))
    return known.get(read) as Reading
  }
}

/** The same for each block of a note, so that a keystroke costs a reading of its own paragraph only. */
export function rememberedByBlock<Reading>(
  read: (block: Y.XmlElement) => Reading,
): (doc: Y.Doc) => Reading[] {
  const byDoc = new WeakMap<Y.Doc, WeakMap<object, Reading>>()

  function watch(doc: Y.Doc): WeakMap<object, Reading> {
    const known = new WeakMap<object, Reading>()
    byDoc.set(doc, known)
    doc.on('beforeObserverCalls', ({ changed }) => {
      for (const inner of changed.keys())
        for (let type: typeof inner | null = inner; type; type = type.parent) known.delete(type)
    })
    return known
  }

  return (doc) => {
    const blocks = doc.getXmlFragment(fragmentName).toArray() as Y.XmlElement[]
    if (doc._transaction) return blocks.map(read)
    const known = byDoc.get(doc) ?? watch(doc)
    return blocks.map((block) => {
      if (known.has(block)) return known.get(block) as Reading
      const reading = read(block)
      known.set(block, reading)
      return reading
    })
  }
}
