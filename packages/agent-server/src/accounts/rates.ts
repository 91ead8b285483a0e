import { InkwardenError } from '@inkwarden/protocol/run'
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible'

const allowances = {
  message: { count: 40, minutes: 10, of: 'messages' },
  inline: { count: 120, minutes: 10, of: 'inline actions' },
  image: { count: 20, minutes: 10, of: 'generated pictures' },
  'job-step': { count: 120, minutes: 60, of: 'job steps' },
  undo: { count: 20, minutes: 10, of: 'undos' },
  test: { count: 12, minutes: 10, of: 'model tests' },
  'model-lookup': { count: 300, minutes: 10, of: 'questions to the model server' },
  settings: { count: 30, minutes: 60, of: 'saves of the settings' },
  'run-call': { count: 900, minutes: 10, of: 'tool calls' },
  'connection-call': { count: 300, minutes: 1, of: 'tool calls' },
  /** For one account from one address. */
  'sign-in': { count: 20, minutes: 10, of: 'attempts to sign in' },
  /** For one address, whatever the account: each costs a password hash. */
  password: { count: 300, minutes: 10, of: 'attempts to sign in' },
}

export type RateKind = keyof typeof allowances

/** A limit as it stands: `left` more within `resetsIn` seconds, and then `count` in every `seconds`. */
export interface Allowance {
  count: number
  seconds: number
  left: number
  resetsIn: number
}

/** This process's rate limits. */
export class Rates {
  readonly #factor: number
  readonly #limiters = new Map<RateKind, RateLimiterMemory>()

  /** `factor` multiplies every allowance. */
  constructor(factor: number) {
    this.#factor = factor
  }

  /** Counts `points` uses by `key`, usually a person's id. Rejects with `rate_limited` and the wait. */
  async consume(kind: RateKind, key: string, points = 1): Promise<void> {
    const limiter = this.#limiter(kind)
    try {
      await limiter.consume(key, points)
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal
      const { minutes, of } = allowances[kind]
      const seconds = Math.max(1, Math.ceil(refusal.msBeforeNext / 1000))
      const wait = seconds < 60 ? amount(seconds, 'second') : amount(Math.ceil(seconds / 60), 'minute')
      const message = `Too many ${of}: the limit is ${limiter.points} in ${amount(minutes, 'minute')}.`
      throw new InkwardenError('rate_limited', message, {
        remedy: `Try again in ${wait}.`,
        retryAfter: seconds,
      })
    }
  }

  async allowance(kind: RateKind, key: string): Promise<Allowance> {
    const limiter = this.#limiter(kind)
    const { points: count, duration: seconds } = limiter
    const used = await limiter.get(key)
    return used && used.msBeforeNext > 0
      ? { count, seconds, left: used.remainingPoints, resetsIn: used.msBeforeNext / 1000 }
      : { count, seconds, left: count, resetsIn: seconds }
  }

  async reset(kind: RateKind, key: string): Promise<void> {
    await this.#limiter(kind).delete(key)
  }

  #limiter(kind: RateKind): RateLimiterMemory {
    const { count, minutes } = allowances[kind]
    const limiter =
      this.#limiters.get(kind) ??
      new RateLimiterMemory({ points: Math.max(1, Math.round(count * this.#factor)), duration: minutes * 60 })
    this.#limiters.set(kind, limiter)
    return limiter
  }
}

function amount(count: number, unit: 'second' | 'minute'): string {
  return count.toLocaleString('en', { style: 'unit', unit, unitDisplay: 'long' })
}
