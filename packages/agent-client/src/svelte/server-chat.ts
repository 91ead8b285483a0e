import type { Card, Run, UndoReport } from '@inkwarden/protocol'
import { apiClient, type Api } from '../api/api-client.js'
import { followSignals } from '../api/signals.js'
import { Chat } from './chat.svelte.js'
import { ServerBackend, type MessageOptions, type ServerChatOptions } from './server-backend.js'
import type { Turn } from './turn.svelte.js'

/**
 * A chat that an Inkwarden server keeps, with its approvals and undo. Like any `Chat`, making one does no I/O.
 * `reload`, `answer`, `undo` and `redo` reject with an `InkwardenError`.
 */
export class ServerChat extends Chat<Run, MessageOptions> {
  /** A run whose loop has died sends no signal, so a follower also calls `catchUp` this often. */
  static readonly pollMilliseconds = 15_000

  readonly #options: ServerChatOptions
  readonly #api: Api

  constructor(options: ServerChatOptions) {
    super(new ServerBackend(options))
    this.#options = options
    this.#api = apiClient(options.url)
  }

  /** Undefined until its first message is accepted. */
  get id(): string | undefined {
    return this.#options.chatId ?? this.turns[0]?.run.chatId
  }

  override async send(message: string, options: MessageOptions = {}): Promise<Turn<Run> | undefined> {
    const turn = await super.send(message, options)
    if (!turn) return undefined
    // The run's signals may have come before the reply that gave this chat its id.
    if (!turn.local) this.catchUp(turn.id)
    // A new message is a no to any card that was waiting.
    for (const earlier of this.turns) if (earlier.state === 'waiting') this.catchUp(earlier.id)
    return turn
  }

  /** Fetches the whole chat. */
  async reload(): Promise<void> {
    if (this.id !== undefined)
      this.load((await this.#api('GET /api/chats/:chat', { params: { chat: this.id } })).runs)
  }

  /** Fetches one run's news, or that of any that is running. A failure is made good on the next connection. */
  catchUp(runId?: string): void {
    const ids = runId ? [runId] : this.turns.filter(({ state }) => state === 'running').map(({ id }) => id)
    for (const id of ids) this.refresh(id).catch(() => {})
  }

  /** Keeps the chat current over the project's WebSocket, until the returned function is called. */
  follow(): () => void {
    const poll = setInterval(() => this.catchUp(), ServerChat.pollMilliseconds)
    const stop = followSignals(this.#options.url, this.#options.projectId, {
      onSignal: (signal) => {
        if (signal.type === 'access') this.reload().catch(() => {})
        if (signal.type === 'run' && signal.chatId === this.id) this.catchUp(signal.runId)
      },
    })
    return () => {
      clearInterval(poll)
      stop()
    }
  }

  /**
   * Gives a person's answer to a waiting card: one for each line, or one for all. Call it only from their own act.
   * The run then goes on, unless the card comes back `stale` or `expired`; that takes `resume`.
   */
  async answer(card: Card, allow: boolean | boolean[]): Promise<Card> {
    await this.#options.whenSaved?.()
    const answered = await this.#api('POST /api/cards/:card/answer', {
      params: { card: card.id },
      body: { allow: Array.isArray(allow) ? allow : card.lines.map(() => allow) },
    })
    const turn = this.turns.find(({ id }) => id === card.runId)
    await turn?.refresh()
    const settled = answered.state === 'applied' || answered.state === 'declined'
    // A server's run goes on by itself.
    if (settled && turn?.state === 'answered' && turn.run.place === 'browser') void this.resume(turn)
    return answered
  }

  /** Reverses all that a turn changed, or one of its cards. */
  undo(turn: Turn<Run>, cardId?: string): Promise<UndoReport> {
    return this.#reverse('undo', turn, cardId)
  }

  redo(turn: Turn<Run>, cardId?: string): Promise<UndoReport> {
    return this.#reverse('redo', turn, cardId)
  }

  async #reverse(direction: 'undo' | 'redo', turn: Turn<Run>, card?: string): Promise<UndoReport> {
    await this.#options.whenSaved?.()
    const report = await (card === undefined
      ? this.#api(`POST /api/runs/:run/${direction}`, { params: { run: turn.id } })
      : this.#api(`POST /api/cards/:card/${direction}`, { params: { card } }))
    await turn.refresh()
    return report
  }
}
