import { setTimeout as delay } from 'node:timers/promises'
import { errorCatalogue, InkwardenError } from '@inkwarden/protocol/run'
import { accessOfMany, type AccessLookup } from '../accounts/access.js'
import type { Draft } from '../ledger/draft.js'
import type { Address, Ledger } from '../ledger/ledger.js'

/** What one editor has typed since its last commit. */
export interface Burst {
  userId: string
  address: Address
  /** Drafts it, or throws. It is called again, on a new draft, if the last one was not stored. */
  type(draft: Draft, accessOf: AccessLookup): Promise<void>
}

interface Waiting extends Burst {
  resolve(): void
  reject(error: unknown): void
  refused?: true
}

/** The bursts of one branch, which make one revision. */
interface Group {
  address: Address
  bursts: Waiting[]
}

/** While several people are typing, a round starts at most this often. One person alone never waits. */
const roundMilliseconds = 40

/**
 * Commits typing in rounds. A round is one transaction of a fixed number of statements, however many projects and
 * people are in it, so the database's work does not grow with the number of keystrokes. A project that is locked,
 * or whose round fails, is committed by itself, and holds up no other.
 */
export class Keystrokes {
  readonly #ledger: Ledger
  #waiting: Waiting[] = []
  /** The projects that are being committed by themselves. */
  readonly #apart = new Set<string>()
  #inRound = false

  constructor(ledger: Ledger) {
    this.#ledger = ledger
  }

  /** Resolves once the burst is durable. */
  commit(burst: Burst): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ ...burst, resolve, reject })
      void this.#rounds()
    })
  }

  async #rounds(): Promise<void> {
    if (this.#inRound) return
    this.#inRound = true
    for (let groups; (groups = this.#take()).size > 0;) {
      const pace = isCrowd([...groups.values()]) && delay(roundMilliseconds)
      const stored = await this.#round(groups).catch((): string[] => [])
      for (const projectId of stored) {
        for (const burst of groups.get(projectId)?.bursts ?? []) burst.resolve()
        groups.delete(projectId)
      }
      for (const group of groups.values()) void this.#commitApart(group)
      await pace
    }
    this.#inRound = false
  }

  /** By project. A second branch of one waits for the next round. */
  #take(): Map<string, Group> {
    const groups = new Map<string, Group>()
    for (const burst of this.#waiting.splice(0)) {
      const { projectId, branchId } = burst.address
      const group = groups.get(projectId) ?? { address: { projectId, branchId }, bursts: [] }
      if (this.#apart.has(projectId) || group.address.branchId !== branchId) this.#waiting.push(burst)
      else {
        group.bursts.push(burst)
        groups.set(projectId, group)
      }
    }
    return groups
  }

  #round(groups: ReadonlyMap<string, Group>): Promise<string[]> {
    const burstsOf = ({ base }: Draft): Waiting[] => groups.get(base.branch.projectId)?.bursts ?? []
    const addresses = [...groups.values()].map(({ address }) => address)
    return this.#ledger.commitTogether(addresses, async (sql, drafts) => {
      const accessOf = await accessOfMany(sql, drafts.flatMap(burstsOf))
      const typed: Draft[] = []
      for (const draft of drafts) {
        await typeAll(draft, burstsOf(draft), accessOf).then(
          () => typed.push(draft),
          (error: unknown) => {
            // Anything but a refusal may have been a statement that failed, and with it the transaction.
            if (!(error instanceof InkwardenError) || errorCatalogue[error.code].status >= 500) throw error
          },
        )
      }
      return typed
    })
  }

  async #commitApart({ address, bursts: given }: Group): Promise<void> {
    const bursts = given.filter(({ refused }) => !refused)
    if (bursts.length === 0) return
    this.#apart.add(address.projectId)
    try {
      await this.#ledger.commit(address, async (draft) =>
        typeAll(draft, bursts, await accessOfMany(draft.sql, bursts)),
      )
      for (const burst of bursts) burst.resolve()
    } catch (error) {
      const others = bursts.filter(({ refused }) => !refused)
      if (others.length < bursts.length) this.#waiting = [...others, ...this.#waiting]
      else for (const burst of bursts) burst.reject(error)
    }
    this.#apart.delete(address.projectId)
    void this.#rounds()
  }
}

const isCrowd = (groups: Group[]): boolean => groups.flatMap(({ bursts }) => bursts).length > 1

/** Stops at the first burst that fails, and tells it why. The draft may then hold a part of it. */
async function typeAll(draft: Draft, bursts: readonly Waiting[], accessOf: AccessLookup): Promise<void> {
  for (const burst of bursts) {
    try {
      await burst.type(draft, accessOf)
    } catch (error) {
      burst.refused = true
      burst.reject(error)
      throw error
    }
  }
}
