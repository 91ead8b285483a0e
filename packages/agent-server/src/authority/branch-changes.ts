import type { BranchChange, DiffPart, Story, StoryRecord } from '@inkwarden/protocol'
import type { Divergence, TextPair } from '../ledger/divergence.js'
import { describe, showChanges } from '../story/describe.js'
import { changedFields } from '../story/fields.js'
import { sceneDiff } from '../story/graph-diff.js'
import { impactOf, insideImpactOf } from '../story/impact.js'
import { goingWith } from '../story/integrity.js'
import { previewDiff, readBlocks } from '../text/index.js'

interface Sides {
  atFork: Story
  branch: Story
  main: Story
  texts: ReadonlyMap<string, TextPair>
}
type ShownFields = NonNullable<BranchChange['fields']>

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

/** The fields that differ, or for a new record those that are not as usual. */
function fieldsChanged(from: StoryRecord | undefined, to: StoryRecord): string[] {
  return changedFields(from ?? usual, to).filter(
    (field) => !unshown.includes(field) && (from || (field in to && field !== 'title')),
  )
}

function showFields(branch: Story, from: StoryRecord | undefined, to: StoryRecord): ShownFields {
  const now: Record<string, unknown> = to
  const values = Object.fromEntries(fieldsChanged(from, to).map((field) => [field, now[field] ?? null]))
  const fields = showChanges(branch, to.type, from ?? usual, values)
  if (!from) return fields.map((field) => ({ ...field, before: '' }))
  if (from.type !== 'note' || to.type !== 'note' || from.parent !== to.parent || from.order === to.order)
    return fields
  const previous = branch.sibling(to, -1)
  return [...fields, { name: 'place', before: '', after: previous ? `after “${previous.title}”` : 'first' }]
}

/** Of a scene's beats and edges, or of a note's text. Nothing, if they read the same. */
function diffOf({ atFork, branch, texts }: Sides, { type, id }: StoryRecord): DiffPart[] | undefined {
  const text = texts.get(id)
  const diff =
    type === 'graphScene'
      ? sceneDiff(atFork, branch, id)
      : text && previewDiff(readBlocks(text.atFork, 'proposed'), readBlocks(text.now, 'proposed'))
  return diff?.some(({ kind }) => kind !== 'same') ? diff : undefined
}

/** Nothing, if there is no difference to show. */
function changeTo(sides: Sides, id: string): BranchChange | undefined {
  const { atFork, branch, main } = sides
  const [from, to] = [atFork.records.get(id), branch.records.get(id)]
  const record = to ?? from
  if (!record || (!from && !branch.has(id))) return undefined
  const change = changeOf(from, to)
  const fields = to ? showFields(branch, from, to) : []
  const diff = diffOf(sides, record)
  if (change === 'changed' && fields.length === 0 && !diff) return undefined
  return {
    recordId: id,
    isNote: record.type === 'note',
    change,
    summary: `${verbs[change]} ${describe(to ? branch : main, record)}`,
    fields,
    diff,
    impact: change === 'trashed' || change === 'removed' ? impactOn(main, branch, record) : undefined,
    changesCanon: to !== undefined && fieldsChanged(from, to).includes('canon'),
  }
}

/** How each note and record on a branch differs from the fork: notes first, in reading order. */
export function changesOn(branch: Story, main: Story, { base, touched, texts }: Divergence): BranchChange[] {
  const atFork = branch.with([...touched].map((id) => ({ id, data: base.get(id) ?? null })))
  const shown = new Set(
    [...touched].flatMap((id) => [atFork, branch].flatMap(({ records }) => shownAs(records.get(id)))),
  )
  const place = ({ recordId, isNote }: BranchChange): number =>
    isNote ? branch.position(recordId) : Infinity
  return [...shown]
    .flatMap((id) => changeTo({ atFork, branch, main, texts }, id) ?? [])
    .sort((a, b) => place(a) - place(b) || a.summary.localeCompare(b.summary))
}
