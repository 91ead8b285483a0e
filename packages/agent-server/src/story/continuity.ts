import { isDeepStrictEqual } from 'node:util'
import {
  continuityRules,
  type ContinuityReport,
  type ContinuityRule,
  type Coverage,
  type Finding,
  type Note,
  type Story,
} from '@inkwarden/protocol'
import { factsOf, type Facts } from './continuity-facts.js'
import type { RecordRule, TextRule } from './continuity-finding.js'
import { laterRelease, outsideCanon, payoffFirst, secretTooEarly } from './continuity-order.js'
import { afterDeath, beforeBirth, twoPlaces } from './continuity-presence.js'
import { lifeDates, openSetup, threadResolved, unreadableDate } from './continuity-records.js'
import type { Links } from './links.js'

const rules: Record<ContinuityRule, RecordRule | TextRule> = {
  'after-death': afterDeath,
  'two-places': twoPlaces,
  'before-birth': beforeBirth,
  'life-dates': lifeDates,
  'thread-resolved': threadResolved,
  'secret-too-early': secretTooEarly,
  'payoff-first': payoffFirst,
  'outside-canon': outsideCanon,
  'later-release': laterRelease,
  'open-setup': openSetup,
  'unreadable-date': unreadableDate,
}
const gravestFirst = Object.keys(continuityRules) as ContinuityRule[]

/** One wrong date can set every scene against every other. */
const mostOfOneRule = 1_000

/** Each finding once. `noteIds` are the notes that a text rule looks at. */
function* run(name: ContinuityRule, links: Links, noteIds: Iterable<string>): Generator<Finding> {
  const [rule, facts] = [rules[name], factsOf(links.story)]
  if (typeof rule === 'function') return yield* rule(facts)
  const seen = new Set<string>()
  for (const id of noteIds) {
    const stake = stakeOf(rule, facts, id)
    if (stake === undefined) continue
    for (const found of rule.find(stake, links, facts)) {
      if (!seen.has(found.key)) yield found
      seen.add(found.key)
    }
  }
}

function stakeOf(rule: TextRule, facts: Facts, noteId: string): unknown {
  const note = facts.notes.get(noteId)
  return note && rule.stake(facts, note)
}

/** `links` must hold every note's text. With `about`, only the findings that involve one of those notes or records. */
export function checkStory(links: Links, about?: ReadonlySet<string>): ContinuityReport {
  const { notes } = factsOf(links.story)
  const report: ContinuityReport = { findings: [], cutShort: [], coverage: coverageOf(links, about) }
  for (const name of gravestFirst) {
    let count = 0
    for (const found of run(name, links, notes.keys())) {
      if (about && ![...found.notes, ...found.records].some((id) => about.has(id))) continue
      if (++count > mostOfOneRule) break
      report.findings.push(found)
    }
    if (count > mostOfOneRule) report.cutShort.push(name)
  }
  return report
}

/** Of the scenes among `about`, or of all if there are none; and likewise of the characters. */
function coverageOf(links: Links, about?: ReadonlySet<string>): Coverage[] {
  const facts = factsOf(links.story)
  const among = (all: ReadonlyMap<string, { note: Note }>): Note[] => {
    const notes = [...all.values()].map(({ note }) => note)
    const asked = notes.filter(({ id }) => about?.has(id))
    return asked.length > 0 ? asked : notes
  }
  const [scenes, characters] = [among(facts.scenes), among(facts.lives)]
  const count = (measure: Coverage['measure'], notes: Note[], has: (note: Note) => unknown): Coverage => ({
    measure,
    total: notes.length,
    lacking: notes.filter((note) => !has(note)).map(({ id }) => id),
  })
  return [
    count('date', scenes, (scene) => facts.when(scene)),
    count('time', scenes, (scene) => facts.when(scene)?.precision === 'minute'),
    count('location', scenes, ({ location }) => location),
    count('viewpoint', scenes, ({ viewpoint }) => viewpoint),
    count('cast', scenes, ({ id }) => links.targets(id).some(({ kind }) => kind === 'character')),
    count('born', characters, ({ id }) => facts.lives.get(id)?.born),
  ]
}

/** The part of a check that a change could affect. */
export class Recheck {
  /** For each rule that must run again, the notes that it looks at. */
  readonly #affected = new Map<ContinuityRule, string[]>()

  /** `texts` are the notes whose text has changed. */
  constructor(before: Story, after: Story, texts: readonly string[]) {
    const [was, is] = [factsOf(before), factsOf(after)]
    const edited = new Set(texts)
    const candidates = before === after ? texts : [...is.notes.keys()]
    for (const name of gravestFirst) {
      const rule = rules[name]
      if (typeof rule === 'function') {
        if (before !== after) this.#affected.set(name, [])
        continue
      }
      const everywhere = before !== after && targetsChanged(rule, was, is)
      const affected = candidates.filter((id) => {
        const stake = stakeOf(rule, is, id)
        if (stake === undefined) return false
        return everywhere || edited.has(id) || !isDeepStrictEqual(stake, stakeOf(rule, was, id))
      })
      this.#affected.set(name, affected)
    }
  }

  /** The notes whose text `added` needs, in the story before or the story after. */
  reads(story: Story): Set<string> {
    const facts = factsOf(story)
    const read = new Set<string>()
    for (const [name, noteIds] of this.#affected) {
      const rule = rules[name] as TextRule
      for (const id of noteIds) {
        const stake = stakeOf(rule, facts, id)
        if (stake !== undefined) for (const each of [id, ...(rule.alsoReads?.(stake) ?? [])]) read.add(each)
      }
    }
    return read
  }

  /** The findings that hold after the change and did not before it, gravest first. */
  *added(before: Links, after: Links): Generator<Finding> {
    for (const [name, noteIds] of this.#affected) {
      const old = new Set<string>()
      for (const { key } of run(name, before, noteIds)) old.add(key)
      for (const found of run(name, after, noteIds)) if (!old.has(found.key)) yield found
    }
  }
}

/** A note that has only just been made does not count: any text that links to it has changed too. */
function targetsChanged(rule: TextRule, was: Facts, is: Facts): boolean {
  const before = rule.targets?.(was)
  return [...(rule.targets?.(is) ?? [])].some(
    ([id, value]) => value !== before?.get(id) && was.story.records.has(id),
  )
}
