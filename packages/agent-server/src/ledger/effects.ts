import { without, type StoryRecord } from '@inkwarden/protocol'
import { describe, labelOf, spoken } from '../story/describe.js'
import { carry, changedFields } from '../story/fields.js'
import { strandedUses } from '../story/graph-variables.js'
import { brokenBy } from '../story/integrity.js'
import { mayRegainTrust, onlyVouches } from '../story/trust.js'
import { plainText, readBlocks, revertText, type TextChange } from '../text/index.js'
import type { Draft } from './draft.js'
import { moveBack, type MoveEffect } from './moves.js'

/** Null: the record did not exist, or no longer does. */
export interface RecordEffect {
  kind: 'record'
  id: string
  before: StoryRecord | null
  after: StoryRecord | null
}

export interface TextEffect {
  kind: 'text'
  id: string
  change: TextChange
}

/** What is left of an effect on something that has been deleted for good. */
export interface ErasedEffect {
  kind: 'erased'
  id: string
}

/** One thing that an operation did, with enough to reverse it from the database alone. */
export type Effect = RecordEffect | TextEffect | MoveEffect | ErasedEffect

/** The notes whose text an effect changed. */
export function notesWritten(effect: Effect): string[] {
  return effect.kind === 'move' ? [effect.source, effect.id] : effect.kind === 'text' ? [effect.id] : []
}

export function isRecordEffect(effect: Effect): effect is RecordEffect {
  return effect.kind === 'record'
}

/** Drafts new states of records, and removes others. Returns the effects, or what they would break, in which case nothing is drafted. */
export function putRecords(
  draft: Draft,
  records: readonly StoryRecord[],
  removed: readonly string[] = [],
): RecordEffect[] | { broken: string } {
  const { story } = draft
  const effects = [
    ...records.map((after) => ({ id: after.id, after })),
    ...removed.map((id) => ({ id, after: null })),
  ]
    .map(({ id, after }): RecordEffect => ({
      kind: 'record',
      id,
      before: story.records.get(id) ?? null,
      after,
    }))
    .filter(({ before, after }) =>
      before && after ? changedFields(before, after).length > 0 : before !== after,
    )
  if (effects.length === 0) return []
  const rows = effects.map(({ id, after }) => ({ id, data: after }))
  const next = story.with(rows)
  const broken = brokenBy(
    next,
    rows.map(({ id }) => id),
    story,
  )
  if (broken) return { broken }
  draft.put(rows, next)
  return effects
}

export interface Reversal {
  /** What the reversal itself did. Reversing these is redo. Absent if it could not be done at all. */
  effects?: Effect[]
  left: string[]
}

const capital = (sentence: string): string => sentence.charAt(0).toUpperCase() + sentence.slice(1)

/** Reverses one operation's effects, keeping whatever has been done since their `revision`. */
export async function reverse(
  draft: Draft,
  effects: readonly Effect[],
  op: string,
  revision: number,
): Promise<Reversal> {
  // A move is the only effect of its operation.
  if (effects[0]?.kind === 'move') {
    const { effect, left } = await moveBack(draft, effects[0])
    return { effects: effect && [effect], left }
  }
  const { story } = draft
  const stamp = { op, ai: false, releases: story.releases.map(({ id }) => id) }
  const named = (record: StoryRecord): string => capital(describe(story, record))
  const left: string[] = []
  const restored = new Map<string, StoryRecord>()
  const created: StoryRecord[] = []
  const vouches = effects.every(
    (effect) => isRecordEffect(effect) && onlyVouches(effect.before, effect.after),
  )
  for (const { id, before, after } of effects.filter(isRecordEffect)) {
    const present = story.records.get(id)
    if (!before) {
      if (after) created.push(after)
    } else if (!after) {
      restored.set(id, present ?? before)
    } else if (present) {
      const { record, conflicts } = carry(after, before, present)
      const written = (draft.base.heads.get(id)?.revision ?? 0) > revision
      const unearned =
        record.trusted && !present.trusted && !vouches && !mayRegainTrust(before, after, present, written)
      restored.set(id, unearned ? { ...record, trusted: false } : record)
      if (unearned) left.push(`${named(present)} stays untrusted until someone vouches for it.`)
      for (const field of conflicts) {
        left.push(
          `${named(present)} keeps its ${field === 'trashedWith' ? 'place in the trash' : spoken(field)}, which has changed since.`,
        )
      }
    } else if (effects.length === 1) {
      return { left: [`${named(after)} no longer exists.`] }
    } else {
      left.push(`${named(after)} no longer exists.`)
    }
  }
  const isGone = (id: string): boolean => !story.records.has(id) && !restored.has(id)
  const texts = effects.filter((effect): effect is TextEffect => effect.kind === 'text').reverse()
  if (effects.some(({ kind, id }) => kind !== 'record' && isGone(id)))
    left.push('Something that it changed no longer exists.')
  if (effects.length > 0 && effects.every(({ id }) => isGone(id)))
    return created.length > 0 ? { effects: [], left: [] } : { left }

  const put = putRecords(
    draft,
    [...restored.values()].map((record) => without(record, isGone)),
  )
  if ('broken' in put) return { left: [put.broken] }
  const done: Effect[] = put
  for (const { id, change } of texts.filter((text) => !isGone(text.id))) {
    const reverted = revertText(await draft.text(id), change, stamp)
    done.push({ kind: 'text', id, change: reverted.change })
    left.push(...reverted.left.map((sentence) => `In “${labelOf(draft.story, id)}”: ${sentence}`))
  }
  const kept = await reasonsToKeep(draft, created)
  for (const [record, reason] of kept)
    left.push(`${named(story.records.get(record.id) ?? record)} stays, because ${reason}.`)
  const going = created.filter((record) => !kept.has(record)).map(({ id }) => id)
  done.push(...(putRecords(draft, [], going) as RecordEffect[]))
  left.push(...[...restored.keys()].flatMap((id) => strandedUses(story, draft.story, id)))
  return { effects: done, left }
}

/** Of the records that an operation made, those that someone has since put to use. */
async function reasonsToKeep(
  draft: Draft,
  created: readonly StoryRecord[],
): Promise<Map<StoryRecord, string>> {
  const { story } = draft
  const going = new Map(
    created.filter(({ id }) => story.records.has(id)).map((record) => [record.id, record]),
  )
  const kept = new Map<StoryRecord, string>()
  const keep = (record: StoryRecord, reason: string): void => {
    kept.set(record, reason)
    going.delete(record.id)
  }
  for (const record of [...going.values()]) {
    const changed = changedFields(record, story.records.get(record.id) as StoryRecord)
    // A comment follows its passage without anyone changing it.
    if (changed.some((field) => record.type !== 'comment' || (field !== 'anchor' && field !== 'note')))
      keep(record, 'it has been changed since')
    else if (record.type === 'note' && (await holdsText(draft, record.id)))
      keep(record, 'it has been written in since')
  }
  for (let count = -1; count !== going.size;) {
    count = going.size
    for (const record of [...going.values()]) {
      const user = story.dependants(record.id).find((dependant) => !going.has(dependant.record.id))
      if (user)
        keep(
          record,
          user.reference.field === 'parent'
            ? 'other notes are in it'
            : `${describe(story, user.record)} refers to it`,
        )
    }
  }
  return kept
}

async function holdsText(draft: Draft, noteId: string): Promise<boolean> {
  const doc = await draft.text(noteId)
  return (plainText(readBlocks(doc, 'settled')) + plainText(readBlocks(doc, 'proposed'))).trim() !== ''
}
