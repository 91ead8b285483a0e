import { fold } from '../story/search.js'
import type { NoteSeed } from '../story/seed.js'

/** Resolves `[[links]]` as Obsidian does: by a file's name or path, then by title, then by alias. */
export function linkResolver(
  notes: readonly NoteSeed[],
  pathOf: (note: NoteSeed) => string | undefined = () => undefined,
): (title: string) => string | undefined {
  const ids = new Map<string, string>()
  const keyOf = (name: string): string => fold(name.trim()).replace(/\.(?:md|markdown|txt)$/, '')
  const add = (namesOf: (note: NoteSeed) => string[]): void => {
    for (const note of notes) {
      for (const key of namesOf(note).map(keyOf)) if (!ids.has(key)) ids.set(key, note.id)
    }
  }
  add(
    (note) =>
      pathOf(note)
        ?.split('/')
        .map((_, at, path) => path.slice(at).join('/')) ?? [],
  )
  add(({ fields }) => [fields.title])
  add(({ fields }) => fields.aliases ?? [])
  return (title) => ids.get(keyOf(title))
}
