import { createHash } from 'node:crypto'
import type { Note, RecordOf, Story, StoryRecord } from '@inkwarden/protocol'
import { moreHidden } from '@inkwarden/protocol/document'
import { counted } from '../story/counted.js'
import { labelOf } from '../story/describe.js'
import {
  entanglement,
  moveBlocks,
  placeLeft,
  readFlow,
  trailed,
  trailOf,
  type Move,
  type Run,
  type Trail,
} from '../text/index.js'
import { followAnchors } from './anchors.js'
import type { Draft } from './draft.js'
import { arrived, passengers, rejoined, repointed } from './move-records.js'

/** Blocks went from one note to another. Its reversal is a move too, and works out afresh what goes along. */
export interface MoveEffect extends Trail {
  kind: 'move'
  /** Where they went. */
  id: string
  source: string
  /** It took an earlier move back. */
  undoes: boolean
  /** The blank paragraph that they replaced, and whether they left one behind. */
  displaced?: Run
  filled: boolean
  /** The threads without a passage that went along. */
  comments: string[]
  /** The `reveal` that paragraphs had before they were held back until `heldUntil`. */
  reveals: Record<string, string | null>
  heldUntil?: string
  /** A digest of their text, if it was trusted. */
  trustedText?: string
  /** A digest of the destination's text before they came, if they made it untrusted. */
  untainted?: string
}

export interface Carried {
  effect: MoveEffect
  threads: number
  /** The setups and events that follow the text, and those that its new note cannot hold. */
  moved: StoryRecord[]
  stranded: StoryRecord[]
}

const digestOf = (text: string): string =>
  createHash('sha256').update(text.trim()).digest('base64url').slice(0, 16)

/** The release of a source that is revealed later than the destination. */
function laterRelease(story: Story, source: Note, destination: Note): RecordOf<'release'> | undefined {
  const [from, to] = [source, destination].map((note) => story.releaseOf(story.note(note.id)))
  return from && to && story.releases.indexOf(from) > story.releases.indexOf(to) ? from : undefined
}

/** Moves blocks with all that holds on to them. `back` is the move that this one reverses. */
export async function carryBlocks(
  draft: Draft,
  [sourceId, destinationId]: [string, string],
  { span, at }: Pick<Move, 'span' | 'at'>,
  back?: MoveEffect,
): Promise<Carried> {
  await followAnchors(draft, [sourceId])
  const { story } = draft
  const [source, destination] = [story.storedNote(sourceId)!, story.storedNote(destinationId)!]
  const [from, to] = [await draft.text(sourceId), await draft.text(destinationId)]
  const [leaving, meeting] = [readFlow(from), readFlow(to)]
  const text = digestOf(leaving.text.slice(span.from, span.to))
  const isWhole = span.to - span.from === leaving.text.length
  const going = passengers(draft, sourceId, from, span, (id) => (back ? back.comments.includes(id) : isWhole))

  const undoes = back !== undefined && !back.undoes
  const heldUntil = undoes ? undefined : laterRelease(story, source, destination)?.id
  const releases = story.releases.map(({ id }) => id)
  const reveals: MoveEffect['reveals'] = {}
  const { ids, displaced, filled, ...landed } = moveBlocks(from, to, {
    span,
    at,
    displaces: back?.filled ?? true,
    filler: back?.displaced,
    reveal(id, present) {
      if (back && present === back.heldUntil && Object.hasOwn(back.reveals, id))
        return back.reveals[id] ?? undefined
      const held = moreHidden(present, heldUntil, releases)
      if (held !== present) reveals[id] = present ?? null
      return held
    },
  })

  const trusted = source.trusted || back?.trustedText === text
  const taints = destination.trusted && !trusted
  const clears = back?.untainted === digestOf(readFlow(from).text)
  const { moved, stranded } = repointed(draft, sourceId, destination, ids)
  const put = (records: StoryRecord[]): void => {
    if (records.length > 0) draft.put(records.map((data) => ({ id: data.id, data })))
  }
  put([
    ...arrived(draft, going, destinationId, to, landed.span.from),
    ...moved,
    ...(taints ? [{ ...destination, trusted: false }] : []),
    ...(clears ? [{ ...source, trusted: true }] : []),
  ])
  if (back) put(rejoined(draft, destinationId, to))

  const effect: MoveEffect = {
    kind: 'move',
    id: destinationId,
    source: sourceId,
    undoes,
    ...trailOf(leaving, span, [...ids.values()]),
    displaced,
    filled,
    comments: going.flatMap(({ thread, held }) => (held ? [] : thread.id)),
    reveals,
    heldUntil,
    trustedText: trusted ? text : undefined,
    untainted: taints ? digestOf(meeting.text) : undefined,
  }
  return { effect, threads: going.length, moved, stranded }
}

/** Moves the blocks back. With no effect, nothing was done. */
export async function moveBack(
  draft: Draft,
  move: MoveEffect,
): Promise<{ effect?: MoveEffect; left: string[] }> {
  const { story } = draft
  const [here, there] = [move.id, move.source].map((id) => `“${labelOf(story, id)}”`)
  const absent = [move.id, move.source].find((id) => !story.has(id))
  if (absent !== undefined) {
    const why = story.records.has(absent)
      ? `“${labelOf(story, absent)}” is in the trash`
      : 'one of its notes no longer exists'
    return { left: [`The text cannot move back, because ${why}.`] }
  }
  const [from, to] = [readFlow(await draft.text(move.id)), readFlow(await draft.text(move.source))]
  const { span, missing } = trailed(from, move)
  if (!span) return { left: [`The text is no longer in ${here} as paragraphs of its own.`] }
  const { at, exact } = placeLeft(to, move)
  if (from === to && at > span.from && at < span.to) return { left: [`${here} has been rearranged since.`] }
  const tangled = entanglement(from, to, { span, at })
  if (tangled) return { left: [`${tangled.message} ${tangled.remedy}`] }

  const { effect } = await carryBlocks(draft, [move.id, move.source], { span, at }, move)
  const left = []
  if (missing > 0)
    left.push(
      `${counted(missing, 'paragraph')} moved to ${here} had been deleted, or joined to another, since.`,
    )
  if (!exact) left.push(`The text went back to ${there} among later edits. Check its place.`)
  return { effect, left }
}
