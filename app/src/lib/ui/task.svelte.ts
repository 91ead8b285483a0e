import type { ErrorBody } from '@inkwarden/protocol/run'
import { errorBody } from '../api'

/** The progress and failure of something that a form or a button does. */
export class Task {
  error: ErrorBody | undefined = $state.raw()
  busy = $state(false)

  /** Never rejects: resolves to whether the work succeeded. */
  async run(work: () => Promise<unknown>): Promise<boolean> {
    this.busy = true
    this.error = undefined
    try {
      await work()
      return true
    } catch (error) {
      this.error = errorBody(error)
      return false
    } finally {
      this.busy = false
    }
  }
}
