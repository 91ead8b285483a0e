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
