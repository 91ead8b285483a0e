import { limits, type InlineDraft, type InlineRequest } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { TextSelection } from '@tiptap/pm/state'
import { api, errorBody } from '../api'
import type { Page } from '../editor/page.svelte'
import { dispatchAlone } from '../editor/prose/create'
import type { Span } from '../editor/prose/matches'
import { spotlight } from '../editor/prose/spotlight'
import { whenSaved } from '../editor/saving'
import { Task } from '../ui'
import type { Answering } from './answering'
import { fingerprint, offerOf, passageIn, placeAnswer, surroundings } from './passage'

export type Wish = Pick<InlineRequest, 'action' | 'tone'>

const unanswered = (): Answering => ({ text: '', shortened: [], whole: false })

/** One editor's inline action, from the choice of it until its answer is placed or discarded. */
export class InlineAction {
  readonly spotlight = spotlight('spotlit-ai')
  readonly placing = new Task()
  stage: 'closed' | 'choosing' | 'writing' | 'written' = $state('closed')
  wish: Wish | undefined = $state.raw()
  answer: Answering = $state(unanswered())
  draft: InlineDraft | undefined = $state.raw()
  /** Goes up each time that the panel should take the focus. */
  summons = $state(0)

  readonly #page: Page
  #asking: AbortController | undefined
  /** The passage as the model was given it. */
  #given = ''

  constructor(page: Page) {
    this.#page = page
  }

  /** Null once the passage is gone. */
  get span(): Span | null {
    void [this.#page.doc, this.stage, this.wish]
    return this.spotlight.spanIn(this.#page.editor.state)
  }

  /** Shows the actions for the selection. With an answer already showing, goes back to that. */
  offer(): void {
    this.summons++
    if (this.stage === 'writing' || this.stage === 'written') return
    this.#light(passageIn(this.#page.state))
    this.stage = 'choosing'
  }

  start(wish: Wish): void {
    const { state } = this.#page
    if (wish.action === 'continue') this.#light(this.#pointAfter(state.selection.to))
    else if (this.stage !== 'choosing') this.#light(passageIn(state))
    this.wish = wish
    this.retry()
  }

  /** Asks again, about the passage as it now stands. */
  retry(): void {
    this.stop()
    this.summons++
    void this.#write((this.#asking = new AbortController()))
  }

  /** What has been written so far is kept. */
  stop(): void {
    this.#asking?.abort()
  }

  dismiss(): boolean {
    if (this.stage === 'closed') return false
    this.stop()
    this.#asking = undefined
    this.stage = 'closed'
    if (!this.#page.editor.isDestroyed) this.#light(null)
    return true
  }

  /** Inserts the answer, or replaces the passage with it, as one step for undo. */
  accept(): Promise<void> {
    return this.#place(({ blocks }) => {
      const { editor, project } = this.#page
      dispatchAlone(
        editor.view,
        placeAnswer(editor.state.tr, this.#unchanged(), blocks, project.story.releases),
      )
    })
  }

  suggest(): Promise<void> {
    return this.#place(async ({ markdown }) => {
      const { editor, project, noteId } = this.#page
      await whenSaved()
      await project.send([offerOf(editor.state, noteId, this.#unchanged(), markdown)])
    })
  }

  async #place(how: (draft: InlineDraft) => void | Promise<void>): Promise<void> {
    const { draft } = this
    if (!draft || !(await this.placing.run(async () => how(draft)))) return
    this.dismiss()
    if (!this.#page.editor.isDestroyed) this.#page.editor.view.focus()
  }

  #unchanged(): Span {
    const { span } = this
    const { doc, editable } = this.#page
    if (!editable) throw new InkwardenError('locked', 'This note can no longer be changed.')
    if (span && fingerprint(doc, span) === this.#given) return span
    throw new InkwardenError('stale', 'The passage has changed since it was sent.', {
      remedy: 'Try again to work from the passage as it is now, or copy the words from here.',
    })
  }

  async #write(asking: AbortController): Promise<void> {
    const { project, noteId, doc } = this.#page
    const { span, wish } = this
    this.stage = 'writing'
    this.draft = this.placing.error = undefined
    this.answer = unanswered()
    const { answer } = this
    try {
      if (!span || !wish)
        throw new InkwardenError('stale', 'The passage is gone.', { remedy: 'Select another.' })
      this.#given = fingerprint(doc, span)
      const params = { project: project.id, note: noteId }
      const request = { ...wish, ...surroundings(doc, span) }
      const { ask } = await import('./answering')
      await ask(params, request, answer, asking.signal)
      if (answer.text || answer.used) {
        const body = { request, text: answer.text.slice(0, limits.writeCharacters), used: answer.used }
        const draft = await api('POST /api/projects/:project/notes/:note/inline/draft', { params, body })
        if (asking === this.#asking && draft.blocks.length > 0) this.draft = draft
      }
    } catch (cause) {
      answer.error ??= errorBody(cause)
    }
    if (asking === this.#asking) this.stage = 'written'
  }

  /** A place in a paragraph to go on from. Prose does not run on in a heading, so after one it gets a paragraph. */
  #pointAfter(pos: number): Span {
    const { state, view } = this.#page.editor
    const end = TextSelection.near(state.doc.resolve(pos), -1).$to
    const { style, reveal } = end.parent.attrs
    if (!String(style).startsWith('heading')) return { from: end.pos, to: end.pos }
    view.dispatch(state.tr.insert(end.after(), state.schema.node('paragraph', { reveal })))
    return { from: end.after() + 1, to: end.after() + 1 }
  }

  #light(span: Span | null): void {
    const { state, view } = this.#page.editor
    view.dispatch(this.spotlight.show(state.tr, span))
  }
}
