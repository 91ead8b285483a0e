import { isDeepStrictEqual } from 'node:util'
import type { StoryRecord } from '@inkwarden/protocol'
import { changedFields } from './fields.js'
import type { Merging, SideState } from './merge/merging.js'

/*
 * Vouching covers the words that a record had at the time. Undo and merge carry fields one by one, so left alone they
 * would carry `trusted` over to words that nobody has vouched for.
 */

const wordless = ['trusted', 'parent', 'order', 'trashedWith', 'locked', 'status', 'release', 'x', 'y']

const isResearch = (record: StoryRecord): boolean => record.type === 'note' && record.kind === 'research'

/** Takes trust from what one side vouched for while the other, where it was untrusted, gave it new words. */
export function distrustUnseen(
  merging: Merging,
  written: Record<'main' | 'branch', ReadonlySet<string>>,
): void {
  const { base, main, branch } = merging.input
  for (const [id, atFork] of base) {
    const merged = merging.records.get(id)
    if (!merged?.trusted || !branch.touched.has(id) || merging.leftOut.has(id)) continue
    const addsWords = ({ story }: SideState, texts: ReadonlySet<string>): boolean => {
      const record = story.records.get(id)
      if (!record || record.trusted) return false
      return texts.has(id) || changedFields(atFork, record).some((field) => !wordless.includes(field))
    }
    if (!addsWords(main, written.main) && !addsWords(branch, written.branch)) continue
    merging.set({ ...merged, trusted: false })
    merging.remarks.push(
      `Nobody has vouched for the new words in ${merging.describe(merged)}, so it is untrusted again.`,
    )
  }
}

/** Whether a change did nothing but give or take a person's word. */
export function onlyVouches(before: StoryRecord | null, after: StoryRecord | null): boolean {
  return before !== null && after !== null && changedFields(before, after).join() === 'trusted'
}

/**
 * Whether taking back a change may give back the trust that it took. The record must be as the change left it, and
 * research is cleared only by vouching.
 */
export function mayRegainTrust(
  before: StoryRecord,
  after: StoryRecord,
  present: StoryRecord,
  writtenSince: boolean,
): boolean {
  // A comment's trust already goes only with its words.
  if (present.type === 'comment') return true
  return !writtenSince && isDeepStrictEqual(present, after) && (isResearch(before) || !isResearch(after))
}
