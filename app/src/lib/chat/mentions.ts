import type { Note } from '@inkwarden/protocol'
import { plain } from '../plain-text'

const mostChoices = 8
const longestQuery = 40

type Named = Pick<Note, 'id' | 'title' | 'aliases'>

/** An `@` that follows a Latin letter or a digit is part of an email address. */
const mentionSigns = /(?<![\p{Script=Latin}\p{N}])@/gu

/** The mention being typed, if the caret is in one: where its `@` is, and what follows it. */
export function mentionAt(text: string, caret: number): { start: number; query: string } | undefined {
  const start = [...text.slice(0, caret).matchAll(mentionSigns)].at(-1)?.index
  if (start === undefined) return undefined
  const query = text.slice(start + 1, caret)
  return query.length > longestQuery || /^\s|\n/.test(query) ? undefined : { start, query }
}

/** The notes to offer for a query: those with a name that starts with it, then those with one that holds it. */
export function choicesFor<Choice extends Named>(query: string, notes: readonly Choice[]): Choice[] {
  const wanted = plain(query)
  const having = (test: (name: string) => boolean) =>
    notes.filter((note) => [note.title, ...note.aliases].some((name) => test(plain(name))))
  const choices = [...having((name) => name.startsWith(wanted)), ...having((name) => name.includes(wanted))]
  return [...new Set(choices)].slice(0, mostChoices)
}

/** The ids of the notes that a message mentions. After each `@` the longest title wins, then a `picked` note. */
export function mentionedIn(text: string, notes: readonly Named[], picked: readonly string[]): string[] {
  const message = plain(text)
  const signs = [...message.matchAll(mentionSigns)]
  if (signs.length === 0) return []
  const titles = notes
    .map(({ id, title }) => ({ id, title: plain(title) }))
    .sort((a, b) => b.title.length - a.title.length || picked.lastIndexOf(b.id) - picked.lastIndexOf(a.id))
  const ids = signs.flatMap(({ index }) => {
    const endsWord = (length: number) => !/[a-z0-9]/.test(message[index + 1 + length] ?? '')
    return (
      titles.find(({ title }) => message.startsWith(title, index + 1) && endsWord(title.length))?.id ?? []
    )
  })
  return [...new Set(ids)]
}

/** A message that mentions a note: where it quotes the title, or else at its start. */
export function withMention(text: string, { title }: Named): string {
  const mention = `@${title}`
  const quoted = text.replace(`“${title}”`, () => mention)
  return quoted.includes(mention) ? quoted : `${mention} ${text}`
}

/** The note that `[[name]]` in an answer means: by its handle, else its title, else an alias. */
export function noteNamed<Found extends Named>(name: string, notes: readonly Found[]): Found | undefined {
  const handle = /#([a-z0-9]{8})$/.exec(name)?.[1]
  const wanted = plain(name)
  return (
    notes.find(({ id }) => id === handle) ??
    notes.find(({ title }) => plain(title) === wanted) ??
    notes.find(({ aliases }) => aliases.some((alias) => plain(alias) === wanted))
  )
}
