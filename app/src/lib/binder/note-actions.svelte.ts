import {
  newId,
  type Card,
  type Command,
  type Note,
  type NoteChanges,
  type NoteKind,
} from '@inkwarden/protocol'
import { createContext } from 'svelte'
import type { Project } from '../project/project.svelte'
import { toast, toastError } from '../ui'
import { namedKinds } from './kinds'
import { placeAfter, placeBeside, placeFor, type Direction, type Place } from './placement'

type Changer = (current: Note) => NoteChanges

const untitled = (kind: NoteKind): string => `Untitled ${kind}`

/** What a person does to notes. Each method reports its own failure, and resolves to whether it was done. */
export class NoteActions {
  /** The note that has just been created, until the page has put the cursor in its title. */
  unnamed: string | undefined = $state()

  readonly #project: Project
  #queue: Promise<unknown> = Promise.resolve()

  constructor(project: Project) {
    this.#project = project
  }

  async create(kind: NoteKind, place?: Place): Promise<boolean> {
    const { story, openNote } = this.#project
    const note = newId()
    const fields = { kind, title: untitled(kind) }
    const where = place ?? placeFor(story, kind, openNote)
    if (!(await this.#send(() => ({ type: 'note.create', note, fields, ...where })))) return false
    this.unnamed = note
    await this.#project.open(note)
    return true
  }

  /** With `began`, which gives the fields as they were, what others have written in them since is kept. */
  update(note: string, change: Changer, began?: Changer): Promise<boolean> {
    return this.#sendFor(note, (current) => ({
      type: 'note.update',
      note,
      fields: change(current),
      was: began?.(current),
    }))
  }

  /** Offers to carry a new name into the prose, which keeps its words when a note is renamed. */
  renamed(noteId: string, before: string): void {
    const note = this.#project.story.findNote(noteId)
    if (!note || !namedKinds.includes(note.kind) || [note.title, untitled(note.kind)].includes(before)) return
    const run = async () => this.#project.offerReplace(before, note.title)
    toast(
      `Renamed to “${note.title}”.`,
      { label: 'Replace…', run },
      `Replace “${before}” across the project too?`,
    )
  }

  async move(noteId: string, place: Place): Promise<boolean> {
    const { story } = this.#project
    const note = story.findNote(noteId)
    const moveTo = (to: Place) => this.#send(() => ({ type: 'note.move', note: noteId, ...to }))
    const done = await moveTo(place)
    if (done && note)
      toast(`Moved “${note.title}”.`, { label: 'Undo', run: () => moveTo(placeAfter(story, note)) })
    return done
  }

  nudge(note: string, direction: Direction): Promise<boolean> {
    return this.#sendFor(note, (current) => {
      const place = placeBeside(this.#project.story, current, direction)
      return place && { type: 'note.move', note, ...place }
    })
  }

  async trash({ id, title }: Note): Promise<boolean> {
    const card = await this.#commit(() => ({ type: 'note.trash', note: id }))
    const undo = { label: 'Undo', run: () => this.restore(id) }
    if (card) toast(`Moved “${title}” to the trash.`, undo, card.lines[0]?.impact?.join(' · '))
    return card !== undefined
  }

  restore(note: string): Promise<boolean> {
    return this.#send(() => ({ type: 'note.restore', note }))
  }

  lock(note: string, locked: boolean): Promise<boolean> {
    return this.#send(() => ({ type: 'note.lock', note, locked }))
  }

  /** `null` is the whole project. */
  vouch(note: string | null, inside?: boolean): Promise<boolean> {
    return this.#send(() => ({ type: 'note.vouch', note, inside }))
  }

  #sendFor(noteId: string, build: (current: Note) => Command | undefined): Promise<boolean> {
    return this.#send(() => {
      const current = this.#project.story.storedNote(noteId)
      return current && build(current)
    })
  }

  async #send(build: () => Command | undefined): Promise<boolean> {
    return (await this.#commit(build)) !== undefined
  }

  /** A command is built only once those before it have landed, so two quick tags or moves both count. */
  #commit(build: () => Command | undefined): Promise<Card | undefined> {
    const sent = this.#queue.then(async () => {
      try {
        const command = build()
        return command && (await this.#project.send([command]))
      } catch (error) {
        toastError(error)
        return undefined
      }
    })
    this.#queue = sent
    return sent
  }
}

export const [getNoteActions, setNoteActions] = createContext<NoteActions>()
