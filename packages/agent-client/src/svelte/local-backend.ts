import { InkwardenError, type Message } from '@inkwarden/protocol/run'
import { runAgent, type RunOptions } from '../loop/run-agent.js'
import type { ChatBackend, RunRecord, Started } from './backend.js'

/** As for `runAgent`, without what the chat supplies. `messages` is what was said before the first turn. */
export type AgentOptions = Omit<RunOptions, 'prompt' | 'signal' | 'onEvent'>

/** Runs every turn in this page and keeps the conversation in memory. */
export class LocalBackend implements ChatBackend {
  readonly #options: () => AgentOptions
  readonly #runs = new Map<string, RunRecord>()
  #messages: readonly Message[] | undefined

  /** `options` is called each time a run starts or resumes. */
  constructor(options: () => AgentOptions) {
    this.#options = options
  }

  async start(message: string): Promise<Started<RunRecord>> {
    if (!message.trim()) throw new InkwardenError('bad_request', 'The message is empty.')
    const options = this.#options()
    const run: RunRecord = {
      id: String(this.#runs.size + 1),
      message,
      state: 'running',
      events: [],
      length: 0,
    }
    this.#runs.set(run.id, run)
    return this.#withLoop(run, { ...options, prompt: message })
  }

  async resume({ id }: RunRecord): Promise<Started<RunRecord>> {
    if (id !== String(this.#runs.size))
      throw new InkwardenError('run_over', 'Only the latest turn can go on.')
    return this.#withLoop(this.#find(id), this.#options())
  }

  async read(id: string, after: number): Promise<RunRecord> {
    const run = this.#find(id)
    return { ...run, events: run.events.slice(after) }
  }

  #find(id: string): RunRecord {
    const run = this.#runs.get(id)
    if (!run) throw new InkwardenError('not_found', `This chat has no run ${id}.`)
    return run
  }

  #withLoop(run: RunRecord, options: RunOptions): Started<RunRecord> {
    return {
      run: { ...run, events: [...run.events] },
      loop: async ({ signal, onEvent }) => {
        const { outcome, error, messages } = await runAgent({
          ...options,
          messages: this.#messages ?? options.messages,
          signal,
          onEvent(event) {
            run.length = run.events.push(event)
            onEvent(event)
          },
        })
        run.state = outcome
        run.error = error
        this.#messages = messages
      },
    }
  }
}
