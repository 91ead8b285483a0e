import { z } from 'zod'
import type { Card, Preview } from '../cards.js'
import type { Finding } from './continuity.js'
import type { Empty } from './routes.js'

export const sides = ['main', 'branch'] as const
export type Side = (typeof sides)[number]

export const MergeRequest = z.object({
  /** By conflict id. */
  choices: z.record(z.string().max(100), z.enum(sides)).default({}),
  /** The `state` of the review that the person saw. If the branch has changed since, nothing is merged. */
  reviewed: z.string().max(100).optional(),
})
export const RewindRequest = z.object({
  checkpoint: z.uuid(),
  /** The `state` that came with the list of hand edits, once the person has agreed to drop those. */
  confirmed: z.string().max(100).optional(),
})

export interface BranchSummary {
  id: string
  /** Such as `agent/run-k3v9x2mq`. */
  name: string
}

/** A state of a branch that it can be rewound to. */
export interface Checkpoint {
  id: string
  name: string
  createdAt: string
}

/** How one note or record differs from what it was at the fork. */
export interface BranchChange extends Preview {
  recordId: string
  isNote: boolean
  /** `trashed` is given for the note that was trashed, and not for those inside it. */
  change: 'created' | 'changed' | 'trashed' | 'restored' | 'removed'
  changesCanon: boolean
}

/** Something that was changed both on main and on the branch. */
export interface MergeConflict {
  /** Changes with what is in conflict, so a choice made on an older state is asked for again. */
  id: string
  recordId: string
  /** Such as `“The Crossing”`. */
  subject: string
  /** `text`, a field's name, `place`, `trash`, `removal` or `lock`. */
  about: string
  /** What each side has, in words. For text, the paragraphs, and `base` as they were at the fork. */
  main: string
  branch: string
  base?: string
  /** A lock leaves only main to choose. */
  sides: Side[]
  choice?: Side
}

/** What merging would do, given some choices. */
export interface MergePlan {
  conflicts: MergeConflict[]
  /** What cannot arrive as the branch has it, each a sentence. */
  remarks: string[]
  /** The continuity findings that it brings about on main. */
  findings: Finding[]
}

export interface BranchReview extends MergePlan {
  /** Names the branch as it now stands. */
  state: string
  changes: BranchChange[]
  /** What people did on it themselves, each a phrase. A merge takes those along. */
  handEdits: string[]
  /** Oldest first. */
  checkpoints: Checkpoint[]
}

export interface BranchRoutes {
  /** Those that are open. */
  'GET /api/projects/:project/branches': { reply: BranchSummary[] }
  /** Changes nothing. */
  'POST /api/projects/:project/branches/:branch/review': {
    body: z.input<typeof MergeRequest>
    reply: BranchReview
  }
  /** `card` is absent, and nothing has changed, while a conflict lacks a choice. Undoing the card undoes the merge. */
  'POST /api/projects/:project/branches/:branch/merge': {
    body: z.input<typeof MergeRequest>
    reply: MergePlan & { card?: Card }
  }
  /** If it answers with hand edits, it has not rewound: send their `state` as `confirmed` to drop them. */
  'POST /api/projects/:project/branches/:branch/rewind': {
    body: z.input<typeof RewindRequest>
    reply: { rewound: true } | { rewound: false; handEdits: string[]; state: string }
  }
  'DELETE /api/projects/:project/branches/:branch': { reply: Empty }
}
