import type { Sql } from '../../db/tables.js'
import type { Log } from '../../log.js'
import type { JobEngine } from './engine.js'

/** How often a process looks for jobs whose step has lapsed, or that were waiting for a rate limit. */
const sweepMilliseconds = 10_000

/** Keeps running jobs moving in this process, with nobody waiting for the result. */
export class JobDriver {
  readonly #engine: JobEngine
  readonly #sql: Sql
  readonly #log: Log
  readonly #working = new Set<Promise<unknown>>()
  #timer: NodeJS.Timeout | undefined
  #closed = false

  constructor(engine: JobEngine, sql: Sql, log: Log) {
    this.#engine = engine
    this.#sql = sql
    this.#log = log
  }

  watch(): void {
    this.#timer ??= setInterval(() => void this.sweep(), sweepMilliseconds).unref()
    void this.sweep()
  }

  /** Advances every running job, or the one that has a step. Never rejects. */
  sweep(stepId?: string): Promise<void> {
    return this.#inBackground(async () => {
      const jobs = await this.#sql
        .selectFrom('jobs')
        .select('id')
        .where('state', 'in', ['running', 'pausing'])
        .$if(stepId !== undefined, (query) =>
          query.where(
            'id',
            'in',
            this.#sql
              .selectFrom('jobSteps')
              .select('jobId')
              .where('id', '=', stepId ?? ''),
          ),
        )
        .execute()
      await Promise.all(jobs.map(({ id }) => this.advance(id)))
    })
  }

  /** Never rejects. */
  advance(jobId: string): Promise<void> {
    return this.#inBackground(() => this.#engine.advance(jobId))
  }

  async close(): Promise<void> {
    this.#closed = true
    clearInterval(this.#timer)
    await Promise.all(this.#working)
  }

  async #inBackground(work: () => Promise<unknown>): Promise<void> {
    if (this.#closed) return
    const working = work().catch((err: unknown) => this.#log.error({ err }, 'a job could not be advanced'))
    this.#working.add(working)
    await working
    this.#working.delete(working)
  }
}
