import { randomUUID } from 'node:crypto'
import { historyOf } from '@inkwarden/agent-client'
import {
  limits,
  mainBranch,
  type Card,
  type Run,
  type RunRequest,
  type Sent,
  type StartedRun,
  type UndoReport,
} from '@inkwarden/protocol'
import { InkwardenError, type Message, type RunEvent, type RunSetup } from '@inkwarden/protocol/run'
import { accessOf } from '../accounts/access.js'
import type { Rates } from '../accounts/rates.js'
import type { Authority } from '../authority/authority.js'
import { mayUseAi } from '../authority/permission.js'
import type { Reading } from '../authority/reading.js'
import { announce, isLive, runOver } from '../authority/run-record.js'
import type { Direction } from '../authority/undo.js'
import type { Database } from '../db/database.js'
import { findCards, stateOf } from '../ledger/cards.js'
import type { Draft } from '../ledger/draft.js'
import type { Models, OpenModel } from '../models/models.js'
import { notFound } from '../story/parse.js'
import { readingFor } from '../tools/as-of.js'
import type { Catalogue } from '../tools/catalogue.js'
import { engineFor, type Engine } from './engine.js'
import { wholeGuide } from './guide/guide.js'
import { answersFor, historyBefore } from './history.js'
import { instructions } from './instructions.js'
import { chatReading, prepareRun } from './opening.js'
import { sentBy } from './sent.js'
import type { ServerLoops } from './server-loops.js'
import { eventsOf, latestRuns, ownRun, presentRun, stateOfRun, type StoredRun } from './stored-run.js'
import type { RunTokens } from './tokens.js'
import type { Transcripts } from './transcript.js'

export interface RunsParts {
  database: Database
  authority: Authority
  models: Models
  rates: Rates
  catalogue: Catalogue
  tokens: RunTokens
  transcripts: Transcripts
  loops: ServerLoops
}

/** A run's life, as its person sees it: start, wait, resume, stop, undo. */
export class Runs {
  readonly #parts: RunsParts
  #closed = false

  constructor(parts: RunsParts) {
    this.#parts = parts
  }

  /** Given a `model`, it runs on the server on that, whatever the person's settings say. */
  async start(
    userId: string,
    projectId: string,
    request: RunRequest,
    options: { model?: OpenModel } = {},
  ): Promise<StartedRun> {
    const { database, authority, models, rates } = this.#parts
    const whole = await authority.projects.read(userId, projectId)
    mayUseAi(whole.access)
    const reading = await chatReading(database.sql, userId, whole, request)
    await rates.consume('message', userId)
    const engine = await engineFor(models, userId, projectId, request, options.model)
    const open = await prepareRun(userId, reading, request, engine)
    const { run, messages } = await authority.ledger.commit(
      { projectId, branchId: mainBranch },
      async (draft) => {
        const chatId = request.chatId ?? randomUUID()
        const opened = await open(draft.sql, {
          chatId,
          declined: await this.#endPrevious(draft, reading, chatId),
        })
        await announce(database.bus, draft.sql, opened.run)
        return opened
      },
    )
    return this.launch(run, engine, messages)
  }

  async sent(userId: string, runId: string): Promise<Sent> {
    const { database, catalogue } = this.#parts
    const run = await this.#usable(userId, runId)
    if (run.place === 'outside') throw notFound('context')
    return sentBy(database.sql, run, catalogue.definitions(run.mode, run.progress.modules))
  }

  async get(userId: string, runId: string, after = 0): Promise<Run> {
    return presentRun(this.#parts.database.sql, await this.#usable(userId, runId), after)
  }

  /** Goes on after an answered card or an interruption, on the person's present model. */
  async resume(userId: string, runId: string): Promise<StartedRun> {
    const { database, authority, models, transcripts, catalogue } = this.#parts
    const { projectId, branchId, request, progress } = await this.#usable(userId, runId)
    const reading = await readingFor(
      await authority.projects.read(userId, projectId, branchId),
      progress.horizon,
    )
    const engine = await engineFor(models, userId, projectId, request)
    const run = await database.sql.transaction().execute((sql) =>
      transcripts.change(sql, runId, async (run) => {
        const state = stateOfRun(run)
        const card = state === 'waiting' ? (await findCards(sql, { runId })).at(-1) : undefined
        const lapsed = card !== undefined && stateOf(card) === 'expired'
        if (state === 'running') throw new InkwardenError('run_active', 'This run is already going.')
        if (state !== 'answered' && state !== 'interrupted' && !lapsed) throw runOver(run)
        Object.assign(run, {
          state: 'running',
          attempt: run.attempt + 1,
          activeAt: new Date(),
          place: engine.place,
          model: engine.name,
        })
        run.request = { ...run.request, source: engine.source }
        return state === 'interrupted'
          ? []
          : answersFor(sql, reading, run, catalogue.definitions(run.mode, run.progress.modules))
      }),
    )
    const history = await historyBefore(database.sql, run.chatId ?? '', run.position)
    const messages = historyOf(
      [...history, { role: 'user', text: request.sent }],
      await eventsOf(database.sql, run),
    )
    return this.launch(run, engine, messages)
  }

  /** Answers a card. A server run then goes on by itself, if it still has a model there. */
  async answer(userId: string, cardId: string, allow: readonly boolean[]): Promise<Card> {
    const { authority, database, models } = this.#parts
    const card = await authority.cards.answer(userId, cardId, allow)
    if (card.runId === null || (card.state !== 'applied' && card.state !== 'declined')) return card
    const run = await ownRun(database.sql, userId, card.runId)
    if (run.place === 'server' && (await models.choice(userId, run.projectId))?.calledBy === 'server') {
      // The answer stands either way. A run that cannot go on now stays `answered`, and resuming it gives the reason.
      await this.resume(userId, run.id).catch((error: unknown) => {
        if (!(error instanceof InkwardenError)) throw error
      })
    }
    return card
  }

  /** From here on its tools refuse, wherever its loop is. Needs no permission: stopping is always safe. */
  async stop(userId: string, runId: string): Promise<void> {
    await this.#halt(await ownRun(this.#parts.database.sql, userId, runId), (run) => {
      run.state = 'stopped'
    })
  }

  /** Takes a run from its loop, which is going away, so that it can be resumed. */
  async interrupt(userId: string, runId: string): Promise<void> {
    const run = await ownRun(this.#parts.database.sql, userId, runId)
    if (run.place === 'browser') await this.#halt(run, interrupted)
  }

  async reverse(userId: string, runId: string, direction: Direction): Promise<UndoReport> {
    const { database, authority, rates } = this.#parts
    const run = await ownRun(database.sql, userId, runId)
    await rates.consume('undo', userId)
    return authority.undo.run(run, direction)
  }

  /** Reports a run's events from the start, and resolves when it is no longer running. */
  async follow(userId: string, runId: string, onEvent: (event: RunEvent) => void): Promise<Run> {
    let wake = (): void => undefined
    const unsubscribe = this.#parts.database.bus.subscribe((message) => {
      if (message.type === 'gap' || (message.type === 'run' && message.runId === runId)) wake()
    })
    // A loop that dies says nothing, so look now and then as well.
    const timer = setInterval(() => wake(), 5_000)
    const events: RunEvent[] = []
    try {
      for (;;) {
        const woken = new Promise<void>((resolve) => (wake = resolve))
        const run = await this.get(userId, runId, events.length)
        for (const event of run.events) {
          events.push(event)
          onEvent(event)
        }
        const windingUp =
          run.state === 'waiting' &&
          events.at(-1)?.type !== 'finish' &&
          this.#parts.loops.runs.some(({ id }) => id === runId)
        if (run.state !== 'running' && !windingUp) return { ...run, events }
        await woken
      }
    } finally {
      clearInterval(timer)
      unsubscribe()
    }
  }

  /** For a server that has the database to itself: a loop that it finds on the server died with an earlier one. */
  async interruptLeftovers(): Promise<void> {
    await this.#parts.database.sql
      .updateTable('runs')
      .set((run) => ({ attempt: run('attempt', '+', 1), activeAt: new Date(0) }))
      .where((run) => run.and({ place: 'server', state: 'running' }))
      .execute()
  }

  /** Leaves this process's runs interrupted, so that they can be continued after a restart. */
  async close(): Promise<void> {
    const { loops } = this.#parts
    this.#closed = true
    await Promise.all(loops.runs.map((run) => this.#halt(run, interrupted))).finally(() => loops.close())
  }

  async #usable(userId: string, runId: string): Promise<StoredRun> {
    const { sql } = this.#parts.database
    const run = await ownRun(sql, userId, runId)
    mayUseAi(await accessOf(sql, userId, run.projectId))
    return run
  }

  async #halt({ id }: StoredRun, how: (run: StoredRun) => void): Promise<void> {
    const { database, transcripts } = this.#parts
    await database.sql.transaction().execute((sql) =>
      transcripts.change(sql, id, async (run) => {
        if (run.state !== 'running') return []
        how(run)
        await database.bus.publish(sql, { type: 'stop', runId: id })
        return []
      }),
    )
  }

  /** A new message ends the run before it, and counts as no to its card. Returns what was refused that way. */
  async #endPrevious(draft: Draft, reading: Reading, chatId: string): Promise<string[]> {
    const { authority, transcripts, catalogue } = this.#parts
    const [previous] = await latestRuns(draft.sql, { chatId }, 1)
    if (!previous) return []
    let declined: string[] = []
    await transcripts.change(draft.sql, previous.id, async (run) => {
      if (isLive(run))
        throw new InkwardenError('run_active', 'The last message in this chat is still being answered.')
      const { state } = run
      run.attempt++
      if (state === 'running') run.state = 'stopped'
      if (state !== 'waiting' && state !== 'answered') return []
      run.state = 'done'
      declined = await authority.cards.declineWaiting(draft, run.id)
      return answersFor(draft.sql, reading, run, catalogue.definitions(run.mode, run.progress.modules))
    })
    return declined
  }

  /** Hands a stored run to its loop: this process's, or by a grant, a tab's. */
  async launch(run: StoredRun, engine: Engine, messages: Message[]): Promise<StartedRun> {
    const { database, catalogue, tokens, loops } = this.#parts
    const presented = await presentRun(database.sql, run)
    const { form, maxSteps = Infinity } = run.request
    const setup: RunSetup = {
      instructions: instructions[run.mode],
      tools: catalogue.definitions(run.mode, run.progress.modules),
      messages,
      maxSteps: Math.min(maxSteps, limits.modelCalls[run.mode]) - run.steps,
      ...(form && { ...form, tools: [], maxSteps: 1 }),
      guide: run.request.guide && wholeGuide(run.request.guide, presented.cards.at(-1)),
    }
    if (!engine.model)
      return { run: presented, grant: { token: await tokens.sign(run), setup, from: run.eventCount } }
    if (this.#closed) await this.#halt(run, interrupted)
    else loops.start(run, setup, engine.model)
    return { run: presented }
  }
}

function interrupted(run: StoredRun): void {
  run.attempt++
  run.activeAt = new Date(0)
}
