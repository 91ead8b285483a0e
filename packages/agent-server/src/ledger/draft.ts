import { mainBranch, type Story } from '@inkwarden/protocol'
import * as Y from 'yjs'
import type { Bus } from '../db/bus.js'
import type { Sql, Tables } from '../db/tables.js'
import { countDocWords } from '../text/index.js'
import { compact } from '../text/log.js'
import type { LiveText, TextStore } from '../text/store.js'
import { checkCounts } from './counts.js'
import { writeRecords, type RecordRow } from './record-log.js'
import type { View } from './views.js'

const rowsBeforeCompacting = 200

interface OpenText {
  live: LiveText
  twin: Y.Doc
  updates: Uint8Array[]
  collect: (update: Uint8Array) => void
}

export interface Written {
  view: View
  /** Whether `view` is complete. It knows nothing of branches opened or closed. */
  keepsView: boolean
  recordsChanged: boolean
  textRows: Tables['textUpdates'][]
  /** Shows the new text to this process. Call it once the transaction has committed. */
  reveal: () => void
}

/** The changes of one commit while it is being made. Nobody else sees them. */
export class Draft {
  /** The transaction, which holds the project's lock. */
  readonly sql: Sql
  readonly bus: Bus
  /** The branch as last committed. */
  readonly base: View
  story: Story
  readonly #store: TextStore
  readonly #changed = new Set<string>()
  readonly #texts = new Map<string, OpenText>()
  #onWrite: (() => Promise<void>)[] = []
  #advances = false

  constructor(sql: Sql, base: View, store: TextStore, bus: Bus) {
    this.sql = sql
    this.bus = bus
    this.base = base
    this.story = base.story
    this.#store = store
  }

  /** The revision that this commit will have. */
  get revision(): number {
    return this.base.revision + 1
  }

  /** `story` is what the rows make of it. */
  put(rows: readonly RecordRow[], story: Story = this.story.with(rows)): void {
    checkCounts(this.story, story, rows)
    this.story = story
    for (const { id } of rows) this.#changed.add(id)
  }

  /** Fetches these notes' texts in one query, ahead of `committed`. */
  load(noteIds: readonly string[]): Promise<void> {
    return this.#store.load(this.sql, this.base.branch, noteIds)
  }

  /** A note's text as last committed. Only to be read. */
  committed(noteId: string): Promise<LiveText> {
    return this.#store.get(this.sql, this.base.branch, noteId, this.base.heads.get(noteId)?.revision ?? 0)
  }

  /** A note's text, to be changed in place. */
  async text(noteId: string): Promise<Y.Doc> {
    return (await this.#open(noteId)).twin
  }

  /** Whether a note's text differs from what is committed. */
  changedText(noteId: string): boolean {
    return Boolean(this.#texts.get(noteId)?.updates.length)
  }

  /** Throws now what `write` would, if a note has grown too large. */
  checkGrowth(noteId: string): void {
    const open = this.#texts.get(noteId)
    open?.live.checkGrowth(open.twin, open.updates)
  }

  /** The ids of the records, and of the notes' texts, that differ from what is committed. */
  get changed(): { records: string[]; texts: string[] } {
    return {
      records: [...this.#changed],
      texts: [...this.#texts.keys()].filter((id) => this.changedText(id)),
    }
  }

  /** A note's word count as drafted, without its pending suggestions. */
  words(noteId: string): number {
    const open = this.changedText(noteId) ? this.#texts.get(noteId) : undefined
    return open ? countDocWords(open.twin) : (this.base.heads.get(noteId)?.words ?? 0)
  }

  /** Work on other tables that must be done only if the draft is kept. */
  onWrite(work: () => Promise<void>): void {
    this.#onWrite.push(work)
  }

  /** Advances the revision even if no record or text changes, as opening or closing a branch must. */
  advance(): void {
    this.#advances = true
  }

  /** Forgets every change to records and text. */
  discard(): void {
    this.story = this.base.story
    this.#changed.clear()
    this.#texts.clear()
    this.#onWrite = []
  }

  /** Stores the changes to records, if there are any changes, and returns the rest for the ledger to store. */
  async write(): Promise<Written | undefined> {
    const { sql, base, revision } = this
    const { projectId, id: branchId } = base.branch
    for (const work of this.#onWrite) await work()
    const texts = [...this.#texts].filter(([, { updates }]) => updates.length > 0)
    const rows = [...this.#changed].map((id) => ({ id, data: this.story.records.get(id) ?? null }))
    if (texts.length === 0 && rows.length === 0 && !this.#advances) return undefined

    await writeRecords(sql, base.branch, revision, rows, base.pinned)
    const heads = new Map(base.heads)
    const textRows: Written['textRows'] = []
    const reveals: (() => void)[] = []
    for (const [noteId, { live, twin, updates, collect }] of texts) {
      twin.off('update', collect)
      live.checkGrowth(twin, updates)
      const update = Y.mergeUpdates(updates)
      const words = countDocWords(twin)
      const compacts = branchId === mainBranch && live.rows >= rowsBeforeCompacting
      const data = compacts ? await compact(sql, projectId, noteId, twin, base.pinned) : update
      if (compacts) live.rows = 0
      textRows.push({ projectId, branchId, noteId, revision, data, words })
      heads.set(noteId, { revision, words })
      reveals.push(() => {
        live.advance(revision, update, twin)
        this.#store.weigh(base.branch, noteId)
      })
    }
    return {
      view: { ...base, revision, story: this.story, heads },
      keepsView: !this.#advances,
      recordsChanged: rows.length > 0,
      textRows,
      reveal: () => reveals.forEach((reveal) => reveal()),
    }
  }

  async #open(noteId: string): Promise<OpenText> {
    let open = this.#texts.get(noteId)
    if (!open) {
      const live = await this.committed(noteId)
      const updates: Uint8Array[] = []
      open = { live, twin: live.takeTwin(), updates, collect: (update) => updates.push(update) }
      open.twin.on('update', open.collect)
      this.#texts.set(noteId, open)
    }
    return open
  }
}
