import type { InlineActionName } from '@inkwarden/protocol'
import type { Wish } from './inline-action.svelte'

export const actionLabels: Record<InlineActionName, string> = {
  continue: 'Continue writing',
  rewrite: 'Rewrite',
  shorten: 'Shorten',
  expand: 'Expand',
  tone: 'Change tone',
}

export function titleOf({ action, tone }: Wish): string {
  return tone ? `${actionLabels[action]}: ${tone}` : actionLabels[action]
}
