import Globe from '@lucide/svelte/icons/globe'
import Unlink from '@lucide/svelte/icons/unlink'
import type { Mark } from '@tiptap/pm/model'
import type { Page } from '../page.svelte'
import { addressIn, linkAt, setLink, writeLink } from '../prose/links'
import { spotlight } from '../prose/spotlight'
import { Choices, type Choice } from './choices.svelte'
import { noteChoices } from './note-links'

/** The link that is being made or changed, to a web address or to a note. */
export class LinkDraft {
  readonly spotlight = spotlight('spotlit')
  open = $state(false)
  typed = $state('')
  readonly choices = new Choices(
    () => (this.open ? this.#list() : []),
    () => this.typed,
  )
  readonly #page: Page
  #linked = $state(false)

  constructor(page: Page) {
    this.#page = page
  }

  begin(): void {
    const { editor, project } = this.#page
    const { state, view } = editor
    const link = linkAt(state)
    const { from, to } = link && state.selection.to <= link.to ? link : state.selection
    view.dispatch(this.spotlight.show(state.tr, { from, to }))
    this.typed = link?.mark.attrs.href ?? project.story.findNote(link?.mark.attrs.note)?.title ?? ''
    this.#linked = link !== undefined
    this.open = true
  }

  close(): void {
    const { state, view } = this.#page.editor
    this.open = false
    view.dispatch(this.spotlight.show(state.tr, null))
  }

  #list(): Choice[] {
    const page = this.#page
    const href = addressIn(this.typed)
    const notes = noteChoices(page, this.typed, (mark, name) => this.#finish(mark, name))
    const unlink = this.#linked
      ? [{ label: 'Remove the link', icon: Unlink, onselect: () => this.#finish() }]
      : []
    if (!href) return [...notes, ...unlink]
    const web = (): void => this.#finish(page.editor.schema.mark('link', { href }), this.typed.trim())
    return [{ label: href, icon: Globe, onselect: web }, ...unlink]
  }

  /** With no words selected, `name` is written. */
  #finish(link?: Mark, name = ''): void {
    const { state, view } = this.#page.editor
    const span = this.spotlight.spanIn(state)
    if (span && this.#page.editable) {
      const { tr } = state
      view.dispatch(link && span.from === span.to ? writeLink(tr, span, name, link) : setLink(tr, span, link))
    }
    this.close()
    view.focus()
  }
}
