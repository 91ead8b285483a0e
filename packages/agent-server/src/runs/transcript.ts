import { limits } from '@inkwarden/protocol'
import { InkwardenError, type RunEvent } from '@inkwarden/protocol/run'
import { sql as raw } from 'kysely'
import { announce, lockRun, runOver, type RunRef } from '../authority/run-record.js'
import type { Database } from '../db/database.js'
import type { Sql } from '../db/tables.js'
import { inBatches } from '../ledger/record-log.js'
import type { Models } from '../models/models.js'
import { checkJsonSize } from '../story/json-size.js'
import { Pace } from './pace.js'
import type { StoredRun } from './stored-run.js'

const tooLong = (): InkwardenError =>
  new InkwardenError('too_large', 'This run has written more than a transcript holds.', {
    remedy: 'Ask for less at a time.',
  })

const lengthOf = (texts: readonly string[]): number => texts.reduce((sum, { length }) => sum + length, 0)
const storedForm = (events: readonly RunEvent[]): string[] => events.map((event) => JSON.stringify(event))

/** These change nothing about a run but its transcript. */
const streamed = new Set<RunEvent['type']>(['text', 'reasoning', 'activity', 'retract'])

/** Runs' rows and transcripts. Every change to one goes through `change`, which tells the run's person. */
export class Transcripts {
  readonly #database: Database
  readonly #models: Models
  readonly #pace = new Pace()

  constructor(database: Database, models: Models) {
    this.#database = database
    this.#models = models
  }

  /** Lets `edit` change a locked run in place and return events to append. */
  async change(
    sql: Sql,
    id: string,
    edit: (run: StoredRun) => RunEvent[] | Promise<RunEvent[]>,
  ): Promise<StoredRun> {
    const run = (await lockRun(sql, id)) as StoredRun
    const before = { ...run }
    const events = await edit(run)
    const texts = storedForm(events)
    const rows = texts.map((event, index) => ({ runId: id, position: run.eventCount + index, event }))
    for (const batch of inBatches(rows)) await sql.insertInto('runEvents').values(batch).execute()
    run.eventCount += events.length
    run.eventCharacters += lengthOf(texts)

    const { state, attempt, place, model, steps, inputTokens, outputTokens, eventCount, activeAt } = run
    const error = JSON.stringify(run.error)
    await sql
      .updateTable('runs')
      .set({
        state,
        attempt,
        place,
        model,
        request: run.request === before.request ? undefined : JSON.stringify(run.request),
        progress: run.progress === before.progress ? undefined : JSON.stringify(run.progress),
        steps,
        inputTokens,
        outputTokens,
        eventCount,
        eventCharacters: run.eventCharacters,
        activeAt,
        error,
      })
      .where('id', '=', id)
      .execute()
    if (inputTokens + outputTokens > before.inputTokens + before.outputTokens)
      await this.#recordUsage(sql, run)

    const { bus } = this.#database
    const stoppedWork =
      state !== before.state || attempt !== before.attempt || events.some(({ type }) => type === 'finish')
    if (stoppedWork && run.progress.versioned.length > 0) {
      await bus.publish(sql, {
        type: 'agent-cursor',
        projectId: run.projectId,
        branchId: run.branchId,
        runId: id,
        name: '',
        cursor: null,
      })
    }
    if (stoppedWork && run.stepId !== null)
      await bus.publish(sql, { type: 'job', projectId: run.projectId, userId: run.userId })
    if (stoppedWork || events.length > 0) await announce(bus, sql, run)
    return run
  }

  /** A loop's own events, starting at position `from`. Those already stored are skipped, so sending again is harmless. */
  async append(
    ref: Pick<RunRef, 'id' | 'attempt'>,
    from: number,
    events: readonly RunEvent[],
  ): Promise<void> {
    // The wait comes afterwards, while the loop gathers its next words.
    if (await this.#stream(ref, from, events)) return this.#pace.turn()
    let overflowed = false
    await this.#database.sql.transaction().execute((sql) =>
      this.change(sql, ref.id, (run) => {
        if (run.attempt !== ref.attempt) throw runOver()
        if (from > run.eventCount)
          throw new InkwardenError('conflict', `The transcript has ${run.eventCount} events, not ${from}.`)
        const fresh = events.slice(run.eventCount - from)
        overflowed = !hasRoom(run, fresh)
        if (overflowed) return cutShort(run)
        // A loop that was stopped may still hand in its last words, and what they cost.
        const ending = events.some(({ type }) => type === 'finish')
        if (run.state === 'stopped' && !ending) throw runOver()
        for (const event of fresh) take(run, event)
        run.activeAt = new Date()
        return fresh
      }),
    )
    if (overflowed) throw tooLong()
  }

  /** Nearly every append is the next few words of a run that is going. That takes one statement, and no transaction. */
  async #stream(
    ref: Pick<RunRef, 'id' | 'attempt'>,
    from: number,
    events: readonly RunEvent[],
  ): Promise<boolean> {
    if (events.length === 0 || !events.every(({ type }) => streamed.has(type))) return false
    if (from + events.length > limits.runEvents) return false
    const { sql, bus } = this.#database
    const texts = storedForm(events)
    const { rows } = await raw<Pick<StoredRun, 'id' | 'projectId' | 'userId' | 'chatId'>>`
      with run as (
        update runs
        set event_count = ${from + texts.length}, event_characters = event_characters + ${lengthOf(texts)},
          active_at = ${new Date()}
        where id = ${ref.id} and attempt = ${ref.attempt} and state = 'running' and event_count = ${from}
          and event_characters <= ${limits.runCharacters - lengthOf(texts)}
        returning id, project_id, user_id, chat_id
      ), stored as (
        insert into run_events (run_id, position, event)
        select run.id, ${from - 1} + place, event::json
        from run, unnest(${texts}::text[]) with ordinality as events (event, place)
      )
      select * from run`.execute(sql)
    for (const run of rows) await announce(bus, sql, run, true)
    return rows.length > 0
  }

  async #recordUsage(sql: Sql, run: StoredRun): Promise<void> {
    const { source } = run.request
    if (!source) return
    const { workspaceId } = await sql
      .selectFrom('projects')
      .select('workspaceId')
      .where('id', '=', run.projectId)
      .executeTakeFirstOrThrow()
    const usage = { input: run.inputTokens, output: run.outputTokens }
    await this.#models.record(sql, {
      userId: run.userId,
      workspaceId,
      runId: run.id,
      model: run.model,
      source,
      usage,
    })
  }
}

/** A model's arguments can also be nested too deep to store, or even to write out. */
function hasRoom(run: StoredRun, events: readonly RunEvent[]): boolean {
  try {
    const texts = storedForm(events)
    for (const text of texts) checkJsonSize(Buffer.from(text))
    return (
      run.eventCount + texts.length <= limits.runEvents &&
      run.eventCharacters + lengthOf(texts) <= limits.runCharacters
    )
  } catch {
    return false
  }
}

/** Ends a run that has no room for its events, since its loop cannot now say that it has ended. */
function cutShort(run: StoredRun): RunEvent[] {
  if (run.state !== 'running') return []
  const finish = { type: 'finish', outcome: 'failed', error: tooLong().toJSON() } as const
  take(run, finish)
  return [finish]
}

/** A loop may say how it ended, but only a card makes a run wait, and only the server lets it go on. */
function take(run: StoredRun, event: RunEvent): void {
  const windingUp = (run.state === 'waiting' || run.state === 'answered') && event.type !== 'reply'
  if (run.state !== 'running' && run.state !== 'stopped' && !windingUp) throw runOver(run)
  if (event.type === 'reply') {
    const cap = limits.modelCalls[run.mode]
    if (run.steps >= cap) throw new InkwardenError('run_over', `This run has used its ${cap} model calls.`)
    run.steps++
    run.inputTokens += event.usage.input
    run.outputTokens += event.usage.output
  } else if (event.type === 'compaction') {
    // The model may no longer hold the pages that it was given.
    const reads = Object.entries(run.progress.reads).map(
      ([id, read]) => [id, { ...read, through: 0 }] as const,
    )
    run.progress = { ...run.progress, reads: Object.fromEntries(reads) }
  } else if (event.type === 'finish' && run.state === 'running') {
    run.state = event.outcome === 'waiting' ? 'done' : event.outcome
    run.error = event.error ?? null
  }
}
