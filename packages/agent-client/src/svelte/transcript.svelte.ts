import type { Activity, RunEvent, ToolCall, ToolResult, Usage } from '@inkwarden/protocol/run'
import type {} from 'svelte'

/** Words from the model. A token changes `text` and nothing else, so only its readers run again. */
export class Prose {
  readonly type: 'text' | 'reasoning'
  text = $state('')

  constructor(type: Prose['type']) {
    this.type = type
  }
}

/** One tool call, and its result once there is one. */
export class Step {
  readonly type = 'step'
  readonly call: ToolCall
  result = $state.raw<ToolResult>()

  constructor(call: ToolCall) {
    this.call = call
  }
}

export type Part = Prose | Step

/** A run's events, folded into what a person sees. */
export class Transcript {
  readonly parts = $state<Part[]>([])
  activity = $state<Activity>()
  usage = $state.raw<Usage>({ input: 0, output: 0 })

  /** The parts of the reply in progress. */
  #open: Partial<Record<Prose['type'], Prose>> = {}
  #steps: Record<string, Step | undefined> = Object.create(null)

  add(event: RunEvent): void {
    switch (event.type) {
      case 'activity':
        this.activity = event.activity
        break
      case 'text':
      case 'reasoning':
        this.#prose(event.type).text += event.text
        break
      case 'retract':
        this.#retract()
        break
      case 'reply':
        if (event.message.text.trim()) this.#prose('text').text = event.message.text
        else this.#retract()
        this.endReply()
        for (const call of event.message.calls) this.parts.push((this.#steps[call.id] = new Step(call)))
        this.usage = {
          input: this.usage.input + event.usage.input,
          output: this.usage.output + event.usage.output,
        }
        break
      case 'result': {
        const step = this.#steps[event.result.callId]
        if (step) step.result = event.result
        break
      }
      case 'finish':
        this.activity = undefined
        this.endReply()
    }
  }

  /** Keeps what was streamed so far. Later words begin a new part. */
  endReply(): void {
    this.#open = {}
  }

  #prose(type: Prose['type']): Prose {
    let prose = this.#open[type]
    if (!prose) this.parts.push((prose = this.#open[type] = new Prose(type)))
    return prose
  }

  #retract(): void {
    if (this.#open.text) this.parts.splice(this.parts.lastIndexOf(this.#open.text), 1)
    this.#open.text = undefined
  }
}
