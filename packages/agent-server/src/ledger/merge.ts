import { createHash } from 'node:crypto'
import type { MergeConflict, MergePlan, Side, StoryRecord } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import type * as Y from 'yjs'
import type { Merging, Question } from '../story/merge/merging.js'
import { mergeRecords } from '../story/merge/records.js'
import { distrustUnseen } from '../story/trust.js'
import { anchorAt, mergeText, placeOf, plainText, readBlocks } from '../text/index.js'
import { writtenSince, type Divergence } from './divergence.js'
import type { Draft } from './draft.js'
import { putRecords, type Effect } from './effects.js'
import { readRecords } from './record-log.js'
import type { View } from './views.js'

export interface MergeOptions {
  /** The ledger entry that the merge will be. */
  op: string
  choices: Record<string, Side>
  /** The title of the note on main whose lock freezes a record. */
  lockOn(record: StoryRecord): string | undefined
}

export interface Merged extends Omit<MergePlan, 'findings'> {
  effects: Effect[]
}

/** Drafts a branch's changes onto main. If a conflict lacks a choice, the draft must be discarded. */
export async function merge(
  main: Draft,
  side: View,
  { base, touched, texts }: Divergence,
  { op, choices, lockOn }: MergeOptions,
): Promise<Merged> {
  const forkRevision = side.branch.forkRevision ?? 0
  const conflicts: MergeConflict[] = []
  const decide = (question: Question): Side => {
    const id = createHash('sha256').update(JSON.stringify(question)).digest('base64url').slice(0, 16)
    const choice = question.sides.find((each) => each === choices[id])
    conflicts.push({ ...question, id, choice })
    return choice ?? question.sides[0] ?? 'main'
  }
  const onMain = (await readRecords(main.sql, main.base.branch, forkRevision)).map(({ id }) => id)
  const merging = mergeRecords({
    base,
    main: { story: main.story, touched: new Set([...onMain, ...writtenSince(main.base, forkRevision)]) },
    branch: { story: side.story, touched },
    lockOn,
    decide,
  })

  const stamp = { op, ai: false, releases: main.story.releases.map(({ id }) => id) }
  const written: Effect[] = []
  const merged = new Map<string, { from: Y.Doc; to: Y.Doc }>()
  keepMovedWords(merging, texts)
  distrustUnseen(merging, {
    main: new Set(writtenSince(main.base, forkRevision)),
    branch: new Set(texts.keys()),
  })
  for (const [id, { atFork, now }] of texts) {
    const note = merging.note(id)
    if (!note || merging.leftOut.has(id)) continue
    const doc = await main.text(id)
    const chosen = prefixed(choices, id)
    const unaided = mergeText(atFork, doc, now, stamp)
    const result = unaided.conflicts.length > 0 ? mergeText(atFork, doc, now, stamp, chosen) : unaided
    if (result.change) written.push({ kind: 'text', id, change: result.change })
    merged.set(id, { from: now, to: doc })
    for (const conflict of unaided.conflicts) {
      const [was, onMain, onBranch] = [conflict.base, conflict.main, conflict.branch].map(wordsOf) as [
        string,
        string,
        string,
      ]
      const asked = {
        recordId: id,
        subject: `“${note.title}”`,
        about: 'text',
        base: was,
        main: onMain,
        branch: onBranch,
      }
      conflicts.push({
        ...asked,
        id: `${id} ${conflict.id}`,
        sides: ['main', 'branch'],
        choice: chosen[conflict.id],
      })
    }
  }

  const ids = [...merging.changed]
  const records = ids
    .flatMap((id) => merging.records.get(id) ?? [])
    .map((record) => reanchored(record, main, merged))
  const put = putRecords(
    main,
    records,
    ids.filter((id) => !merging.records.has(id)),
  )
  if ('broken' in put) throw new InkwardenError('conflict', `The branch cannot be merged: ${put.broken}`)
  return { effects: [...put, ...written], conflicts, remarks: merging.remarks }
}

const blockIds = (doc: Y.Doc): string[] => readBlocks(doc, 'settled').flatMap(({ attrs }) => attrs?.id ?? [])

/** Paragraphs that the branch moved into a note which cannot take them would be lost along with their cutting. */
function keepMovedWords(merging: Merging, texts: Divergence['texts']): void {
  const { main, branch } = merging.input
  const isShut = (id: string): boolean =>
    merging.leftOut.has(id) || (branch.story.has(id) && merging.note(id)?.trashedWith !== null)
  const shut = new Set([...texts].filter(([id]) => isShut(id)))
  if (shut.size === 0) return
  const sources = new Map(
    [...texts].flatMap(([id, { atFork }]) => blockIds(atFork).map((block) => [block, id])),
  )
  const asked = new Set<string>()
  for (const [id, { now }] of shut) {
    for (const block of blockIds(now)) {
      const source = main.story.findNote(sources.get(block))
      const text = source && texts.get(source.id)
      if (!source || !text || isShut(source.id) || asked.has(source.id)) continue
      asked.add(source.id)
      const lost = `Without the paragraphs that were moved to “${branch.story.storedNote(id)?.title}”, which stays as main has it.`
      if (merging.ask(source, 'moved text', 'As it is on main.', lost) === 'branch') continue
      merging.leftOut.add(source.id)
      shut.add([source.id, text])
    }
  }
}

const wordsOf = (blocks: BlockJson[]): string => blocks.map((block) => plainText([block])).join('\n\n')

function prefixed(choices: Record<string, Side>, noteId: string): Record<string, Side> {
  const own = Object.entries(choices).filter(([id]) => id.startsWith(`${noteId} `))
  return Object.fromEntries(own.map(([id, side]) => [id.slice(noteId.length + 1), side]))
}

/** A merge copies the branch's words, so an anchor made on the branch is made again at the same place on main. */
function reanchored(
  record: StoryRecord,
  main: Draft,
  merged: Map<string, { from: Y.Doc; to: Y.Doc }>,
): StoryRecord {
  if (record.type !== 'comment' || !record.anchor) return record
  const known = main.base.story.records.get(record.id)
  const docs =
    known?.type === 'comment' && known.anchor?.start === record.anchor.start
      ? undefined
      : merged.get(record.note)
  const place = docs && placeOf(docs.from, record.anchor)
  const anchor = place && anchorAt(docs.to, place.start, place.end)
  if (!anchor || placeOf(docs.to, anchor)?.text !== place.text) return record
  return { ...record, anchor: { ...anchor, quote: record.anchor.quote } }
}
