import { fragmentName, schema } from '@inkwarden/protocol/document'
import type { ErrorBody } from '@inkwarden/protocol/run'
import type { Node } from '@tiptap/pm/model'
import { yXmlFragmentToProseMirrorRootNode } from 'y-prosemirror'
import * as Y from 'yjs'
import { toast } from '../../ui'
import { reportSaving } from '../saving'
import {
  cacheName,
  copiesOf,
  discardCopy,
  keepCopy,
  retireOtherEpochs,
  typedIn,
  type Holding,
  type RecoveredCopy,
} from './cache'
import { Replica } from './replica.svelte'

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing observes it
const openNotes = new Map<string, OpenNote>()

/** Reads from a scratch document, since y-prosemirror deletes from a document whatever it cannot read. */
export function textOf(state: Uint8Array): Node {
  const doc = new Y.Doc()
  Y.applyUpdate(doc, state)
  return yXmlFragmentToProseMirrorRootNode(doc.getXmlFragment(fragmentName), schema)
}

/** A note that is being synced: for as long as an editor shows it, and after that until its typing is saved. */
export class OpenNote {
  /** Replaced when the server refuses what it holds. */
  replica: Replica
  /** Those that differ from the note. */
  copies: RecoveredCopy[] = $state.raw([])
  readonly #holding: Holding
  #holders = 0
  #settingAside = false
  /** Copies that storage would not take. They last until the note is closed. */
  #unstored: RecoveredCopy[] = []

  private constructor(holding: Holding) {
    this.#holding = holding
    this.replica = $state.raw(this.#replicate())
  }

  /** Each call is to be matched by one `release`. */
  static hold(holding: Holding): OpenNote {
    const known = openNotes.get(cacheName(holding))
    const note = known && !known.replica.ended ? known : new OpenNote(holding)
    openNotes.set(cacheName(holding), note)
    note.#holders++
    return note
  }

  /** Sends typing that an earlier page left unsaved, if there may be any. */
  static resume(holding: Holding): void {
    if (typedIn.has(holding)) OpenNote.hold(holding).release()
  }

  release(): void {
    this.#holders--
    this.#review()
  }

  async discard(copy: RecoveredCopy): Promise<void> {
    if (this.#unstored.includes(copy)) this.#unstored = this.#unstored.filter((other) => other !== copy)
    else await discardCopy(copy)
    this.copies = this.copies.filter((other) => other !== copy)
  }

  #replicate(): Replica {
    let offered = false
    return new Replica(this.#holding, {
      synced: () => {
        if (!offered) void this.#offerCopies()
        offered = true
        this.#review()
      },
      changed: () => this.#review(),
      refused: (error) => void this.#setAside(error),
    })
  }

  #review(): void {
    const { replica } = this
    if (replica.doc.isDestroyed || this.#settingAside) return
    const { unsaved, ended, connection } = replica
    reportSaving(this, unsaved && !ended)
    if (unsaved) typedIn.add(this.#holding)
    else if (connection === 'synced') typedIn.delete(this.#holding)

    if (this.#holders > 0 || (!ended && typedIn.has(this.#holding)) || (unsaved && !ended)) return
    if (openNotes.get(cacheName(this.#holding)) === this) openNotes.delete(cacheName(this.#holding))
    replica.destroy()
  }

  /** A Y.Doc cannot give up a change, so refused typing moves to a copy and the note is fetched afresh. */
  async #setAside({ message }: ErrorBody): Promise<void> {
    if (this.#settingAside) return
    this.#settingAside = true
    const { replica } = this
    if (replica.unsaved) {
      const copy = {
        reason: `Your last changes were not saved. ${message}`,
        state: Y.encodeStateAsUpdate(replica.doc),
      }
      await keepCopy(this.#holding, copy).catch(() =>
        this.#unstored.push({ ...copy, id: -1 - this.#unstored.length }),
      )
    }
    if (replica.unsaved && this.#holders === 0) {
      toast(`Typing in a note that you have left was not saved. ${message} Open that note to recover it.`)
    }
    try {
      await replica.forgetCache()
    } finally {
      replica.destroy()
      this.replica = this.#replicate()
      this.#settingAside = false
      this.#review()
    }
  }

  async #offerCopies(): Promise<void> {
    const { doc, cached } = this.replica
    if (cached) await retireOtherEpochs(this.#holding)
    const copies = [...(cached ? await copiesOf(this.#holding) : []), ...this.#unstored]
    if (copies.length === 0) return
    const present = textOf(Y.encodeStateAsUpdate(doc))
    const same = copies.filter(({ state }) => addsNothing(textOf(state), present))
    this.copies = copies.filter((copy) => !same.includes(copy))
    await Promise.all(same.map((copy) => this.discard(copy)))
  }
}

/** Block ids are left out, since a restored note may have new ones. */
function addsNothing(copy: Node, present: Node): boolean {
  const blocks = (doc: Node) =>
    JSON.stringify(doc.children.map(({ attrs, content }) => [attrs.style, content]))
  return copy.textContent === '' || blocks(copy) === blocks(present)
}
