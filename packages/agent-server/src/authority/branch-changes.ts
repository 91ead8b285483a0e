import type { BranchChange, Story, StoryRecord } from '@inkwarden/protocol'
import type { Divergence } from '../ledger/divergence.js'
import { describe, showChanges } from '../story/describe.js'
import { changedFields } from '../story/fields.js'
import { sceneDiff } from '../story/graph-diff.js'
import { impactOf, insideImpactOf } from '../story/impact.js'
import { goingWith } from '../story/integrity.js'
import { previewDiff, readBlocks } from '../text/index.js'

const unshown = ['type', 'id', 'origin', 'trusted', 'order', 'trashedWith', 'anchor', 'authorId', 'createdAt']
const usual: Record<string, unknown> = {
  status: 'draft',
  canon: 'draft',
  locked: false,
  resolved: false,
  entry: false,
  ending: false,
}
const verbs = { created: 'Add', changed: 'Change', trashed: 'Trash', restored: 'Restore', removed: 'Remove' }

function changeOf(from: StoryRecord | undefined, to: StoryRecord | undefined): BranchChange['change'] {
  if (!from || !to) return from ? 'removed' : 'created'
  if (from.type !== 'note' || to.type !== 'note') return 'changed'
  if (to.trashedWith === to.id && from.trashedWith === null) return 'trashed'
  return from.trashedWith === from.id && to.trashedWith === null ? 'restored' : 'changed'
}

/** What trashing or removing a record would take from main as it now is. */
function impactOn(main: Story, branch: Story, record: StoryRecord): string[] {
  if (record.type !== 'note') return main.has(record.id) ? impactOf(main, [record]) : []
  const going = goingWith(main, record.id).filter(({ id }) => !branch.has(id))
  return [...insideImpactOf(going), ...impactOf(main, going)]
}

/** A beat or an edge is shown as part of its scene. */
function shownAs(record: StoryRecord | undefined): string[] {
  if (record?.type === 'beat') return [record.scene]
  return record ? [record.type === 'edge' ? record.from : record.id] : []
}

/** How each note and record on a branch differs from the fork: notes first, in reading order. */
export function changesOn(branch: Story, main: Story, { base, touched, texts }: Divergence): BranchChange[] {
  const atFork = branch.with([...touched].map((id) => ({ id, data: base.get(id) ?? null })))
  const shown = new Set(
    [...touched].flatMap((id) => [atFork, branch].flatMap(({ records }) => shownAs(records.get(id)))),
  )
  const changes = [...shown].flatMap((id): BranchChange[] => {
    const [from, to] = [atFork.records.get(id), branch.records.get(id)]
    const record = to ?? from
    if (!record || (!from && !branch.has(id))) return []
    const change = changeOf(from, to)
    const before: Record<string, unknown> = from ?? usual
    const names = to
      ? changedFields(before, to).filter(
          (field) => !unshown.includes(field) && (from || (field in to && field !== 'title')),
        )
      : []
    const values = Object.fromEntries(
      names.map((field) => [field, (to as Record<string, unknown>)[field] ?? null]),
    )
    const fields = showChanges(branch, record.type, before, values).map((field) =>
      from ? field : { ...field, before: '' },
    )
    if (
      from?.type === 'note' &&
      to?.type === 'note' &&
      from.parent === to.parent &&
      from.order !== to.order
    ) {
      const previous = branch.sibling(to, -1)
      fields.push({ name: 'place', before: '', after: previous ? `after “${previous.title}”` : 'first' })
    }
    const text = texts.get(id)
    const diff =
      record.type === 'graphScene'
        ? sceneDiff(atFork, branch, id)
        : text && previewDiff(readBlocks(text.atFork, 'proposed'), readBlocks(text.now, 'proposed'))
    const differs = diff?.some(({ kind }) => kind !== 'same')
    if (change === 'changed' && fields.length === 0 && !differs) return []
    const summary = `${verbs[change]} ${describe(to ? branch : main, record)}`
    const impact = change === 'trashed' || change === 'removed' ? impactOn(main, branch, record) : undefined
    const isNote = record.type === 'note'
    return [
      {
        recordId: id,
        isNote,
        change,
        summary,
        fields,
        diff: differs ? diff : undefined,
        impact,
        changesCanon: names.includes('canon'),
      },
    ]
  })
  const place = ({ recordId, isNote }: BranchChange): number =>
    isNote ? branch.position(recordId) : Infinity
  return changes.sort((a, b) => place(a) - place(b) || a.summary.localeCompare(b.summary))
}
