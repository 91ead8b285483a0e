import { newId, type Script, type ScriptScene } from '@inkwarden/protocol'
import type { Project } from '../project/project.svelte'
import type { Pick } from '../views/fields/picks'
import { reported, type Changes } from '../views/records'

/** Resolves to the new scene's id, unless it was refused. */
export async function addScene(
  project: Project,
  chapter: string,
  fields: Changes,
): Promise<string | undefined> {
  const scene = newId()
  return (await reported(project.send([{ type: 'scene.write', scene, chapter, fields }]))) ? scene : undefined
}

/** A scene in a list. One that is not in the chapter at hand names its own. */
export function scenePick(script: Script, { id, title, chapter, entry }: ScriptScene, here?: string): Pick {
  const elsewhere = chapter !== here && script.chapters.get(chapter)?.note.title
  return { id, label: title, hint: [elsewhere, entry && 'entry point'].filter(Boolean).join(', ') }
}

/** Every scene. Those of the chapter at hand come first, or without one the entry points. */
export function scenePicks(script: Script, here?: string): Pick[] {
  const leads = (scene: ScriptScene): number => Number(here ? scene.chapter === here : scene.entry)
  return [...script.scenes.values()]
    .sort((a, b) => leads(b) - leads(a))
    .map((scene) => scenePick(script, scene, here))
}
