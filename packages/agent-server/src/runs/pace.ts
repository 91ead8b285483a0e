import { performance } from 'node:perf_hooks'
import { setTimeout as delay } from 'node:timers/promises'

/** The time between turns, in milliseconds. At the most, fifty runs are each heard from every two seconds. */
const spacing = { least: 2, most: 40, step: 1.5 }
/** The share of its time in which the process is at work. */
const busy = { low: 0.6, high: 0.8 }
const reviewMilliseconds = 500

/**
 * Spaces out work that can wait, more widely the busier the process is. Each stretch of a model's words that is
 * stored makes a tab fetch it, so with many runs going, fewer and longer stretches leave time for people's typing.
 */
export class Pace {
  #spacing = spacing.least
  #nextTurn = 0
  #reviewedAt = 0
  #use = performance.eventLoopUtilization()

  async turn(): Promise<void> {
    const now = performance.now()
    if (now - this.#reviewedAt > reviewMilliseconds) this.#review(now)
    const wait = this.#nextTurn - now
    this.#nextTurn = Math.max(this.#nextTurn, now) + this.#spacing
    if (wait > 0) await delay(wait)
  }

  #review(now: number): void {
    const { utilization } = performance.eventLoopUtilization(this.#use)
    if (utilization > busy.high) this.#spacing = Math.min(this.#spacing * spacing.step, spacing.most)
    if (utilization < busy.low) this.#spacing = Math.max(this.#spacing / spacing.step, spacing.least)
    this.#use = performance.eventLoopUtilization()
    this.#reviewedAt = now
  }
}
