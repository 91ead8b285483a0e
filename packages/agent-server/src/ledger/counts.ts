import { limits, type Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { RecordRow } from './record-log.js'

function full(most: number, what: string): InkwardenError {
  return new InkwardenError('too_large', `A project holds at most ${most.toLocaleString('en')} ${what}.`, {
    remedy: 'Empty the trash, or go on in another project.',
  })
}

/** Throws if the rows, which make `after` of `before`, add to a project that is then too large. */
export function checkCounts(before: Story, after: Story, rows: readonly RecordRow[]): void {
  const { records } = after
  if (records.size <= before.records.size) return
  if (records.size > limits.records) throw full(limits.records, 'notes, comments and other records')
  if (records.size <= limits.notes) return
  if (!rows.some(({ id, data }) => data?.type === 'note' && !before.records.has(id))) return
  if ([...records.values()].filter(({ type }) => type === 'note').length > limits.notes)
    throw full(limits.notes, 'notes')
}
