import { getHeapStatistics } from 'node:v8'
import { LRUCache } from 'lru-cache'
import * as Y from 'yjs'
import type { Sql } from '../db/tables.js'
import { emptyDoc } from './document.js'
import { applyUpdates, readUpdates, type Branch, type UpdateRow } from './log.js'
import { fits, noteTooLarge, piecesIn } from './size.js'

/**
 * One note's text in memory. `doc` only ever holds what is committed, so it can be shown to anyone. A commit
 * works on a twin, which is kept for the next commit if this one succeeds and dropped if it does not.
 */
export class LiveText {
  readonly doc = emptyDoc()
  revision = 0
  /** Rows applied since the log was last compacted. */
  rows = 0
  /** No less than the size of `doc` when encoded. */
  bytes = 0
  /** When an automatic version was last considered, in milliseconds. */
  versionedAt = 0
  #twin: Y.Doc | undefined
  readonly #branch: Branch
  readonly #noteId: string

  constructor(branch: Branch, noteId: string) {
    this.#branch = branch
    this.#noteId = noteId
  }

  async catchUp(sql: Sql): Promise<void> {
    this.take(await readUpdates(sql, this.#branch, [this.#noteId], this.revision))
  }

  /** Applies those of a stretch of the log that are new, so overlapping reads of it are harmless. */
  take(rows: readonly UpdateRow[]): void {
    const updates = rows.filter(({ revision }) => revision > this.revision)
    const last = updates.at(-1)
    if (!last) return
    this.revision = last.revision
    this.rows += updates.length
    for (const { data } of updates) this.bytes += data.length
    if (this.#twin) applyUpdates(this.#twin, updates)
    applyUpdates(this.doc, updates)
  }

  takeTwin(): Y.Doc {
    const twin = this.#twin ?? applyUpdates(emptyDoc(), [{ data: Y.encodeStateAsUpdate(this.doc) }])
    this.#twin = undefined
    return twin
  }

  /** Throws if these updates, which were made on the twin, add to a note that is then too large. Deleting is free. */
  checkGrowth(twin: Y.Doc, updates: readonly Uint8Array[]): void {
    const pieces = piecesIn(twin)
    const added = updates.reduce((sum, { length }) => sum + length, 0)
    if (fits({ bytes: this.bytes + added, pieces })) return
    if (updates.every((update) => Y.parseUpdateMeta(update).to.size === 0)) return
    const bytes = Y.encodeStateAsUpdate(twin).length
    if (!fits({ bytes, pieces })) throw noteTooLarge()
    this.bytes = Y.encodeStateAsUpdate(this.doc).length
  }

  /** Takes in an update that has just been committed, and the twin that it was made on. */
  advance(revision: number, update: Uint8Array, twin: Y.Doc): void {
    if (revision >= this.revision) this.#twin = twin
    if (revision <= this.revision) return
    this.revision = revision
    this.rows++
    this.bytes += update.length
    Y.applyUpdate(this.doc, update)
  }
}

/** About how much memory a text and its twin take. */
const weightOf = ({ bytes, doc }: LiveText): number => 1 + 4 * bytes + 900 * piecesIn(doc)

/** The live texts of this process: those that editors hold open, and the most recently used of the rest. */
export class TextStore {
  readonly #recent = new LRUCache<string, LiveText>({
    max: 400,
    maxSize: Math.floor(getHeapStatistics().heap_size_limit / 4),
    sizeCalculation: weightOf,
  })
  readonly #held = new Map<string, { text: LiveText; holders: number }>()

  /** A note's text, at `revision` or later. */
  async get(sql: Sql, branch: Branch, noteId: string, revision: number): Promise<LiveText> {
    const text = this.#find(branch, noteId)
    if (text.revision >= revision) return text
    await text.catchUp(sql)
    this.#use(keyOf(branch, noteId), text)
    return text
  }

  /** Brings those of these notes that are not in memory there, in one query. Give well under 400 at a time. */
  async load(sql: Sql, branch: Branch, noteIds: readonly string[]): Promise<void> {
    const absent = noteIds.filter((noteId) => this.#find(branch, noteId).revision === 0)
    if (absent.length === 0) return
    const rows = new Map(absent.map((noteId) => [noteId, [] as UpdateRow[]]))
    for (const row of await readUpdates(sql, branch, absent, 0)) rows.get(row.noteId)?.push(row)
    for (const [noteId, updates] of rows) {
      const text = this.#find(branch, noteId)
      text.take(updates)
      this.#use(keyOf(branch, noteId), text)
    }
  }

  /** Call it when a text has grown, so that others make room for it. */
  weigh(branch: Branch, noteId: string): void {
    this.#find(branch, noteId)
  }

  /** Keeps a text in memory until it is released. */
  hold(branch: Branch, noteId: string): { text: LiveText; release: () => void } {
    const key = keyOf(branch, noteId)
    const held = this.#held.get(key) ?? { text: this.#find(branch, noteId), holders: 0 }
    this.#held.set(key, held)
    held.holders++
    const release = (): void => {
      if (--held.holders > 0) return
      this.#held.delete(key)
      this.#use(key, held.text)
    }
    return { text: held.text, release }
  }

  #find(branch: Branch, noteId: string): LiveText {
    const key = keyOf(branch, noteId)
    const text = this.#held.get(key)?.text ?? this.#recent.get(key) ?? new LiveText(branch, noteId)
    this.#use(key, text)
    return text
  }

  /** The cache weighs only an entry that is new. A text that others have loaded meanwhile keeps its place. */
  #use(key: string, text: LiveText): void {
    const kept = this.#recent.peek(key) ?? text
    this.#recent.delete(key)
    this.#recent.set(key, kept)
  }
}

function keyOf(branch: Branch, noteId: string): string {
  return `${branch.projectId}/${branch.id}/${branch.epoch}/${noteId}`
}
