import type { Run, RunRequest, StartedRun } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { apiClient, type Api } from '../api/api-client.js'
import { runGranted } from '../mcp/run-granted.js'
import type { Model } from '../model.js'
import type { ChatBackend, Started } from './backend.js'

/** What goes with a message. */
export type MessageOptions = Partial<Omit<RunRequest, 'chatId' | 'message' | 'contextTokens'>>

export interface ServerChatOptions {
  /** Where the Inkwarden server is mounted. Empty for the root of the page's own origin. */
  url: string
  projectId: string
  /** Without it, the first message makes the chat. */
  chatId?: string
  /** The model that this page is to call, if the person's is one that the server does not. Asked before each run. */
  model?(run: { tour?: boolean }, signal: AbortSignal): Model | undefined | Promise<Model | undefined>
  /** Awaited before a run, an answer or an undo, so that an editor can save what they should see. */
  whenSaved?(): Promise<unknown>
}

/** One chat on an Inkwarden server. A run that comes with a grant has its loop in this page. */
export class ServerBackend implements ChatBackend<Run, MessageOptions> {
  readonly #options: ServerChatOptions
  readonly #api: Api
  #chatId: string | undefined
  /** Runs whose loop in this page has ended, until the server is seen to know that. */
  readonly #ended = new Set<string>()

  constructor(options: ServerChatOptions) {
    this.#options = options
    this.#api = apiClient(options.url)
    this.#chatId = options.chatId
  }

  async start(message: string, options: MessageOptions, signal: AbortSignal): Promise<Started<Run>> {
    const { model, contextTokens } = await this.#prepare(options, signal)
    await this.#reportEnded()
    signal.throwIfAborted()
    const started = await this.#api('POST /api/projects/:project/runs', {
      params: { project: this.#options.projectId },
      body: { ...options, message, chatId: this.#chatId, contextTokens },
    })
    this.#chatId = started.run.chatId
    return this.#withLoop(started, model)
  }

  async resume(run: Run, signal: AbortSignal): Promise<Started<Run>> {
    const { model } = await this.#prepare(run, signal)
    signal.throwIfAborted()
    return this.#withLoop(await this.#api('POST /api/runs/:run/resume', { params: { run: run.id } }), model)
  }

  async read(id: string, after: number): Promise<Run> {
    const run = await this.#api('GET /api/runs/:run', { params: { run: id }, query: { after } })
    if (run.state !== 'running') this.#ended.delete(id)
    if (!this.#ended.has(id)) return run
    await this.#reportEnded()
    return this.read(id, after)
  }

  stop(id: string): Promise<unknown> {
    return this.#api('POST /api/runs/:run/stop', { params: { run: id } })
  }

  /** A model that this page is to call is asked first, so that a dead one starts no run. */
  async #prepare(
    run: { tour?: boolean },
    signal: AbortSignal,
  ): Promise<{ model?: Model; contextTokens?: number }> {
    const model = await this.#options.model?.(run, signal)
    const facts = await model?.describe(signal)
    await this.#options.whenSaved?.()
    return { model, contextTokens: facts?.contextTokens }
  }

  /** A loop that lost the server could not say that it had ended, and its run would hold up the chat. */
  async #reportEnded(): Promise<void> {
    for (const id of this.#ended) {
      await this.#interrupt(id)
      this.#ended.delete(id)
    }
  }

  async #withLoop({ run, grant }: StartedRun, model: Model | undefined): Promise<Started<Run>> {
    if (!grant) return { run }
    if (!model) {
      await this.#interrupt(run.id)
      throw new InkwardenError(
        'no_model',
        'This run needs a model that the browser calls, and none is set up now.',
      )
    }
    return {
      run,
      loop: async (control) => {
        // With this the run can be continued as soon as the page is back. Without it, once it has been silent a while.
        const leave = () => this.#interrupt(run.id).catch(() => {})
        addEventListener('pagehide', leave)
        await runGranted({ url: this.#options.url, grant, model, ...control })
        removeEventListener('pagehide', leave)
        this.#ended.add(run.id)
      },
    }
  }

  #interrupt(run: string): Promise<unknown> {
    return this.#api('POST /api/runs/:run/interrupt', { params: { run }, keepalive: true })
  }
}
