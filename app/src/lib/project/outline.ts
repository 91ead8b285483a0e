import { byOrder, type Note } from '@inkwarden/protocol'

/** The binder's shape at one moment: the notes that are not in the trash, as an ordered tree. */
export class Outline {
  readonly #notes = new Map<string, Note>()
  readonly #children = new Map<string | null, Note[]>()

  constructor(notes: Iterable<Note>) {
    for (const note of [...notes].filter((note) => note.trashedWith === null).sort(byOrder)) {
      this.#notes.set(note.id, note)
      const siblings = this.#children.get(note.parent)
      if (siblings) siblings.push(note)
      else this.#children.set(note.parent, [note])
    }
  }

  get(id: string | null | undefined): Note | undefined {
    return id ? this.#notes.get(id) : undefined
  }

  /** `null` is the top of the binder. */
  children(parent: string | null): readonly Note[] {
    return this.#children.get(parent) ?? []
  }

  /** Everything under `parent`, in reading order. */
  descendants(parent: string | null): Note[] {
    return this.children(parent).flatMap((note) => [note, ...this.descendants(note.id)])
  }

  /** Outermost first. */
  ancestors(note: Note): Note[] {
    const parent = this.get(note.parent)
    return parent ? [...this.ancestors(parent), parent] : []
  }

  /** Adds to each note's count the counts of all that it holds. The grand total is under `null`. */
  totals(counts: ReadonlyMap<string, number>): Map<string | null, number> {
    const totals = new Map<string | null, number>(counts)
    for (const { id, parent } of this.descendants(null).reverse()) {
      totals.set(parent, (totals.get(parent) ?? 0) + (totals.get(id) ?? 0))
    }
    return totals
  }

  /** The sibling that is `offset` places after a note, or before it when negative. */
  sibling(note: Note, offset: number): Note | undefined {
    const siblings = this.children(note.parent)
    return siblings[siblings.findIndex(({ id }) => id === note.id) + offset]
  }
}
