import { limits } from '../limits.js'
import { byOrder, type RecordOf, type Story } from '../records/index.js'
import { typeMistake, type ValueType } from '../rules/expression-types.js'
import { parseExpression, variableKey, type Expression, type Place, type Value } from '../rules/expression.js'
import { flowFindings } from './flow.js'
import type {
  Exit,
  Script,
  ScriptChapter,
  ScriptFinding,
  ScriptRule,
  ScriptScene,
  Step,
  Variable,
} from './script.js'

type Scene = RecordOf<'graphScene'>

const byName = (a: { name: string }, b: { name: string }): number => (a.name < b.name ? -1 : 1)

/** Whether a variable can hold a value. */
export function fits({ kind, choices }: ValueType, value: Value): boolean {
  if (kind === 'choice') return choices?.includes(value as string) ?? false
  if (kind === 'number') return Number.isInteger(value) && Math.abs(value as number) <= limits.variableNumber
  return typeof value === (kind === 'text' ? 'string' : kind)
}

/** What a variable starts as unless it says otherwise. */
export function firstValueOf({ kind, choices }: ValueType): Value {
  return { boolean: false, number: 0, text: '', choice: choices?.[0] ?? '' }[kind]
}

/** The variable that a name means in a chapter, or a sentence on why there is none. */
export function variableIn(
  story: Story,
  variables: Script['variables'],
  chapter: string,
  name: string,
): Variable | string {
  const variable = variables.get(variableKey(name))
  if (!variable) return `There is no variable “${name}”.`
  if (variable.chapter === undefined || variable.chapter === chapter) return variable
  return `“${variable.name}” belongs to the chapter “${story.note(variable.chapter).title}”.`
}

class Compiler {
  readonly findings: ScriptFinding[] = []
  readonly variables = new Map<string, Variable>()
  readonly #story: Story

  constructor(story: Story) {
    this.#story = story
    for (const record of story.all('variable').toSorted(byName)) this.#declare(record)
  }

  scene(scene: Scene): ScriptScene {
    const story = this.#story
    const beats = story.referringTo(scene.id, 'beat', 'scene').sort(byOrder)
    const edges = story.referringTo(scene.id, 'edge', 'from').sort(byOrder)
    const stored = story.records.get(scene.id) as Scene
    const away = (stored.cast ?? []).filter((id) => story.findNote(id)?.kind !== 'character')
    for (const id of away) this.#report(scene, scene.id, 'missing-cast', `${this.#absence(id)} is on stage.`)
    if (stored.backdrop && story.find('asset', stored.backdrop)?.kind !== 'image')
      this.#report(scene, scene.id, 'missing-asset', 'The backdrop is missing.')
    if (stored.music && story.find('asset', stored.music)?.kind !== 'sound')
      this.#report(scene, scene.id, 'missing-asset', 'The music is missing.')
    const steps = beats.map((beat) => this.#step(scene, beat))
    return { ...scene, beats, edges, steps, exits: edges.map((edge) => this.#exit(scene, edge)) }
  }

  /** Merging two sound changes can leave two of a name, or a first value of the wrong type. */
  #declare(record: RecordOf<'variable'>): void {
    const { id, name, chapter, initial = firstValueOf(record) } = record
    const report = (rule: ScriptRule, message: string): unknown =>
      this.findings.push({ level: 'error', rule, message, record: id, chapter })
    const sound = fits(record, initial)
    if (!sound) report('mistyped', `The variable “${name}” starts with a value that it cannot hold.`)
    if (this.variables.has(variableKey(name)))
      report('duplicate-variable', `Two variables are called “${name}”.`)
    else this.variables.set(variableKey(name), { ...record, initial: sound ? initial : firstValueOf(record) })
  }

  #report(scene: Scene, record: string, rule: ScriptRule, problem: string, place?: Place): string {
    const message = `In “${scene.title}”: ${problem}`
    this.findings.push({
      level: 'error',
      rule,
      message,
      record,
      scene: scene.id,
      chapter: scene.chapter,
      place,
    })
    return message
  }

  #absence(id: string | undefined): string {
    const note = this.#story.storedNote(id)
    if (!note) return 'Someone who is not in the cast'
    return `“${note.title}”, who is ${note.trashedWith ? 'in the trash' : 'not a character'},`
  }

  /** The expression, or the message of its error. */
  #expression(scene: Scene, record: string, source: string, wanted: ValueType): Expression | string {
    const parsed = parseExpression(source)
    let rule: ScriptRule = 'mistyped'
    const typeOf = (name: string): Variable | string => {
      const found = variableIn(this.#story, this.variables, scene.chapter, name)
      if (typeof found === 'string') rule = 'unknown-variable'
      return found
    }
    const mistake = 'message' in parsed ? parsed : typeMistake(parsed, wanted, typeOf)
    if (!mistake) return parsed as Expression
    const { message, ...place } = mistake
    return this.#report(scene, record, rule, `${message} (${source})`, place)
  }

  #step(scene: Scene, beat: RecordOf<'beat'>): Step {
    const { id, kind, text } = beat
    const broken = (rule: ScriptRule, problem: string): Step => ({
      id,
      kind: 'broken',
      problem: this.#report(scene, id, rule, problem),
    })
    if (kind === 'sound') {
      const sound = this.#story.find('asset', beat.sound)
      return sound?.kind === 'sound' ? { id, kind, sound } : broken('missing-asset', 'A sound is missing.')
    }
    if (kind === 'set' && beat.variable && beat.value) {
      const variable = variableIn(this.#story, this.variables, scene.chapter, beat.variable)
      if (typeof variable === 'string') return broken('unknown-variable', variable)
      const value = this.#expression(scene, id, beat.value, variable)
      return typeof value === 'string'
        ? { id, kind: 'broken', problem: value }
        : { id, kind, variable, value }
    }
    if (kind === 'set' || !text) return broken('incomplete-beat', 'A beat is incomplete.')
    if (kind === 'narration') return { id, kind: 'say', text }
    const speaker = this.#story.findNote(beat.speaker)
    if (speaker?.kind === 'character') return { id, kind: 'say', text, speaker }
    const stored = this.#story.records.get(id) as RecordOf<'beat'>
    return broken('missing-cast', `${this.#absence(stored.speaker)} has a line.`)
  }

  #exit(scene: Scene, { id, to, label, condition: source }: RecordOf<'edge'>): Exit {
    if (!to)
      this.#report(
        scene,
        id,
        'missing-target',
        `${label ? `The choice “${label}”` : 'An edge'} leads nowhere.`,
      )
    const condition = source && this.#expression(scene, id, source, { kind: 'boolean' })
    return typeof condition === 'string'
      ? { id, to, label, problem: condition }
      : { id, to, label, condition }
  }
}

const scripts = new WeakMap<Story, Script>()

/** Takes time in proportion to the story's size, once for each story. It never throws. */
export function compile(story: Story): Script {
  const known = scripts.get(story)
  if (known) return known
  const compiler = new Compiler(story)
  const { variables } = compiler
  const chapters = new Map<string, ScriptChapter>()
  for (const { note } of story.binder) {
    const scenes = story.referringTo(note.id, 'graphScene', 'chapter').sort(byOrder)
    if (scenes.length === 0) continue
    chapters.set(note.id, {
      note,
      scenes: scenes.map((scene) => compiler.scene(scene)),
      variables: story
        .referringTo(note.id, 'variable')
        .sort(byName)
        .flatMap(({ name }) => variables.get(variableKey(name)) ?? []),
    })
  }
  const all = [...chapters.values()].flatMap(({ scenes }) => scenes)
  const graph = {
    chapters,
    variables,
    scenes: new Map(all.map((scene) => [scene.id, scene])),
    start: all.find(({ entry }) => entry),
  }
  const script = { ...graph, findings: [...compiler.findings, ...flowFindings(graph)] }
  scripts.set(story, script)
  return script
}
