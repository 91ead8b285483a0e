import { isDeepStrictEqual } from 'node:util'
import {
  byOrder,
  isBranching,
  references,
  targetsOf,
  usesOf,
  type Story,
  type StoryRecord,
} from '@inkwarden/protocol'
import { labelOf, showValue, spoken } from '../describe.js'
import { carry, withChanges } from '../fields.js'
import { lossOf } from '../integrity.js'
import { twinOf } from '../validity.js'
import { Merging, type MergeInput } from './merging.js'
import { mendReferences, settleTrash } from './shape.js'
import { remarkOnErrors, settleUnsound } from './soundness.js'
import { mendVariables } from './variables.js'

/**
 * A three-way merge of records, field by field. Whatever is chosen, the result has no dangling reference and no
 * cycle, and nothing that main has done since the fork is undone without a question about it.
 */
export function mergeRecords(input: MergeInput): Merging {
  const { base, main, branch } = input
  const merging = new Merging(input)
  const ids = [...branch.touched].sort()
  const spared = sparedFrom(
    merging,
    ids.filter((id) => base.has(id) && !branch.story.records.has(id)),
  )
  const decided = reviveFor(merging, ids)
  for (const id of ids.filter((each) => !spared.has(each) && !decided.has(each))) {
    const [from, to, onto] = [base.get(id), branch.story.records.get(id), main.story.records.get(id)]
    const current = onto ?? to
    const lock = [onto, to].map((record) => record && input.lockOn(record)).find(Boolean)
    if (current && lock !== undefined) {
      merging.ask(current, 'lock', `“${lock}” is locked, and stays as it is.`, 'Changed on the branch.', [
        'main',
      ])
      merging.leftOut.add(id)
    } else if (!to) merging.remove(id)
    else if (!from) add(merging, to)
    else if (onto) merging.set(keepingReferences(changed(merging, from, to, onto), from, onto, spared))
    else if (merging.ask(to, 'removal', 'Deleted.', 'Kept, and changed.') === 'branch') merging.set(to)
  }
  mendReferences(merging)
  if (main.touched.size > 0) {
    mendVariables(merging)
    settleUnsound(merging)
    mendReferences(merging)
  }
  settleTrash(merging)
  if (main.touched.size > 0) remarkOnErrors(merging)
  return merging
}

/**
 * Asks about each scene, thread or other record that main has removed while the branch worked on it or its followers.
 * One that is kept comes back whole. Returns the ids that are thereby decided.
 */
function reviveFor(merging: Merging, ids: readonly string[]): Set<string> {
  const { base, main, branch, lockOn } = merging.input
  const isRemoved = ({ type, id }: StoryRecord): boolean =>
    type !== 'note' && !main.story.records.has(id) && (base.has(id) || !branch.touched.has(id))
  const rootsOf = (record: StoryRecord | undefined): StoryRecord[] => {
    if (!record || record.type === 'note') return []
    const above = references[record.type]
      .filter(({ whenGone }) => whenGone === 'follow')
      .flatMap((reference) => targetsOf(record, reference))
      .flatMap((id) => rootsOf(branch.story.records.get(id)))
    return above.length === 0 && isRemoved(record) ? [record] : above
  }
  const decided = new Set<string>()
  for (const root of new Set(ids.flatMap((id) => rootsOf(branch.story.records.get(id))))) {
    const sides = lockOn(root) === undefined ? undefined : ['main' as const]
    const isKept = merging.ask(root, 'removal', 'Deleted.', 'Kept, and changed.', sides) === 'branch'
    for (const record of lossOf(branch.story, [root]).gone) {
      if (main.story.records.has(record.id)) continue
      decided.add(record.id)
      if (isKept) add(merging, record)
    }
  }
  return decided
}

/** Of what the branch removed, that which main has since changed or used and the person keeps, with its followers. */
function sparedFrom(merging: Merging, removed: readonly string[]): Set<string> {
  const { main, lockOn } = merging.input
  const spared = new Set<string>()
  const losses = removed.flatMap((id) => {
    const record = main.story.records.get(id)
    return record ? { record, ...lossOf(main.story, [record]) } : []
  })
  const asked = new Set<string>()
  for (const { record, gone, emptied } of losses.sort((a, b) => b.gone.length - a.gone.length)) {
    if (asked.has(record.id)) continue
    for (const { id } of gone) asked.add(id)
    const affected = [...gone, ...emptied]
    const locked = affected.some((each) => lockOn(each) !== undefined)
    const uses = record.type === 'variable' && main.touched.size > 0 ? usesOf(main.story, record.name) : []
    if (!locked && ![...affected, ...uses].some(({ id }) => main.touched.has(id))) continue
    const reason = locked
      ? 'Kept: a locked note needs it.'
      : 'Kept: it, or something that refers to it, has been changed.'
    if (merging.ask(record, 'removal', reason, 'Deleted.', locked ? ['main'] : undefined) === 'main')
      for (const { id } of gone) spared.add(id)
  }
  return spared
}

/** The branch emptied references when it removed their targets. For a target that is spared, they stay. */
function keepingReferences(
  record: StoryRecord,
  from: StoryRecord,
  onto: StoryRecord,
  spared: ReadonlySet<string>,
): StoryRecord {
  const fields = references[record.type]
    .filter(
      (reference) =>
        targetsOf(from, reference).some((id) => spared.has(id)) && targetsOf(record, reference).length === 0,
    )
    .flatMap(({ field, block }) => (block ? [field, block] : [field]))
  return withChanges(
    record,
    Object.fromEntries(Object.entries(onto).filter(([field]) => fields.includes(field))),
  )
}

function shown(story: Story, record: StoryRecord, fields: readonly string[]): string {
  if (record.type === 'note' && fields.includes('parent')) {
    const previous = story.has(record.id) ? story.sibling(record, -1) : undefined
    const inside = record.parent === null ? 'At the top level' : `In “${labelOf(story, record.parent)}”`
    return previous ? `${inside}, after “${previous.title}”` : inside
  }
  if (isBranching(record) && record.type !== 'variable' && fields.includes('order')) {
    const holder =
      record.type === 'beat' ? record.scene : record.type === 'edge' ? record.from : record.chapter
    const earlier = story
      .dependants(holder)
      .filter(({ reference }) => reference.whenGone === 'follow')
      .filter((each) => each.record.type === record.type && byOrder(each.record as typeof record, record) < 0)
    return `Number ${earlier.length + 1} in “${labelOf(story, holder)}”`
  }
  if (record.type === 'comment' && fields.includes('anchor'))
    return `On “${record.anchor?.quote ?? labelOf(story, record.note)}”`
  const values = fields.map((field) =>
    showValue(story, record.type, field, (record as Record<string, unknown>)[field]),
  )
  return values.filter(Boolean).join(', ') || '(empty)'
}

function changed(merging: Merging, from: StoryRecord, to: StoryRecord, onto: StoryRecord): StoryRecord {
  const { main, branch } = merging.input
  return carry(from, to, onto, (name, fields) => {
    // Both sides trashed it, by different notes. `settleTrash` works out which it now goes with.
    if (name === 'trashedWith') return to.type === 'note' && to.trashedWith === to.id
    return (
      merging.ask(onto, spoken(name), shown(main.story, onto, fields), shown(branch.story, to, fields)) ===
      'branch'
    )
  }).record
}

/** Both sides may have made the same cell, piece of knowledge, variable or visual style, each under its own id. */
function add(merging: Merging, record: StoryRecord): void {
  const { main, branch } = merging.input
  const twin = twinOf(main.story, record)
  // A variable that the branch has too, under another name, is another variable.
  const isOther = twin?.type === 'variable' && branch.story.records.has(twin.id)
  if (twin && !isOther && main.touched.has(twin.id)) {
    if (isDeepStrictEqual({ ...twin, id: '', origin: '' }, { ...record, id: '', origin: '' })) return
    const field = record.type === 'knowledge' ? 'scene' : 'text'
    const [about, fields] =
      record.type === 'variable'
        ? ['definition', ['kind', 'choices', 'initial', 'chapter']]
        : [field, [field]]
    if (
      merging.ask(twin, about, shown(main.story, twin, fields), shown(branch.story, record, fields)) ===
      'main'
    )
      return
    merging.remove(twin.id)
  }
  merging.set(record)
}
