import { InkwardenError, type ErrorBody } from '@inkwarden/protocol/run'
import type { ChatBackend, RunRecord, Started } from './backend.js'
import { Turn } from './turn.svelte.js'

/**
 * A conversation as reactive state. Making one does no I/O and shares nothing, so it is safe during server rendering.
 * It holds no effects, and a run goes on when the component that showed it is gone.
 */
export class Chat<Run extends RunRecord = RunRecord, Options = void> {
  /** Oldest first. */
  turns = $state.raw<Turn<Run>[]>([])
  /** A message that the backend has not yet accepted. */
  pending = $state<string>()
  /** Why the last `send`, `resume` or `stop` failed. A run's own failure is on its turn. */
  error = $state.raw<ErrorBody>()

  readonly #backend: ChatBackend<Run, Options>
  #starting = $state.raw<AbortController>()
  #started: Promise<unknown> = Promise.resolve()

  constructor(backend: ChatBackend<Run, Options>) {
    this.#backend = backend
  }

  /** A run is starting or running. */
  get busy(): boolean {
    return this.#starting !== undefined || this.turns.some((turn) => turn.state === 'running')
  }

  /**
   * Resolves to the new turn as soon as its run has begun. Resolves to `undefined`, with no turn added, when the chat
   * is busy, when it is stopped first, or when the backend refuses: keep the message in the box then.
   */
  async send(message: string, options: Options): Promise<Turn<Run> | undefined> {
    if (this.busy) return undefined
    this.pending = message
    return this.#begin((signal) => this.#backend.start(message, options, signal))
  }

  /** Goes on with a run that ended early, where the backend allows that. Resolves as `send` does. */
  async resume(turn: Turn<Run>): Promise<Turn<Run> | undefined> {
    if (this.busy) return undefined
    return this.#begin((signal) => this.#backend.resume(turn.run, signal))
  }

  async stop(): Promise<void> {
    this.#starting?.abort()
    const running = this.turns.filter((turn) => turn.state === 'running')
    await Promise.all(running.map((turn) => turn.stop())).catch((cause) => this.#fail(cause))
  }

  /** Shows stored runs, oldest first, each with its whole transcript. Those already shown are brought up to date. */
  load(runs: Run[]): void {
    for (const run of runs) this.#admit(run)
  }

  /** Reads a run's news from the backend, adding its turn if it is new. Rejects if the backend does. */
  async refresh(id: string): Promise<void> {
    await this.#started
    const turn = this.turns.find((turn) => turn.id === id)
    if (turn) await turn.refresh()
    else this.#admit(await this.#backend.read(id, 0))
  }

  #admit(run: Run): Turn<Run> {
    const known = this.turns.find((turn) => turn.id === run.id)
    known?.take(run)
    if (known) return known
    const turn = new Turn(run, this.#backend)
    this.turns = [...this.turns, turn]
    return turn
  }

  #begin(request: (signal: AbortSignal) => Promise<Started<Run>>): Promise<Turn<Run> | undefined> {
    const control = (this.#starting = new AbortController())
    this.error = undefined
    const begin = async (): Promise<Turn<Run> | undefined> => {
      try {
        const { run, loop } = await request(control.signal)
        const turn = this.#admit(run)
        // Stop may have come while the backend was accepting the run. A loop sees that in its signal.
        if (loop) turn.drive(loop, control).catch((cause) => turn.error ?? this.#fail(cause))
        else if (control.signal.aborted) turn.stop().catch((cause) => this.#fail(cause))
        return turn
      } catch (cause) {
        if (!control.signal.aborted) this.#fail(cause)
        return undefined
      } finally {
        this.#starting = this.pending = undefined
      }
    }
    return (this.#started = begin())
  }

  #fail(cause: unknown): void {
    const message = cause instanceof Error ? cause.message : String(cause)
    this.error = (cause instanceof InkwardenError ? cause : new InkwardenError('internal', message)).toJSON()
  }
}
