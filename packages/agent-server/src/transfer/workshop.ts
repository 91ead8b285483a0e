import { fork, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { extname } from 'node:path'
import { InkwardenError, type ErrorBody } from '@inkwarden/protocol/run'
import type { Tasks } from './workshop-process.js'

export interface Order {
  task: keyof Tasks
  input: unknown[]
}
export type Outcome = { result: unknown } | { refusal: ErrorBody } | { thrown: unknown }

const script = new URL(`workshop-process${extname(import.meta.url)}`, import.meta.url)
/** Long enough to look through a preview. */
const idleMilliseconds = 2 * 60_000
const longestMilliseconds = 5 * 60_000
const heapMegabytes = 2_048

const tooMuch = (what: string): InkwardenError =>
  new InkwardenError('too_large', `This needs more ${what} than the server allows for one file.`, {
    remedy: 'Use the command line, or divide the book.',
  })

/**
 * Reads and writes files in a child process, one at a time. That takes seconds for a long book, which must not hold
 * up anyone's typing, and a process can be stopped at any moment or run out of memory without harm to the server.
 */
export class Workshop {
  #child: ChildProcess | undefined
  #idle: NodeJS.Timeout | undefined
  #last: Promise<unknown> = Promise.resolve()

  run<Task extends keyof Tasks>(
    task: Task,
    input: Parameters<Tasks[Task]>,
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Task]>>> {
    const result = this.#last.then(() => this.#run({ task, input }, signal))
    this.#last = result.catch(() => {}).then(() => {})
    return result as Promise<Awaited<ReturnType<Tasks[Task]>>>
  }

  async #run(order: Order, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted()
    clearTimeout(this.#idle)
    const child = (this.#child ??= this.#start())
    const ended = new AbortController()
    const died = (_code: unknown, cause: string | null): void =>
      ended.abort(
        cause === 'SIGABRT' || cause === 'SIGKILL'
          ? tooMuch('memory')
          : new Error('The workshop process ended.'),
      )
    const late = setTimeout(() => ended.abort(tooMuch('time')), longestMilliseconds)
    const stop = AbortSignal.any([signal, ended.signal])
    let outcome: Outcome
    try {
      child.once('exit', died).send(order)
      ;[outcome] = await once(child, 'message', { signal: stop })
    } catch (error) {
      this.#end(child)
      throw stop.aborted ? stop.reason : error
    } finally {
      clearTimeout(late)
      child.off('exit', died)
    }
    this.#idle = setTimeout(() => this.#end(child), idleMilliseconds).unref()
    if ('result' in outcome) return outcome.result
    if ('thrown' in outcome) throw outcome.thrown
    throw new InkwardenError(outcome.refusal.code, outcome.refusal.message, outcome.refusal)
  }

  /** It never keeps the server from exiting, and ends when the server does. */
  #start(): ChildProcess {
    const loaders = script.pathname.endsWith('.ts') ? process.execArgv : []
    const child = fork(script, {
      serialization: 'advanced',
      execArgv: [...loaders, `--max-old-space-size=${heapMegabytes}`],
      // It needs no secrets, and the variables of `node --watch` would have it send messages of Node's own.
      env: { NODE_OPTIONS: process.env.NODE_OPTIONS },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    })
    child.on('exit', () => this.#end(child)).on('error', () => this.#end(child))
    child.unref()
    child.channel?.unref()
    return child
  }

  #end(child: ChildProcess): void {
    if (this.#child === child) this.#child = undefined
    child.kill('SIGKILL')
  }
}
