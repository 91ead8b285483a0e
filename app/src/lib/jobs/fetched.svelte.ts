import type { ErrorBody } from '@inkwarden/protocol/run'
import { errorBody } from '../api'

/**
 * An answer from the server, asked for again whenever any state that `ask` reads has changed. The last answer stays
 * until a newer one comes. Make it while a component starts.
 */
export class Fetched<Value> {
  value: Value | undefined = $state.raw()
  error: ErrorBody | undefined = $state.raw()
  #asked = 0
  #answered = 0
  #tries = $state(0)

  constructor(ask: () => Promise<Value> | undefined) {
    $effect(() => {
      void this.#tries
      const turn = ++this.#asked
      const take = (answer: Partial<Fetched<Value>>): void => {
        if (turn < this.#answered) return
        this.#answered = turn
        Object.assign(this, answer)
      }
      ask()?.then(
        (value) => take({ value, error: undefined }),
        (cause) => take({ error: errorBody(cause) }),
      )
    })
  }

  again(): void {
    this.#tries++
  }
}
