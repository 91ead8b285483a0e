import { references, targetsOf, type Note, type Story, type StoryRecord } from '@inkwarden/protocol'
import { counted } from './counted.js'
import { nouns, spoken } from './describe.js'
import { lossOf } from './integrity.js'
import type { Links } from './links.js'

/** How many notes a trashing takes besides the first, if any. */
export function insideImpactOf(going: readonly Note[]): string[] {
  return going.length > 1 ? [`${counted(going.length - 1, 'note')} inside`] : []
}

/** What else would leave the story, or be emptied, if these records went: such as `2 relationships`. */
export function impactOf(story: Story, records: readonly StoryRecord[]): string[] {
  const { gone, emptied } = lossOf(story, records)
  const goneIds = new Set(gone.map(({ id }) => id))
  const counts = new Map<string, { noun: string; suffix: string; count: number }>()
  const add = (noun: string, suffix = ''): void => {
    counts.set(noun + suffix, { noun, suffix, count: (counts.get(noun + suffix)?.count ?? 0) + 1 })
  }
  for (const record of gone.slice(records.length)) if (story.has(record.id)) add(nouns[record.type])
  for (const { id, type } of emptied) {
    const record = story.find(type, id)
    for (const reference of record ? references[type] : []) {
      if (!record || !targetsOf(record, reference).some((target) => goneIds.has(target))) continue
      const anchors = record.type !== 'note' && reference.to === 'note' && record.type !== 'release'
      if (type === 'asset') add('generated picture')
      else if (anchors) add(`${nouns[type]} anchor`)
      else add(record.type === 'note' ? record.kind : nouns[type], ` with it as “${spoken(reference.field)}”`)
    }
  }
  return [...counts.values()].map(({ noun, suffix, count }) => counted(count, noun) + suffix)
}

/** Without its own release a note falls under its ancestor's, which may show it to readers who should not see it yet. */
export function revealImpactOf(before: Story, after: Story): string[] {
  const ranks = new Map<string | undefined, number>(before.releases.map(({ id }, rank) => [id, rank]))
  const rankIn = (story: Story, { id }: Note): number =>
    ranks.get(story.releaseOf(story.note(id))?.id) ?? Infinity
  const { length } = after.all('note').filter((note) => rankIn(after, note) < rankIn(before, note))
  return length > 0 ? [`${counted(length, 'note')} will be revealed by an earlier release`] : []
}

/** For each of these notes, the ids of the others that link to it. */
export function linkingTo({ texts }: Links, noteIds: Iterable<string>): Map<string, string[]> {
  const sources = new Map(Array.from(noteIds, (id) => [id, [] as string[]]))
  for (const [id, { targets }] of texts)
    for (const target of targets) if (target !== id) sources.get(target)?.push(id)
  return sources
}

/** Where the notes that stay show those that would go. The words of a link stay as they are. */
export function linkImpactOf(links: Links, going: readonly Note[]): string[] {
  const ids = new Set(going.map(({ id }) => id))
  const cast = going.filter(({ kind }) => kind === 'character')
  const appearances = cast.flatMap(({ id }) => links.appearances(id)).filter(({ id }) => !ids.has(id)).length
  const linking = new Set([...linkingTo(links, ids).values()].flat().filter((id) => !ids.has(id))).size
  return [
    ...(appearances > 0 ? [counted(appearances, 'appearance')] : []),
    ...(linking > 0 ? [`links from ${counted(linking, 'note')}`] : []),
  ]
}
