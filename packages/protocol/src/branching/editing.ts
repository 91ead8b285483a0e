import type { Command } from '../commands.js'
import {
  branchingFields,
  newId,
  type BranchingType,
  type RecordOf,
  type Story,
  type StoryRecord,
} from '../records/index.js'
import { typeMistake, type ValueType } from '../rules/expression-types.js'
import { parseExpression, variableKey, variablesIn, type Mistake } from '../rules/expression.js'
import { InkwardenError } from '../run/errors.js'
import { compile, variableIn } from './compile.js'
import { closureOf, predecessorsIn, successorsOf } from './flow.js'

export function isBranching(record: StoryRecord): record is RecordOf<BranchingType> {
  return Object.hasOwn(branchingFields, record.type)
}

/** The id of the chapter that a stored record is part of. A project-wide variable has none. */
export function chapterOf(story: Story, record: StoryRecord | undefined): string | undefined {
  if (record?.type === 'graphScene' || record?.type === 'variable') return record.chapter
  if (record?.type !== 'beat' && record?.type !== 'edge') return undefined
  const scene = story.records.get(record.type === 'beat' ? record.scene : record.from)
  return scene?.type === 'graphScene' ? scene.chapter : undefined
}

/** The keys of the variables that a record reads or sets. */
export function variablesUsedBy(record: StoryRecord): string[] {
  const sources =
    record.type === 'beat'
      ? [record.variable, record.value]
      : record.type === 'edge'
        ? [record.condition]
        : []
  return sources.flatMap((source) => (source ? variablesIn(source).map(({ name }) => variableKey(name)) : []))
}

/** The stored beats and edges that use a variable, those in the trash included. */
export function usesOf(story: Story, name: string): RecordOf<'beat' | 'edge'>[] {
  const key = variableKey(name)
  return [...story.records.values()].filter((record) => variablesUsedBy(record).includes(key)) as RecordOf<
    'beat' | 'edge'
  >[]
}

/** A project-wide variable has no release. Under a horizon it is held back until something that is shown uses it. */
export function unmetVariables(revealed: Story): RecordOf<'variable'>[] {
  const used = new Set([...revealed.all('beat'), ...revealed.all('edge')].flatMap(variablesUsedBy))
  return revealed.all('variable').filter(({ chapter, name }) => !chapter && !used.has(variableKey(name)))
}

/** What is wrong with an expression as it is being typed in a chapter. By default it is a condition. */
export function expressionMistake(
  story: Story,
  chapter: string,
  source: string,
  wanted: ValueType = { kind: 'boolean' },
): Mistake | undefined {
  const parsed = parseExpression(source)
  if ('message' in parsed) return parsed
  return typeMistake(parsed, wanted, (name) => variableIn(story, compile(story).variables, chapter, name))
}

/** All that a reader could be shown in a chapter's graph, a paragraph a line, for counting and searching. */
export function graphText(story: Story, chapter: string): string {
  return (compile(story).chapters.get(chapter)?.scenes ?? [])
    .flatMap(({ beats, edges }) => [...beats.map(({ text }) => text), ...edges.map(({ label }) => label)])
    .filter(Boolean)
    .join('\n')
}

/** A scene and those of its chapter that come after it. A way back to an earlier scene does not take that one along. */
function scenesFrom(story: Story, sceneId: string): string[] {
  const script = compile(story)
  const scenes = script.chapters.get(script.scenes.get(sceneId)?.chapter ?? '')?.scenes ?? []
  const inChapter = new Set(scenes.map(({ id }) => id))
  const next = (id: string): string[] => successorsOf(script.scenes.get(id)).filter((to) => inChapter.has(to))
  const first = scenes.find(({ entry }) => entry) ?? scenes[0]
  const without = closureOf(first ? [first.id] : [], (id) => (id === sceneId ? [] : next(id)))
  const leading = closureOf([sceneId], predecessorsIn(scenes))
  return [...closureOf([sceneId], (id) => next(id).filter((to) => !(without.has(to) && leading.has(to))))]
}

/** Starts a new chapter at a scene, straight after its own. */
export function splitChapter(story: Story, sceneId: string, title: string, note = newId()): Command[] {
  const scene = story.find('graphScene', sceneId)
  if (!scene) throw new InkwardenError('invalid_change', 'That scene does not exist.')
  const chapter = story.note(scene.chapter)
  const scenes = scenesFrom(story, sceneId)
  if (scenes.length === compile(story).chapters.get(chapter.id)?.scenes.length)
    throw new InkwardenError(
      'invalid_change',
      `“${chapter.title}” begins at “${scene.title}”. Split it at a later scene.`,
    )
  const place = { parent: chapter.parent, before: story.sibling(chapter, 1)?.id }
  const release = chapter.release ?? story.releases.find(({ ships }) => ships === chapter.id)?.id
  return [
    { type: 'note.create', note, ...place, fields: { kind: 'chapter', title, ...(release && { release }) } },
    { type: 'scene.move', scenes, chapter: note },
  ]
}
