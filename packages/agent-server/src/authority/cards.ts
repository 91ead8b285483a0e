import { Command, limits, type Card, type Story } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import { accessOf, type ProjectAccess } from '../accounts/access.js'
import { lockConnection } from '../accounts/connections.js'
import type { Sql } from '../db/tables.js'
import {
  closeCard,
  findCards,
  presentCard,
  stateOf,
  storeCard,
  type Operation,
  type StoredCard,
} from '../ledger/cards.js'
import type { Draft } from '../ledger/draft.js'
import type { Address, Ledger } from '../ledger/ledger.js'
import { checkId, notFound, parse } from '../story/parse.js'
import { readBlocks } from '../text/index.js'
import { Attempt, fingerprintOf } from './attempt.js'
import { digest, signaturesOf } from './digest.js'
import { elsewhereOf } from './elsewhere.js'
import { weighExposure } from './exposure.js'
import { newFindings, newScriptFindings } from './findings.js'
import { withBlocks } from './needs.js'
import { commitFor, mayEnter, mayUseAi } from './permission.js'
import { announce, lockRun, runOver, saveProgress, type RunRecord } from './run-record.js'
import { settle } from './settle.js'

/** A note's text as the calls before have left it, with its suggestions accepted. */
export type TextReader = (noteId: string) => Promise<BlockJson[]>

/** Turns one call into commands, given the story as the calls before it have left it. */
export type Plan = (story: Story, textOf: TextReader) => Command[] | Promise<Command[]>

/** Makes a request safe to send again: the same key with the same content gets the first card back. */
export interface Idempotency {
  key: string
  content: unknown
}

/** One call was refused, and with it the whole card. */
export class CallRefused extends InkwardenError {
  readonly call: number

  constructor(call: number, cause: InkwardenError) {
    super(cause.code, cause.message, { remedy: cause.remedy, cause })
    this.call = call
  }
}

export async function ownCard(sql: Sql, userId: string, cardId: string): Promise<StoredCard> {
  const [card] = await findCards(sql, { id: checkId(cardId, 'card'), userId })
  if (!card) throw notFound('card')
  return card
}

/** Makes, holds and commits cards. */
export class Cards {
  readonly #ledger: Ledger

  constructor(ledger: Ledger) {
    this.#ledger = ledger
  }

  /** A person's own commands. They apply or are refused, and `alongside` is committed with them or not at all. */
  async send(
    userId: string,
    address: Address,
    commands: readonly Command[],
    key?: string,
    alongside?: (draft: Draft, access: ProjectAccess) => Promise<unknown>,
  ): Promise<Card> {
    const card = await commitFor(this.#ledger, userId, address, async (draft) => {
      const access = mayEnter(await accessOf(draft.sql, userId, address.projectId), address.branchId)
      await alongside?.(draft, access)
      const attempt = new Attempt(draft, userId, access)
      const once = key === undefined ? undefined : { key, content: commands }
      return this.#submit(attempt, [() => [...commands]], once)
    })
    return presentCard(card)
  }

  /** A run's calls, as one card, which is either applied or left waiting. */
  propose(ref: RunRecord, plans: readonly Plan[], once?: Idempotency): Promise<StoredCard> {
    return this.#ledger.commit(ref, async (draft) => {
      const access = mayUseAi(await accessOf(draft.sql, ref.userId, ref.projectId))
      const spanning = ref.progress.elsewhere && ref.connectionId
      // So that of two writes to different projects, the second counts the first.
      if (spanning) await lockConnection(draft.sql, spanning)
      const run = await lockRun(draft.sql, ref.id)
      if (run.attempt !== ref.attempt) throw runOver()
      if (spanning)
        run.progress.elsewhere = await elsewhereOf(this.#ledger, draft.sql, spanning, ref.projectId)
      await weighExposure(draft, run)
      return this.#submit(new Attempt(draft, ref.userId, access, run), plans, once)
    })
  }

  /** Commits the allowed lines of a waiting card, unless what they were built from has changed. */
  async answer(userId: string, cardId: string, allow: readonly boolean[]): Promise<Card> {
    const { database } = this.#ledger
    const answered = await this.#ledger.commit(await ownCard(database.sql, userId, cardId), async (draft) => {
      const card = await ownCard(draft.sql, userId, cardId)
      const access = mayUseAi(await accessOf(draft.sql, userId, card.projectId))
      if (card.state !== 'waiting' || card.runId === null)
        throw new InkwardenError('already_answered', 'This card has been answered.')
      if (allow.length !== card.operations.length) {
        throw new InkwardenError(
          'bad_request',
          `This card needs ${card.operations.length} answers, one for each line.`,
        )
      }
      if (stateOf(card) === 'expired') return card

      const run = await lockRun(draft.sql, card.runId)
      const closed = await this.#close(
        new Attempt(draft, userId, access, run),
        card,
        withAnswers(card.operations, allow),
      )
      run.progress.declined.push(...signaturesOf(closed.operations).filter((_, line) => !allow[line]))
      if (run.state === 'waiting') run.state = 'answered'
      await this.#save(draft, run)
      return closed
    })
    return presentCard(answered)
  }

  /** Counts a run's waiting cards as refused, and returns their signatures. The caller holds the project's lock. */
  async declineWaiting({ sql }: Draft, runId: string): Promise<string[]> {
    const signatures: string[] = []
    for (const card of await findCards(sql, { runId, state: 'waiting' })) {
      if (stateOf(card) === 'expired') continue
      await closeCard(sql, card, { state: 'declined', operations: withAnswers(card.operations, []) })
      signatures.push(...signaturesOf(card.operations))
    }
    return signatures
  }

  async #submit(
    attempt: Attempt,
    plans: readonly Plan[],
    once: Idempotency | undefined,
  ): Promise<StoredCard> {
    const { draft, userId, run, operations } = attempt
    const key = once ? `${run?.connectionId ?? run?.id ?? userId} ${once.key}` : null
    const request = once && digest(once.content)
    const [sentBefore] = key
      ? await findCards(draft.sql, { projectId: draft.base.branch.projectId, key })
      : []
    if (sentBefore?.operations.some((operation) => operation.request !== request)) {
      throw new InkwardenError(
        'bad_request',
        'That idempotency key was used for another change. Use a new one.',
      )
    }
    if (sentBefore) return sentBefore
    if (run && run.state !== 'running') throw runOver(run)

    const textOf: TextReader = async (noteId) => readBlocks(await draft.text(noteId), 'proposed')
    for (const [call, plan] of plans.entries()) {
      try {
        for (const command of await plan(draft.story, textOf)) {
          if (operations.length === limits.operationsPerCard) {
            throw new InkwardenError(
              'too_large',
              `One card holds ${limits.operationsPerCard} operations at most.`,
            )
          }
          const checked = parse(Command, command)
          if (attempt.repeats(checked)) continue
          const operation = await attempt.add(checked, call)
          operation.request = request
        }
      } catch (error) {
        throw error instanceof InkwardenError ? new CallRefused(call, error) : error
      }
    }
    await noteFindings(attempt, operations)
    if (attempt.asks) {
      await attempt.seal()
      draft.discard()
      const asked = run && !once && (await alreadyAsked(draft.sql, run, operations))
      if (asked) return asked
      if (run && run.place !== 'outside') run.state = 'waiting'
    }
    const state = attempt.asks ? 'waiting' : 'applied'
    const card = await storeCard(draft, {
      userId,
      state,
      operations,
      key,
      runId: run?.id ?? null,
      step: run?.steps ?? null,
    })
    if (state === 'applied') await settle(this.#ledger.database.bus, attempt, card.id)
    if (run) await this.#save(draft, run)
    return card
  }

  async #close(attempt: Attempt, card: StoredCard, operations: Operation[]): Promise<StoredCard> {
    const { draft } = attempt
    const allowed = operations.filter(({ line }) => !line.declined)
    if (allowed.length === 0) return closeCard(draft.sql, card, { state: 'declined', operations })
    const blocks: Renewed = new Map()
    for (const operation of allowed) {
      const problem = await tryApproved(attempt, operation, blocks)
      if (problem === undefined) continue
      draft.discard()
      return closeCard(draft.sql, card, { state: 'stale', operations, problem })
    }
    await noteFindings(attempt, allowed)
    await settle(this.#ledger.database.bus, attempt, card.id)
    return closeCard(draft.sql, card, { state: 'applied', operations })
  }

  async #save(draft: Draft, run: RunRecord): Promise<void> {
    await saveProgress(draft.sql, run)
    await announce(this.#ledger.database.bus, draft.sql, run)
  }
}

/** What a card's operations brought about together is kept with the last of them. */
async function noteFindings(
  { draft, access, run }: Attempt,
  operations: readonly Operation[],
): Promise<void> {
  const last = operations.findLast(({ idle }) => !idle)
  if (!last) return
  last.findings = await newFindings(draft)
  // The app compiles for itself, so only a model needs telling.
  if (run && access.switches.branching) last.compiled = newScriptFindings(draft)
}

/** An outside client goes on while its card waits, and may well make the same call again. */
async function alreadyAsked(
  sql: Sql,
  run: RunRecord,
  operations: readonly Operation[],
): Promise<StoredCard | undefined> {
  const question = (lines: readonly Operation[]): string =>
    [...signaturesOf(lines), ...lines.map(({ fingerprint }) => fingerprint)].join()
  const asking = question(operations)
  const waiting = await findCards(sql, { runId: run.id, state: 'waiting' })
  return waiting.find((card) => stateOf(card) === 'waiting' && question(card.operations) === asking)
}

function withAnswers(operations: readonly Operation[], allow: readonly boolean[]): Operation[] {
  const answered: Operation[] = []
  for (const [index, operation] of operations.entries()) {
    const declined = !allow[index] || operation.line.needs.some((earlier) => answered[earlier]?.line.declined)
    // They were foreseen for the whole card, and are found again for what is allowed.
    answered.push({
      ...operation,
      line: { ...operation.line, declined },
      findings: undefined,
      compiled: undefined,
    })
  }
  return answered
}

/** For each block that a card's lines wrote when it was built, its id now. Nothing, if the line wrote other blocks. */
type Renewed = Map<string, string | undefined>

/** Drafts an allowed operation, or says why it no longer holds. */
async function tryApproved(
  attempt: Attempt,
  operation: Operation,
  renewed: Renewed,
): Promise<string | undefined> {
  const { call, fingerprint, line, blocks: built = [] } = operation
  try {
    const command = withBlocks(operation.command, (id) => {
      const now = renewed.has(id) ? renewed.get(id) : id
      if (now === undefined) throw new InkwardenError('stale', 'Its paragraph has changed since.')
      return now
    })
    if ((await fingerprintOf(attempt.draft, command)) !== fingerprint) {
      const changed =
        line.noteId === undefined
          ? `${line.summary}: this`
          : `“${attempt.draft.story.note(line.noteId).title}”`
      return `${changed} has changed since this was proposed.`
    }
    const { words, idle, blocks = [] } = await attempt.add(command, call, operation)
    built.forEach((id, at) => renewed.set(id, blocks.length === built.length ? blocks[at] : undefined))
    Object.assign(operation, { words, idle })
    return undefined
  } catch (error) {
    if (error instanceof InkwardenError) return `${line.summary}: ${error.message}`
    throw error
  }
}
