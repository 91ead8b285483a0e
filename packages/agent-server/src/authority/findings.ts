import type { Finding } from '@inkwarden/protocol'
import type { Draft } from '../ledger/draft.js'

/** The findings that hold in a draft and did not in what it was drafted on. */
export async function newFindings(_draft: Draft): Promise<Finding[]> {
  return []
}
