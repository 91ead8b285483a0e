import { z } from 'zod'
import type { Card, UndoReport } from '../cards.js'
import { limits } from '../limits.js'
import { RecordId } from '../records/index.js'
import type { Mode } from '../rules/roles.js'
import type { ErrorBody } from '../run/errors.js'
import type { BranchSummary } from './branches.js'
import type { Empty } from './routes.js'
import type { RunState, StartedRun } from './runs.js'

/** A `job` works on main and is private to its person. The others work on a branch, and belong to the project. */
export type JobKind = 'job' | 'desk' | 'bible'

/** `pausing`: it will pause after the step in flight. `done`: it has nothing left to do, until it is told more. */
export type JobState = 'planned' | 'running' | 'pausing' | 'paused' | 'done'

/**
 * `work` is a job's step or a desk's phase. A `message` is the writer's, and is no run. `sort`, `plan` and `extract`
 * are one model call each, and `answer` is a run in Ask.
 */
export type StepKind = 'message' | 'sort' | 'answer' | 'plan' | 'work' | 'extract'
export type StepState = 'pending' | 'running' | 'done' | 'failed' | 'stopped'

export const DeskMessage = z.object({
  message: z.string().trim().min(1, 'cannot be empty').max(limits.message),
  mentions: z.array(RecordId).max(limits.mentions).default([]),
  openNote: RecordId.optional(),
  /** It is a task, so it is not sorted: the writer has taken up the offer to write. */
  task: z.boolean().optional(),
})
export type DeskMessage = z.infer<typeof DeskMessage>

/** The context size that the tab found its model to have. */
export const TabModel = z.object({ contextTokens: z.int().min(512).optional() })

export interface JobStep {
  id: string
  kind: StepKind
  title: string
  /** What it is to do, or what the writer wrote. */
  instruction: string
  state: StepState
  /** What the model said at the end. For `extract`, what came of it. Nothing for `sort` and `plan`. */
  answer?: string
  /** Its latest run, which only the job's person can read. */
  run?: { id: string; chatId: string; state: RunState }
  /** The notes that it changed. */
  noteIds: string[]
  /** The branch as this phase left it. A finished phase without one has been rewound. */
  checkpoint?: string
}

export interface JobSummary {
  id: string
  kind: JobKind
  title: string
  state: JobState
  mode: Mode
  /** Whose model it runs on. Only they can steer, start or resume it. */
  person: { id: string; name: string }
  /** Why it is paused or, while it is running, what it is waiting for. */
  problem?: ErrorBody
  /** The step under way has stopped on a card. */
  waiting: boolean
  /** Its steps of work or extraction. */
  progress: { done: number; of: number }
  /** `card` is the merge, for whoever made it to undo. */
  branch?: BranchSummary & { state: 'open' | 'merged' | 'discarded'; card?: Pick<Card, 'id' | 'state'> }
  updatedAt: string
}

export interface Job extends JobSummary {
  /** In the order they began, and then those still to come. Of a story bible's, only the latest and the next few. */
  steps: JobStep[]
  /** The model calls that the desk's present task has used, and may use. */
  budget?: { used: number; of: number }
  /** It has made changes, and all of them have been undone. */
  undone: boolean
}

export interface JobRoutes {
  /** Up to four of the person's jobs (the unfinished and the two latest), and every session on a branch. Newest first. */
  'GET /api/projects/:project/jobs': { reply: JobSummary[] }
  /** Starts a desk session. */
  'POST /api/projects/:project/desks': { body: z.input<typeof DeskMessage>; reply: Job }
  'GET /api/jobs/:job': { reply: Job }
  /** The ledger by step id, for one step or for all. */
  'GET /api/jobs/:job/cards': { query: { step?: string }; reply: Record<string, Card[]> }
  /** Steers a desk session, or gives it more to do. */
  'POST /api/jobs/:job/messages': { body: z.input<typeof DeskMessage>; reply: Job }
  /** Starts or resumes. */
  'POST /api/jobs/:job/start': { reply: Job }
  /** After the step in flight. */
  'POST /api/jobs/:job/pause': { reply: Job }
  /** At once. Any editor may stop work on a branch. */
  'POST /api/jobs/:job/stop': { reply: Job }
  /**
   * A tab offers to run the next step. It gets `started`, with a grant, if the person's model is called by the
   * browser and no other loop holds a step. It should offer again when that run ends, on each signal about the job,
   * and now and then for as long as the job is running.
   */
  'POST /api/jobs/:job/next': { body: z.input<typeof TabModel>; reply: { job: Job; started?: StartedRun } }
  'POST /api/jobs/:job/undo': { reply: UndoReport }
  'POST /api/jobs/:job/redo': { reply: UndoReport }
  /** Its changes stay. One with an open branch must be merged or discarded first. */
  'DELETE /api/jobs/:job': { reply: Empty }
}
