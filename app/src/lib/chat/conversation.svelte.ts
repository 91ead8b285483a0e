import { Chat, type Turn } from '@inkwarden/agent-client/svelte'
import type { Run } from '@inkwarden/protocol'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { api, errorBody } from '../api'
import { ServerBackend, type RunOptions } from './server-backend'

export type RunTurn = Turn<Run>

/** One chat, with what its person has typed and not yet sent. */
export class Conversation extends Chat<Run, RunOptions> {
  draft = $state('')
  /** The notes chosen from the `@` list, which settles which is meant when two share a title. */
  picked: string[] = []
  /** False until a stored chat's runs have arrived. */
  loaded = $state(false)
  /** Why they have not. */
  problem = $state.raw<ErrorBody>()

  #refusal = $state.raw<ErrorBody>()
  readonly #storedId: string | undefined
  readonly #onBegun: (conversation: Conversation) => void

  /** `onBegun` is called each time the server accepts a message. */
  constructor(projectId: string, id: string | undefined, onBegun: (conversation: Conversation) => void) {
    super(new ServerBackend(projectId, id))
    this.#storedId = id
    this.#onBegun = onBegun
    this.loaded = id === undefined
  }

  /** Undefined until its first message is accepted. */
  get id(): string | undefined {
    return this.#storedId ?? this.turns[0]?.run.chatId
  }

  /** Whether `error` is about the message in the box. */
  get draftRefused(): boolean {
    return this.error !== undefined && this.error === this.#refusal
  }

  override async send(message: string, options: RunOptions): Promise<RunTurn | undefined> {
    const turn = await super.send(message, options)
    if (!turn) return undefined
    this.#onBegun(this)
    // A new message is a no to any card that was waiting.
    for (const earlier of this.turns) if (earlier.state === 'waiting') this.catchUp(earlier.id)
    return turn
  }

  /** Sends what is in the box. If no run begins, it goes back there, ahead of anything typed since. */
  async sendDraft(options: RunOptions): Promise<void> {
    const { draft } = this
    this.draft = ''
    if (await this.send(draft.trim(), options)) return
    this.#refusal = this.error
    this.draft = this.draft ? `${draft}\n${this.draft}` : draft
  }

  /** Sends a turn's message again, with what went with it. */
  async retry({ message, run }: RunTurn): Promise<void> {
    await this.send(message, { ...run.request, mode: run.mode, tour: run.tour })
  }

  /** Fetches the whole chat. Never rejects. */
  async reload(): Promise<void> {
    if (this.id === undefined) return
    try {
      this.load((await api('GET /api/chats/:chat', { params: { chat: this.id } })).runs)
      this.loaded = true
      this.problem = undefined
    } catch (cause) {
      if (!this.loaded) this.problem = errorBody(cause)
    }
  }

  /** Fetches one run's news. A failure needs no notice: the chat is reloaded when the connection is back. */
  catchUp(runId: string): void {
    if (this.loaded) this.refresh(runId).catch(() => {})
    else void this.reload()
  }
}
