import type { ConnectionScope, ProjectSummary } from '@inkwarden/protocol'
import { canEdit } from '@inkwarden/protocol/rules'

export function editable(projects: readonly ProjectSummary[]): ProjectSummary[] {
  return projects.filter(({ role }) => canEdit(role))
}

/** A project is chosen beforehand only if there is no other. */
export function defaultScope(projects: readonly ProjectSummary[]): ConnectionScope {
  const ids = editable(projects).map(({ id }) => id)
  return { projectIds: ids.length === 1 ? ids : [], mode: 'suggest' }
}
