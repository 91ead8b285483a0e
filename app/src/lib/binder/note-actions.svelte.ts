import { newId, type Command, type Note, type NoteFields, type NoteKind } from '@inkwarden/protocol'
import { createContext } from 'svelte'
import type { Project } from '../project/project.svelte'
import { toast, toastError } from '../ui'
import { placeBeside, placeFor, type Place } from './placement'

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
    const { outline, openNote } = this.#project
    const note = newId()
    const fields = { kind, title: `Untitled ${kind}` }
    const where = place ?? placeFor(outline, kind, openNote)
    if (!(await this.#send(() => ({ type: 'note.create', note, fields, ...where })))) return false
    this.unnamed = note
    await this.#project.open(note)
    return true
  }

  update(note: string, change: (current: Note) => Partial<NoteFields>): Promise<boolean> {
    return this.#sendFor(note, (current) => ({ type: 'note.update', note, fields: change(current) }))
  }

  move(note: string, place: Place): Promise<boolean> {
    return this.#send(() => ({ type: 'note.move', note, ...place }))
  }

  nudge(note: string, direction: -1 | 1): Promise<boolean> {
    return this.#sendFor(note, (current) => {
      const place = placeBeside(this.#project.outline, current, direction)
      return place && { type: 'note.move', note, ...place }
    })
  }

  async trash({ id, title }: Note): Promise<boolean> {
    const done = await this.#send(() => ({ type: 'note.trash', note: id }))
    if (done) toast(`Moved “${title}” to the trash.`, { label: 'Undo', run: () => this.restore(id) })
    return done
  }

  restore(note: string): Promise<boolean> {
    return this.#send(() => ({ type: 'note.restore', note }))
  }

  lock(note: string, locked: boolean): Promise<boolean> {
    return this.#send(() => ({ type: 'note.lock', note, locked }))
  }

  vouch(note: string): Promise<boolean> {
    return this.#send(() => ({ type: 'note.vouch', note }))
  }

  #sendFor(noteId: string, build: (current: Note) => Command | undefined): Promise<boolean> {
    return this.#send(() => {
      const current = this.#project.notes.get(noteId)
      return current && build(current)
    })
  }

  /** A command is built only once those before it have landed, so two quick tags or moves both count. */
  #send(build: () => Command | undefined): Promise<boolean> {
    const sent = this.#queue.then(async () => {
      try {
        const command = build()
        if (command) await this.#project.send([command])
        return command !== undefined
      } catch (error) {
        toastError(error)
        return false
      }
    })
    this.#queue = sent
    return sent
  }
}

export const [getNoteActions, setNoteActions] = createContext<NoteActions>()
