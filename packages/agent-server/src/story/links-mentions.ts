import type { Mentioned, MentionGroup } from '@inkwarden/protocol'
import { namesIn, type Names } from './links-names.js'
import type { Prose } from './links-prose.js'
import { groupOf, type Links, type Place } from './links.js'

/** By the note named. */
type Places = Map<string, (Place & { ambiguous: boolean })[]>

const known = new WeakMap<Names, WeakMap<Prose, Places>>()

function findPlaces(names: Names, noteId: string, prose: Prose): Places {
  const places: Places = new Map()
  for (const paragraph of prose.paragraphs) {
    let next = 0
    for (const { start, end, targets } of names.in(paragraph)) {
      while ((paragraph.links[next]?.end ?? Infinity) <= start) next++
      if ((paragraph.links[next]?.start ?? Infinity) < end || targets.includes(noteId)) continue
      const place = { paragraph, start, end, ambiguous: targets.length > 1 }
      for (const target of targets) if (!places.get(target)?.push(place)) places.set(target, [place])
    }
  }
  return places
}

/** Where a note's text names other notes without linking to them. */
export function placesIn({ story, texts }: Links, noteId: string): Places {
  const prose = texts.get(noteId)
  if (!prose) return new Map()
  const names = namesIn(story)
  const ofNames = known.get(names) ?? new WeakMap<Prose, Places>()
  const places = ofNames.get(prose) ?? findPlaces(names, noteId, prose)
  known.set(names, ofNames.set(prose, places))
  return places
}

function mentionGroup(
  from: string,
  to: string,
  places: NonNullable<ReturnType<Places['get']>>,
): MentionGroup {
  const certain = places.filter(({ ambiguous }) => !ambiguous).length
  return { ...groupOf(from, to, places, ({ ambiguous }) => ({ ambiguous })), certain }
}

/** The notes that a note names without a link. */
export function mentionsIn(links: Links, noteId: string): MentionGroup[] {
  return [...placesIn(links, noteId)].map(([to, places]) => mentionGroup(noteId, to, places))
}

/** The notes that name a note without a link, in reading order. */
export function mentionsOf(links: Links, noteId: string): MentionGroup[] {
  return links.story.binder.flatMap(({ note }) => {
    const places = placesIn(links, note.id).get(noteId)
    return places ? mentionGroup(note.id, noteId, places) : []
  })
}

/** Every note that is named somewhere without a link, the most often named first. */
export function allMentioned(links: Links): Mentioned[] {
  const all = new Map<string, Mentioned>()
  for (const { note: holder } of links.story.binder) {
    for (const [note, places] of placesIn(links, holder.id)) {
      const mentioned = all.get(note) ?? { note, count: 0, linkableIn: [] }
      all.set(note, mentioned)
      mentioned.count += places.length
      if (places.some(({ ambiguous }) => !ambiguous)) mentioned.linkableIn.push(holder.id)
    }
  }
  return [...all.values()].sort((a, b) => b.count - a.count)
}
