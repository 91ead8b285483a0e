import type { Note, Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { roman, romanValue } from './roman.js'
import { fold } from './search.js'

const mostCandidates = 12
/** More than any path of titles that is worth typing. */
const longestName = 500

/** The same for names that differ only in case, accents, spacing or the quotes around them. */
export const nameKey = (name: string): string =>
  fold(name)
    .replace(/\s+/g, ' ')
    .replace(/^[\s"'[]+|(?<![\s"'\].])[\s"'\].]+$/g, '')

/** “Chapter 3. The Problem” also answers to “Chapter 3” and to “The Problem”. */
function titleParts(title: string): string[] {
  const parts = /^((?:\S+ )?(?:\d+|[IVXLC]+)|\S+ \S+?(?=:| [-–—]))(?:[.:]| [-–—]) (.+)$/.exec(title)
  return parts ? parts.slice(1) : []
}

const numeral = new RegExp(`(?<=\\p{L} )${roman}(?![\\p{L}\\p{N}'])`, 'gu')

/** As `nameKey`, and the same for “CHAPTER III” and “Chapter 3”. */
const numberedKey = (name: string): string =>
  nameKey(name).replace(numeral, (found) => `${romanValue(found)}`)

/** Closest first: a name that is some note's title never means another note by its alias. */
const namings: ((note: Note) => string[])[] = [
  (note) => [note.title],
  (note) => note.aliases,
  (note) => titleParts(note.title),
]

export function namesOf(note: Note): string[] {
  return namings.flatMap((naming) => naming(note))
}

type Index = Map<string, Note[]>

function indexBy(story: Story, names: (note: Note) => string[]): Index {
  const index: Index = new Map()
  for (const { note } of story.binder) {
    for (const name of new Set(names(note))) {
      if (!index.get(name)?.push(note)) index.set(name, [note])
    }
  }
  return index
}

const indexes = new WeakMap<Story, { exact: Index; folded?: Index[]; numbered?: Index }>()

/** A title as it is written comes before any folded name, and spares building their indexes. */
function lookUp(story: Story, name: string): Note[] | undefined {
  const built = indexes.get(story) ?? { exact: indexBy(story, (note) => [note.title]) }
  indexes.set(story, built)
  if (built.exact.has(name)) return built.exact.get(name)
  built.folded ??= namings.map((naming) => indexBy(story, (note) => naming(note).map(nameKey)))
  const named = built.folded.map((index) => index.get(nameKey(name))).find(Boolean)
  if (named) return named
  built.numbered ??= indexBy(story, (note) => namesOf(note).map(numberedKey))
  return built.numbered.get(numberedKey(name))
}

/** The notes that a name could mean: a handle, a title, an alias, a link, or `Parent/Title`. */
export function notesNamed(story: Story, name: string): Note[] {
  if (name.length > longestName) return []
  const handle = /(?:^|#)([a-z0-9]{8})\)?$/.exec(name.trim())?.[1]
  const byHandle = handle === undefined ? undefined : story.findNote(handle)
  if (byHandle) return [byHandle]
  const named = lookUp(story, name)
  if (named) return named
  const linked = /^\s*\[\[([^|]+)\|.*\]\]\s*$/.exec(name)?.[1]
  if (linked) return notesNamed(story, linked)
  const slash = name.lastIndexOf('/')
  if (slash < 1) return []
  const parents = new Set(notesNamed(story, name.slice(0, slash)).map((note) => note.id))
  return notesNamed(story, name.slice(slash + 1)).filter(
    (note) => note.parent !== null && parents.has(note.parent),
  )
}

/** The one note that a name means. Otherwise the error lists the candidates. */
export function noteNamed(story: Story, name: string): Note {
  const [note, ...others] = notesNamed(story, name)
  if (note && others.length === 0) return note
  if (note) {
    const listed = [note, ...others].slice(0, mostCandidates).map((each) => {
      const parent = story.ancestors(each)[0]
      return `#${each.id} (${each.kind} “${each.title}”${parent ? ` in “${parent.title}”` : ''})`
    })
    const message = `“${name}” could be ${others.length + 1} notes. Give the handle of one: ${listed.join(', ')}.`
    throw new InkwardenError('ambiguous_note', message)
  }
  const near = nearest(story, name).map((each) => `“${nameOf(story, each)}”`)
  const hint = near.length > 0 ? `Did you mean ${near.join(' or ')}?` : 'Use outline to see the titles.'
  throw new InkwardenError('unknown_note', `No note is called “${name.slice(0, 80)}”. ${hint}`)
}

/** A name that leads back to this note: its title, with its handle where the title is shared. */
export function nameOf(story: Story, note: Note): string {
  return notesNamed(story, note.title).length > 1 ? `${note.title} #${note.id}` : note.title
}

/** For `[[links]]` in Markdown. */
export function linkResolver(story: Story): (title: string) => string | undefined {
  return (title) => {
    const notes = notesNamed(story, title)
    return notes.length === 1 ? notes[0]?.id : undefined
  }
}

function nearest(story: Story, name: string): Note[] {
  const wordsOf = (text: string): string[] => fold(text).match(/[\p{L}\p{N}]+/gu) ?? []
  const wanted = new Set(wordsOf(name).filter((word) => word.length > 3 || /\d/.test(word)))
  return story.binder
    .map(({ note }) => ({
      note,
      shared: wordsOf([note.title, ...note.aliases].join(' ')).filter((word) => wanted.has(word)).length,
    }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared)
    .slice(0, 3)
    .map(({ note }) => note)
}
