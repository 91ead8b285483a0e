import { InkwardenError, type ToolCall } from '@inkwarden/protocol/run'

/** How often in a row the model is corrected, or warned, before the run gives up. */
const chances = 2

/** Notices a model that is getting nowhere, by mistakes or by repeating itself. */
export class Conduct {
  #mistakes = 0
  #idleTurns = 0
  /** The result that each call last had, by its name and arguments. */
  #seen = new Map<string, string>()
  #turn = new Map<string, string>()
  #lastTurn = new Map<string, string>()
  #learned = false

  /** Records a call's result. True if the model has had the same result for the same call before. */
  repeats(call: ToolCall, result: string): boolean {
    const key = call.name + JSON.stringify(call.arguments)
    const repeated = this.#seen.get(key) === result
    this.#turn.set(key, result)
    this.#learned ||= !repeated
    return repeated
  }

  /** After a compaction, reading something again is no repetition. */
  forget(): void {
    this.#seen = new Map(this.#lastTurn)
  }

  /** Throws when the model has had its chances. `mistake` is what it was told was wrong with this turn. */
  endTurn(mistake?: string): void {
    this.#mistakes = mistake ? this.#mistakes + 1 : 0
    this.#idleTurns = this.#learned || this.#turn.size === 0 ? 0 : this.#idleTurns + 1
    for (const [key, result] of this.#turn) this.#seen.set(key, result)
    this.#lastTurn = this.#turn
    this.#turn = new Map()
    this.#learned = false

    if (this.#mistakes > chances) {
      const message = `The model gave no usable reply in ${this.#mistakes} tries. It was last told: ${mistake}`
      throw new InkwardenError('model_confused', message)
    }
    if (this.#idleTurns > chances) {
      throw new InkwardenError(
        'model_repeating',
        'The model kept making the same calls and getting the same results.',
      )
    }
  }
}
