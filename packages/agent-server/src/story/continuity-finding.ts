import { continuityRules, type ContinuityRule, type Finding, type Note } from '@inkwarden/protocol'
import type { Facts } from './continuity-facts.js'
import type { Links } from './links.js'

/** A rule over records alone. */
export type RecordRule = (facts: Facts) => Iterable<Finding>

/**
 * A rule that reads text, one note at a time. What it finds in a note may depend only on the note's stake, the
 * texts it reads and the rule's targets. That lets a write be checked without reading the rest of the book.
 */
export interface TextRule<Stake = unknown> {
  /** What records say about the note. Undefined: no text of it could break the rule. */
  stake(facts: Facts, note: Note): Stake | undefined
  /** By id: what records say about a note that makes a link to it matter. */
  targets?(facts: Facts): ReadonlyMap<string, unknown>
  /** Other notes whose text it reads. Checking one of those must give the same findings about the two. */
  alsoReads?(stake: Stake): string[]
  find(stake: Stake, links: Links, facts: Facts): Iterable<Finding>
}

interface Involved {
  notes: readonly Note[]
  records?: readonly { id: string }[]
  /** What tells it from other findings of its rule. Absent: its notes and records. */
  identity?: readonly string[]
}

export function finding(rule: ContinuityRule, message: string, involved: Involved): Finding {
  const notes = [...new Set(involved.notes.map(({ id }) => id))]
  const records = involved.records?.map(({ id }) => id) ?? []
  const key = [rule, ...(involved.identity ?? [...notes, ...records])].join(' ')
  return { key, rule, level: continuityRules[rule].level, message, notes, records }
}

export const named = (record: { title: string } | { name: string }): string =>
  `“${'title' in record ? record.title : record.name}”`

/** Such as `“The Inquest” (3 March 1889)`. */
export const dated = (scene: Note): string => `${named(scene)} (${scene.date})`
