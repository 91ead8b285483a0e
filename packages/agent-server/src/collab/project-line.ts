import type { ProjectSignal, Typed } from '@inkwarden/protocol'
import { canEdit } from '@inkwarden/protocol/rules'
import type { BusMessage } from '../db/bus.js'
import { Line, type Visitor } from './line.js'
import { Throttle } from './throttle.js'

const signalMilliseconds = 50
const wordCountMilliseconds = 500

/** Tells a tab what to fetch again. Of several signals about one thing, only the latest is sent. */
export class ProjectLine extends Line {
  readonly #signals = new Throttle<string, ProjectSignal | 'revision'>(signalMilliseconds, (signals) => {
    for (const signal of signals) {
      if (signal === 'revision') this.#tellRevision()
      else this.send(JSON.stringify(signal))
    }
  })
  readonly #wordCounts = new Throttle<null, null>(wordCountMilliseconds, () => this.#tellRevision())
  #accessDue = true
  #revision = -1
  #told = -1
  /** What has changed since the last signal, for as long as that is only text. */
  #typed: Typed | undefined

  protected override accessChanged(): void {
    this.#accessDue = true
    super.accessChanged()
  }

  protected admit({ revision }: Visitor): void {
    if (this.#accessDue) this.#signals.put('access', { type: 'access' })
    this.#accessDue = false
    this.#advance(revision)
  }

  protected notice(message: BusMessage): void {
    // As a step, so that nothing is told to someone who has yet to be admitted.
    if (message.type === 'commit') this.step(() => this.#advance(message.revision, message.words))
    if (message.type === 'job') {
      const { userId, jobId } = message
      this.step(() => {
        const { visitor } = this
        if (visitor && canEdit(visitor.role) && (!userId || userId === visitor.userId))
          this.#signals.put(jobId ?? 'job', { type: 'job', jobId })
      })
    }
    if (message.type === 'run') {
      const { userId, chatId, runId, streaming } = message
      this.step(() => {
        if (userId === this.visitor?.userId)
          this.#signals.put(`${runId} ${streaming}`, { type: 'run', chatId, runId, streaming })
      })
    }
  }

  protected release(): void {
    this.#signals.stop()
    this.#wordCounts.stop()
  }

  #advance(revision: number, words?: Typed['words']): void {
    if (revision <= this.#revision) return
    if (this.#typed && words && revision === this.#revision + 1) Object.assign(this.#typed.words, words)
    else this.#typed = undefined
    this.#revision = revision
    if (this.#typed) this.#wordCounts.put(null, null)
    else this.#signals.put('revision', 'revision')
  }

  #tellRevision(): void {
    const revision = this.#revision
    if (revision === this.#told) return
    this.send(JSON.stringify({ type: 'revision', revision, typed: this.#typed } satisfies ProjectSignal))
    this.#told = revision
    this.#typed = { after: revision, words: {} }
  }
}
