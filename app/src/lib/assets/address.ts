export function assetAddress(projectId: string, assetId: string): string {
  return `/api/projects/${projectId}/assets/${assetId}`
}
