import { InkwardenError, type Message, type ToolDefinition } from '@inkwarden/protocol/run'
import { compact } from './compaction.js'
import { estimateTokens, historyTokens } from './tokens.js'

/** Added to both sides of a correction, so that a template's fixed cost on a tiny prompt does not pass for a rate. */
const steadying = 500

/** One run's account of its model's context. */
export class Budget {
  readonly #stated: number
  /** The instructions and tools. They are corrected once and apart, as they may be in another language than the story. */
  #fixed: number
  #corrected = false
  /** Real tokens for each estimated one in the history. */
  #rate = 1
  /** The estimate of the last history that the server refused as too long. */
  #refused = Infinity

  constructor(contextTokens: number, instructions: string, tools: readonly ToolDefinition[]) {
    this.#stated = contextTokens
    this.#fixed = estimateTokens(instructions + JSON.stringify(tools))
  }

  /** A refusal lowers it, for as long as a corrected rate does not explain that refusal. */
  get #context(): number {
    return Math.min(this.#stated, Math.floor((this.#fixed + this.#refused * this.#rate) * 0.85))
  }

  /** The room that a history leaves for the reply whenever it can. */
  get replyTokens(): number {
    return Math.min(this.#context / 4, 8_192)
  }

  /** The size of a request with these messages. */
  tokens(messages: readonly Message[]): number {
    return Math.ceil(this.#fixed + historyTokens(messages) * this.#rate)
  }

  /** Learns from the server's count. A count under half the estimate leaves out what was cached, and is ignored. */
  correct(messages: readonly Message[], reported: number): void {
    const history = historyTokens(messages)
    if (reported < (this.#fixed + history) / 2) return
    if (!this.#corrected) this.#fixed *= (reported + steadying) / (this.#fixed + history + steadying)
    this.#corrected = true
    this.#rate = Math.max(0.5, (reported - this.#fixed + steadying) / (history + steadying))
  }

  /**
   * A shorter history, or undefined if this one can go as it is. `refusal` is the server's word that it cannot.
   * Throws `context_overflow` if the request could be sent only by cutting it.
   */
  fit(messages: readonly Message[], refusal?: InkwardenError): Message[] | undefined {
    const size = historyTokens(messages)
    if (refusal) this.#refused = size
    const forHistory = (reply: number): number => (this.#context - reply - this.#fixed) / this.#rate
    const limit = forHistory(this.replyTokens)
    if (size <= limit) return undefined

    const most = forHistory(this.replyTokens / 3)
    const compacted = compact(messages, { target: limit / 2, most })
    const left = historyTokens(compacted)
    if (left > forHistory(0)) {
      const message = `The request with its instructions and tools takes about ${this.tokens(compacted)} tokens, and the model’s context holds ${this.#context}.`
      throw refusal ?? new InkwardenError('context_overflow', message)
    }
    // A small saving is not worth the prompt cache while the history still fits.
    return left < size * (size > most ? 1 : 0.9) ? compacted : undefined
  }
}
