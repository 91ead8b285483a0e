import { newId, triesFor, visualStyleOf, type Asset, type Card, type ImageEvent } from '@inkwarden/protocol'
import { InkwardenError, type ErrorBody } from '@inkwarden/protocol/run'
import { api, errorBody } from '../api'
import { sending } from '../assets/upload.svelte'
import { whenSaved } from '../editor/saving'
import { answerWith, type Answering, type NoteParams } from '../inline/answering'
import type { Project } from '../project/project.svelte'
import { streaming } from '../streaming'
import { toast } from '../ui'
import { generateHere } from './tab-generation'

const studios = new WeakMap<Project, Record<string, Studio>>()

/** The making of one note's picture. It outlives its dialog, so closing that loses no prompt and stops no work. */
export class Studio {
  prompt = $state('')
  direct = $state(false)
  /** What the prompt was before a draft or an earlier try's took its place. */
  displaced: string | undefined = $state()
  /** The visual style as it is being typed. */
  typedStyle: string | undefined = $state()
  doing: 'draft' | 'generate' | undefined = $state()
  startedAt = $state(0)
  /** The latest draft, as far as it has come. */
  answer: Answering | undefined = $state()
  error: ErrorBody | undefined = $state.raw()
  /** Sends again a picture that this tab has generated and the server has not yet taken. */
  unsent: (() => Promise<string>) | undefined = $state.raw()
  /** The last change made here, for Undo. */
  change: { message: string; card: Card } | undefined = $state.raw()
  chosenId: string | undefined = $state()
  /** Its dialog is open. Otherwise the end of a generation is told in a toast. */
  watched = false

  readonly #project: Project
  readonly #params: NoteParams
  #controller: AbortController | undefined
  /** The style that `typedStyle` was typed over. */
  #styleWas = ''
  #savingStyle: Promise<unknown> = Promise.resolve()

  static of(project: Project, noteId: string): Studio {
    const known = studios.get(project) ?? {}
    studios.set(project, known)
    return (known[noteId] ??= new Studio(project, noteId))
  }

  private constructor(project: Project, noteId: string) {
    this.#project = project
    this.#params = { project: project.id, note: noteId }
  }

  get tries(): Asset[] {
    return triesFor(this.#project.story, this.#params.note)
  }

  get chosen(): Asset | undefined {
    const { tries } = this
    return tries.find(({ id }) => id === this.chosenId) ?? tries[0]
  }

  get style(): string {
    return this.typedStyle ?? visualStyleOf(this.#project.story)?.text ?? ''
  }

  typeStyle(text: string): void {
    if (this.typedStyle === undefined) this.#styleWas = this.style
    this.typedStyle = text
  }

  replacePrompt(prompt: string): void {
    if (prompt === this.prompt) return
    this.displaced = this.prompt.trim() ? this.prompt : undefined
    this.prompt = prompt
  }

  /**
   * Resolves, never rejects, to whether the style is saved; if not, it stays in the field. Saves come one at a time,
   * so that the record is created only once.
   */
  saveStyle(): Promise<boolean> {
    const saving = this.#savingStyle.then(async () => {
      const [text, saved] = [this.typedStyle, visualStyleOf(this.#project.story)]
      if (text !== undefined && text !== (saved?.text ?? '')) {
        const card = await this.#project.send([
          saved
            ? { type: 'record.update', record: saved.id, fields: { text }, was: { text: this.#styleWas } }
            : { type: 'record.create', record: newId(), of: 'visualStyle', fields: { text } },
        ])
        this.#styleWas = text
        this.change = { message: 'Saved the visual style.', card }
      }
      if (this.typedStyle === text) this.typedStyle = undefined
    })
    return (this.#savingStyle = saving.then(
      () => true,
      (error) => ((this.error = errorBody(error)), false),
    ))
  }

  /** Keeps what came before a stop or a failure. */
  draft(): Promise<void> {
    const params = this.#params
    return this.#work('draft', async (signal) => {
      this.answer = { text: '', shortened: [], whole: false }
      const { answer } = this
      await whenSaved()
      await answerWith(params.project, answer, signal, (send, contextTokens) =>
        send('POST /api/projects/:project/notes/:note/image-prompt', {
          params,
          body: { contextTokens },
          signal,
        }),
      )
      this.error = answer.error
      if (!answer.text && !answer.whole) return
      const body = { text: answer.text, used: answer.used }
      const { prompt } = await api('POST /api/projects/:project/notes/:note/image-prompt/draft', {
        params,
        body,
      })
      if (prompt) this.replacePrompt(prompt)
      else
        throw new InkwardenError('model_confused', 'The model wrote no prompt.', {
          remedy: 'Try again, or write one.',
        })
    })
  }

  generate(): Promise<void> {
    const { branchId, person } = this.#project
    const [params, body] = [this.#params, { prompt: this.prompt, direct: this.direct }]
    return this.#work('generate', async (signal) => {
      const events: ImageEvent[] = []
      const send = streaming<ImageEvent>((event) => events.push(event), branchId)
      await send('POST /api/projects/:project/notes/:note/tries', { params, body, signal })
      const last = events.at(-1)
      if (last?.type === 'made') return this.#show(last.asset)
      if (last?.type === 'failed') return void (this.error = last.error)
      if (last?.type !== 'order') throw new InkwardenError('server_unreachable', 'The connection broke off.')

      const form = new FormData()
      form.set('prompt', body.prompt)
      form.set('file', await generateHere(last, person.id, signal))
      const request = { params: { ...params, call: last.call } }
      const handIn = sending(form, branchId)
      this.unsent = async () =>
        (await handIn('PUT /api/projects/:project/notes/:note/tries/:call', request)).asset
      await this.#handIn()
    })
  }

  sendAgain(): Promise<void> {
    return this.#work('generate', () => this.#handIn())
  }

  leave(): void {
    this.watched = false
    this.error = undefined
    void this.saveStyle().then((saved) => {
      this.change = undefined
      if (!saved) toast('The visual style was not saved.', undefined, this.error?.message)
    })
  }

  stop(): void {
    this.#controller?.abort()
  }

  /** Shows why it failed. Never rejects. */
  async attempt(action: () => Promise<unknown>): Promise<void> {
    this.error = undefined
    await action().catch((error) => (this.error = errorBody(error)))
  }

  async #handIn(): Promise<void> {
    const asset = await this.unsent?.().catch((error: InkwardenError) => {
      if (error.code === 'bad_file') this.unsent = undefined
      throw error
    })
    this.unsent = undefined
    if (asset) await this.#show(asset)
  }

  async #show(asset: string): Promise<void> {
    await this.#project.refresh()
    this.chosenId = asset
  }

  async #work(doing: 'draft' | 'generate', work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    if (this.doing) return
    const { signal } = (this.#controller = new AbortController())
    Object.assign(this, { doing, startedAt: Date.now(), answer: undefined, change: undefined })
    await this.attempt(async () => {
      if (!(await this.saveStyle())) return
      await work(signal).catch((error) => {
        if (error !== signal.reason) throw error
      })
    })
    this.doing = undefined
    if (this.watched || doing === 'draft' || signal.aborted) return
    const title = this.#project.story.storedNote(this.#params.note)?.title
    if (this.error) toast(`No picture was generated for “${title}”.`, undefined, this.error.message)
    else
      toast(`A new picture of “${title}” is ready.`, undefined, 'Press Generate… in its details to see it.')
  }
}
