import type { ErrorBody, RunEvent } from '@inkwarden/protocol/run'
import type { ChatBackend, Loop, RunRecord, TurnState } from './backend.js'
import { Transcript } from './transcript.svelte.js'

type Ending = Extract<RunEvent, { type: 'finish' }>

/** One message and the run that answers it, whether its loop is in this page or elsewhere. */
export class Turn<Run extends RunRecord = RunRecord> {
  readonly id: string
  readonly message: string
  /** The backend's latest record. It stands still while the loop is in this page. */
  run: Run
  transcript = $state.raw(new Transcript())
  state = $state<TurnState>('running')
  error = $state.raw<ErrorBody>()

  readonly #backend: Pick<ChatBackend<Run>, 'read' | 'stop'>
  /** How many of the backend's events `transcript` holds. A backend may merge deltas, so a loop here resets it. */
  #seen = 0
  /** Set while the loop is in this page. */
  #control = $state.raw<AbortController>()
  #driven: Promise<unknown> = Promise.resolve()
  #reading: Promise<unknown> = Promise.resolve()
  #nextRead: Promise<void> | undefined

  constructor(run: Run, backend: Pick<ChatBackend<Run>, 'read' | 'stop'>) {
    this.id = run.id
    this.message = run.message
    this.run = $state.raw(run)
    this.#backend = backend
    this.take(run)
  }

  /** Whether its loop is running in this page. */
  get local(): boolean {
    return this.#control !== undefined
  }

  /** Takes in a record from the backend, unless this turn already knows better. */
  take(run: Run): void {
    const first = run.length - run.events.length
    if (this.local || run.length < this.#seen) return
    if (first <= this.#seen) {
      if (this.#seen === 0) this.transcript = new Transcript()
      for (const event of run.events.slice(this.#seen - first)) this.transcript.add(event)
      this.#seen = run.length
    }
    this.run = run
    this.state = run.state
    this.error = run.error
  }

  /** Resolves after a read that began after this call. Callers that come while one waits share it. */
  refresh(): Promise<void> {
    if (this.#nextRead) return this.#nextRead
    const read = this.#reading.then(async () => {
      this.#nextRead = undefined
      if (!this.local) this.take(await this.#backend.read(this.id, this.#seen))
    })
    this.#reading = read.catch(() => {})
    return (this.#nextRead = read)
  }

  /** Runs a loop here to its end, then reads what the backend made of it. */
  drive(loop: Loop, control: AbortController): Promise<void> {
    const driven = this.#drive(loop, control)
    this.#driven = driven.catch(() => {})
    return driven
  }

  /** Resolves once the run has stopped. */
  async stop(): Promise<void> {
    if (this.#control) {
      this.#control.abort()
      await this.#driven
    } else {
      await this.#backend.stop?.(this.id)
      await this.refresh()
    }
  }

  async #drive(loop: Loop, control: AbortController): Promise<void> {
    let ending: Ending | undefined
    const onEvent = (event: RunEvent): void => {
      if (event.type === 'finish') ending = event
      this.transcript.add(event)
    }
    this.#control = control
    this.state = 'running'
    this.error = undefined
    this.transcript.endReply()
    let run: Run | undefined
    try {
      await loop({ signal: control.signal, onEvent })
      run = await this.#backend.read(this.id, 0)
    } finally {
      this.#control = undefined
      this.#seen = 0
      this.state = ending?.outcome ?? 'interrupted'
      this.error = ending?.error
      if (run) this.take(run)
    }
  }
}
