import { limits } from '@inkwarden/protocol'
import { Extension, type Editor } from '@tiptap/core'
import type { Node } from '@tiptap/pm/model'
import { TextSelection, type Transaction } from '@tiptap/pm/state'
import { SvelteMap } from 'svelte/reactivity'
import { ySyncPluginKey } from 'y-prosemirror'
import { Preference } from '../preference.svelte'
import type { Project } from '../project/project.svelte'
import { toast } from '../ui'
import { disown } from './prose/authorship'
import { createProse, editing, type SharedText } from './prose/create'
import { findSuggestions, suggestionAt, type PendingSuggestion } from './prose/suggestions'
import { whenSaved } from './saving'

export interface Footnote {
  /** Stays the same when someone adds a footnote to another paragraph, so a field keeps its footnote. */
  key: string
  pos: number
  text: string
}

/** The page that shows each open note, for the panels beside it. */
export const pages = new SvelteMap<string, Page>()

export const highlightAi = new Preference('highlight-ai', false)

/** One editor on one note, and what the rest of the interface reads from it. */
export class Page {
  readonly editor: Editor
  doc: Node
  /** Where the cursor was last put, by a click or an arrow key. Typing clears it. */
  #pointed: number | undefined = $state()
  /** The footnote whose field should take the focus. */
  footnoteWanted: number | undefined = $state()

  readonly suggestions = $derived.by(() => findSuggestions(this.doc))
  /** The suggestion that the cursor was put in. */
  readonly current = $derived.by(() =>
    this.#pointed === undefined ? undefined : suggestionAt(this.suggestions, this.doc, this.#pointed),
  )
  readonly footnotes = $derived.by(() => {
    const found: Footnote[] = []
    const counts: Record<string, number> = {}
    this.doc.descendants(({ type, attrs }, pos, parent) => {
      if (type.name !== 'footnote') return
      const block = `block ${parent?.attrs.id}`
      counts[block] = (counts[block] ?? 0) + 1
      found.push({ key: `${block} ${counts[block]}`, pos, text: attrs.text })
    })
    return found
  })

  readonly #project: Project
  readonly #noteId: string

  constructor(element: HTMLElement, text: SharedText, project: Project, noteId: string) {
    this.#project = project
    this.#noteId = noteId
    const keys = Extension.create({
      name: 'page',
      addKeyboardShortcuts: () => ({ 'Mod-Alt-f': () => this.#addFootnote(), Escape: () => this.dismiss() }),
    })
    this.editor = createProse(element, {
      extensions: [...editing(text, (target) => this.#follow(target)), keys],
      editable: false,
      editorProps: {
        attributes: () => ({
          class: 'prose',
          role: 'textbox',
          'aria-label': 'Text',
          'aria-multiline': 'true',
          'aria-readonly': String(!this.editor?.isEditable),
          tabindex: '0',
        }),
        scrollMargin: 96,
        scrollThreshold: 48,
        handleClickOn: (_view, _pos, node, nodePos) => this.#clicked(node, nodePos),
      },
    })
    this.doc = $state.raw(this.editor.state.doc)
    this.editor.on('transaction', ({ transaction }) => this.#update(transaction))
    pages.set(noteId, this)
  }

  get pointed(): number | undefined {
    return this.#pointed
  }

  get mayResolve(): boolean {
    return this.#project.may('text.resolve', this.#noteId)
  }

  /** Waits for typing to be saved, so that the server keeps whatever was typed inside the suggestions. */
  async resolve(decision: 'accept' | 'reject', suggestions: PendingSuggestion[]): Promise<void> {
    await whenSaved()
    // Always by id: one that arrives meanwhile has not been seen, and stays.
    const ids = suggestions.map(({ id }) => id)
    await this.#project.send([{ type: 'text.resolve', note: this.#noteId, decision, suggestions: ids }])
  }

  /** Puts the cursor at a suggestion and brings it into view. */
  reveal({ spans: [first] }: PendingSuggestion): void {
    if (!first) return
    const { state, view } = this.editor
    view.dispatch(state.tr.setSelection(TextSelection.near(state.doc.resolve(first.to))))
    this.#pointed = first.to
    const { node } = view.domAtPos(first.to)
    ;(node instanceof Element ? node : node.parentElement)?.scrollIntoView({ block: 'center' })
  }

  dismiss(): boolean {
    const shown = this.current !== undefined
    this.#pointed = undefined
    return shown
  }

  /** A footnote that a person rewrites becomes theirs, so no undo or rejection takes their words. */
  writeFootnote({ pos }: Footnote, text: string): void {
    const { state, view } = this.editor
    const node = state.doc.nodeAt(pos)
    if (node) view.dispatch(disown(state.tr, node, pos).setNodeAttribute(pos, 'text', text))
  }

  leaveFootnote({ pos }: Footnote): void {
    this.editor
      .chain()
      .setTextSelection(pos + 1)
      .scrollIntoView()
      .run()
    this.editor.view.focus()
  }

  destroy(): void {
    if (pages.get(this.#noteId) === this) {
      pages.delete(this.#noteId)
      this.#project.selection = ''
    }
    this.editor.destroy()
  }

  #update(transaction: Transaction): void {
    // Such as the blur that comes while Svelte is removing the editor, when no state may be set.
    if (!transaction.docChanged && !transaction.selectionSet) return
    const { doc, selection } = this.editor.state
    this.doc = doc
    if (transaction.getMeta(ySyncPluginKey)) this.#pointed &&= selection.head
    else if (transaction.docChanged) this.#pointed = undefined
    else this.#pointed = selection.empty ? selection.head : undefined
    this.#project.selection = this.#selectedText()
  }

  /** As the agent reads it: without words that are suggested for deletion. */
  #selectedText(): string {
    const { state, view } = this.editor
    if (state.selection.empty) return ''
    const slice = view.someProp('transformCopied', (copied) => copied(state.selection.content(), view))
    const text = slice?.content.textBetween(0, slice.content.size, '\n\n', ({ isInline, attrs }) =>
      isInline && 'text' in attrs ? '' : '\n',
    )
    return (text ?? '').slice(0, limits.selection).toWellFormed()
  }

  #clicked(node: Node, pos: number): boolean {
    if (node.type.name === 'footnote' && !node.attrs.insertion && !node.attrs.deletion)
      this.footnoteWanted = pos
    else if (node.isAtom) this.#pointed = pos
    else if (this.editor.state.selection.empty) this.#pointed = this.editor.state.selection.head
    return node.isAtom
  }

  #addFootnote(): boolean {
    const { state, view } = this.editor
    const end = state.selection.$to
    if (!end.parent.isTextblock) return false
    view.dispatch(state.tr.insert(end.pos, state.schema.node('footnote')))
    this.footnoteWanted = end.pos
    return true
  }

  #follow(noteId: string): void {
    if (this.#project.outline.get(noteId)) void this.#project.open(noteId)
    else
      toast(
        this.#project.notes.has(noteId) ? 'That note is in the trash.' : 'That note is not in this project.',
      )
  }
}
