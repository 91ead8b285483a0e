import {
  asDocument,
  errorCatalogue,
  InkwardenError,
  unmarked,
  type ErrorBody,
  type Message,
  type Outcome,
  type ToolCall,
  type Usage,
} from '@inkwarden/protocol/run'
import { Budget } from '../budget/budget.js'
import { estimateTokens, messageTokens } from '../budget/tokens.js'
import { checkCall } from '../calls/check-call.js'
import type { Model, ModelReply, StreamEvent } from '../model.js'
import { unlessAborted } from '../waiting.js'
import { Conduct } from './conduct.js'
import * as say from './corrections.js'
import { History, interruptedText } from './history.js'
import { Reporter, type RunListener } from './reporter.js'
import { checkTools, errandsOf, type CallResult, type Tool, type ToolHost } from './tools.js'

export interface RunOptions {
  model: Model
  instructions?: string
  /** The conversation so far. */
  messages?: readonly Message[]
  /** The request, added after `messages`. */
  prompt?: string
  tools?: readonly Tool[]
  /** Runs the tools that have no `execute`. */
  host?: ToolHost
  /** The most model calls. 20 by default. */
  maxSteps?: number
  temperature?: number
  /** The most tokens in one reply. */
  maxTokens?: number
  /** Stops the run at once. If its reason is an `InkwardenError` other than `run_over`, the run fails with that. */
  signal?: AbortSignal
  /** A promise that it returns is awaited before the next model call or tool call. If it fails, so does the run. */
  onEvent?: RunListener
}

export interface RunResult {
  outcome: Outcome
  /** The text of the last reply. */
  text: string
  usage: Usage
  error?: ErrorBody
  /** The whole conversation, ready to be the `messages` of a next run. */
  messages: Message[]
}

interface Ending {
  outcome: Outcome
  error?: ErrorBody
}

/** How often one step is cut down and sent again after the server says that it does not fit. */
const overflowRetries = 4

/** Nine letters and digits, the one shape that every chat template accepts. An id need not be secret, only unique. */
function newCallId(): string {
  return Math.floor((1 + Math.random()) * 36 ** 9)
    .toString(36)
    .slice(1)
}

function coded(error: unknown): InkwardenError {
  if (error instanceof InkwardenError) return error
  return new InkwardenError('internal', error instanceof Error ? error.message : String(error), {
    cause: error,
  })
}

class Run {
  readonly #options: RunOptions
  readonly #tools: readonly Tool[]
  readonly #history: History
  readonly #reporter: Reporter
  readonly #signal: AbortSignal
  readonly #conduct = new Conduct()
  readonly #usage: Usage = { input: 0, output: 0 }
  /** The latest reply's calls that have no result yet, and whether each has been started. */
  readonly #unanswered = new Map<ToolCall, boolean>()
  #text = ''
  #wrote = false
  /** Set while a model has begun a reply and not finished it, which is paid for even if the run ends there. */
  #begun: { budget: Budget; reasoning: string } | undefined

  constructor(options: RunOptions) {
    const { messages = [], prompt, signal } = options
    const deaf = new AbortController()
    this.#options = options
    this.#tools = [...(options.tools ?? [])]
    this.#history = new History(prompt ? [...messages, { role: 'user', text: prompt }] : messages)
    this.#reporter = new Reporter(this.#history, options.onEvent, (error) => deaf.abort(coded(error)))
    this.#signal = signal ? AbortSignal.any([signal, deaf.signal]) : deaf.signal
  }

  async complete(): Promise<RunResult> {
    const ending = await this.#steps()
      .then((reached) => this.#then(async () => reached))
      .catch((error: unknown) => this.#endingFor(error))
    if (this.#begun) {
      const { budget, reasoning } = this.#begun
      const text = this.#history.streamed
      const usage = { input: budget.tokens(this.#history.messages), output: estimateTokens(reasoning + text) }
      this.#record({ text, calls: [], usage }, [], budget)
    }
    for (const [call, started] of this.#unanswered) {
      if (started) this.#answer(call, { text: interruptedText, error: 'call_interrupted' })
      else
        this.#answer(call, {
          text: ending.outcome === 'waiting' ? say.afterWaiting : say.afterEnd,
          error: 'not_run',
        })
    }
    const wasAborted = this.#signal.aborted
    this.#reporter.report({ type: 'finish', ...ending })
    await this.#reporter.heard()
    // A listener that could not take the last events has not stored the run as it ended.
    const lost = !wasAborted && this.#signal.reason instanceof InkwardenError && ending.outcome !== 'failed'
    const final = lost ? this.#endingFor(this.#signal.reason) : ending
    return { ...final, text: this.#text, usage: this.#usage, messages: this.#history.messages }
  }

  #endingFor(thrown: unknown): Ending {
    const { aborted, reason } = this.#signal
    if (aborted && !(reason instanceof InkwardenError)) return { outcome: 'stopped' }
    const error = coded(aborted ? reason : thrown)
    return error.code === 'run_over' ? { outcome: 'stopped' } : { outcome: 'failed', error: error.toJSON() }
  }

  /** Starts `work` once the listener has caught up, and gives up on it the moment the run is stopped. */
  async #then<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const heard = this.#reporter.heard()
    if (heard) await unlessAborted(heard, this.#signal)
    this.#signal.throwIfAborted()
    return unlessAborted(work(this.#signal), this.#signal)
  }

  async #steps(): Promise<Ending> {
    const { model, host, instructions = '', maxSteps = 20 } = this.#options
    checkTools(this.#tools, host)
    const last = this.#history.messages.at(-1)
    if (!last) throw new InkwardenError('bad_request', 'A run needs a prompt or messages.')
    if (last.role === 'assistant') this.#reporter.report({ type: 'nudge', text: say.goOn })

    this.#reporter.report({ type: 'activity', activity: 'loading' })
    const { contextTokens } = await this.#then((signal) => model.describe(signal))
    const budget = new Budget(contextTokens, instructions, this.#tools)
    for (let step = 0; step < maxSteps; step++) {
      const ending = await this.#step(budget)
      if (ending) return ending
    }
    return { outcome: 'capped' }
  }

  async #step(budget: Budget): Promise<Ending | undefined> {
    const reply = await this.#ask(budget)
    const checked = reply.calls.map((call, index) =>
      checkCall(call, this.#tools, reply.cutOff && index === reply.calls.length - 1),
    )
    const calls = checked.map(({ name, arguments: given }) => ({ id: newCallId(), name, arguments: given }))
    this.#record(reply, calls, budget)
    const tooLong = (): string =>
      say.cutOff(Math.min(budget.replyTokens, this.#options.maxTokens ?? Infinity))

    if (calls.length === 0) {
      if (reply.text.trim()) {
        if (!reply.cutOff) return { outcome: 'done' }
        return {
          outcome: 'capped',
          error: new InkwardenError('cut_off', 'The reply ran out of room.').toJSON(),
        }
      }
      const text = reply.cutOff && this.#tools.length > 0 ? tooLong() : say.empty(this.#tools)
      this.#conduct.endTurn(text)
      this.#reporter.report({ type: 'nudge', text })
      return undefined
    }

    let mistake: string | undefined
    calls.forEach((call, index) => {
      const problem = checked[index]?.problem
      if (!problem) return
      mistake = problem.code === 'cut_off' ? tooLong() : problem.text
      this.#answer(call, { text: mistake, error: problem.code })
    })
    return this.#runCalls(mistake)
  }

  /** One model call, on a history that has been made to fit. */
  async #ask(budget: Budget): Promise<ModelReply> {
    const { model, instructions, temperature, maxTokens } = this.#options
    const reporter = this.#reporter
    const onEvent = (event: StreamEvent): void => {
      if (this.#signal.aborted) return
      const begins = event.type === 'activity' ? event.activity === 'writing' : event.type !== 'retract'
      if (begins) this.#begun ??= { budget, reasoning: '' }
      if (event.type === 'reasoning' && this.#begun) this.#begun.reasoning += event.text
      reporter.report(event)
    }
    for (let overflows = 0, refusal: InkwardenError | undefined; ; overflows++) {
      const compacted = budget.fit(this.#history.messages, refusal)
      if (compacted) {
        reporter.report({ type: 'activity', activity: 'compacting' })
        reporter.report({ type: 'compaction', messages: compacted })
        this.#conduct.forget()
      }
      const { messages } = this.#history
      reporter.report({ type: 'activity', activity: 'reading' })
      try {
        const tools = this.#tools
        return await this.#then((signal) =>
          model.reply({ instructions, messages, tools, temperature, maxTokens, signal, onEvent }),
        )
      } catch (error) {
        const code = error instanceof InkwardenError ? error.code : undefined
        // The server could not parse the model's call. That is the model's mistake, and it is told so.
        if (code === 'malformed_call') {
          reporter.report({ type: 'retract' })
          return { text: '', calls: [] }
        }
        if (code !== 'context_overflow' || overflows === overflowRetries) throw error
        reporter.report({ type: 'retract' })

        refusal = error as InkwardenError
      }
    }
  }

  #record({ text, replay, usage: reported }: ModelReply, calls: ToolCall[], budget: Budget): void {
    const { messages } = this.#history
    const message = { role: 'assistant', text, calls, ...(replay && { replay }) } as const
    if (reported) budget.correct(messages, reported.input)
    const usage = reported ?? { input: budget.tokens(messages), output: messageTokens(message) }
    this.#usage.input += usage.input
    this.#usage.output += usage.output
    this.#text = text
    this.#begun = undefined
    for (const call of calls) this.#unanswered.set(call, false)
    this.#reporter.report({ type: 'reply', message, usage })
  }

  /** A turn's writes belong together, so after one call fails to be made or to apply, no further write is run. */
  async #runCalls(mistake: string | undefined): Promise<Ending | undefined> {
    let broken = mistake !== undefined
    for (const errand of errandsOf([...this.#unanswered.keys()], this.#tools, this.#options.host)) {
      if (broken && errand.writes) {
        for (const call of errand.calls) this.#answer(call, { text: say.afterFailure, error: 'not_run' })
        continue
      }
      this.#reporter.report({ type: 'activity', activity: 'working' })
      const results = await this.#then((signal) => {
        for (const call of errand.calls) this.#unanswered.set(call, true)
        return errand.run(signal)
      })
      errand.calls.forEach((call, index) => {
        const result = results[index]
        if (!result) throw new InkwardenError('internal', `The host gave no result for ${call.name}.`)
        this.#wrote ||= errand.writes
        const text = this.#cameWithRequest(result.text) ? say.enclosed : result.text
        this.#answer(call, {
          ...result,
          text: this.#conduct.repeats(call, result.text) ? text + say.repeated : text,
        })
      })
      for (const { error, text } of results) {
        if (!error) continue
        if (errorCatalogue[error]?.fault === 'run') throw new InkwardenError(error, unmarked(text))
        if (error === 'bad_request' || error === 'unknown_tool') mistake = text
        broken ||= errand.writes
      }
      if (results.some((result) => result.waitingOn)) return { outcome: 'waiting' }
    }
    this.#conduct.endTurn(mistake)
    return undefined
  }

  /** A small model reads again what it was sent, which would cost it minutes and a fifth of its context. */
  #cameWithRequest(text: string): boolean {
    const request = this.#history.messages.findLast((message) => message.role === 'user' && !message.aside)
    return !this.#wrote && Boolean(request?.text.includes(asDocument(text)))
  }

  #answer(call: ToolCall, result: CallResult): void {
    this.#unanswered.delete(call)
    this.#reporter.report({ type: 'result', result: { ...result, callId: call.id } })
  }
}

/**
 * Asks the model, runs the tools it calls, and asks again until it answers in words.
 * It never rejects: a failure is an outcome, and the last event is always `finish`.
 */
export function runAgent(options: RunOptions): Promise<RunResult> {
  return new Run(options).complete()
}
