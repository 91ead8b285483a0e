import { randomUUID } from 'node:crypto'
import {
  limits,
  type Card,
  type CardLine,
  type Command,
  type Finding,
  type ScriptFinding,
} from '@inkwarden/protocol'
import type { Selectable } from 'kysely'
import type { Sql, Tables } from '../db/tables.js'
import type { Draft } from './draft.js'

/** A command as a card holds it. */
export interface Operation {
  command: Command
  line: CardLine
  /** Which of the submitted calls it came from. */
  call: number
  /** A hash of what it was built from. */
  fingerprint: string
  /** A hash of the request that it came in, if that had an idempotency key. */
  request?: string
  /** Allowing it also lets the run go past the five-note limit. */
  liftsLimit: boolean
  /** It found nothing to change. */
  idle: boolean
  /** The note's word count afterwards, with its suggestions accepted, if it wrote text. */
  words?: number
  findings?: Finding[]
  /** The ids of the blocks that it wrote. They are made afresh when a card that waited is allowed. */
  blocks?: string[]
  /** Likewise the compiler's, and how many of them were left out. */
  compiled?: { findings: ScriptFinding[]; more: number }
}

export type StoredCard = Omit<Selectable<Tables['cards']>, 'operations'> & { operations: Operation[] }

export type NewCard = Pick<StoredCard, 'userId' | 'state' | 'operations'> &
  Partial<Pick<StoredCard, 'runId' | 'step' | 'key'>>

export async function storeCard(draft: Draft, card: NewCard): Promise<StoredCard> {
  const { projectId, id: branchId } = draft.base.branch
  const row = { id: randomUUID(), projectId, branchId, runId: null, step: null, key: null, ...card }
  const stored = await draft.sql
    .insertInto('cards')
    .values({ ...row, operations: JSON.stringify(card.operations) })
    .returning(['position', 'createdAt', 'problem'])
    .executeTakeFirstOrThrow()
  return { ...row, ...stored }
}

export async function closeCard(
  sql: Sql,
  card: StoredCard,
  outcome: Pick<StoredCard, 'state' | 'operations'> & { problem?: string },
): Promise<StoredCard> {
  const { state, operations, problem = null } = outcome
  await sql
    .updateTable('cards')
    .set({ state, operations: JSON.stringify(operations), problem: JSON.stringify(problem) })
    .where('id', '=', card.id)
    .execute()
  return { ...card, state, operations, problem }
}

/** Oldest first. */
export async function findCards(
  sql: Sql,
  filter: Partial<Pick<StoredCard, 'id' | 'userId' | 'projectId' | 'key' | 'runId' | 'state'>>,
): Promise<StoredCard[]> {
  const rows = await sql
    .selectFrom('cards')
    .selectAll()
    .where((row) => row.and(filter))
    .orderBy('position')
    .execute()
  return rows as StoredCard[]
}

export function expiryHorizon(): Date {
  return new Date(Date.now() - limits.cardHours * 3_600_000)
}

export function stateOf(card: StoredCard): Card['state'] {
  return card.state === 'waiting' && card.createdAt < expiryHorizon() ? 'expired' : card.state
}

/** The operations of an applied card that did something. */
export function doneBy({ operations }: StoredCard): Operation[] {
  return operations.filter(({ idle, line }) => !idle && !line.declined)
}

export function presentCard(card: StoredCard): Card {
  const { id, runId, step, problem, operations, createdAt } = card
  const lines = operations.map(({ line }) => line)
  return {
    id,
    runId,
    step,
    state: stateOf(card),
    lines,
    findings: operations.flatMap(({ findings = [] }) => findings),
    problem: problem ?? undefined,
    createdAt: createdAt.toISOString(),
  }
}

/** A run's cards, less the operations that found nothing to change: those are not changes, and have no undo. */
export function presentChanges(cards: readonly StoredCard[]): Card[] {
  return cards.flatMap((card) => {
    if (card.state !== 'applied' && card.state !== 'undone') return presentCard(card)
    const operations = card.operations
      .filter(({ idle, line }) => !idle || line.declined)
      .map((operation) => ({ ...operation, line: { ...operation.line, needs: [] } }))
    return operations.every(({ line }) => line.declined) ? [] : presentCard({ ...card, operations })
  })
}
