import { setTimeout as delay } from 'node:timers/promises'
import { runAgent, type Model } from '@inkwarden/agent-client'
import { batchingHost, modelFor, transcriptWriter } from '@inkwarden/agent-client/mcp'
import { InkwardenError, type RunSetup } from '@inkwarden/protocol/run'
import type { Log } from '../log.js'
import type { Bus } from '../db/bus.js'
import { Outage } from '../db/outage.js'
import type { Calls } from './calls.js'
import type { StoredRun } from './stored-run.js'
import type { Transcripts } from './transcript.js'

/** How long a loop waits for the database to come back. It is well inside the run's lease. */
const patienceSeconds = 60

interface Loop {
  run: StoredRun
  controller: AbortController
  ended: Promise<void>
}

/** The loops that this process is running. Each is the tab's loop, with calls in place of HTTP. */
export class ServerLoops {
  readonly #calls: Calls
  readonly #transcripts: Transcripts
  readonly #log: Log
  readonly #loops = new Set<Loop>()
  readonly #listeners: ((run: StoredRun) => void)[] = []
  readonly #unsubscribe: () => void

  constructor(bus: Bus, calls: Calls, transcripts: Transcripts, log: Log) {
    this.#calls = calls
    this.#transcripts = transcripts
    this.#log = log
    this.#unsubscribe = bus.subscribe((message) => {
      if (message.type !== 'stop') return
      for (const { run, controller } of this.#loops) if (run.id === message.runId) controller.abort()
    })
  }

  get runs(): StoredRun[] {
    return [...this.#loops].map(({ run }) => run)
  }

  onEnd(listener: (run: StoredRun) => void): void {
    this.#listeners.push(listener)
  }

  start(run: StoredRun, setup: RunSetup, model: Model): void {
    const controller = new AbortController()
    const ended = this.#run(run, setup, model, controller)
      .catch((err: unknown) => {
        if (!(err instanceof InkwardenError))
          this.#log.error({ err, runId: run.id }, 'a run could not be recorded')
      })
      .finally(() => {
        this.#loops.delete(loop)
        for (const listener of this.#listeners) listener(run)
      })
    const loop = { run, controller, ended }
    this.#loops.add(loop)
  }

  async close(): Promise<void> {
    this.#unsubscribe()
    for (const { controller } of this.#loops) controller.abort()
    await Promise.all([...this.#loops].map(({ ended }) => ended))
  }

  async #run(run: StoredRun, setup: RunSetup, model: Model, controller: AbortController): Promise<void> {
    const transcript = transcriptWriter({
      from: run.eventCount,
      append: async (from, events) => {
        const store = () => this.#transcripts.append(run, from, events).catch(keepOutage)
        const outage = await patiently(store, Boolean, controller.signal)
        if (outage) throw outage
      },
    })
    const host = batchingHost((name, given, signal) =>
      patiently(
        () => this.#calls.call({ mode: run.mode, run }, name, given),
        (results) => results.some(({ error }) => error === 'server_unreachable'),
        signal,
      ),
    )
    const signal = AbortSignal.any([controller.signal, transcript.signal])
    await runAgent({
      ...setup,
      model: modelFor(model, setup),
      host,
      signal,
      onEvent: transcript.write,
    })
    await transcript.close()
    transcript.signal.throwIfAborted()
  }
}

function keepOutage(error: unknown): Outage {
  if (error instanceof Outage) return error
  throw error
}

/** All that a loop sends is safe to send twice: reads, batches with a key, and events with a position. */
async function patiently<Result>(
  attempt: () => Promise<Result>,
  metOutage: (result: Result) => boolean,
  signal: AbortSignal,
): Promise<Result> {
  const deadline = Date.now() + patienceSeconds * 1000
  for (let wait = 100; ; wait = Math.min(wait * 2, 3_000)) {
    const result = await attempt()
    if (!metOutage(result) || signal.aborted || Date.now() > deadline) return result
    await delay(wait, undefined, { signal }).catch(() => undefined)
  }
}
