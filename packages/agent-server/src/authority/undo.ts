import type { UndoReport } from '@inkwarden/protocol'
import { gate } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import { accessOf } from '../accounts/access.js'
import { findCards } from '../ledger/cards.js'
import type { Draft } from '../ledger/draft.js'
import { reverseCards } from '../ledger/entries.js'
import type { Address, Ledger } from '../ledger/ledger.js'
import { ownCard } from './cards.js'
import { newFindings } from './findings.js'
import { mayEdit, mayEnter } from './permission.js'
import { announce, isLive, lockRun, saveProgress } from './run-record.js'
import { recordTarget, wholeProject } from './targets.js'

export type Direction = 'undo' | 'redo'

/** Takes changes back and puts them back. It works with AI or a module off, so that a switch never traps a change. */
export class Undo {
  readonly #ledger: Ledger

  constructor(ledger: Ledger) {
    this.#ledger = ledger
  }

  async card(userId: string, cardId: string, direction: Direction): Promise<UndoReport> {
    const card = await ownCard(this.#ledger.database.sql, userId, cardId)
    return this.#reverse(userId, card, { id: card.id }, card.runId, direction)
  }

  run(run: Address & { id: string; userId: string }, direction: Direction): Promise<UndoReport> {
    return this.#reverse(run.userId, run, { runId: run.id }, run.id, direction)
  }

  /** Reverses a person's cards in a commit of the caller's, under their present permissions. */
  async within(
    draft: Draft,
    userId: string,
    cardIds: readonly string[],
    direction: Direction,
  ): Promise<UndoReport> {
    const { projectId, id: branchId } = draft.base.branch
    const access = mayEnter(await accessOf(draft.sql, userId, projectId), branchId)
    const actor = { ...access, switches: { ...access.switches, branching: true } }
    const report = await reverseCards(draft, cardIds, direction, (action, effect) => {
      const record = draft.story.records.get(effect.id) ?? (effect.kind === 'record' ? effect.before : null)
      const target = record ? recordTarget(draft.story, record) : wholeProject
      const verdict = gate(actor, action === 'text.offer' ? 'text.edit' : action, target)
      return verdict.verdict === 'refuse' ? verdict.reason : undefined
    })
    const findings = await newFindings(draft)
    return findings.length > 0 ? { ...report, findings } : report
  }

  #reverse(
    userId: string,
    address: Address,
    which: { id: string } | { runId: string },
    runId: string | null,
    direction: Direction,
  ): Promise<UndoReport> {
    return this.#ledger.commit(address, async (draft) => {
      if (runId !== null) {
        const run = await lockRun(draft.sql, runId)
        if (isLive(run)) throw new InkwardenError('run_active', 'This run is still going.')
        if (run.state === 'running' && 'runId' in which)
          await saveProgress(draft.sql, { ...run, state: 'stopped' })
        await announce(this.#ledger.database.bus, draft.sql, run)
      }
      const cards = await findCards(draft.sql, { ...which, userId })
      const commands = cards.flatMap(({ operations }) => operations.map(({ command }) => command.type))
      const ownComments =
        runId === null && commands.length > 0 && commands.every((type) => type.startsWith('comment.'))
      if (!ownComments) mayEdit(await accessOf(draft.sql, userId, address.projectId))
      return this.within(
        draft,
        userId,
        cards.map(({ id }) => id),
        direction,
      )
    })
  }
}
