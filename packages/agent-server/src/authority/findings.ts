import { compile, type Finding, type ScriptFinding } from '@inkwarden/protocol'
import type { Sql } from '../db/tables.js'
import type { Draft } from '../ledger/draft.js'
import type { Effect } from '../ledger/effects.js'
import { Recheck } from '../story/continuity.js'
import { linksBefore, linksOf } from './links.js'

/** A write's result must stay short for a small model. */
const mostInResult = 5

/** The gravest of the findings that hold in a draft and did not in what it was drafted on. */
export async function newFindings(draft: Draft): Promise<Finding[]> {
  const { base, story } = draft
  const recheck = new Recheck(base.story, story, draft.changed.texts)
  const before = await linksBefore(draft, recheck.reads(base.story))
  const after = await linksOf(draft, recheck.reads(story))
  const findings: Finding[] = []
  for (const found of recheck.added(before, after)) {
    const last = findings[mostInResult - 1]
    if (last) last.more = (last.more ?? 0) + 1
    else findings.push(found)
  }
  return findings
}

/** The first of the compiler's findings that a draft brings about, and how many more there are. */
export function newScriptFindings({ base, story }: Draft): { findings: ScriptFinding[]; more: number } {
  const keyOf = ({ rule, record }: ScriptFinding): string => `${rule} ${record}`
  const before = new Set(compile(base.story).findings.map(keyOf))
  const added = compile(story).findings.filter((finding) => !before.has(keyOf(finding)))
  return { findings: added.slice(0, mostInResult), more: Math.max(0, added.length - mostInResult) }
}

/** The ids of the notes and records that a run has changed, for a check of its changes. */
export async function changedBy(sql: Sql, runId: string): Promise<string[]> {
  const entries = await sql
    .selectFrom('entries')
    .innerJoin('cards', 'cards.id', 'entries.cardId')
    .select('entries.effects')
    .where('cards.runId', '=', runId)
    .where('entries.undoneWith', 'is', null)
    .execute()
  return [...new Set(entries.flatMap(({ effects }) => (effects as Effect[]).map(({ id }) => id)))]
}
