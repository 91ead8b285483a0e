import type { JobKind, JobState, StepKind, StepState } from '@inkwarden/protocol'
import type { Mode } from '@inkwarden/protocol/rules'
import type { ErrorBody } from '@inkwarden/protocol/run'
import type { Generated } from 'kysely'
import type { Json } from './tables.js'

export interface JobTables {
  jobs: {
    id: string
    projectId: string
    branchId: string
    userId: string
    kind: JobKind
    title: Json<string>
    /** What the writer asked for. */
    request: Json<string>
    mode: Mode
    state: JobState
    problem: Json<ErrorBody | null>
    /** As a chat's. It comes from the chat that planned it, and each step adds to it. */
    exposure: Json<string[]>
    /** Goes up with every change, so that of two processes that decide on the same next step, one wins. */
    version: Generated<number>
    updatedAt: Generated<Date>
  }
  jobSteps: {
    id: string
    jobId: string
    /** The order of planning. */
    position: Generated<number>
    /** The order of beginning. Null until it has. */
    turn: number | null
    kind: StepKind
    title: Json<string>
    instruction: Json<string>
    /** What its kind needs besides. */
    data: Json<unknown>
    state: StepState
    answer: Json<string | null>
    checkpointId: string | null
  }
}
