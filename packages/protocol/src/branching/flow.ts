import { evaluate } from '../rules/expression-values.js'
import { literalOf, variableKey, type Expression, type Value } from '../rules/expression.js'
import {
  exitsOf,
  type Script,
  type ScriptFinding,
  type ScriptRule,
  type ScriptScene,
  type Variable,
} from './script.js'

type Graph = Omit<Script, 'findings'>

/** The most combinations of values that are tried for one scene, which keeps the compiler linear. */
const mostTrials = 256

/** Some ids, and all that they lead to. */
export function closureOf(from: Iterable<string>, next: (id: string) => Iterable<string>): Set<string> {
  const found = new Set(from)
  for (const id of found) for (const each of next(id)) found.add(each)
  return found
}

/** The scenes that play can go to next, whatever the conditions. */
export function successorsOf(scene: ScriptScene | undefined): string[] {
  return !scene || scene.ending ? [] : scene.exits.flatMap(({ to }) => to ?? [])
}

/** For each scene, those that lead to it. */
export function predecessorsIn(scenes: Iterable<ScriptScene>): (id: string) => string[] {
  const leading = new Map<string, string[]>()
  for (const scene of scenes)
    for (const to of successorsOf(scene)) if (!leading.get(to)?.push(scene.id)) leading.set(to, [scene.id])
  return (id) => leading.get(id) ?? []
}

function leavesOf(node: Expression): Expression[] {
  if (node.is === 'operation') return [...leavesOf(node.left), ...leavesOf(node.right)]
  return 'operand' in node ? leavesOf(node.operand) : [node]
}

/** Values that stand for all that a variable can hold, as far as comparing it with these constants can tell. */
function trialsOf({ kind, choices = [], initial }: Variable, constants: readonly Value[]): Value[] {
  if (kind === 'boolean') return [false, true]
  if (kind === 'choice') return choices
  const alike = [initial, ...constants.filter((value) => typeof value === typeof initial)]
  return [
    ...new Set(
      alike.flatMap((value): Value[] =>
        typeof value === 'number' ? [value, value - 1, value + 1] : [value],
      ),
    ),
  ]
}

/** Values with which none of a scene's exits is open, if a few trials find any. */
function shutBy({ exits }: ScriptScene, { variables }: Graph): string | undefined {
  const conditions = exits.flatMap(({ condition }) => condition ?? [])
  if (conditions.length < exits.length) return undefined
  const leaves = conditions.flatMap(leavesOf)
  const constants = [...new Set(leaves.flatMap((leaf) => (leaf.is === 'value' ? leaf.value : [])))]
  const keys = new Set(leaves.flatMap((leaf) => (leaf.is === 'variable' ? variableKey(leaf.name) : [])))
  // A trial's number picks one value for each variable, as a number's digits would.
  const digits = new Map<string, { values: Value[]; weight: number }>()
  let trials = 1
  for (const key of [...keys].reverse()) {
    const values = trialsOf(variables.get(key) as Variable, constants)
    digits.set(key, { values, weight: trials })
    trials = Math.min(trials * values.length, mostTrials)
  }
  for (let trial = 0; trial < trials; trial++) {
    const valueOf = (name: string): Value => {
      const { values, weight } = digits.get(variableKey(name))!
      return values[Math.floor(trial / weight) % values.length] as Value
    }
    if (conditions.some((condition) => evaluate(condition, valueOf))) continue
    const values = [...keys].map((key) => `${variables.get(key)?.name} is ${literalOf(valueOf(key))}`)
    return values.length > 0 ? ` if ${values.join(' and ')}` : ''
  }
  return undefined
}

/** Unreachable scenes, dead ends and edges that are never followed. */
export function flowFindings(graph: Graph): ScriptFinding[] {
  const all = [...graph.scenes.values()]
  const ids = (chosen: (scene: ScriptScene) => boolean): string[] => all.filter(chosen).map(({ id }) => id)
  const next = (id: string): string[] => successorsOf(graph.scenes.get(id))
  const fromStart = closureOf(graph.start ? [graph.start.id] : [], next)
  const fromEntries = closureOf(
    ids(({ entry }) => entry),
    next,
  )
  // A scene with no way on has a finding of its own, which those that lead to it need not repeat.
  const finishing = closureOf(
    ids(({ id }) => next(id).length === 0),
    predecessorsIn(all),
  )

  const findings: ScriptFinding[] = []
  const [first] = graph.chapters.values()
  if (first && !graph.start) {
    const { id } = first.note
    const message = 'No scene is an entry point, so the story has no start.'
    findings.push({ level: 'error', rule: 'no-entry', message, record: id, chapter: id })
  }
  for (const { note, scenes } of graph.chapters.values()) {
    const isCutOff = !scenes.some(({ id }) => fromStart.has(id))
    for (const scene of scenes) {
      const warn = (rule: ScriptRule, message: string, record = scene.id): unknown =>
        findings.push({ level: 'warning', rule, message, record, scene: scene.id, chapter: note.id })
      const title = `“${scene.title}”`
      if (graph.start && !fromEntries.has(scene.id)) warn('unreachable', `${title} cannot be reached.`)
      else if (scene.entry && isCutOff)
        warn('unreachable', `Nothing leads from the start of the story to ${title} in “${note.title}”.`)
      if (scene.ending) {
        for (const { id } of scene.exits)
          warn('unused-edge', `${title} is an ending, so its edge is never followed.`, id)
        continue
      }
      const shut = scene.exits.length > 0 ? shutBy(scene, graph) : undefined
      if (scene.exits.length === 0)
        warn('dead-end', `${title} is a dead end: it has no edge, and is not an ending.`)
      else if (!finishing.has(scene.id)) warn('dead-end', `No ending can be reached from ${title}.`)
      else if (shut !== undefined) warn('dead-end', `${title} has no way on${shut}.`)
      const { onward } = exitsOf(scene)
      for (const exit of scene.exits) {
        if (exit !== onward && exit.label === undefined && !exit.condition && !exit.problem)
          warn(
            'unused-edge',
            `${title} has a second edge with no choice or condition, which is never followed.`,
            exit.id,
          )
      }
    }
  }
  return findings
}
