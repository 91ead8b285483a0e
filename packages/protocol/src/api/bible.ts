import type { Job } from './jobs.js'
import type { ModelChoice } from './models.js'

export interface BibleEstimate {
  seconds: number
  /** It goes by passages that this model has read for this person. Otherwise it is a guess from the provider. */
  measured: boolean
  /** The steps allowed in an hour, if that limit and not the model sets the time. */
  hourlyLimit?: number
}

/** What building the story bible would take. */
export interface BiblePlan {
  words: number
  /** Each is one model call. */
  passages: number
  /** The job of an earlier one, which must be merged or discarded first. */
  unmerged?: string
  /** These three are absent without a model or without a passage. */
  model?: { name: string; calledBy: ModelChoice['calledBy'] }
  estimate?: BibleEstimate
  /** Only where the model is paid for in credits. */
  credits?: { needed: number; left: number }
}

export interface BibleRoutes {
  'GET /api/projects/:project/bible': { reply: BiblePlan }
  /** Starts a job that reads main's manuscript and enters what it finds on a new branch. */
  'POST /api/projects/:project/bible': { reply: Job }
  /** The time that a story bible's job still needs. */
  'GET /api/jobs/:job/estimate': { reply: BibleEstimate }
}
