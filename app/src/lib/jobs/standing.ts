import type { JobSummary } from '@inkwarden/protocol'

export const isActive = ({ state }: JobSummary): boolean => state === 'running' || state === 'pausing'

/** Where a job or a session stands, in a word or three. */
export function standingOf({ kind, state, branch, problem, waiting }: JobSummary): string {
  if (branch?.state === 'discarded') return 'Discarded'
  if (branch?.state === 'merged') return branch.card?.state === 'undone' ? 'Merge undone' : 'Merged'
  if (waiting) return 'Waiting for your answer'
  if (state === 'planned') return 'Not started'
  if (state === 'running') return 'Working'
  if (state === 'pausing') return 'Pausing after this step'
  if (state === 'paused') return kind === 'desk' && !problem ? 'Stopped' : 'Paused'
  if (branch) return 'Ready for review'
  return kind === 'job' ? 'Done' : 'Answered'
}
