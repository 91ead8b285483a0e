import { onOpenBranch } from '../api'

export function assetAddress(projectId: string, assetId: string): string {
  return onOpenBranch(`/api/projects/${projectId}/assets/${assetId}`)
}
