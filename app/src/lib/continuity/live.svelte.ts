import type { ErrorBody } from '@inkwarden/protocol/run'
import { untrack } from 'svelte'
import type { Attachment } from 'svelte/attachments'
import { errorBody } from '../api'
import type { Project } from '../project/project.svelte'

/** Typing is a commit every few keys, so a change of text alone waits for a pause, though not for ever. */
const pauseMilliseconds = 800
const longestWaitMilliseconds = 5_000

/** What a request is about. The horizon is the project's. */
interface Asked {
  params: { project: string; note: string }
  query: { asOf: string | undefined }
  signal: AbortSignal
}

/**
 * An answer from the server that follows the project while it is on screen. Make it while a component starts, and
 * attach `watch` to the element that shows it.
 */
export class Live<Value> {
  /** Never the answer for another note or horizon. */
  value: Value | undefined = $state.raw()
  error: ErrorBody | undefined = $state.raw()
  #visible = $state(false)
  #request: AbortController | undefined
  /** The revision that the last request was made at, and when. */
  #asked = { revision: -1, at: 0 }
  readonly #project: Project
  readonly #fetch: (signal: AbortSignal) => Promise<Value>

  constructor(project: Project, fetch: (asked: Asked) => Promise<Value>, noteId: () => string = () => '') {
    const note = $derived(noteId())
    const asOf = $derived(project.story.find('release', project.horizon)?.id)
    this.#project = project
    this.#fetch = (signal) => fetch({ params: { project: project.id, note }, query: { asOf }, signal })

    $effect(() => {
      void [note, asOf]
      this.value = this.error = undefined
      this.#asked = { revision: -1, at: 0 }
      return () => this.#request?.abort()
    })

    let seen = untrack(() => project.story)
    $effect(() => {
      const { revision, story, online } = project
      void [note, asOf]
      if (!this.#visible || !online || revision === this.#asked.revision) return
      const left = Math.max(0, this.#asked.at + longestWaitMilliseconds - Date.now())
      const wait = story === seen ? Math.min(pauseMilliseconds, left) : 0
      const timer = setTimeout(() => {
        seen = story
        void this.refresh()
      }, wait)
      return () => clearTimeout(timer)
    })
  }

  /** A tab that is not shown stays mounted, with no width. */
  readonly watch: Attachment = (element) => {
    const observer = new ResizeObserver(() => (this.#visible = element.clientWidth > 0))
    observer.observe(element)
    return () => observer.disconnect()
  }

  /** Asks at once. Never rejects. */
  async refresh(): Promise<void> {
    this.#request?.abort()
    const { signal } = (this.#request = new AbortController())
    this.#asked = { revision: this.#project.revision, at: Date.now() }
    try {
      const value = await this.#fetch(signal)
      if (signal.aborted) return
      this.value = value
      this.error = undefined
    } catch (cause) {
      if (signal.aborted) return
      this.error = errorBody(cause)
      this.#asked.revision = -1
    }
  }
}
