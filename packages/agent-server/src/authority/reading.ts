import { graphText, type Note, type Story } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import type * as Y from 'yjs'
import type { ProjectAccess } from '../accounts/access.js'
import type { Ledger } from '../ledger/ledger.js'
import { inBatches } from '../ledger/record-log.js'
import type { View } from '../ledger/views.js'
import { nameOf } from '../story/naming.js'
import { field, search, searchable, type Searchable } from '../story/search.js'
import { countWords, plainText, readBlocks } from '../text/index.js'
import type { TextHead } from '../text/log.js'
import { toMarkdown } from '../text/markdown.js'
import { untrustedOperations } from './exposure.js'
import { revealedBlocks, viewAsOf, type Horizon } from './horizon.js'
import { linksOf } from './links.js'
import { paced } from './paced.js'

type Markdowns = { settled?: string; proposed?: string }

/** Each is good for as long as the note's head is, and for as long as the story or note it was made from. */
const markdowns = new WeakMap<Story, WeakMap<TextHead, Markdowns>>()
const proposedWords = new WeakMap<TextHead, number>()
const operations = new WeakMap<TextHead, ReturnType<typeof untrustedOperations>>()
const bodies = new WeakMap<TextHead, Searchable['body']>()
const searchables = new WeakMap<Note, { head?: TextHead; graph: string; searchable: Searchable }>()

/** A project as one person may read it, at one revision. Text reads as if its suggestions were accepted. */
export class Reading {
  readonly access: ProjectAccess
  readonly view: View
  /** Where it is set, the view has been filtered by it. */
  readonly horizon: Horizon | undefined
  readonly #ledger: Ledger

  constructor(ledger: Ledger, access: ProjectAccess, view: View, horizon?: Horizon) {
    this.#ledger = ledger
    this.access = access
    this.view = view
    this.horizon = horizon
  }

  /**
   * Only what is revealed by a release: story, word counts, text and search. Pending suggestions are left out, as one
   * could join a hidden paragraph to a revealed one. Throws `not_found` if the release is gone.
   */
  async asOf(horizon: Horizon): Promise<Reading> {
    return new Reading(this.#ledger, this.access, await viewAsOf(this, horizon), horizon)
  }

  get story(): Story {
    return this.view.story
  }

  /** As the binder shows it, without pending suggestions. */
  words(noteId: string): number {
    return this.view.heads.get(noteId)?.words ?? 0
  }

  async proposedWords(noteId: string): Promise<number> {
    const head = this.view.heads.get(noteId)
    if (!head) return 0
    const words = proposedWords.get(head) ?? countWords(plainText(await this.blocks(noteId, 'proposed')))
    proposedWords.set(head, words)
    return words
  }

  revisionOf(noteId: string): number {
    return this.view.heads.get(noteId)?.revision ?? 0
  }

  async blocks(noteId: string, as: 'settled' | 'proposed'): Promise<BlockJson[]> {
    if (!this.horizon) return readBlocks(await this.#doc(noteId), as)
    if (!this.story.has(noteId)) return []
    return revealedBlocks(this.story, readBlocks(await this.#doc(noteId), 'settled'))
  }

  async untrustedOperations(noteId: string): Promise<ReturnType<typeof untrustedOperations>> {
    const head = this.view.heads.get(noteId)
    if (!head) return new Map()
    const found = operations.get(head) ?? untrustedOperations(await this.#doc(noteId))
    operations.set(head, found)
    return found
  }

  /** The text as a model reads it. */
  async markdown(noteId: string, as: 'settled' | 'proposed' = 'proposed'): Promise<string> {
    const { story } = this
    const head = this.view.heads.get(noteId)
    if (!head) return ''
    const ofStory = markdowns.get(story) ?? new WeakMap<TextHead, Markdowns>()
    const known = ofStory.get(head) ?? {}
    markdowns.set(story, ofStory.set(head, known))
    const titleOf = (id: string): string | undefined => {
      const note = story.findNote(id)
      return note && nameOf(story, note)
    }
    return (known[as] ??= toMarkdown(await this.blocks(noteId, as), { titleOf, forModel: true }).trim())
  }

  /** The text of many notes, fetched a hundred at a time. */
  async *blocksOf(
    notes: readonly Note[],
    as: 'settled' | 'proposed',
  ): AsyncGenerator<{ note: Note; blocks: BlockJson[] }> {
    const { texts, database } = this.#ledger
    for (const batch of inBatches(notes, 100)) {
      await texts.load(
        database.sql,
        this.view.branch,
        batch.map(({ id }) => id),
      )
      for (const note of batch) yield { note, blocks: await this.blocks(note.id, as) }
    }
  }

  async search(query: string, options: Parameters<typeof search>[2]): Promise<ReturnType<typeof search>> {
    const notes = this.story.binder.map(({ note }) => note)
    const graphOf = (note: Note): string =>
      this.access.switches.branching ? graphText(this.story, note.id) : ''
    const { heads } = this.view
    const unread = notes.map(({ id }) => id).filter((id) => heads.has(id) && !bodies.has(heads.get(id)!))
    await paced((await linksOf(this, unread)).texts, ([id, { paragraphs }]) => {
      const head = heads.get(id)!
      if (!bodies.has(head)) bodies.set(head, field(paragraphs.map(({ text }) => text).join('\n')))
    })
    const ready = (note: Note): Searchable => {
      const [head, graph, known] = [heads.get(note.id), graphOf(note), searchables.get(note)]
      if (known && known.head === head && known.graph === graph) return known.searchable
      const body = head && bodies.get(head)
      const made = searchable({
        ...note,
        text: graph ? `${body?.text ?? ''}\n${graph}`.trim() : (body ?? ''),
      })
      searchables.set(note, { head, graph, searchable: made })
      return made
    }
    return search(notes.map(ready), query, options)
  }

  async #doc(noteId: string): Promise<Y.Doc> {
    const { texts, database } = this.#ledger
    return (await texts.get(database.sql, this.view.branch, noteId, this.revisionOf(noteId))).doc
  }
}
