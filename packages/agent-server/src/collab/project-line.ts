import type { ProjectSignal } from '@inkwarden/protocol'
import { canEdit } from '@inkwarden/protocol/rules'
import type { BusMessage } from '../db/bus.js'
import { Line, type Visitor } from './line.js'
import { Throttle } from './throttle.js'

const signalMilliseconds = 50

/** Tells a tab what to fetch again. Of several signals about one thing, only the latest is sent. */
export class ProjectLine extends Line {
  readonly #signals = new Throttle<string, ProjectSignal>(signalMilliseconds, (signal) =>
    this.send(JSON.stringify(signal)),
  )
  #accessDue = true
  #revision = -1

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
    if (message.type === 'commit') this.step(() => this.#advance(message.revision))
    if (message.type === 'job') {
      const { userId, jobId } = message
      this.step(() => {
        const { visitor } = this
        if (visitor && canEdit(visitor.role) && (!userId || userId === visitor.userId))
          this.#signals.put(jobId ?? 'job', { type: 'job', jobId })
      })
    }
    if (message.type === 'run') {
      const { userId, chatId, runId } = message
      this.step(() => {
        if (userId === this.visitor?.userId) this.#signals.put(runId, { type: 'run', chatId, runId })
      })
    }
  }

  protected release(): void {
    this.#signals.stop()
  }

  #advance(revision: number): void {
    if (revision <= this.#revision) return
    this.#revision = revision
    this.#signals.put('revision', { type: 'revision', revision })
  }
}
