/** Settles as `work` does, or rejects as soon as the signal aborts, whether or not the work heeds it. */
export function unlessAborted<Value>(work: Value | Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason)
    if (signal?.aborted) abort()
    signal?.addEventListener('abort', abort)
    Promise.resolve(work)
      .then(resolve, reject)
      .then(() => signal?.removeEventListener('abort', abort))
  })
}

export async function pause(seconds: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined
  try {
    await unlessAborted(new Promise((resolve) => (timer = setTimeout(resolve, seconds * 1000))), signal)
  } finally {
    clearTimeout(timer)
  }
}

/** Seconds to wait before retry number `attempt`, counted from 0: doubling, capped and jittered. */
export function backoff(attempt: number): number {
  return Math.min(8, 0.5 * 2 ** attempt) * (0.5 + Math.random() / 2)
}
