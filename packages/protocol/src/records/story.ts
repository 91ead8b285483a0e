import { InkwardenError } from '../run/errors.js'
import { byOrder, type Note } from './notes.js'
import type { RecordOf, RecordType, StoryRecord } from './records.js'
import { references, targetsOf, without, type Reference } from './references.js'

export interface Dependant {
  record: StoryRecord
  reference: Reference
}

export interface BinderRow {
  note: Note
  depth: number
}

/**
 * A project's records at one moment. Immutable, so its indexes are built once, when first needed.
 *
 * Trashing changes only the notes that it takes. A record that follows one of them lies dormant, and a reference
 * to one reads as empty, until the note is restored or the trash is emptied. `records` and `dependants` give what is
 * stored; everything else gives what is present.
 */
export class Story {
  readonly records: ReadonlyMap<string, StoryRecord>
  readonly #present = new Map<string, StoryRecord | undefined>()
  #children: Map<string | null, Note[]> | undefined
  #byType: Map<RecordType, StoryRecord[]> | undefined
  #dependants: Map<string, Dependant[]> | undefined
  #binder: BinderRow[] | undefined
  #positions: Map<string, number> | undefined
  #shippedBy: Map<string | undefined, RecordOf<'release'>> | undefined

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

  /** Whether a record exists, outside the trash and not dormant. */
  has(id: string): boolean {
    const record = this.records.get(id)
    if (!record || record.type === 'note') return record?.trashedWith === null
    return references[record.type].every(
      (reference) =>
        reference.whenGone === 'clear' || targetsOf(record, reference).every((target) => this.has(target)),
    )
  }

  /** A present record. Every reference in it leads to another. To change a record, start from `records` instead. */
  find<Type extends RecordType>(type: Type, id: string | null | undefined): RecordOf<Type> | undefined {
    const record = id ? this.records.get(id) : undefined
    if (record?.type !== type) return undefined
    if (!this.#present.has(record.id)) {
      this.#present.set(
        record.id,
        this.has(record.id) ? without(record, (target) => !this.has(target)) : undefined,
      )
    }
    return this.#present.get(record.id) as RecordOf<Type> | undefined
  }

  /** The present records of one type, by id. */
  all<Type extends RecordType>(type: Type): readonly RecordOf<Type>[] {
    if (!this.#byType) this.#byType = new Map()
    let found = this.#byType.get(type)
    if (!found) {
      found = [...this.records.keys()]
        .flatMap((id) => this.find(type, id) ?? [])
        .sort((a, b) => (a.id < b.id ? -1 : 1))
      this.#byType.set(type, found)
    }
    return found as RecordOf<Type>[]
  }

  /** The present records of one type that refer to a record, by any field or by one. */
  referringTo<Type extends RecordType>(
    id: string,
    type: Type,
    field?: keyof RecordOf<Type>,
  ): RecordOf<Type>[] {
    const found = this.dependants(id)
      .filter(({ reference }) => field === undefined || reference.field === field)
      .flatMap(({ record }) => this.find(type, record.id) ?? [])
    return [...new Set(found)] as RecordOf<Type>[]
  }

  findNote(id: string | null | undefined): Note | undefined {
    return this.find('note', id)
  }

  note(id: string): Note {
    const note = this.findNote(id)
    if (note) return note
    const trashed = this.storedNote(id)
    throw new InkwardenError(
      'unknown_note',
      trashed ? `“${trashed.title}” is in the trash.` : 'That note does not exist.',
    )
  }

  /** A note as it is stored, in the trash or not. */
  storedNote(id: string | null | undefined): Note | undefined {
    const record = id ? this.records.get(id) : undefined
    return record?.type === 'note' ? record : undefined
  }

  /** In reading order. `null` is the top of the binder. */
  children(parent: string | null): readonly Note[] {
    if (!this.#children) {
      this.#children = new Map()
      for (const note of this.all('note').toSorted(byOrder)) append(this.#children, note.parent, note)
    }
    return this.#children.get(parent) ?? []
  }

  /** The sibling this many places after a note, or before it if negative. */
  sibling(note: Pick<Note, 'id' | 'parent'>, offset: number): Note | undefined {
    const siblings = this.children(note.parent)
    return siblings[siblings.findIndex(({ id }) => id === note.id) + offset]
  }

  /** Every note, in reading order. */
  get binder(): readonly BinderRow[] {
    return (this.#binder ??= this.below(null))
  }

  below(parent: string | null, depth = 0): BinderRow[] {
    return this.children(parent).flatMap((note) => [{ note, depth }, ...this.below(note.id, depth + 1)])
  }

  /** A note's place in reading order, from 0. */
  position(id: string): number {
    this.#positions ??= new Map(this.binder.map(({ note }, index) => [note.id, index]))
    return this.#positions.get(id) ?? -1
  }

  /** In reading order: every scene, and every chapter that is not divided into scenes. */
  get scenes(): Note[] {
    return this.binder.map(({ note }) => note).filter((note) => this.isScene(note))
  }

  isScene({ id, kind }: Note): boolean {
    return (
      kind === 'scene' ||
      (kind === 'chapter' &&
        !this.children(id).some((child) => child.kind === 'scene' || child.kind === 'chapter'))
    )
  }

  /** Nearest first. */
  ancestors(note: Note): Note[] {
    const parent = this.findNote(note.parent) ?? this.storedNote(note.parent)
    return parent ? [parent, ...this.ancestors(parent)] : []
  }

  /** Earliest first. */
  get releases(): RecordOf<'release'>[] {
    return this.all('release').toSorted(byOrder)
  }

  /** The release that reveals a note: its own, or the one that ships it, or else its nearest ancestor's. */
  releaseOf(note: Note): RecordOf<'release'> | undefined {
    this.#shippedBy ??= new Map(this.releases.reverse().map((release) => [release.ships, release]))
    const parent = this.findNote(note.parent)
    return (
      this.find('release', note.release) ?? this.#shippedBy.get(note.id) ?? (parent && this.releaseOf(parent))
    )
  }

  /** The stored records that refer to this one, present or not. */
  dependants(id: string): readonly Dependant[] {
    if (!this.#dependants) {
      this.#dependants = new Map()
      for (const record of this.records.values()) {
        for (const reference of references[record.type]) {
          for (const target of targetsOf(record, reference))
            append(this.#dependants, target, { record, reference })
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
