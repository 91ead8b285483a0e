/** Why a model needs guided turns: it has no tool calling, it failed Test's call, or it is under 3.5B parameters. */
export type GuidedCause = 'no-tools' | 'failed-call' | 'small'

/** One line of a model's test. */
export interface ModelCheck {
  name: 'answer' | 'fast-answer' | 'tool-call' | 'context'
  result: 'passed' | 'warning' | 'failed'
  /** What was found, as a sentence. */
  text: string
  remedy?: string
}

export interface ModelTest {
  checks: ModelCheck[]
  /** Whether the model needs guided turns, and why. */
  guided: GuidedCause | false
}
