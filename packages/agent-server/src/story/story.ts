import { byOrder, references, type Note, type Reference, type StoryRecord } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'

export interface Dependant {
  record: StoryRecord
  reference: Reference
}

export interface BinderRow {
  note: Note
  depth: number
}

/** The id that a record holds in one of its declared references. */
export function targetOf(record: StoryRecord, reference: Reference): string | null {
  return (record as Record<string, unknown>)[reference.field] as string | null
}

/** A project's records at one moment. Immutable, so its indexes are built once, when first needed. */
export class Story {
  readonly records: ReadonlyMap<string, StoryRecord>
  #children: Map<string | null, Note[]> | undefined
  #dependants: Map<string, Dependant[]> | undefined
  #binder: BinderRow[] | undefined

  constructor(records: ReadonlyMap<string, StoryRecord> = new Map()) {
    this.records = records
  }

  /** This story with some records replaced. Null removes one. */
  with(changes: Iterable<{ id: string; data: StoryRecord | null }>): Story {
    const records = new Map(this.records)
    for (const { id, data } of changes) {
      if (data) records.set(id, data)
      else records.delete(id)
    }
    return new Story(records)
  }

  /** A note outside the trash. */
  findNote(id: string): Note | undefined {
    const record = this.records.get(id)
    return record?.trashedWith === null ? record : undefined
  }

  note(id: string): Note {
    const note = this.findNote(id)
    if (note) return note
    const trashed = this.records.get(id)
    throw new InkwardenError(
      'unknown_note',
      trashed ? `“${trashed.title}” is in the trash.` : 'That note does not exist.',
    )
  }

  /** In reading order, without the trash. */
  children(parent: string | null): readonly Note[] {
    if (!this.#children) {
      this.#children = new Map()
      for (const note of [...this.records.values()].sort(byOrder)) {
        if (note.trashedWith === null) append(this.#children, note.parent, note)
      }
    }
    return this.#children.get(parent) ?? []
  }

  /** The sibling this many places after a note, or before it if negative. */
  sibling(note: Pick<Note, 'id' | 'parent'>, offset: number): Note | undefined {
    const siblings = this.children(note.parent)
    return siblings[siblings.findIndex(({ id }) => id === note.id) + offset]
  }

  /** Every note outside the trash, in reading order. */
  get binder(): readonly BinderRow[] {
    return (this.#binder ??= this.below(null))
  }

  below(parent: string | null, depth = 0): BinderRow[] {
    return this.children(parent).flatMap((note) => [{ note, depth }, ...this.below(note.id, depth + 1)])
  }

  /** Nearest first. */
  ancestors(note: Note): Note[] {
    const parent = note.parent === null ? undefined : this.records.get(note.parent)
    return parent ? [parent, ...this.ancestors(parent)] : []
  }

  /** The records that refer to this one, those in the trash included. */
  dependants(id: string): readonly Dependant[] {
    if (!this.#dependants) {
      this.#dependants = new Map()
      for (const record of this.records.values()) {
        for (const reference of references[record.type]) {
          const target = targetOf(record, reference)
          if (target !== null) append(this.#dependants, target, { record, reference })
        }
      }
    }
    return this.#dependants.get(id) ?? []
  }
}

function append<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key)
  if (group) group.push(value)
  else groups.set(key, [value])
}
