import type { StoryRecord } from '@inkwarden/protocol'
import { carry, changedFields } from '../story/fields.js'
import { brokenBy } from '../story/integrity.js'
import { plainText, readBlocks, revertText, type TextChange } from '../text/index.js'
import type { Draft } from './draft.js'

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

/** One thing that an operation did, with enough to reverse it from the database alone. */
export type Effect = RecordEffect | TextEffect

export function isRecordEffect(effect: Effect): effect is RecordEffect {
  return effect.kind === 'record'
}

/** Drafts new states of records. Returns their effects, or what they would break, in which case nothing is drafted. */
export function putRecords(
  draft: Draft,
  records: readonly StoryRecord[],
): RecordEffect[] | { broken: string } {
  const effects = records
    .map((after): RecordEffect & { after: StoryRecord } => ({
      kind: 'record',
      id: after.id,
      before: draft.story.records.get(after.id) ?? null,
      after,
    }))
    .filter(({ before, after }) => !before || changedFields(before, after).length > 0)
  if (effects.length === 0) return []
  const rows = effects.map(({ id, after }) => ({ id, data: after }))
  const broken = brokenBy(
    draft.story.with(rows),
    rows.map(({ id }) => id),
  )
  if (broken) return { broken }
  draft.put(rows)
  return effects
}

export interface Reversal {
  /** What the reversal itself did. Reversing these is redo. Absent if it could not be done at all. */
  effects?: Effect[]
  left: string[]
}

/** Reverses one operation's effects, keeping whatever has been done since. */
export async function reverse(draft: Draft, effects: readonly Effect[], op: string): Promise<Reversal> {
  const left: string[] = []
  const restored: StoryRecord[] = []
  const created: StoryRecord[] = []
  for (const { id, before, after } of effects.filter(isRecordEffect)) {
    const present = draft.story.records.get(id)
    if (!before) {
      if (after) created.push(after)
    } else if (!after) {
      restored.push(present ?? before)
    } else if (present) {
      const { record, conflicts } = carry(after, before, present)
      restored.push(record)
      left.push(
        ...conflicts.map(
          (field) =>
            `“${present.title}” keeps its ${field === 'trashedWith' ? 'place in the trash' : field}, which has changed since.`,
        ),
      )
    } else {
      return { left: [`“${after.title}” no longer exists.`] }
    }
  }
  const texts = effects.filter((effect): effect is TextEffect => effect.kind === 'text').reverse()
  const hasNote = (id: string): boolean =>
    draft.story.records.has(id) || restored.some((record) => record.id === id)
  if (!texts.every(({ id }) => hasNote(id))) return { left: ['Its note no longer exists.'] }

  const put = putRecords(draft, restored)
  if ('broken' in put) return { left: [put.broken] }
  const done: Effect[] = put
  for (const { id, change } of texts) {
    const reverted = revertText(await draft.text(id), change, { op, ai: false })
    done.push({ kind: 'text', id, change: reverted.change })
    left.push(...reverted.left.map((sentence) => `In “${draft.story.records.get(id)?.title}”: ${sentence}`))
  }
  const depth = (record: StoryRecord): number => draft.story.ancestors(record).length
  for (const record of created.sort((a, b) => depth(b) - depth(a))) {
    const present = draft.story.records.get(record.id)
    if (!present) continue
    const reason = await reasonToKeep(draft, record, present)
    if (reason) {
      left.push(`“${present.title}” stays, because ${reason}.`)
    } else {
      draft.put([{ id: present.id, data: null }])
      done.push({ kind: 'record', id: present.id, before: present, after: null })
    }
  }
  return { effects: done, left }
}

async function reasonToKeep(
  draft: Draft,
  created: StoryRecord,
  present: StoryRecord,
): Promise<string | undefined> {
  if (changedFields(created, present).length > 0) return 'it has been changed since'
  if (draft.story.dependants(present.id).length > 0) return 'other notes are in it'
  const doc = await draft.text(present.id)
  const written = plainText(readBlocks(doc, 'settled')) + plainText(readBlocks(doc, 'proposed'))
  return written.trim() === '' ? undefined : 'it has been written in since'
}
