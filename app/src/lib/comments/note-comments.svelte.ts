import { newId, type Anchor, type Comment } from '@inkwarden/protocol'
import { gate, type Action } from '@inkwarden/protocol/rules'
import { untrack } from 'svelte'
import { SvelteMap } from 'svelte/reactivity'
import { whenSaved } from '../editor/saving'
import type { Project } from '../project/project.svelte'
import type { Marked, Places } from './highlights'

export interface Thread {
  id: string
  first: Comment
  /** Oldest first, starting with `first`. */
  comments: Comment[]
}

/** The id under which the passage of a comment that is still being written is marked. */
export const draftId = 'draft'

/** Those of each note that has an editor open. */
export const openComments = new SvelteMap<string, NoteComments>()

const oldestFirst = (a: Comment, b: Comment): number => a.createdAt.localeCompare(b.createdAt)

/** What is being written about a note. It outlasts a look at another note. */
class Writing {
  /** The new thread, on a passage or on the note. */
  draft: { anchor?: Anchor } | undefined = $state.raw()
  /** What has been typed and not sent, by thread. */
  readonly unsent: Record<string, string> = $state({})
}

const writings = new WeakMap<Project, Record<string, Writing>>()

/** A note's threads, shared by its editor and the Comments tab. */
export class NoteComments {
  readonly #project: Project
  readonly noteId: string
  /** Where the editor has each passage. Undefined without an editor. */
  places: Places | undefined = $state.raw()
  /** The thread that is being looked at. */
  current: string | undefined = $state()
  readonly #writing: Writing

  readonly #threads = $derived.by((): Thread[] => {
    const { story } = this.#project
    return story
      .referringTo(this.noteId, 'comment')
      .filter(({ replyTo }) => !replyTo)
      .sort(oldestFirst)
      .map((first) => ({
        id: first.id,
        first,
        comments: [first, ...story.referringTo(first.id, 'comment').sort(oldestFirst)],
      }))
  })

  /** Those on the whole note, then in the order of the text, then those whose passages are gone. */
  readonly threads = $derived.by(() => {
    const place = ({ id, first }: Thread): number =>
      first.anchor ? (this.places?.get(id)?.from ?? Number.MAX_SAFE_INTEGER) : -1
    return this.#threads.toSorted((a, b) => place(a) - place(b))
  })

  readonly #marked = $derived.by((): Marked => {
    const marked = this.#threads.flatMap(({ id, first: { anchor, resolved } }) => {
      const current = id === this.current
      return anchor ? [[id, { anchor, drawn: current || !resolved, current }] as const] : []
    })
    const anchor = this.draft?.anchor
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- built whole and never changed
    return new Map([
      ...marked,
      ...(anchor ? [[draftId, { anchor, drawn: true, current: true }] as const] : []),
    ])
  })

  constructor(project: Project, noteId: string) {
    this.#project = project
    this.noteId = noteId
    const byNote = writings.get(project) ?? {}
    writings.set(project, byNote)
    this.#writing = byNote[noteId] ??= new Writing()
  }

  get draft(): Writing['draft'] {
    return this.#writing.draft
  }

  get unsent(): Writing['unsent'] {
    return this.#writing.unsent
  }

  /** Tells `show` which passages to mark, now and whenever that changes, until the returned function is called. */
  watch(show: (marked: Marked) => void): () => void {
    return $effect.root(() => {
      $effect(() => {
        const marked = this.#marked
        untrack(() => show(marked))
      })
    })
  }

  /** Whether the gate would let this person do that to all of these comments. */
  may(action: Action, comments: Comment[] = []): boolean {
    const { access, person } = this.#project
    const othersWords = comments.some(({ authorId }) => authorId !== person.id)
    return (
      gate(access, action, { id: this.noteId, title: '', locked: false, othersWords }).verdict !== 'refuse'
    )
  }

  start(anchor?: Anchor): void {
    this.#writing.draft = { anchor }
    this.current = undefined
    this.#project.showSidebar('comments')
  }

  cancel(): void {
    this.#writing.draft = undefined
    delete this.unsent[draftId]
  }

  /** Sends the draft. Its anchor may hold words that the server has yet to hear of. */
  async add(text: string): Promise<void> {
    const [comment, anchor] = [newId(), this.draft?.anchor]
    await whenSaved()
    await this.#project.send([{ type: 'comment.add', note: this.noteId, comment, text, anchor }])
    this.cancel()
    this.current = comment
  }

  async reply(replyTo: string, text: string): Promise<void> {
    await this.#project.send([{ type: 'comment.add', note: this.noteId, comment: newId(), text, replyTo }])
    delete this.unsent[replyTo]
  }
}
