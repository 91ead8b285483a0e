import type { Card, ReplaceAll, ReplacePreview } from '@inkwarden/protocol'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { SvelteSet } from 'svelte/reactivity'
import { api, errorBody } from '../api'
import { whenSaved } from '../editor/saving'
import type { Project } from '../project/project.svelte'

const pauseMilliseconds = 250

/** A replace across the project while it is being set up, with what it would change. Make it in a component. */
export class Replacement {
  readonly #project: Project
  find = $state('')
  replace = $state('')
  matchCase = $state(false)
  /** A note's id, or '' for the whole project. */
  within = $state('')
  details = $state(true)
  readonly except = new SvelteSet<string>()

  /** The last answer, which is shown until the next one comes. */
  preview: ReplacePreview | undefined = $state.raw()
  error: ErrorBody | undefined = $state.raw()
  #answered: unknown = $state.raw()

  readonly #request = $derived({
    find: this.find.trim(),
    replace: this.replace,
    matchCase: this.matchCase,
    within: this.within || undefined,
  })
  readonly searching = $derived(this.#request.find !== '' && this.#answered !== this.#request)
  readonly notes = $derived(
    this.preview?.notes.filter(({ noteId, locked }) => !locked && !this.except.has(noteId)) ?? [],
  )
  readonly places = $derived(this.notes.reduce((sum, { count }) => sum + count, 0))
  readonly changedDetails = $derived(
    this.details ? (this.preview?.details.filter(({ locked }) => !locked).length ?? 0) : 0,
  )

  constructor(project: Project, find = '', replace = '') {
    this.#project = project
    this.find = find
    this.replace = replace
    $effect(() => {
      const body = this.#request
      if (!body.find) return void (this.preview = this.error = undefined)
      const stop = new AbortController()
      const timer = setTimeout(() => void this.#look(body, stop.signal), pauseMilliseconds)
      return () => {
        clearTimeout(timer)
        stop.abort()
      }
    })
  }

  async send(): Promise<Card> {
    const { details } = this
    await whenSaved()
    return this.#project.send([
      { type: 'text.replaceAll', ...this.#request, details, except: [...this.except] },
    ])
  }

  async #look(body: ReplaceAll, signal: AbortSignal): Promise<void> {
    try {
      await whenSaved()
      const params = { project: this.#project.id }
      const preview = await api('POST /api/projects/:project/replace/preview', { params, body, signal })
      signal.throwIfAborted()
      ;[this.preview, this.error] = [preview, undefined]
    } catch (error) {
      if (signal.aborted) return
      ;[this.preview, this.error] = [undefined, errorBody(error)]
    }
    this.#answered = body
  }
}
