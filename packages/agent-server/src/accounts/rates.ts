import { InkwardenError } from '@inkwarden/protocol/run'
import { LRUCache } from 'lru-cache'
import type { Sql } from '../db/tables.js'
import { RateCounts } from './rate-counts.js'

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
  /** For one account from one network, or from one browser that has signed in to it before. */
  'sign-in': { count: 10, minutes: 10, of: 'attempts to sign in' },
  /** For one account, from all other browsers together. It is more than one network can use. */
  account: { count: 100, minutes: 60, of: 'attempts on this account from browsers that it has not used' },
  /** For one address, whatever the account: each costs a password hash. */
  password: { count: 300, minutes: 10, of: 'attempts to sign in' },
  /** For one address. Each may make the server fetch a client's metadata document. */
  authorization: { count: 300, minutes: 15, of: 'attempts to connect a client' },
}

export type RateKind = keyof typeof allowances

/** A limit as it stands: `left` more within `resetsIn` seconds, and then `count` in every `seconds`. */
export interface Allowance {
  count: number
  seconds: number
  left: number
  resetsIn: number
}

/** Uses that this process has counted ahead. `endsAt` is by `performance.now()`. */
interface Reserve {
  left: number
  endsAt: number
  /** The window has no more to give. */
  last: boolean
  refill?: Promise<void>
}

/** A process reserves this share of an outside client's allowance at a time. */
const reservedShare = 1 / 30

/** Rate limits that hold across every process on a database. Never call them inside a transaction. */
export class Rates {
  onRefusal: ((kind: RateKind) => void) | undefined
  readonly #counts: RateCounts
  readonly #factor: number
  readonly #reserves = new LRUCache<string, Reserve>({ max: 10_000 })

  /** `factor` multiplies every allowance. */
  constructor(sql: Sql, factor: number) {
    this.#counts = new RateCounts(sql)
    this.#factor = factor
  }

  /** Counts a use by `key`, usually a person's id. Rejects with `rate_limited` and the wait. */
  async consume(kind: RateKind, key: string): Promise<void> {
    if (kind === 'connection-call') return this.#consumeReserved(kind, key)
    const { count, seconds } = this.#limit(kind)
    const { used, millisecondsLeft } = await this.#counts.add(`${kind} ${key}`, 1, seconds)
    if (used > count) this.#refuse(kind, millisecondsLeft)
  }

  async allowance(kind: RateKind, key: string): Promise<Allowance> {
    const { count, seconds } = this.#limit(kind)
    const { used = 0, millisecondsLeft = seconds * 1000 } = (await this.#counts.find(`${kind} ${key}`)) ?? {}
    return { count, seconds, left: Math.max(0, count - used), resetsIn: millisecondsLeft / 1000 }
  }

  reset(kind: RateKind, key: string): Promise<void> {
    return this.#counts.remove(`${kind} ${key}`)
  }

  /**
   * An outside client's read costs less than counting it in the database would, and any write there also spoils
   * the cache of callers. So its calls are counted in blocks before they are made. The limit is never passed, but
   * what one process has reserved another cannot use.
   */
  async #consumeReserved(kind: RateKind, key: string): Promise<void> {
    const name = `${kind} ${key}`
    const reserve = this.#reserves.get(name) ?? { left: 0, endsAt: 0, last: false }
    this.#reserves.set(name, reserve)
    for (;;) {
      const wait = reserve.endsAt - performance.now()
      if (wait > 0 && reserve.left > 0) return void reserve.left--
      if (wait > 0 && reserve.last) this.#refuse(kind, wait)
      await (reserve.refill ??= this.#refill(kind, name, reserve).finally(() => delete reserve.refill))
    }
  }

  async #refill(kind: RateKind, name: string, reserve: Reserve): Promise<void> {
    const { count, seconds } = this.#limit(kind)
    const block = Math.max(1, Math.round(count * reservedShare))
    const { used, millisecondsLeft } = await this.#counts.add(name, block, seconds)
    reserve.left = Math.min(block, count - (used - block))
    reserve.last = used >= count
    reserve.endsAt = performance.now() + millisecondsLeft
  }

  #limit(kind: RateKind): Pick<Allowance, 'count' | 'seconds'> {
    const { count, minutes } = allowances[kind]
    return { count: Math.max(1, Math.round(count * this.#factor)), seconds: minutes * 60 }
  }

  #refuse(kind: RateKind, milliseconds: number): never {
    this.onRefusal?.(kind)
    const { minutes, of } = allowances[kind]
    // A statement that waited for the row's lock measures from before the window began.
    const seconds = Math.min(minutes * 60, Math.ceil(milliseconds / 1000))
    const wait = seconds < 60 ? amount(seconds, 'second') : amount(Math.ceil(seconds / 60), 'minute')
    const message = `Too many ${of}: the limit is ${this.#limit(kind).count} in ${amount(minutes, 'minute')}.`
    throw new InkwardenError('rate_limited', message, {
      remedy: `Try again in ${wait}.`,
      retryAfter: seconds,
    })
  }
}

function amount(count: number, unit: 'second' | 'minute'): string {
  return count.toLocaleString('en', { style: 'unit', unit, unitDisplay: 'long' })
}
