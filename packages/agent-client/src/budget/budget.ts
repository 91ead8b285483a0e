import { InkwardenError, type Message, type ToolDefinition } from '@inkwarden/protocol/run'
import { compact } from './compaction.js'
import { estimateTokens, historyTokens } from './tokens.js'

/** Added to both sides of a correction, so that a template's fixed cost on a tiny prompt does not pass for a rate. */
const steadying = 500

/** One run's account of its model's context. */
export class Budget {
  #context: number
  readonly #fixed: number
  /** Real tokens for each estimated one. */
  #rate = 1

  constructor(contextTokens: number, instructions: string, tools: readonly ToolDefinition[]) {
    this.#context = contextTokens
    const offered = tools.map(({ name, description, parameters }) => ({ name, description, parameters }))
    this.#fixed =
      estimateTokens(instructions) + (tools.length > 0 ? estimateTokens(JSON.stringify(offered)) : 0)
  }

  /** The size of a request with these messages. */
  tokens(messages: readonly Message[]): number {
    return Math.ceil((this.#fixed + historyTokens(messages)) * this.#rate)
  }

  /** Learns from the server's count. A count under half the estimate leaves out what was cached, and is ignored. */
  correct(messages: readonly Message[], reported: number): void {
    const estimated = this.#fixed + historyTokens(messages)
    if (reported >= estimated / 2) this.#rate = (reported + steadying) / (estimated + steadying)
  }

  /** The server refused these messages as too long, so the context is smaller than was thought. */
  overflowed(messages: readonly Message[]): void {
    this.#context = Math.min(this.#context, Math.floor(this.tokens(messages) * 0.95))
  }

  /** The room that a history leaves for the reply whenever it can. */
  get replyTokens(): number {
    return Math.min(Math.floor(this.#context / 4), 8_192)
  }

  /**
   * A shorter history, or undefined if this one can go as it is.
   * Throws `context_overflow` if the request could be sent only by cutting it.
   */
  fit(messages: readonly Message[]): Message[] | undefined {
    const forHistory = (reply: number): number => (this.#context - reply) / this.#rate - this.#fixed
    const size = historyTokens(messages)
    const limit = forHistory(this.replyTokens)
    if (size <= limit) return undefined

    const most = forHistory(this.replyTokens / 3)
    const compacted = compact(messages, { target: limit / 2, most })
    const left = historyTokens(compacted)
    if (left > forHistory(0)) {
      const message = `The request with its instructions and tools takes about ${this.tokens(compacted)} tokens, and the model’s context holds ${this.#context}.`
      throw new InkwardenError('context_overflow', message)
    }
    // A small saving is not worth the prompt cache while the history still fits.
    return left < size * (size > most ? 1 : 0.9) ? compacted : undefined
  }
}
