import type { Project } from '../project/project.svelte'
import type { NoteActions } from './note-actions.svelte'
import { placeOfDrop, type DropZone, type Place } from './placement'
import type { TreeRow } from './tree.svelte'

/** A type of our own, so that a row dropped on the page puts nothing in the text. */
const dragType = 'application/x-inkwarden-note'

/** A note being dragged in the binder, and where it would land. */
export class Drag {
  noteId: string | undefined = $state()
  over: { noteId: string; zone: DropZone; place: Place } | undefined = $state.raw()

  readonly #project: Project
  readonly #actions: NoteActions

  constructor(project: Project, actions: NoteActions) {
    this.#project = project
    this.#actions = actions
  }

  start({ dataTransfer }: DragEvent, { note }: TreeRow): void {
    if (!dataTransfer) return
    dataTransfer.setData(dragType, note.id)
    dataTransfer.effectAllowed = 'move'
    this.noteId = note.id
  }

  /** The upper and lower thirds of a row mean beside it. What lies below an unfolded row is its first child. */
  hover(event: DragEvent & { currentTarget: Element }, { note, expanded }: TreeRow): void {
    const { top, height } = event.currentTarget.getBoundingClientRect()
    const third = (3 * (event.clientY - top)) / height
    const [first] = expanded ? this.#project.story.children(note.id) : []
    if (third < 1) this.#aim(event, note.id, 'before')
    else if (third < 2) this.#aim(event, note.id, 'inside')
    else this.#aim(event, first?.id ?? note.id, first ? 'before' : 'after')
  }

  /** Below the last row is the end of the binder. */
  hoverBelow(event: DragEvent): void {
    this.#aim(event, this.#project.story.children(null).at(-1)?.id, 'after')
  }

  /** Resolves to the id of the note, if it moved. */
  async drop(event: DragEvent): Promise<string | undefined> {
    const { noteId, over } = this
    this.end()
    if (!noteId || !over) return undefined
    event.preventDefault()
    return (await this.#actions.move(noteId, over.place)) ? noteId : undefined
  }

  end(): void {
    this.noteId = this.over = undefined
  }

  #aim(event: DragEvent, targetId: string | undefined, zone: DropZone): void {
    const { story } = this.#project
    const [note, target] = [story.findNote(this.noteId), story.findNote(targetId)]
    const place = note && target && placeOfDrop(story, note, target, zone)
    if (place) event.preventDefault()
    this.over = target && place && { noteId: target.id, zone, place }
  }
}
