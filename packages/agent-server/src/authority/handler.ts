import type { Command, Preview } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import type { Target } from '@inkwarden/protocol/rules'
import type { Storage } from '../ledger/versions.js'
import type { Draft } from '../ledger/draft.js'
import type { Entry } from '../ledger/entries.js'
import type { Story } from '../story/story.js'
import type { Stamp } from '../text/index.js'

export interface Execution {
  draft: Draft
  /** What to mark new text with. `ai` tells whether the agent is acting. */
  stamp: Stamp
  storage: Storage
}

export interface Executed {
  preview: Preview
  /** What it did: one group of effects, or one for each operation whose suggestions it resolved. */
  done: Pick<Entry, 'effects' | 'origin'>[]
  /** The note's text afterwards, with its suggestions accepted, if it wrote any. */
  blocks?: BlockJson[]
}

/** What one command means. It holds no permission logic: the gate has ruled on `target` before `execute` runs. */
export interface Handler<Of extends Command> {
  target(story: Story, command: Of): Target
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
