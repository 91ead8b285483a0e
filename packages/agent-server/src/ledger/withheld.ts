import { references, targetsOf, usesOf, type Story } from '@inkwarden/protocol'
import { blocksAdded, blocksRemoved } from '../text/index.js'
import type { Effect, RecordEffect } from './effects.js'

/** The records that must be reversed along with this one, or the story would be left inconsistent. */
function neededBy(story: Story, { id, before, after }: RecordEffect): string[] {
  const trashing = before?.type === 'note' ? before.trashedWith : null
  const goes = !before || (trashing !== null && story.has(id))
  const targets = before ? references[before.type].flatMap((reference) => targetsOf(before, reference)) : []
  return [
    ...(goes ? story.dependants(id).map(({ record }) => record.id) : []),
    ...(after?.type === 'variable' ? usesOf(story, after.name).map((use) => use.id) : []),
    ...(trashing ? [trashing] : []),
    ...targets.filter((target) => !story.has(target)),
  ]
}

/**
 * The ids of the records and notes whose part in a merge cannot be reversed while these are not: themselves, what they
 * use, what needs them back, and the notes that they exchanged paragraphs with.
 */
export function withheldWith(story: Story, effects: readonly Effect[], ids: readonly string[]): Set<string> {
  const waiting = new Map<string, string[]>()
  const wait = (id: string, on: string): void => {
    if (!waiting.has(on)) waiting.set(on, [])
    waiting.get(on)?.push(id)
  }
  const holders = new Map<string, string>()
  for (const effect of effects) {
    if (effect.kind === 'record') for (const id of neededBy(story, effect)) wait(effect.id, id)
    if (effect.kind !== 'text') continue
    for (const block of [...blocksAdded(effect.change), ...blocksRemoved(effect.change)]) {
      const other = holders.get(block) ?? effect.id
      holders.set(block, other)
      wait(effect.id, other)
      wait(other, effect.id)
    }
  }
  const withheld = new Set(ids)
  for (const id of withheld) for (const other of waiting.get(id) ?? []) withheld.add(other)
  return withheld
}
