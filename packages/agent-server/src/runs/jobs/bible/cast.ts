import { limits, newId, type Command, type Note, type Story } from '@inkwarden/protocol'
import { factsOf } from '../../../story/continuity-facts.js'
import { nameKey } from '../../../story/naming.js'
import type { Census } from './census.js'
import { readName, spelling, type Name } from './names.js'
import type { Sighting } from './sightings.js'

/*
 * Each fact's quote is kept in a property of its note. That also marks the fact as the bible's own: only such an alias
 * is ever withdrawn, and a fact whose quote is there but which the writer has removed is not entered again.
 */

const prefix = 'Quote for '
export const quoteKey = (fact: string): string => prefix + fact
const mostAliases = 12

/** The story as the commands so far have left it. */
export interface Growing {
  readonly story: Story
}
export type Entering<Result = void> = Generator<Command, Result, void>

type Kind = 'character' | 'location'
const folderTitles: Record<Kind, string> = { character: 'Characters', location: 'Places' }

const namesOf = ({ title, aliases }: Note): string[] => [title, ...aliases]
const readings = new WeakMap<Note, Name[]>()
const readNames = (note: Note): Name[] =>
  readings.get(note) ??
  readings
    .set(
      note,
      namesOf(note).flatMap((each) => readName(each) ?? []),
    )
    .get(note)!

export const isQuoted = (note: Note, fact: string): boolean => Object.hasOwn(note.properties, quoteKey(fact))
export const takesQuote = (note: Note, fact: string): boolean =>
  !note.locked && !isQuoted(note, fact) && Object.keys(note.properties).length < limits.labels

/** The characters and places of a story, as names are added to them. */
export class Cast {
  readonly #book: Growing
  readonly #census: Census

  /** `people` are the characters' names that are about to be entered. */
  constructor(book: Growing, census: Census, people: readonly string[]) {
    this.#book = book
    this.#census = census.with([...this.#characters.flatMap(namesOf), ...people])
  }

  /** Takes back the bible's aliases that these names show to fit more than one person. */
  *withdraw(names: readonly Name[]): Entering {
    const words = new Set(names.flatMap((name) => name.words))
    for (const note of this.#characters) {
      const gone = note.aliases.filter((alias) => {
        const name = isQuoted(note, alias) ? readName(alias) : undefined
        return name && words.has(name.words.at(-1)!) && this.#census.bearerOf(name).contested
      })
      if (gone.length === 0 || note.locked || note.trashedWith !== null) continue
      const kept = Object.entries(note.properties).filter(([key]) => !gone.map(quoteKey).includes(key))
      const aliases = note.aliases.filter((alias) => !gone.includes(alias))
      yield { type: 'note.update', note: note.id, fields: { aliases, properties: Object.fromEntries(kept) } }
    }
  }

  /** Finds or makes the note that a name stands for. There is none if that is in doubt. */
  *enter(kind: Kind, { text, name, quote }: Sighting): Entering<Note | undefined> {
    const { story } = this.#book
    const spelled = spelling(name)
    const called = this.#notes.filter(
      (note) =>
        !['folder', 'chapter', 'scene'].includes(note.kind) &&
        readNames(note).some((each) => spelling(each) === spelled),
    )
    // What the writer has trashed, retconned or filed as something else is not made again.
    if (called.length > 0) {
      const [note, ...others] = called.filter(
        (each) => each.kind === kind && factsOf(story).notes.has(each.id),
      )
      return others.length === 0 ? note : undefined
    }
    if (kind === 'character' && this.#census.bearerOf(name).nobody) return undefined

    const [same, ...others] = kind === 'character' ? this.#bearing(name) : []
    if (others.length > 0 || (same && !factsOf(story).notes.has(same.id))) return undefined
    const id = same?.id ?? newId()
    if (same) yield* this.#addName(same, { text, name, quote })
    else {
      const fields = { kind, title: text, properties: { [quoteKey(text)]: quote } }
      yield { type: 'note.create', note: id, parent: yield* this.#folderFor(kind), fields }
    }
    return this.#book.story.findNote(id)
  }

  /** In the trash too. */
  get #notes(): Note[] {
    return [...this.#book.story.records.values()].filter((record) => record.type === 'note')
  }

  get #characters(): Note[] {
    return this.#notes.filter(({ kind }) => kind === 'character')
  }

  #bearing(name: Name): Note[] {
    const { name: fullest } = this.#census.bearerOf(name)
    const isTheirs = (each: Name): boolean =>
      fullest.words.includes(each.words.at(-1)!) &&
      spelling(this.#census.bearerOf(each).name) === spelling(fullest)
    const all = this.#characters.filter((note) => readNames(note).some(isTheirs))
    const present = all.filter(({ trashedWith }) => trashedWith === null)
    return present.length > 0 ? present : all
  }

  /** A fuller name becomes the title, unless the writer has chosen that. */
  *#addName(note: Note, { text, name, quote }: Sighting): Entering {
    if (!takesQuote(note, text) || note.aliases.length >= mostAliases) return
    const length = (each: string): number => readName(each)?.words.length ?? 0
    const quoted = Object.keys(note.properties).flatMap((key) =>
      key.startsWith(prefix) ? key.slice(prefix.length) : [],
    )
    const isOurs =
      note.origin === 'agent' &&
      isQuoted(note, note.title) &&
      quoted.every((each) => /^\p{Ll}/u.test(each) || length(each) <= length(note.title))
    const renames = isOurs && name.words.length > length(note.title)
    const properties = { ...note.properties, [quoteKey(text)]: quote }
    const aliases = [...note.aliases, renames ? note.title : text]
    yield {
      type: 'note.update',
      note: note.id,
      fields: { ...(renames && { title: text }), aliases, properties },
    }
  }

  /** Beside the others of its kind, unless a release ships that folder and would reveal it too soon. */
  *#folderFor(kind: Kind): Entering<string> {
    const { story } = this.#book
    const { notes } = factsOf(story)
    const folders = [...notes.values()].filter(
      (note) => note.kind === 'folder' && !note.locked && !story.releaseOf(note),
    )
    const holdsKind = ({ id }: Note): boolean => {
      const kinds = new Set(story.children(id).map((child) => child.kind))
      return kinds.has(kind) && !kinds.has('chapter') && !kinds.has('scene')
    }
    const folder =
      folders.find(({ title }) => nameKey(title) === nameKey(folderTitles[kind])) ?? folders.find(holdsKind)
    if (folder) return folder.id
    const id = newId()
    yield {
      type: 'note.create',
      note: id,
      parent: null,
      fields: { kind: 'folder', title: folderTitles[kind] },
    }
    return id
  }
}
