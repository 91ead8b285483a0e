import { createContext, Script } from 'node:vm'
import { InkwardenError } from '@inkwarden/protocol/run'
import * as Y from 'yjs'

/*
 * Yjs takes quadratic time over updates that no editor makes, such as thousands of insertions that all claim one
 * place. They cannot be told apart without doing the work, so the work is timed. `vm` is only the clock here: it
 * is the one way to end a synchronous call. Starting it costs more than a keystroke, which is too small to matter.
 */
const untimedBytes = 2_000
const longestMilliseconds = 5_000
const clock = { script: new Script('work()'), context: createContext({ work: undefined }) }

function timed(work: () => void): void {
  clock.context.work = work
  try {
    clock.script.runInContext(clock.context, { timeout: longestMilliseconds })
  } finally {
    clock.context.work = undefined
  }
}

/** Applies an editor's updates, and says whether they changed anything. If it throws, the document is unusable. */
export function applyTyping(doc: Y.Doc, updates: readonly Uint8Array[]): boolean {
  let changed = false
  const notice = (): void => void (changed = true)
  const apply = (): void =>
    Y.transact(doc, () => updates.forEach((update) => Y.applyUpdate(doc, update)), null, false)
  doc.on('update', notice)
  try {
    if (updates.reduce((sum, { length }) => sum + length, 0) > untimedBytes) timed(apply)
    else apply()
  } catch (cause) {
    throw (cause as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      ? new InkwardenError('too_large', 'That change takes too long to apply.')
      : new InkwardenError('bad_request', 'That is not a Yjs update.', { cause })
  }
  doc.off('update', notice)
  return changed
}
