import type { Transaction } from '@tiptap/pm/state'
import { toast } from '../../ui'
import { count } from '../../wording'
import type { Page } from '../page.svelte'
import { dispatchAlone } from '../prose/create'
import { matchesOf, searchFor, type Query, type Span } from '../prose/matches'

const longestQuery = 1_000

/** Find and replace within one note. */
export class Finder {
  open = $state(false)
  replacing = $state(false)
  query: Query = $state.raw({ text: '' })
  replacement = $state('')
  /** Goes up each time that the field should take the focus. */
  summons = $state(0)
  readonly #page: Page

  readonly matches = $derived.by(() => {
    void [this.query, this.#page.doc]
    return this.open ? matchesOf(this.#page.editor.state) : []
  })
  /** Of the match that is selected, or -1. */
  readonly index = $derived.by(() => {
    const { selection } = this.#page.state
    return this.matches.findIndex(({ from, to }) => from === selection.from && to === selection.to)
  })

  constructor(page: Page) {
    this.#page = page
  }

  /** Starts from the selected words, if they are a phrase. */
  show({ replacing = this.replacing } = {}): void {
    const selected = this.#page.selectedText
    const isPhrase = selected !== '' && selected.length <= longestQuery && !selected.includes('\n')
    this.open = true
    this.replacing = replacing
    this.summons++
    this.#mark(isPhrase ? { ...this.query, text: selected } : this.query)
  }

  close(): boolean {
    if (!this.open) return false
    const { state, view } = this.#page.editor
    this.open = this.replacing = false
    view.dispatch(searchFor(state.tr, { text: '' }))
    view.focus()
    return true
  }

  /** Goes to the first match at or after the selection. */
  search(change: Partial<Query>): void {
    this.#mark({ ...this.query, ...change })
    this.#goFrom(this.#page.state.selection.from)
  }

  step(direction: 1 | -1): void {
    const { selection } = this.#page.state
    if (direction > 0) return this.#goFrom(selection.to)
    const match = this.matches.findLast(({ to }) => to <= selection.from) ?? this.matches.at(-1)
    if (match) this.#page.select(match)
  }

  /** Replaces the selected match, if one is, and goes on to the next. */
  replace(): void {
    const { state, view } = this.#page.editor
    const match = this.matches[this.index]
    if (!match) return this.step(1)
    const tr = replaceEach(state.tr, [match], this.replacement)
    dispatchAlone(view, tr)
    this.#goFrom(tr.mapping.map(match.to))
  }

  replaceAll(): void {
    const { state, view } = this.#page.editor
    const { matches } = this
    if (matches.length === 0) return
    dispatchAlone(view, replaceEach(state.tr, matches, this.replacement))
    toast(`Made ${count(matches.length, 'replacement')}.`)
  }

  #goFrom(pos: number): void {
    const match = this.matches.find(({ from }) => from >= pos) ?? this.matches[0]
    if (match) this.#page.select(match)
  }

  #mark(query: Query): void {
    const { state, view } = this.#page.editor
    view.dispatch(searchFor(state.tr, query))
    this.query = { ...query }
  }
}

/** Each replacement takes the formatting and the link of the words that it replaces. */
function replaceEach(tr: Transaction, matches: Span[], text: string): Transaction {
  const { schema } = tr.doc.type
  for (const { from, to } of matches.toReversed()) {
    tr.replaceWith(from, to, text ? schema.text(text, tr.doc.nodeAt(from)?.marks) : [])
  }
  return tr
}
