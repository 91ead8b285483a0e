import type { Note, RecordOf } from '../records/index.js'
import type { Expression, Place, Value } from '../rules/expression.js'

export type ScriptRule =
  | 'unknown-variable'
  | 'mistyped'
  | 'duplicate-variable'
  | 'missing-target'
  | 'missing-cast'
  | 'missing-asset'
  | 'incomplete-beat'
  | 'no-entry'
  | 'unreachable'
  | 'dead-end'
  | 'unused-edge'

export interface ScriptFinding {
  /** An error stops play where it is met, and stops export. */
  level: 'error' | 'warning'
  rule: ScriptRule
  /** A sentence or two that name the scene. */
  message: string
  /** The beat, edge, scene, variable or chapter that it is about. */
  record: string
  scene?: string
  chapter?: string
  /** In the edge's condition or the beat's value. */
  place?: Place
}

export type Variable = RecordOf<'variable'> & { initial: Value }

/** A beat, ready to play. A `broken` one has an error. */
export type Step = { id: string } & (
  | { kind: 'say'; text: string; speaker?: Note }
  | { kind: 'set'; variable: Variable; value: Expression }
  | { kind: 'sound'; sound: RecordOf<'asset'> }
  | { kind: 'broken'; problem: string }
)

/** An edge, ready to play. */
export interface Exit {
  id: string
  to?: string
  label?: string
  condition?: Expression
  /** Why its condition cannot be worked out. */
  problem?: string
}

export type ScriptScene = RecordOf<'graphScene'> & {
  /** In order. */
  beats: readonly RecordOf<'beat'>[]
  edges: readonly RecordOf<'edge'>[]
  /** One for each beat, and one for each edge. */
  steps: readonly Step[]
  exits: readonly Exit[]
}

export interface ScriptChapter {
  note: Note
  /** In order. */
  scenes: readonly ScriptScene[]
  variables: readonly Variable[]
}

/** A compiled story. It is whole even if it has errors. */
export interface Script {
  /** The chapters that have scenes, by id, in reading order. */
  chapters: ReadonlyMap<string, ScriptChapter>
  scenes: ReadonlyMap<string, ScriptScene>
  /** By `variableKey` of the name, in alphabetical order. */
  variables: ReadonlyMap<string, Variable>
  start: ScriptScene | undefined
  /** Errors first, then in reading order. */
  findings: readonly ScriptFinding[]
}

/**
 * A scene's exits in the three groups that are tried in turn: the first `diversion` whose condition holds is
 * followed, else the open `choices` are offered, else play goes `onward`.
 */
export function exitsOf({ exits }: ScriptScene): { diversions: Exit[]; choices: Exit[]; onward?: Exit } {
  const unlabelled = exits.filter(({ label }) => label === undefined)
  const isConditional = (exit: Exit): boolean => Boolean(exit.condition ?? exit.problem)
  return {
    diversions: unlabelled.filter(isConditional),
    choices: exits.filter(({ label }) => label !== undefined),
    onward: unlabelled.find((exit) => !isConditional(exit)),
  }
}
