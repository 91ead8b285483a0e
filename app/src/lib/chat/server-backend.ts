import type { Model } from '@inkwarden/agent-client'
import { runGranted } from '@inkwarden/agent-client/mcp'
import type { ChatBackend, Started } from '@inkwarden/agent-client/svelte'
import type { Run, RunRequest, StartedRun } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { api } from '../api'
import { whenSaved } from '../editor/saving'
import { modelState } from '../models/model-state.svelte'

/** What goes with a message. */
export type RunOptions = Partial<Omit<RunRequest, 'chatId' | 'message' | 'contextTokens'>>

/** One chat on the Inkwarden server. A run that comes with a grant has its loop in this tab. */
export class ServerBackend implements ChatBackend<Run, RunOptions> {
  readonly #projectId: string
  #chatId: string | undefined
  /** Runs whose loop in this tab has ended, until the server is seen to know that. */
  readonly #ended = new Set<string>()

  /** Without `chatId`, the first message makes the chat. */
  constructor(projectId: string, chatId: string | undefined) {
    this.#projectId = projectId
    this.#chatId = chatId
  }

  async start(message: string, options: RunOptions, signal: AbortSignal): Promise<Started<Run>> {
    const { model, contextTokens } = await this.#reachModel(options.tour, signal)
    await whenSaved()
    await this.#reportEnded()
    signal.throwIfAborted()
    const started = await api('POST /api/projects/:project/runs', {
      params: { project: this.#projectId },
      body: { ...options, message, chatId: this.#chatId, contextTokens },
    })
    this.#chatId = started.run.chatId
    return this.#withLoop(started, model)
  }

  async resume(run: Run, signal: AbortSignal): Promise<Started<Run>> {
    const { model } = await this.#reachModel(run.tour, signal)
    await whenSaved()
    signal.throwIfAborted()
    return this.#withLoop(await api('POST /api/runs/:run/resume', { params: { run: run.id } }), model)
  }

  async read(id: string, after: number): Promise<Run> {
    const run = await api('GET /api/runs/:run', { params: { run: id }, query: { after } })
    if (run.state !== 'running') this.#ended.delete(id)
    if (!this.#ended.has(id)) return run
    await this.#reportEnded()
    return this.read(id, after)
  }

  stop(id: string): Promise<unknown> {
    return api('POST /api/runs/:run/stop', { params: { run: id } })
  }

  /** A loop that lost the server could not say that it had ended, and its run would hold up the chat. */
  async #reportEnded(): Promise<void> {
    for (const id of this.#ended) {
      await interrupt(id)
      this.#ended.delete(id)
    }
  }

  /** The model that this tab is to call, if any. It is asked first, so that a dead one starts no run. */
  async #reachModel(
    tour: boolean | undefined,
    signal: AbortSignal,
  ): Promise<{ model?: Model; contextTokens?: number }> {
    if (tour) return { model: (await import('./tour-model')).tourModel() }
    // Another tab may have changed the settings.
    await modelState.load(this.#projectId)
    if (modelState.choice?.calledBy !== 'browser') return {}
    const model = modelState.browserModel()
    try {
      return { model, contextTokens: (await model.describe(signal)).contextTokens }
    } catch (cause) {
      if (signal.aborted || !(cause instanceof InkwardenError)) throw cause
      const error = await modelState.explain(cause.toJSON())
      throw new InkwardenError(error.code, error.message, error)
    }
  }

  async #withLoop({ run, grant }: StartedRun, model: Model | undefined): Promise<Started<Run>> {
    if (!grant) return { run }
    if (!model) {
      await interrupt(run.id)
      throw new InkwardenError(
        'no_model',
        'This run needs a model that the browser calls, and none is set up now.',
      )
    }
    return {
      run,
      loop: async (control) => {
        // With this the run can be continued as soon as the page is back. Without it, once it has been silent a while.
        const leave = () => interrupt(run.id).catch(() => {})
        addEventListener('pagehide', leave)
        await runGranted({ url: location.origin, grant, model, ...control })
        removeEventListener('pagehide', leave)
        this.#ended.add(run.id)
      },
    }
  }
}

function interrupt(run: string): Promise<unknown> {
  return api('POST /api/runs/:run/interrupt', { params: { run }, keepalive: true })
}
