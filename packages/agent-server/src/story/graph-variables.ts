import {
  chapterOf,
  StoryRecord,
  usesOf,
  variablesUsedBy,
  type RecordOf,
  type Story,
} from '@inkwarden/protocol'
import { renamedIn, variableKey } from '@inkwarden/protocol/rules'
import { counted } from './counted.js'
import { withChanges } from './fields.js'
import { namesakeOf } from './graph-validity.js'
import { parse } from './parse.js'

/** The beats and edges that must change along with a record, which they do when it is a variable with a new name. */
export function followingRename(story: Story, before: StoryRecord, after: StoryRecord): StoryRecord[] {
  if (before.type !== 'variable' || after.type !== 'variable' || before.name === after.name) return []
  // A merge can leave two of a name. Renaming one is how they are told apart, so only its own chapter follows it.
  const shared = namesakeOf(story, before) !== undefined
  const renamed = (source: string | undefined): string | undefined =>
    source && renamedIn(source, new Map([[variableKey(before.name), after.name]]))
  return usesOf(story, before.name)
    .filter((use) => !shared || chapterOf(story, use) === before.chapter)
    .map((use) =>
      withChanges(
        use,
        use.type === 'edge'
          ? { condition: renamed(use.condition) }
          : { variable: renamed(use.variable), value: renamed(use.value) },
      ),
    )
    .map((use) => parse(StoryRecord, use))
}

/** Says so if beats and edges are left with a name that their variable had in `before`, and no variable has now. */
export function strandedUses(before: Story, after: Story, id: string): string[] {
  const [was, is] = [before.find('variable', id), after.find('variable', id)]
  if (!was || !is || variableKey(was.name) === variableKey(is.name) || namesakeOf(after, was)) return []
  const { length } = usesOf(after, was.name)
  return length > 0
    ? [`The variable “${is.name}” is still called “${was.name}” in ${counted(length, 'place')}.`]
    : []
}

/**
 * The chapter variables that must change for a story to play on as it did once some scenes are in another chapter, as
 * they are in `moved`. One goes with its uses, and becomes project-wide if they are now in two chapters, or if play
 * could now leave its chapter and come back, which would start it afresh.
 */
export function followingScenes(story: Story, moved: Story): RecordOf<'variable'>[] {
  const named = new Map(story.all('variable').map((variable) => [variableKey(variable.name), variable]))
  const usedIn = new Map<RecordOf<'variable'>, Set<string | undefined>>()
  const reentered = new Set<string | undefined>()
  for (const record of [...story.all('beat'), ...story.all('edge')]) {
    const [was, is] = [chapterOf(story, record), chapterOf(moved, record)]
    if (record.type === 'edge' && was !== is && moved.find('graphScene', record.to)?.chapter === was)
      reentered.add(was)
    for (const variable of variablesUsedBy(record).flatMap((key) => named.get(key) ?? []))
      if (variable.chapter === was)
        usedIn.set(variable, (usedIn.get(variable) ?? new Set<string | undefined>()).add(is))
  }
  return [...usedIn].flatMap(([variable, chapters]) => {
    const [only] = chapters.size === 1 && !reentered.has(variable.chapter) ? chapters : []
    return only === variable.chapter ? [] : withChanges(variable, { chapter: only ?? null })
  })
}
