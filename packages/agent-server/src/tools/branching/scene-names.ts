import { compile, type ScriptScene, type Story } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { nameKey, notesNamed } from '../../story/naming.js'
import { namerOf, oneNamed } from '../../story/record-names.js'

/** A scene by its title or handle. One in `chapter` comes first, and with `only` no other will do. */
export function findScene(
  story: Story,
  name: string,
  chapter?: string,
  only = false,
): ScriptScene | undefined {
  const { scenes, chapters } = compile(story)
  const near = oneNamed(story, chapters.get(chapter ?? '')?.scenes ?? [], name)
  return near ?? (only ? undefined : oneNamed(story, [...scenes.values()], name))
}

export function sceneNamed(story: Story, name: string, chapter?: string): ScriptScene {
  const found = findScene(story, name, chapter)
  if (found) return found
  throw new InkwardenError(
    'unknown_note',
    `No scene is called “${name.slice(0, 80)}”. Use read_graph to see them.`,
  )
}

/** One that an edge made before it was written, and so perhaps in another chapter than was meant. */
export function emptyScene(story: Story, title: string): ScriptScene | undefined {
  return [...compile(story).scenes.values()].find(
    (scene) =>
      scene.beats.length + scene.edges.length === 0 &&
      !scene.ending &&
      !scene.entry &&
      sameName(scene.title, title),
  )
}

/** Where an edge from a chapter leads: to a scene, or to another chapter's first entry point. */
export function findTarget(story: Story, name: string, chapter: string): ScriptScene | undefined {
  const { chapters } = compile(story)
  const entries = notesNamed(story, name).flatMap(
    ({ id }) => chapters.get(id)?.scenes.find(({ entry }) => entry) ?? [],
  )
  return findScene(story, name, chapter) ?? (entries.length === 1 ? entries[0] : undefined)
}

/** Names that lead back to each scene from anywhere. */
export function sceneNamer(story: Story): (id: string) => string {
  return namerOf(story, [...compile(story).scenes.values()])
}

export const sameName = (a: string, b: string): boolean => nameKey(a) === nameKey(b)
