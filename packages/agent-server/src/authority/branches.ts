import { mainBranch, type Card } from '@inkwarden/protocol'
import { gate } from '@inkwarden/protocol/rules'
import { accessOf, type ProjectAccess } from '../accounts/access.js'
import { close, fork, merge, type MergeChoices, type MergeConflict } from '../ledger/branches.js'
import { presentCard, storeCard } from '../ledger/cards.js'
import type { Draft } from '../ledger/draft.js'
import { newEntryId, storeEntries } from '../ledger/entries.js'
import type { Ledger } from '../ledger/ledger.js'
import type { View } from '../ledger/views.js'
import { notFound } from '../story/parse.js'
import type { Branch } from '../text/log.js'
import { enforce, mayEdit } from './permission.js'

/** Forks main, and merges or discards the fork. A merge is a card, so it is undone like any other. */
export class Branches {
  readonly #ledger: Ledger

  constructor(ledger: Ledger) {
    this.#ledger = ledger
  }

  fork(userId: string, projectId: string, name: string): Promise<Branch> {
    return this.#onMain(userId, projectId, (main) => fork(main, name))
  }

  discard(userId: string, projectId: string, branchId: string): Promise<void> {
    return this.#onMain(userId, projectId, async (main) =>
      close(main, (await this.#side(main, branchId)).branch, 'discarded'),
    )
  }

  /** Changes nothing while any conflict is without a choice. */
  merge(
    userId: string,
    projectId: string,
    branchId: string,
    choices: MergeChoices = {},
  ): Promise<{ card: Card } | { conflicts: MergeConflict[] }> {
    return this.#onMain(userId, projectId, async (main, access) => {
      const side = await this.#side(main, branchId)
      const id = newEntryId()
      const { effects, conflicts } = await merge(main, side, id, choices)
      if (conflicts.length > 0) {
        main.discard()
        return { conflicts }
      }
      for (const effect of effects) {
        const { title = '', locked = false } = main.base.story.storedNote(effect.id) ?? {}
        const target = { id: effect.id, title, locked }
        enforce(gate(access, 'note.update', target))
        if (effect.kind === 'record' && effect.after?.type === 'note' && effect.after.locked)
          enforce(gate(access, 'note.lock', target))
      }
      const card = await storeCard(main, { userId, state: 'applied', operations: [] })
      await storeEntries(main, card.id, [{ id, action: 'note.update', summary: 'Merge a branch', effects }])
      await close(main, side.branch, 'merged')
      return { card: presentCard(card) }
    })
  }

  #side(main: Draft, branchId: string): Promise<View> {
    if (branchId === mainBranch) throw notFound('branch')
    return this.#ledger.views.at(main.sql, main.base.branch.projectId, branchId, main.base.revision)
  }

  #onMain<Result>(
    userId: string,
    projectId: string,
    work: (main: Draft, access: ProjectAccess) => Promise<Result>,
  ): Promise<Result> {
    return this.#ledger.commit({ projectId, branchId: mainBranch }, async (main) => {
      const access = mayEdit(await accessOf(main.sql, userId, projectId))
      return work(main, access)
    })
  }
}
