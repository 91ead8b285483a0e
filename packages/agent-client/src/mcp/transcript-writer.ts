import type { RunEvent } from '@inkwarden/protocol/run'

export interface TranscriptStore {
  /** The position of the first event. */
  from: number
  /** Stores events from a position. It is called with none as a heartbeat, and never while an earlier call is open. */
  append(from: number, events: RunEvent[]): Promise<unknown>
}

export interface TranscriptWriter {
  /** A run's `onEvent`. For `reply` and `finish` it returns a promise that all so far is stored. */
  write: (event: RunEvent) => Promise<void> | undefined
  /** Aborts with the error when `append` fails. After that there is only one more try, when the run ends. */
  signal: AbortSignal
  /** Stores what is left and ends the heartbeat. It never rejects. */
  close: () => Promise<void>
}

const gatherMilliseconds = 200
const heartbeatMilliseconds = 10_000

/** Stores a run's events as it goes, a few times a second, with runs of text joined into one event. */
export function transcriptWriter(store: TranscriptStore): TranscriptWriter {
  const failure = new AbortController()
  const heartbeat = setInterval(() => void flush(true), heartbeatMilliseconds)
  let position = store.from
  let queue: RunEvent[] = []
  /** Sent and not acknowledged. They may have been stored, so they go again exactly as they were. */
  let unconfirmed: RunEvent[] = []
  let closing = false
  let stored = Promise.resolve()
  let gathering: ReturnType<typeof setTimeout> | undefined

  function flush(evenIfEmpty = false): Promise<void> {
    clearTimeout(gathering)
    gathering = undefined
    stored = stored.then(async () => {
      if ((failure.signal.aborted && !closing) || (queue.length === 0 && !evenIfEmpty)) return
      unconfirmed = [...unconfirmed, ...queue]
      queue = []
      try {
        await store.append(position, unconfirmed)
        position += unconfirmed.length
        unconfirmed = []
      } catch (error) {
        clearInterval(heartbeat)
        failure.abort(error)
      }
    })
    return stored
  }

  function close(): Promise<void> {
    closing = true
    clearInterval(heartbeat)
    return flush()
  }

  function write(event: RunEvent): Promise<void> | undefined {
    const last = queue.at(-1)
    if ((event.type === 'text' || event.type === 'reasoning') && last?.type === event.type) {
      queue[queue.length - 1] = { type: event.type, text: last.text + event.text }
    } else queue.push(event)

    if (event.type === 'reply' || event.type === 'finish') {
      return (event.type === 'reply' ? flush() : close()).then(() => failure.signal.throwIfAborted())
    }
    gathering ??= setTimeout(() => void flush(), gatherMilliseconds)
    return undefined
  }

  return { write, signal: failure.signal, close }
}
