import {
  compile,
  expressionMistake,
  limits,
  type Note,
  type RecordOf,
  type Story,
  type Variable,
} from '@inkwarden/protocol'
import { parseExpression, variableKey, type Mistake } from '@inkwarden/protocol/rules'
import { plain } from '../../plain-text'
import { count } from '../../wording'

type Bare<Stored> = Omit<Stored, 'origin' | 'trusted'>
export type Beat = Bare<RecordOf<'beat'>>
export type Edge = Bare<RecordOf<'edge'>>
/** What a scene is made of, saved or not. */
export type Part = Beat | Edge
export type PartOf<Type extends Part['type']> = Extract<Part, { type: Type }>

export const sceneOf = (part: Part): string => (part.type === 'beat' ? part.scene : part.from)
export const isSpoken = (beat: Beat): boolean => beat.kind === 'narration' || beat.kind === 'line'

/** Whether nothing has been put in it. */
export function isBlank(part: Part): boolean {
  const content =
    part.type === 'beat'
      ? [part.text, part.variable, part.value, part.sound]
      : [part.label, part.to, part.condition]
  return !content.some((value) => value?.trim())
}

/** The field that holds its prose. */
export const wordsField = (part: Part): string => (part.type === 'beat' ? 'text' : 'label')
export const wordsOf = (part: Part): string | undefined => (part.type === 'beat' ? part.text : part.label)

export const sourceOf = (part: Part): string => (part.type === 'beat' ? part.value : part.condition) ?? ''

/** Whether its expression cannot be read at all. One that only has a wrong name or type is saved, and is a finding. */
export function isGarbled(part: Part): boolean {
  return sourceOf(part).trim() !== '' && 'message' in parseExpression(sourceOf(part))
}

/** What is wrong with an edge's condition or a beat's value. */
export function mistakeIn(story: Story, part: Part): Mistake | undefined {
  const { scenes, variables } = compile(story)
  const chapter = scenes.get(sceneOf(part))?.chapter
  const wanted = part.type === 'beat' ? variables.get(variableKey(part.variable ?? '')) : undefined
  if (!chapter || !sourceOf(part).trim() || (part.type === 'beat' && !wanted && !isGarbled(part)))
    return undefined
  return expressionMistake(story, chapter, sourceOf(part), wanted)
}

/** The variables that a scene's expressions can use. */
export function variablesFor(story: Story, scene: string): Variable[] {
  const { scenes, variables } = compile(story)
  return [...variables.values()].filter(({ chapter }) => !chapter || chapter === scenes.get(scene)?.chapter)
}

/** What a beat needs before it can be saved, besides a sound expression. */
export function lackOf(beat: Beat): string | undefined {
  const { kind, variable, value, sound, text = '' } = beat
  if (kind === 'sound') return sound ? undefined : 'Choose a sound.'
  if (kind === 'set') return !variable ? 'Choose a variable.' : value?.trim() ? undefined : 'Give it a value.'
  if (text.length > limits.beatCharacters)
    return `A beat holds ${count(limits.beatCharacters, 'character')}. Press Enter to split it.`
  return text.trim() ? undefined : 'Write something.'
}

/** The fields of a part that would be refused as they stand. */
export function heldFields(part: Part): string[] {
  if (part.type === 'edge') return isGarbled(part) ? ['condition'] : []
  return lackOf(part) || isGarbled(part) ? ['kind', 'text', 'speaker', 'variable', 'value', 'sound'] : []
}

export function castOf(story: Story): Note[] {
  return story.binder.flatMap(({ note }) => (note.kind === 'character' ? note : []))
}

/** “Mara: Who is there?” as a line, if just one of the cast goes by that name. Anything else is narration. */
export function spokenAs(story: Story, text: string): Pick<Beat, 'kind' | 'speaker' | 'text'> {
  const [opening = '', name = ''] = /^([^:：]+)(?::\s|：)/.exec(text) ?? []
  const wanted = plain(name.trim())
  const [speaker, another] = wanted
    ? castOf(story).filter(({ title, aliases }) => [title, ...aliases].map(plain).includes(wanted))
    : []
  return speaker && !another
    ? { kind: 'line', speaker: speaker.id, text: text.slice(opening.length) }
    : { kind: 'narration', speaker: undefined, text }
}
