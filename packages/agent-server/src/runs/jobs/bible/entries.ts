import type { Note } from '@inkwarden/protocol'
import { namesIn } from '../../../story/links-names.js'
import { Cast, isQuoted, quoteKey, takesQuote, type Entering, type Growing } from './cast.js'
import type { Census } from './census.js'
import type { Line } from './passages.js'
import { narrationOf } from './quotes.js'
import type { Sightings } from './sightings.js'

/** A passage, and what it was found to hold. */
export interface Read {
  noteId: string
  /** Whether the note is one scene, which can have a viewpoint, a place, a date and people in it. */
  isScene: boolean
  lines: readonly Line[]
  /** The notes that it links to already. */
  linked: ReadonlySet<string>
  sightings: Sightings
}

const factNames = {
  viewpoint: 'viewpoint',
  location: 'location',
  date: 'date',
  born: 'born',
  died: 'died',
  firstAppearance: 'first appearance',
} as const
type Facts = { -readonly [Field in keyof typeof factNames]?: { value: string; quote: string } }

/**
 * The commands that enter a passage in the story. Apply each to `book`, or fail to, before taking the next: what
 * follows is built from the story as it then stands.
 */
export function* entriesFor(book: Growing, census: Census, read: Read): Entering {
  const { noteId, sightings } = read
  const { title } = book.story.note(noteId)
  const cited = (quote: string): string => `${quote} (${title})`
  const people = sightings.characters.toSorted((a, b) => b.name.words.length - a.name.words.length)
  const cast = new Cast(
    book,
    census,
    people.map(({ text }) => text),
  )
  const scene: Facts = { date: sightings.date && { value: sightings.date.date, quote: sightings.date.quote } }
  const present = new Map<string, string>()

  yield* cast.withdraw(people.map(({ name }) => name))
  for (const place of sightings.places) {
    const note = yield* cast.enter('location', { ...place, quote: cited(place.quote) })
    if (note && place.here) scene.location ??= { value: note.id, quote: place.quote }
  }
  for (const { born, died, ...person } of people) {
    const note = yield* cast.enter('character', { ...person, quote: cited(person.quote) })
    if (!note) continue
    if (person.viewpoint) scene.viewpoint = { value: note.id, quote: person.quote }
    if (person.viewpoint || person.present) present.set(note.id, cited(person.quote))
    yield* fill(note, {
      born: born && { value: born.date, quote: cited(born.quote) },
      died: died && { value: died.date, quote: cited(died.quote) },
    })
  }
  if (!read.isScene) return

  yield* fill(book.story.note(noteId), scene)
  const acting = actingIn(book, read.lines)
  for (const [id, quote] of present) {
    const { locked, viewpoint } = book.story.note(noteId)
    const block = acting.get(id)
    if (block === undefined && viewpoint !== id) continue
    if (!locked && viewpoint !== id && !read.linked.has(id))
      yield { type: 'text.link', note: noteId, target: id, block }
    // The writer's own character may have an age, which counts from a first appearance that only the writer knows.
    const note = book.story.note(id)
    if (isQuoted(note, note.title) && note.age === undefined)
      yield* fill(note, { firstAppearance: { value: noteId, quote } })
  }
}

/** Sets the fields that are empty, and that the bible has not set before. */
function* fill(note: Note, facts: Facts): Entering {
  const fields = {}
  const properties = { ...note.properties }
  for (const field of Object.keys(facts) as (keyof Facts)[]) {
    const fact = facts[field]
    if (!fact || note[field] !== undefined || !takesQuote({ ...note, properties }, factNames[field])) continue
    Object.assign(fields, { [field]: fact.value })
    properties[quoteKey(factNames[field])] = fact.quote
  }
  if (Object.keys(fields).length > 0)
    yield { type: 'note.update', note: note.id, fields: { ...fields, properties } }
}

/**
 * By note, the first paragraph whose narration names it, and not merely as an owner. A link makes a character present,
 * so one who is only named in speech, or in “Sir Charles’s death”, gets none whatever the model says.
 */
function actingIn({ story }: Growing, lines: readonly Line[]): Map<string, string> {
  const blocks = new Map<string, string>()
  for (const { id, text } of lines) {
    const narration = narrationOf(text)
    for (const { end, targets } of namesIn(story).find(narration)) {
      const [target = ''] = targets
      const owns = /^['’]/.test(narration.charAt(end))
      if (id !== undefined && targets.length === 1 && !owns && !blocks.has(target)) blocks.set(target, id)
    }
  }
  return blocks
}
