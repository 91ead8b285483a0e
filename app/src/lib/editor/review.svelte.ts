import { TextSelection } from '@tiptap/pm/state'
import { toastError } from '../ui'
import type { Page } from './page.svelte'
import { findSuggestions, suggestionAt, type PendingSuggestion } from './prose/suggestions'
import { whenSaved } from './saving'

export type Decision = 'accept' | 'reject'

const startOf = ({ spans }: PendingSuggestion): number => spans[0]?.from ?? 0

/** A note's suggestions, and the one that is being looked at. */
export class Review {
  /** Where the cursor was last put, by a click or an arrow key. Typing clears it. */
  pointed: number | undefined = $state()
  readonly #page: Page
  /** Decided, and not yet gone from the text. Stepping passes over them. */
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing observes it
  readonly #deciding = new Set<string>()
  /** The one that was stepped to. It settles which is meant where two touch. */
  #shown: string | undefined = $state()

  readonly suggestions = $derived.by(() => findSuggestions(this.#page.survey.annotated))
  /** The suggestion that the cursor was put in. */
  readonly current = $derived.by(() => {
    const { pointed, suggestions } = this
    if (pointed === undefined) return undefined
    const at = (among: PendingSuggestion[]) => suggestionAt(among, this.#page.doc, pointed)
    return at(suggestions.filter(({ id }) => id === this.#shown)) ?? at(suggestions)
  })

  constructor(page: Page) {
    this.#page = page
  }

  get mayResolve(): boolean {
    return this.#page.project.may('text.resolve', this.#page.noteId)
  }

  /** Waits for typing to be saved, so that the server keeps whatever was typed inside the suggestions. */
  async resolve(decision: Decision, suggestions: PendingSuggestion[]): Promise<void> {
    const { project, noteId } = this.#page
    // Always by id: one that arrives meanwhile has not been seen, and stays.
    const ids = suggestions.map(({ id }) => id)
    ids.forEach((id) => this.#deciding.add(id))
    try {
      await whenSaved()
      await project.send([{ type: 'text.resolve', note: noteId, decision, suggestions: ids }])
    } finally {
      ids.forEach((id) => this.#deciding.delete(id))
    }
  }

  /** Settles the current suggestion and goes on to the next. */
  decide(decision: Decision): void {
    const { current } = this
    if (!current) return
    this.resolve(decision, [current]).catch(toastError)
    this.step(1)
  }

  /** Goes to the suggestion after the cursor or before it, round the end of the note if need be. */
  step(direction: 1 | -1): void {
    const here = this.current ? startOf(this.current) : this.#page.state.selection.head - direction / 2
    const open = this.suggestions.filter(({ id }) => !this.#deciding.has(id))
    if (direction < 0) open.reverse()
    const next = open.find((suggestion) => (startOf(suggestion) - here) * direction > 0) ?? open[0]
    this.#page.editor.view.focus()
    if (next) this.reveal(next)
    else this.dismiss()
  }

  /** Puts the cursor at a suggestion and brings it into view. */
  reveal({ id, spans: [first] }: PendingSuggestion): void {
    if (!first) return
    const { state, view } = this.#page.editor
    view.dispatch(state.tr.setSelection(TextSelection.near(state.doc.resolve(first.to))))
    this.pointed = first.to
    this.#shown = id
    this.#page.bringIntoView(first.to)
  }

  dismiss(): boolean {
    const shown = this.current !== undefined
    this.pointed = undefined
    return shown
  }
}
