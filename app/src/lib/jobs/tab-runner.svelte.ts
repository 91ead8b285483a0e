import type { Model } from '@inkwarden/agent-client'
import { runGranted } from '@inkwarden/agent-client/mcp'
import type { RunGrant } from '@inkwarden/protocol'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { SvelteMap } from 'svelte/reactivity'
import { api, errorBody } from '../api'
import { tabModel } from '../chat/tab-model'

const describeMilliseconds = 30_000

interface Callable {
  model: Model
  contextTokens?: number
}

/**
 * Runs the steps of jobs whose model is called by the browser. The server grants a step to one tab at a time, so any
 * number of tabs may offer. One that cannot reach the model does not, and leaves the step to one that can.
 */
export class TabRunner {
  /** By job id: why this tab cannot take its next step. */
  readonly obstacles = new SvelteMap<string, ErrorBody>()
  /** By job id: the run that this tab has, or last had while it asks for the next. */
  readonly working = new SvelteMap<string, { runId: string; control: AbortController }>()
  /** Outside the project's room, the settings on hand are another project's. */
  inRoom = false

  readonly #projectId: string
  /** By job id, while an offer is under way: whether another has come since it asked the server. */
  readonly #again: Record<string, boolean> = {}
  /** Runs whose loop has ended here. One that lost the server could not say so, and would hold its lease. */
  #ended: string[] = []

  constructor(projectId: string) {
    this.#projectId = projectId
  }

  offer(jobId: string): void {
    if (jobId in this.#again) this.#again[jobId] = true
    else void this.#work(jobId)
  }

  /** Hangs up on the model for any step that has been stopped, or taken away, elsewhere. */
  checkLeases(): void {
    for (const [job, { runId, control }] of this.working) {
      api('GET /api/jobs/:job', { params: { job } }).then(
        ({ steps }) => {
          const state = steps.find(({ run }) => run?.id === runId)?.run?.state
          if (!state || state === 'stopped') control.abort()
        },
        // The loop's next heartbeat is refused.
        () => {},
      )
    }
  }

  async #work(job: string): Promise<void> {
    let last: Callable | undefined
    try {
      do {
        this.#again[job] = false
        last = await this.#callable(last)
        if (!last) break
        await this.#handBackEnded()
        const body = { contextTokens: last.contextTokens }
        const { started } = await api('POST /api/jobs/:job/next', { params: { job }, body })
        this.obstacles.delete(job)
        if (!started?.grant) continue
        await this.#run(job, started.run.id, started.grant, last.model)
        this.#again[job] = true
      } while (this.#again[job])
      this.obstacles.delete(job)
    } catch (cause) {
      this.obstacles.set(job, errorBody(cause))
    } finally {
      delete this.#again[job]
      this.working.delete(job)
    }
  }

  /** If the model goes away in the middle of a job, the last one is kept: its failure pauses the job with the reason. */
  async #callable(last: Callable | undefined): Promise<Callable | undefined> {
    if (!this.inRoom) return last
    const signal = AbortSignal.timeout(describeMilliseconds)
    try {
      const model = await tabModel(this.#projectId, false, signal)
      return model && { model, contextTokens: (await model.describe(signal)).contextTokens }
    } catch (cause) {
      if (last) return last
      throw cause
    }
  }

  async #run(job: string, runId: string, grant: RunGrant, model: Model): Promise<void> {
    const control = new AbortController()
    this.working.set(job, { runId, control })
    const leave = () => handBack(runId).catch(() => {})
    addEventListener('pagehide', leave)
    const { error } = await runGranted({ url: '', grant, model, signal: control.signal })
    removeEventListener('pagehide', leave)
    if (error?.code === 'server_unreachable') this.#ended.push(runId)
  }

  async #handBackEnded(): Promise<void> {
    for (const runId of this.#ended) {
      await handBack(runId).catch((cause) => {
        if (errorBody(cause).code !== 'not_found') throw cause
      })
      this.#ended = this.#ended.filter((other) => other !== runId)
    }
  }
}

function handBack(run: string): Promise<unknown> {
  return api('POST /api/runs/:run/interrupt', { params: { run }, keepalive: true })
}
