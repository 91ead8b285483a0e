import type { Activity, RunEvent } from '@inkwarden/protocol/run'
import type { History } from './history.js'

export type RunListener = (event: RunEvent) => unknown

/** Gives each event to the history and to the listener, so the two cannot disagree. */
export class Reporter {
  readonly #history: History
  readonly #listener: RunListener | undefined
  readonly #onFailure: (error: unknown) => void
  #pending: Promise<unknown> | undefined
  #activity: Activity | undefined

  /** `onFailure` is given what the listener throws or rejects with. */
  constructor(history: History, listener: RunListener | undefined, onFailure: (error: unknown) => void) {
    this.#history = history
    this.#listener = listener
    this.#onFailure = onFailure
  }

  report(event: RunEvent): void {
    if (event.type === 'retract' && !this.#history.streamed) return
    if (event.type === 'text') this.report({ type: 'activity', activity: 'writing' })
    if (event.type === 'reasoning') this.report({ type: 'activity', activity: 'thinking' })
    if (event.type === 'activity') {
      if (event.activity === this.#activity) return
      this.#activity = event.activity
    }
    this.#history.apply(event)
    try {
      const returned = this.#listener?.(event)
      if (returned instanceof Promise)
        this.#pending = Promise.all([this.#pending, returned.catch(this.#onFailure)])
    } catch (error) {
      this.#onFailure(error)
    }
  }

  /** Resolves when every promise that the listener has returned has settled. Undefined if there is none. */
  heard(): Promise<unknown> | undefined {
    const pending = this.#pending
    this.#pending = undefined
    return pending
  }
}
