import type { Editor } from '@tiptap/core'
import type { Node } from '@tiptap/pm/model'
import { TextSelection, type Command, type EditorState, type Transaction } from '@tiptap/pm/state'
import { SvelteMap } from 'svelte/reactivity'
import { commenting } from '../comments/extension'
import { InlineAction } from '../inline/inline-action.svelte'
import type { Where } from '../project/layout'
import type { Passage, Project } from '../project/project.svelte'
import { toast } from '../ui'
import type { PassageAction } from '../views/passage-actions'
import { NoteFootnotes } from './note-footnotes.svelte'
import { punctuationIn } from './preferences'
import { isShared } from './prose/changes'
import { proposedText } from './prose/copying'
import { createProse, editing, type SharedText } from './prose/create'
import { links } from './prose/links'
import { locate, matches, type Span } from './prose/matches'
import { punctuation } from './prose/punctuation'
import { reveals } from './prose/reveal'
import { survey, type Survey } from './prose/survey'
import { Review } from './review.svelte'
import { actionKeys } from './tools/actions'
import { Completion } from './tools/completion.svelte'
import { Finder } from './tools/finder.svelte'
import { LinkDraft } from './tools/link-draft.svelte'
import { noteLinkRule } from './tools/note-links'

/** The page that shows each open note, for the panels beside it. */
export const pages = new SvelteMap<string, Page>()

/** Where the cursor was in each note that has been closed, so that the writer comes back to the same line. */
// eslint-disable-next-line svelte/prefer-svelte-reactivity -- read once, when a note opens
const cursors = new Map<string, number>()

/** One editor on one note, and what the rest of the interface reads from it. */
export class Page {
  readonly project: Project
  readonly noteId: string
  readonly editor: Editor
  state: EditorState
  survey: Survey
  editable = $state(false)
  /** The person has made this selection themselves and is still at it, so its toolbar may show. */
  selecting = $state(false)
  /** The setup or event that is being tied to a paragraph. */
  tying: { action: PassageAction; block: string; quote: string } | undefined = $state.raw()
  /** The toolbars that are showing. The last is the nearest to the text. */
  readonly toolbars: HTMLElement[] = []

  readonly review = new Review(this)
  readonly footnotes = new NoteFootnotes(this)
  readonly completion = new Completion(this)
  readonly finder = new Finder(this)
  readonly link = new LinkDraft(this)
  readonly inline = new InlineAction(this)

  readonly doc = $derived.by(() => this.survey.doc)
  /** As the agent reads it: without words that are suggested for deletion. */
  readonly selectedText = $derived.by(() => {
    const { selection } = this.state
    return selection.empty ? '' : proposedText(selection.content().content)
  })

  constructor(element: HTMLElement, text: SharedText, project: Project, noteId: string) {
    this.project = project
    this.noteId = noteId
    const plugins = [
      actionKeys(this),
      links((target, where) => this.#follow(target, where)),
      reveals(() => project.story.releases),
      matches(),
      this.link.spotlight.plugin,
      this.inline.spotlight.plugin,
    ]
    this.editor = createProse(element, {
      extensions: [
        commenting(project, noteId),
        ...editing(text, plugins),
        noteLinkRule(project),
        punctuation(punctuationIn(project.id)),
      ],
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
        handleKeyDown: (_view, event) => this.completion.press(event),
        handleClickOn: (_view, _pos, node, nodePos) => this.#clicked(node, nodePos),
      },
    })
    this.state = $state.raw(this.editor.state)
    this.survey = $state.raw(survey(this.editor.state.doc))
    this.editor.on('transaction', ({ transaction }) => this.#update(transaction))
    pages.set(noteId, this)
    const left = cursors.get(`${project.id}/${noteId}`) ?? 0
    if (left > 1 && left < this.doc.content.size) this.select({ from: left, to: left })
  }

  /** Runs a command in the text, which takes the focus. */
  run(command: Command): boolean {
    const { view } = this.editor
    if (!view.hasFocus()) view.focus()
    return command(view.state, view.dispatch, view)
  }

  /** Selects a passage and scrolls to it, leaving the focus where it is. */
  select({ from, to }: Span): void {
    const { state, view } = this.editor
    const selection = TextSelection.between(state.doc.resolve(from), state.doc.resolve(to))
    view.dispatch(state.tr.setSelection(selection))
    this.selecting = false
    this.bringIntoView(selection.from)
  }

  /** Takes the focus, and goes to any passage that was asked for. False if the note does not hold it. */
  seek(passage: Passage): boolean {
    const span = locate(this.doc, passage)
    if (span) this.select(passage.caret ? { from: span.from, to: span.from } : span)
    this.editor.view.focus()
    return span !== undefined || (!passage.block && !passage.text)
  }

  /** Brings a line to the middle of the pane, unless it is well inside it already. */
  bringIntoView(pos: number): void {
    const { view } = this.editor
    const pane = view.dom.closest('article')
    if (!pane) return
    const { top, height } = pane.getBoundingClientRect()
    const offset = view.coordsAtPos(pos).top - (top + height / 2)
    if (Math.abs(offset) > height * 0.35) pane.scrollBy({ top: offset })
  }

  /** Closes whatever floats over the text, the nearest first. False if nothing does. */
  dismiss(): boolean {
    const selecting = this.selecting
    this.selecting = false
    return this.inline.dismiss() || this.review.dismiss() || this.finder.close() || selecting
  }

  destroy(): void {
    if (pages.get(this.noteId) === this) pages.delete(this.noteId)
    cursors.set(`${this.project.id}/${this.noteId}`, this.editor.state.selection.head)
    this.inline.stop()
    this.editor.destroy()
  }

  #update(transaction: Transaction): void {
    const { docChanged, selectionSet, storedMarksSet } = transaction
    // Such as the blur that comes while Svelte is removing the editor, when no state may be set.
    if (!docChanged && !selectionSet && !storedMarksSet) return
    const { state, view } = this.editor
    const { selection } = state
    this.state = state
    this.survey = survey(state.doc, this.survey)
    this.completion.follow(transaction)
    if (isShared(transaction)) this.review.pointed &&= selection.head
    else this.review.pointed = selection.empty && !docChanged ? selection.head : undefined
    if (selection.empty) this.selecting = false
    else if (selectionSet && !isShared(transaction)) this.selecting = view.hasFocus()
  }

  #clicked(node: Node, pos: number): boolean {
    const { selection } = this.editor.state
    if (node.type.name === 'footnote' && !node.attrs.insertion && !node.attrs.deletion)
      this.footnotes.wanted = pos
    else if (node.isAtom) this.review.pointed = pos
    else if (selection.empty) this.review.pointed = selection.head
    return node.isAtom
  }

  #follow(noteId: string, where?: Where): void {
    const { story } = this.project
    if (story.findNote(noteId)) void this.project.open(noteId, { where })
    else toast(story.storedNote(noteId) ? 'That note is in the trash.' : 'That note is not in this project.')
  }
}
