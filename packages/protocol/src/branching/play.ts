import type { Note } from '../records/index.js'
import { evaluate } from '../rules/expression-values.js'
import { variableKey, type Value } from '../rules/expression.js'
import { fits } from './compile.js'
import { exitsOf, type Exit, type Script, type ScriptScene } from './script.js'

/** Where play has stopped for the reader. */
export type Pause =
  | { at: 'line'; beat: string; text: string; speaker?: Note }
  | { at: 'choice'; choices: { edge: string; label: string }[] }
  | { at: 'ending' }
  | { at: 'stuck'; problem: string }

/** One moment of play. It is immutable, so stepping back is taking `previous`. */
export type Play = Pause & {
  scene: ScriptScene
  /** The index of the scene's next step. */
  next: number
  /** By variable id. Those of other chapters are there too, and mean nothing. */
  values: ReadonlyMap<string, Value>
  /** The ids of the sound assets met since the moment before. */
  sounds: readonly string[]
  /** The choice that led here from the moment before. */
  chose?: { edge: string; label: string }
  previous?: Play
}

/** Scenes in a row with nothing to show, after which play counts as going round in circles. */
const mostSilentScenes = 10_000

/** Runs from one pause to the next. */
class Stretch {
  readonly #script: Script
  readonly #values: Map<string, Value>
  readonly #sounds: string[] = []
  #scene: ScriptScene
  #next: number

  constructor(script: Script, { scene, next, values }: Pick<Play, 'scene' | 'next' | 'values'>) {
    this.#script = script
    this.#scene = script.scenes.get(scene.id) ?? scene
    this.#next = next
    this.#values = new Map(values)
  }

  /** `edge` is the reader's choice. */
  run(edge?: string): Play {
    const chosen = this.#scene.exits.find(({ id }) => id === edge)
    let pause = chosen && this.#follow(chosen)
    for (let scenes = 0; !pause && scenes < mostSilentScenes; scenes++)
      pause = this.#perform() ?? this.#leave()
    pause ??= { at: 'stuck', problem: `“${this.#scene.title}” leads round in a circle with nothing to show.` }
    return { ...pause, scene: this.#scene, next: this.#next, values: this.#values, sounds: this.#sounds }
  }

  readonly #valueOf = (name: string): Value => {
    const variable = this.#script.variables.get(variableKey(name))
    return variable ? (this.#values.get(variable.id) ?? variable.initial) : false
  }

  #perform(): Pause | undefined {
    for (let step = this.#scene.steps[this.#next]; step; step = this.#scene.steps[this.#next]) {
      if (step.kind === 'broken') return { at: 'stuck', problem: step.problem }
      this.#next++
      if (step.kind === 'say') return { at: 'line', beat: step.id, text: step.text, speaker: step.speaker }
      if (step.kind === 'sound') this.#sounds.push(step.sound.id)
      else this.#values.set(step.variable.id, evaluate(step.value, this.#valueOf))
    }
    return undefined
  }

  #leave(): Pause | undefined {
    const scene = this.#scene
    if (scene.ending) return { at: 'ending' }
    const problem = scene.exits.find((exit) => exit.problem)?.problem
    if (problem) return { at: 'stuck', problem }
    const isOpen = ({ condition }: Exit): boolean => !condition || evaluate(condition, this.#valueOf) === true
    const { diversions, choices, onward } = exitsOf(scene)
    const open = choices.filter(isOpen).map(({ id, label = '' }) => ({ edge: id, label }))
    const exit = diversions.find(isOpen) ?? (open.length === 0 ? onward : undefined)
    if (exit) return this.#follow(exit)
    return open.length > 0
      ? { at: 'choice', choices: open }
      : { at: 'stuck', problem: `“${scene.title}” has no way on, and is not an ending.` }
  }

  #follow({ to = '' }: Exit): Pause | undefined {
    const target = this.#script.scenes.get(to)
    if (!target) return { at: 'stuck', problem: `This way out of “${this.#scene.title}” leads nowhere.` }
    if (target.chapter !== this.#scene.chapter) {
      for (const { id, initial } of this.#script.chapters.get(target.chapter)?.variables ?? [])
        this.#values.set(id, initial)
    }
    this.#scene = target
    this.#next = 0
    return undefined
  }
}

/** The first moment from a scene, or from the story's start. Nothing, if there is no such scene. */
export function startPlay(script: Script, sceneId = script.start?.id): Play | undefined {
  const scene = script.scenes.get(sceneId ?? '')
  const values = new Map([...script.variables.values()].map(({ id, initial }) => [id, initial]))
  return scene && new Stretch(script, { scene, next: 0, values }).run()
}

/** The moment after a line, or after choosing an edge that is on offer. Otherwise the same moment. */
export function advance(script: Script, play: Play, edge?: string): Play {
  const chose = play.at === 'choice' ? play.choices.find((choice) => choice.edge === edge) : undefined
  if (play.at !== 'line' && !chose) return play
  return { ...new Stretch(script, play).run(chose?.edge), chose, previous: play }
}

/** The moment with a variable set by hand, and its ways on worked out again. A value that does not fit is ignored. */
export function withValue(script: Script, play: Play, name: string, value: Value): Play {
  const variable = script.variables.get(variableKey(name))
  if (!variable || !fits(variable, value)) return play
  const changed = { ...play, values: new Map(play.values).set(variable.id, value) }
  if (play.at === 'line' || play.at === 'ending') return changed
  return { ...new Stretch(script, changed).run(), chose: play.chose, previous: play.previous }
}

/** Every moment up to this one, oldest first. */
export function historyOf(play: Play): Play[] {
  const moments: Play[] = []
  for (let moment: Play | undefined = play; moment; moment = moment.previous) moments.push(moment)
  return moments.reverse()
}
