import type { ErrorBody } from '@inkwarden/protocol/run'
import { errorBody } from '../api'

/** Long work that the person can stop, which is no failure. */
export class Stoppable {
  error: ErrorBody | undefined = $state.raw()
  #running: AbortController | undefined = $state.raw()

  get busy(): boolean {
    return this.#running !== undefined
  }

  /** Never rejects. */
  async run(work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    this.stop()
    const running = (this.#running = new AbortController())
    this.error = undefined
    try {
      await work(running.signal)
    } catch (error) {
      if (!running.signal.aborted) this.error = errorBody(error)
    }
    if (this.#running === running) this.#running = undefined
  }

  stop(): void {
    this.#running?.abort()
    this.#running = undefined
  }
}
