import { ServerChat, type MessageOptions, type Turn } from '@inkwarden/agent-client/svelte'
import type { Run } from '@inkwarden/protocol'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { errorBody } from '../api'
import { whenSaved } from '../editor/saving'
import type { Addressee } from './addressee'
import { tabModel } from './tab-model'

export type RunTurn = Turn<Run>

/** One chat, with what its person has typed and not yet sent. */
export class Conversation extends ServerChat implements Addressee {
  draft = $state('')
  picked: string[] = []
  /** The release that its first message will fix it at. */
  chosenHorizon: string | undefined = $state()
  /** False until a stored chat's runs have arrived. */
  loaded = $state(false)
  /** Why they have not. */
  problem = $state.raw<ErrorBody>()

  #refusal = $state.raw<ErrorBody>()
  readonly #onBegun: (conversation: Conversation) => void

  /** `onBegun` is called each time the server accepts a message. */
  constructor(projectId: string, id: string | undefined, onBegun: (conversation: Conversation) => void) {
    super({
      url: '',
      projectId,
      chatId: id,
      whenSaved,
      model: ({ tour }, signal) => tabModel(projectId, tour, signal),
    })
    this.#onBegun = onBegun
    this.loaded = id === undefined
  }

  /** The release that it sees the story as of. */
  get horizon(): string | undefined {
    return this.turns[0] ? this.turns[0].run.horizon : this.chosenHorizon
  }

  get draftRefused(): boolean {
    return this.error !== undefined && this.error === this.#refusal
  }

  override async send(message: string, options: MessageOptions): Promise<RunTurn | undefined> {
    const turn = await super.send(message, { ...options, horizon: this.horizon })
    if (turn) this.#onBegun(this)
    return turn
  }

  /** Sends what is in the box. If no run begins, it goes back there, ahead of anything typed since. */
  async sendDraft(options: MessageOptions): Promise<void> {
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
  override async reload(): Promise<void> {
    try {
      await super.reload()
      this.loaded = true
      this.problem = undefined
    } catch (cause) {
      if (!this.loaded) this.problem = errorBody(cause)
    }
  }

  override catchUp(runId?: string): void {
    if (this.loaded) super.catchUp(runId)
    else if (runId) void this.reload()
  }
}
