import { InkwardenError } from '@inkwarden/protocol/run'

const patienceMilliseconds = 10_000

/** The notes in this tab that hold typing which the server has not yet answered for. */
const unsaved = new Set<object>()
const waiting = new Set<() => void>()

export function reportSaving(note: object, saving: boolean): void {
  if (saving) unsaved.add(note)
  else unsaved.delete(note)
  if (unsaved.size === 0) waiting.forEach((wake) => wake())
}

/**
 * Resolves once everything typed in this tab is committed, or has been refused and set aside.
 * Rejects with `server_unreachable` if that takes ten seconds.
 */
export function whenSaved(): Promise<void> {
  if (unsaved.size === 0) return Promise.resolve()
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      waiting.delete(wake)
      reject(new InkwardenError('server_unreachable', 'Your latest typing has not reached the server yet.'))
    }, patienceMilliseconds)
    function wake() {
      clearTimeout(timer)
      waiting.delete(wake)
      resolve()
    }
    waiting.add(wake)
  })
}
