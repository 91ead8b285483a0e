import type { Diagnosis } from '@inkwarden/agent-client'
import { errorBody } from '../api'
import { ConnectionFailure } from './model-link'

/** Work with a model server, one piece at a time. It can take minutes, so it can be stopped. */
export class Attempt<Name extends string> {
  /** What is under way. */
  doing: Name | undefined = $state()
  problem: Diagnosis | undefined = $state.raw()
  #controller: AbortController | undefined

  /** Stops any earlier work. Never rejects. */
  async run(name: Name, work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    this.reset()
    const { signal } = (this.#controller = new AbortController())
    this.doing = name
    try {
      await work(signal)
    } catch (error) {
      if (!signal.aborted)
        this.problem = error instanceof ConnectionFailure ? error.diagnosis : errorBody(error)
    } finally {
      if (!signal.aborted) this.doing = undefined
    }
  }

  /** Stops the work and clears its problem. */
  reset(): void {
    this.#controller?.abort()
    this.doing = this.problem = undefined
  }
}
