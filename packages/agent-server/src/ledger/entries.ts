import { newId, type UndoReport } from '@inkwarden/protocol'
import type { Action } from '@inkwarden/protocol/rules'
import type { Draft } from './draft.js'
import { reverse, type Effect } from './effects.js'
import { inBatches } from './record-log.js'
import { withheldWith } from './withheld.js'

/** What one operation did. Its id is the one that marks its text. */
export interface Entry {
  id: string
  action: Action
  summary: string
  effects: Effect[]
  /** For an accepted or rejected suggestion, the id of the entry that suggested it. */
  origin?: string
}

export const newEntryId = (): string => newId(12)

export async function storeEntries(draft: Draft, cardId: string, entries: readonly Entry[]): Promise<void> {
  const { projectId, id: branchId } = draft.base.branch
  const cardOf = (origin: string) =>
    draft.sql
      .selectFrom('entries')
      .innerJoin('cards', 'cards.id', 'entries.cardId')
      .select('cards.id')
      .where((row) => row.and({ 'entries.id': origin, projectId, branchId }))
  const rows = entries.map(({ id, action, summary, effects, origin }, turn) => ({
    id,
    cardId,
    follows: origin === undefined ? null : cardOf(origin),
    revision: draft.revision,
    turn,
    action,
    summary: JSON.stringify(summary),
    effects: JSON.stringify(effects),
  }))
  for (const batch of inBatches(rows)) await draft.sql.insertInto('entries').values(batch).execute()
}

/** Why the person may not now repeat or reverse this action on this record, if they may not. */
export type Objection = (action: Action, effect: Effect) => string | undefined

/**
 * An entry's effects that may be reversed, those that may not, and why. Only a merge is ever divided: it is many
 * changes in one entry. Its withheld part becomes an entry of its own, which can be reversed later.
 */
function sortOut(
  { story }: Draft,
  entry: { action: string; effects: unknown },
  objection: Objection,
): { effects: Effect[]; withheld: Effect[]; reasons: string[] } {
  const all = entry.effects as Effect[]
  const objected = all
    .flatMap((effect): Effect[] =>
      effect.kind === 'move' ? [effect, { ...effect, id: effect.source }] : [effect],
    )
    .flatMap((effect) => {
      const reason = objection(entry.action as Action, effect)
      return reason ? { id: effect.id, reason } : []
    })
  const reasons = [...new Set(objected.map(({ reason }) => reason))]
  if (objected.length === 0) return { effects: all, withheld: [], reasons }
  if (entry.action !== 'branch.merge') return { effects: [], withheld: all, reasons }

  const refused = objected.map(({ id }) => id)
  const held = withheldWith(story, all, refused)
  const others = [...held].slice(new Set(refused).size).flatMap((id) => story.storedNote(id) ?? [])
  if (others.length > 0)
    reasons.push(`That also holds back ${others.map(({ title }) => `“${title}”`).join(', ')}.`)
  return {
    effects: all.filter(({ id }) => !held.has(id)),
    withheld: all.filter(({ id }) => held.has(id)),
    reasons,
  }
}

/**
 * Undoes or redoes cards, newest change first. The acceptance or rejection of their suggestions goes with them.
 * Each entry ends up holding the effects of its own reversal, so the two directions are one mechanism.
 */
export async function reverseCards(
  draft: Draft,
  cardIds: readonly string[],
  direction: 'undo' | 'redo',
  objection: Objection,
): Promise<UndoReport> {
  const report: UndoReport = { reversed: 0, left: [] }
  if (cardIds.length === 0) return report
  const entries = await draft.sql
    .selectFrom('entries')
    .selectAll()
    .where((row) =>
      direction === 'undo'
        ? row('undoneWith', 'is', null).and(row('cardId', 'in', cardIds).or('follows', 'in', cardIds))
        : row.or([
            row('undoneWith', '=', 'card').and('cardId', 'in', cardIds),
            row('undoneWith', '=', 'origin').and('follows', 'in', cardIds),
          ]),
    )
    .orderBy('revision', 'desc')
    .orderBy('turn', 'desc')
    .execute()

  const reversedCards = new Set<string>()
  for (const [turn, entry] of entries.entries()) {
    const { effects, withheld, reasons } = sortOut(draft, entry, objection)
    const reversal =
      withheld.length > 0 && effects.length === 0
        ? { left: reasons }
        : await reverse(draft, effects, newEntryId(), entry.revision)
    if (!reversal.effects) {
      report.left.push(`Not ${direction}ne: ${entry.summary}. ${reversal.left.join(' ')}`)
      continue
    }
    if (withheld.length > 0) {
      report.left.push(`Part of the merge was not ${direction}ne. ${reasons.join(' ')}`)
      const rest = {
        id: newEntryId(),
        summary: JSON.stringify(entry.summary),
        effects: JSON.stringify(withheld),
      }
      await draft.sql
        .insertInto('entries')
        .values({ ...entry, ...rest })
        .execute()
    }
    report.left.push(...reversal.left)
    const own = cardIds.includes(entry.cardId)
    const undoneWith = direction === 'redo' ? null : own ? 'card' : 'origin'
    await draft.sql
      .updateTable('entries')
      .set({ effects: JSON.stringify(reversal.effects), undoneWith, revision: draft.revision, turn })
      .where('id', '=', entry.id)
      .execute()
    if (own) {
      report.reversed++
      reversedCards.add(entry.cardId)
    }
  }
  if (reversedCards.size > 0) {
    draft.advance()
    await draft.sql
      .updateTable('cards')
      .set({ state: direction === 'undo' ? 'undone' : 'applied' })
      .where('id', 'in', [...reversedCards])
      .execute()
  }
  return { ...report, left: [...new Set(report.left)] }
}
