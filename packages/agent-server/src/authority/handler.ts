import type { Command, Preview, Story, StoryRecord } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import type { Target } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Draft } from '../ledger/draft.js'
import { putRecords, type Effect } from '../ledger/effects.js'
import type { Entry } from '../ledger/entries.js'
import type { Storage } from '../ledger/storage.js'
import { objectionTo } from '../story/validity.js'
import type { Stamp } from '../text/index.js'
import type { RunRecord } from './run-record.js'

export interface Execution {
  draft: Draft
  /** What to mark new text with. `ai` tells whether the agent is acting. */
  stamp: Stamp
  storage: Storage
  /** Who is acting, or who the agent acts for. The agent's name is such as `AI, for Ada`. */
  author: { id: string; name: string }
  /** Whether the words that it writes can be trusted: they are an editor's, or an editor has seen them. */
  trusted: boolean
  run?: RunRecord
}

export interface Executed {
  preview: Preview
  /** What it did: groups of effects, each reversed as one. A move is alone in its group. */
  done: Pick<Entry, 'effects' | 'origin'>[]
  /** The note's text afterwards, with its suggestions accepted, if it wrote any. */
  blocks?: BlockJson[]
  /** It did something that is no part of the story, and so has no effects to undo. */
  outsideLedger?: true
}

/** What one command means. It holds no permission logic: the gate has ruled on its targets before `execute` runs. */
export interface Handler<Of extends Command> {
  /** What it is chiefly about. `userId` is who is acting. */
  target(story: Story, command: Of, userId: string): Target
  /** The other notes that it would change. The strictest verdict holds. */
  others?(draft: Draft, command: Of): Target[] | Promise<Target[]>
  /**
   * What the command was built from, read from committed state. If this differs later, a waiting card is stale.
   * `story` is as the card's earlier lines leave it.
   */
  basis?(draft: Draft, command: Of, story: Story): unknown
  execute(execution: Execution, command: Of): Executed | Promise<Executed>
}

export type Handlers<Type extends Command['type']> = {
  [Each in Type]: Handler<Extract<Command, { type: Each }>>
}

export const executed = (preview: Preview, effects: Effect[]): Executed => ({ preview, done: [{ effects }] })

/** Drafts new states of records and removes others, or throws `invalid_change`. */
export function put(
  draft: Draft,
  records: readonly StoryRecord[],
  removed: readonly string[] = [],
): Effect[] {
  const before = draft.story
  const after = before.with(records.map((record) => ({ id: record.id, data: record })))
  for (const record of records) {
    const objection = objectionTo(after, record, before.records.get(record.id))
    if (objection) throw new InkwardenError('invalid_change', objection)
  }
  const effects = putRecords(draft, records, removed)
  if ('broken' in effects) throw new InkwardenError('invalid_change', effects.broken)
  return effects
}

/** Throws unless a new record may have this id. */
export function claimId({ story, base }: Draft, id: string): void {
  if (story.records.has(id) || base.heads.has(id)) throw new InkwardenError('conflict', 'That id is taken.')
}

/** Some fields of a record as it is committed, for a fingerprint. */
export function committedValues({ base }: Draft, id: string, fields: readonly string[]): unknown[] {
  const record: Record<string, unknown> = base.story.records.get(id) ?? {}
  return fields.map((field) => record[field])
}
