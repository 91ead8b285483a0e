import type { Note } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import type * as Y from 'yjs'
import type { ProjectAccess } from '../accounts/access.js'
import type { Ledger } from '../ledger/ledger.js'
import type { View } from '../ledger/views.js'
import { nameOf } from '../story/naming.js'
import { search, searchable, type Searchable } from '../story/search.js'
import type { Story } from '../story/story.js'
import { plainText, readBlocks } from '../text/index.js'
import type { TextHead } from '../text/log.js'
import { toMarkdown } from '../text/markdown.js'

/** Each is good for as long as the note's head is, and for as long as the story or note it was made from. */
const markdowns = new WeakMap<TextHead, { story: Story; as: string; markdown: string }>()
const searchables = new WeakMap<TextHead | Note, { note: Note; searchable: Searchable }>()

/** A project as one person may read it, at one revision. Text reads as if its suggestions were accepted. */
export class Reading {
  readonly access: ProjectAccess
  readonly view: View
  readonly #ledger: Ledger

  constructor(ledger: Ledger, access: ProjectAccess, view: View) {
    this.#ledger = ledger
    this.access = access
    this.view = view
  }

  get story(): Story {
    return this.view.story
  }

  words(noteId: string): number {
    return this.view.heads.get(noteId)?.words ?? 0
  }

  revisionOf(noteId: string): number {
    return this.view.heads.get(noteId)?.revision ?? 0
  }

  async blocks(noteId: string, as: 'settled' | 'proposed'): Promise<BlockJson[]> {
    return readBlocks(await this.#doc(noteId), as)
  }

  /** The text as a model reads it. */
  async markdown(noteId: string, as: 'settled' | 'proposed' = 'proposed'): Promise<string> {
    const { story } = this
    const head = this.view.heads.get(noteId)
    if (!head) return ''
    const known = markdowns.get(head)
    if (known?.story === story && known.as === as) return known.markdown
    const titleOf = (id: string): string | undefined => {
      const note = story.findNote(id)
      return note && nameOf(story, note)
    }
    const markdown = toMarkdown(await this.blocks(noteId, as), { titleOf, forModel: true }).trim()
    markdowns.set(head, { story, as, markdown })
    return markdown
  }

  async search(query: string, options: Parameters<typeof search>[2]): Promise<ReturnType<typeof search>> {
    const notes: Searchable[] = []
    for (const { note } of this.story.binder) {
      const key = this.view.heads.get(note.id) ?? note
      let known = searchables.get(key)
      if (known?.note !== note) {
        known = {
          note,
          searchable: searchable({ ...note, text: plainText(await this.blocks(note.id, 'proposed')) }),
        }
        searchables.set(key, known)
      }
      notes.push(known.searchable)
    }
    return search(notes, query, options)
  }

  async #doc(noteId: string): Promise<Y.Doc> {
    const { texts, database } = this.#ledger
    return (await texts.get(database.sql, this.view.branch, noteId, this.revisionOf(noteId))).doc
  }
}
