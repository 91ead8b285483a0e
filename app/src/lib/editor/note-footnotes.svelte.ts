import type { Page } from './page.svelte'
import { isFootnote, writeFootnote } from './prose/footnotes'
import { nodesOf } from './prose/survey'

export interface Footnote {
  /** Stays the same when someone adds a footnote to another paragraph, so a field keeps its footnote. */
  key: string
  pos: number
  /** The position just after it. */
  end: number
  text: string
}

/** The footnotes of a note, which are written in fields under its text. */
export class NoteFootnotes {
  /** The position of the one whose field should take the focus. */
  wanted: number | undefined = $state()
  readonly #page: Page

  readonly all = $derived.by(() => {
    const found: Footnote[] = []
    const counts: Record<string, number> = {}
    for (const { node, pos, block } of nodesOf(this.#page.survey.annotated)) {
      if (!isFootnote(node)) continue
      const name = `block ${block.attrs.id}`
      counts[name] = (counts[name] ?? 0) + 1
      found.push({ key: `${name} ${counts[name]}`, pos, end: pos + node.nodeSize, text: node.textContent })
    }
    return found
  })

  constructor(page: Page) {
    this.#page = page
  }

  add(): void {
    const { state, view } = this.#page.editor
    const end = state.selection.$to
    if (!end.parent.isTextblock) return
    view.dispatch(state.tr.insert(end.pos, state.schema.node('footnote')))
    this.wanted = end.pos
  }

  write({ pos }: Footnote, text: string): void {
    const { state, view } = this.#page.editor
    view.dispatch(writeFootnote(state.tr, pos, text))
  }

  leave({ end }: Footnote): void {
    const { editor } = this.#page
    editor.chain().setTextSelection(end).scrollIntoView().run()
    editor.view.focus()
  }
}
