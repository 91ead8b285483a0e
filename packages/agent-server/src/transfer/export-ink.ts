import {
  compile,
  exitsOf,
  limits,
  type Exit,
  type Script,
  type ScriptScene,
  type Step,
  type Story,
} from '@inkwarden/protocol'
import { variableKey, type Arithmetic, type Expression, type Value } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import { counted } from '../story/counted.js'
import { labelOf } from '../story/describe.js'
import { fold } from '../story/search.js'

const most = limits.variableNumber

/**
 * ink's engines disagree on overflow, on rounding a negative quotient and on dividing by zero. These functions give
 * our own results in all of them: they divide only positive numbers, and stay within 32 bits.
 */
const arithmetic = `=== function bounded(n) ===
~ return MAX(-${most}, MIN(${most}, n))

=== function size_of(n) ===
~ return MAX(n, 0 - n)

=== function signed(n, a, b) ===
{ (a < 0) != (b < 0):
  ~ return 0 - n
}
~ return n

=== function times(a, b) ===
{ b == 0:
  ~ return 0
}
{ size_of(a) > ${most} / size_of(b):
  ~ return signed(${most}, a, b)
}
~ return a * b

=== function quotient(a, b) ===
{ b == 0:
  ~ return 0
}
~ return signed(size_of(a) / size_of(b), a, b)

=== function remainder(a, b) ===
{ b == 0:
  ~ return 0
}
~ return a - quotient(a, b) * b`

const functions: Partial<Record<Arithmetic, string>> = { '*': 'times', '/': 'quotient', '%': 'remainder' }

/** A comment is cut out before escapes are read, so the backslash goes between its two opening characters. */
const escaped = (text: string): string => text.replace(/[\\{}|#~[\]]|<(?=[>-])|-(?=>)|(?<=\/)[/*]/g, '\\$&')

/** Text that stays text wherever a line, a choice or a tag has it. */
const inkText = (text: string): string =>
  escaped(text.replace(/[ \t\r\n]+/g, ' ')).replace(
    /^(?:[*+=(-]|VAR|CONST|LIST|INCLUDE|EXTERNAL|TODO)/,
    '\\$&',
  )

const inkValue = (value: Value): string =>
  typeof value === 'string' ? `"${escaped(value).replaceAll('"', '\\"')}"` : String(value)

class InkWriter {
  readonly #story: Story
  readonly #script: Script
  readonly #names = new Map<string, string>()
  readonly #uses = new Map<string, number>()
  #calculates = false

  constructor(story: Story) {
    this.#story = story
    this.#script = compile(story)
  }

  whole(title: string, start: ScriptScene): string {
    const { variables, chapters } = this.#script
    const head = [
      `# title: ${inkText(title)}`,
      ...[...variables.values()].map(
        ({ name, initial }) => `VAR ${this.#variable(name)} = ${inkValue(initial)}`,
      ),
      `-> ${this.#knot(start.id)}`,
    ]
    const knots = [...chapters.values()].flatMap(({ scenes }) => scenes.map((scene) => this.#scene(scene)))
    return `${[head.join('\n'), ...knots, ...(this.#calculates ? [arithmetic] : [])].join('\n\n')}\n`
  }

  /** ink takes few scripts in a name, and reserves words, so a name is ASCII and has a prefix. */
  #name(key: string, prefix: string, words: string): string {
    let name = this.#names.get(key)
    if (name) return name
    const stem = [prefix, ...(fold(words).match(/[a-z0-9]+/g) ?? [])].join('_')
    const earlier = this.#uses.get(stem) ?? 0
    this.#uses.set(stem, earlier + 1)
    this.#names.set(key, (name = earlier > 0 ? `${stem}__${earlier + 1}` : stem))
    return name
  }

  #knot(sceneId: string): string {
    return this.#name(`scene ${sceneId}`, 'scene', labelOf(this.#story, sceneId))
  }

  #variable(name: string): string {
    return this.#name(`variable ${variableKey(name)}`, 'v', name)
  }

  #expression(node: Expression): string {
    switch (node.is) {
      case 'value':
        return inkValue(node.value)
      case 'variable':
        return this.#variable(node.name)
      case 'not':
        return `(not ${this.#expression(node.operand)})`
      case 'negative':
        return `(0 - ${this.#expression(node.operand)})`
    }
    const { operator } = node
    const [left, right] = [this.#expression(node.left), this.#expression(node.right)]
    const call = functions[operator as Arithmetic]
    const adds = operator === '+' || operator === '-'
    this.#calculates ||= adds || call !== undefined
    return call ? `${call}(${left}, ${right})` : `${adds ? 'bounded' : ''}(${left} ${operator} ${right})`
  }

  #step(step: Step): string[] {
    if (step.kind === 'set')
      return [`~ ${this.#variable(step.variable.name)} = ${this.#expression(step.value)}`]
    if (step.kind === 'sound') return [`# sound: ${inkText(step.sound.name)}`]
    return step.kind === 'say'
      ? [inkText(step.speaker ? `${step.speaker.title}: ${step.text}` : step.text)]
      : []
  }

  /** Entering a chapter starts its variables afresh. */
  #follow(from: ScriptScene, exit: Exit | undefined): string[] {
    const to = this.#script.scenes.get(exit?.to ?? '')
    if (!to) return ['-> END']
    const fresh = to.chapter === from.chapter ? [] : (this.#script.chapters.get(to.chapter)?.variables ?? [])
    return [
      ...fresh.map(({ name, initial }) => `~ ${this.#variable(name)} = ${inkValue(initial)}`),
      `-> ${this.#knot(to.id)}`,
    ]
  }

  #exits(scene: ScriptScene): string[] {
    if (scene.ending) return [`# ending: ${inkText(scene.title)}`, '-> END']
    const { diversions, choices, onward } = exitsOf(scene)
    const under = (exit: Exit | undefined): string[] => this.#follow(scene, exit).map((line) => `  ${line}`)
    const fallback = choices.every(({ condition }) => condition) ? ['+ ->', ...under(onward)] : []
    return [
      ...diversions.flatMap((exit) => [
        `{ ${this.#expression(exit.condition as Expression)}:`,
        ...under(exit),
        '}',
      ]),
      ...choices.flatMap((exit) => [
        `+ ${exit.condition ? `{${this.#expression(exit.condition)}} ` : ''}[${inkText(exit.label ?? '')}]`,
        ...under(exit),
      ]),
      ...(choices.length > 0 ? fallback : this.#follow(scene, onward)),
    ]
  }

  #scene(scene: ScriptScene): string {
    const { chapter, backdrop, music, cast = [] } = scene
    const staging = {
      chapter: [scene.entry ? chapter : undefined],
      backdrop: [backdrop],
      music: [music],
      cast,
    }
    const tags = Object.entries(staging).flatMap(([tag, ids]) =>
      ids.flatMap((id) => (id ? `# ${tag}: ${inkText(labelOf(this.#story, id))}` : [])),
    )
    const steps = scene.steps.flatMap((step) => this.#step(step))
    return [`=== ${this.#knot(scene.id)} ===`, ...tags, ...steps, ...this.#exits(scene)].join('\n')
  }
}

/** The branching story as one ink file, which plays as it does here. Throws if it has errors. */
export function exportInk(story: Story, title: string): string {
  const { start, findings } = compile(story)
  const errors = findings.filter(({ level }) => level === 'error')
  if (errors[0]) {
    throw new InkwardenError(
      'invalid_change',
      `The story has ${counted(errors.length, 'error')}. ${errors[0].message}`,
      {
        remedy: 'Correct what is marked on the graph, then export again.',
      },
    )
  }
  if (!start) {
    throw new InkwardenError(
      'bad_request',
      'This project has no branching story, so there is nothing to write as ink.',
      {
        remedy: 'Add scenes to a chapter’s graph, or choose another format.',
      },
    )
  }
  return new InkWriter(story).whole(title, start)
}
