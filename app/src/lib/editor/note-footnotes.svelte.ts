import type { Page } from './page.svelte'
import { disown } from './prose/authorship'
import { nodesOf } from './prose/survey'

export interface Footnote {
  /** Stays the same when someone adds a footnote to another paragraph, so a field keeps its footnote. */
  key: string
  pos: number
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
      if (node.type.name !== 'footnote') continue
      const name = `block ${block.attrs.id}`
      counts[name] = (counts[name] ?? 0) + 1
      found.push({ key: `${name} ${counts[name]}`, pos, text: node.attrs.text })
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

  /** A footnote that a person rewrites becomes theirs, so no undo or rejection takes their words. */
  write({ pos }: Footnote, text: string): void {
    const { state, view } = this.#page.editor
    const node = state.doc.nodeAt(pos)
    if (node) view.dispatch(disown(state.tr, node, pos).setNodeAttribute(pos, 'text', text))
  }

  leave({ pos }: Footnote): void {
    const { editor } = this.#page
    editor
      .chain()
      .setTextSelection(pos + 1)
      .scrollIntoView()
      .run()
    editor.view.focus()
  }
}
