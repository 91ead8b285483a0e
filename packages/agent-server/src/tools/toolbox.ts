import { isDeepStrictEqual } from 'node:util'
import { branchingRefusal, type Mode } from '@inkwarden/protocol/rules'
import { InkwardenError, type JsonObject } from '@inkwarden/protocol/run'
import type { ProjectAccess } from '../accounts/access.js'
import type { Authority } from '../authority/authority.js'
import { CallRefused, type Plan } from '../authority/cards.js'
import { expose, exposureOf } from '../authority/exposure.js'
import { changedBy } from '../authority/findings.js'
import { enforce, mayUseAi } from '../authority/permission.js'
import type { Reading } from '../authority/reading.js'
import { lockRun, saveProgress, type Progress, type RunRecord } from '../authority/run-record.js'
import type { Sql } from '../db/tables.js'
import type { StoredCard } from '../ledger/cards.js'
import { recordSources } from '../ledger/transcript-erasure.js'
import { notesNamed } from '../story/naming.js'
import { argumentsFor } from './arguments.js'
import { readingFor } from './as-of.js'
import { batch, Catalogue, Keyed } from './catalogue.js'
import { Marker } from './marker.js'
import { failure, resultsOf, type CallResult } from './results.js'
import { NoteName, type Given, type ReadResult, type ReadTool, type Tool } from './tool.js'

/** What a caller has just looked up, so that a read which changes nothing needs no query. */
export interface Known {
  access: ProjectAccess
  chat: { exposure: readonly string[] | null }
}

/** Adds what a model has just been given to what it had been given of the same text. A filtered text adds nothing. */
export function withGiven(
  reads: Progress['reads'],
  reading: Reading,
  given: readonly Given[],
): Progress['reads'] {
  const next = { ...reads }
  for (const { noteId, start, end, length } of given) {
    const revision = reading.revisionOf(noteId)
    const known = next[noteId]
    const through = known?.revision === revision ? known.through : 0
    if (reading.horizon) next[noteId] ??= { revision: 0, length: 1, through: 0 }
    else next[noteId] = { revision, length, through: start <= through ? Math.max(through, end) : through }
  }
  return next
}

/** Runs tool calls for a run. All that it returns has been through the horizon and the marker. */
export class Toolbox {
  readonly catalogue: Catalogue
  readonly #authority: Authority

  constructor(authority: Authority, extra?: readonly Tool[]) {
    this.#authority = authority
    this.catalogue = new Catalogue(extra)
  }

  /** One result, or for a well-formed `batch` one for each call in it. Throws a refusal of the whole request. */
  async call(
    run: RunRecord,
    pageTokens: number,
    name: string,
    given: JsonObject,
    known?: Known,
  ): Promise<CallResult[]> {
    if (name === batch.name && run.mode !== 'ask') {
      const { calls, idempotency_key } = argumentsFor(batch, given, { strict: true })
      return this.#write(run, calls, idempotency_key)
    }
    const tool = this.catalogue.find(run.mode, name, known?.access.switches ?? run.progress.modules)
    if ('read' in tool) return [await this.read(run, pageTokens, tool, given, known)]
    const { idempotency_key, ...rest } = given
    const keyed = argumentsFor({ name, input: Keyed }, { idempotency_key }, { strict: true })
    return this.#write(run, [{ tool: name, arguments: rest }], keyed.idempotency_key)
  }

  async read(
    run: RunRecord,
    pageTokens: number,
    tool: ReadTool,
    given: JsonObject,
    known?: Known,
  ): Promise<CallResult> {
    const whole = await this.#reading(run, known)
    mayUseAi(whole.access)
    if (tool.module === 'branching') enforce(branchingRefusal(whole.access))
    const { horizon } = run.progress
    let reading = await readingFor(whole, horizon)
    let result: ReadResult & Pick<CallResult, 'error'>
    try {
      const input = argumentsFor(tool, given, { strict: false })
      reading = await readingFor(whole, horizon, input.as_of as string | undefined)
      const changed = (): Promise<string[]> => changedBy(this.#sql, run.id)
      result = await tool.read(input, { reading, pageTokens, changed })
    } catch (error) {
      if (!(error instanceof InkwardenError)) throw error
      result = { ...failure(error), sources: [] }
    }
    const { given: parts = [], sources, named, ...rest } = result
    const marker = new Marker(reading, run.id)
    const text = await marker.mark(result.text, { sources, named })

    const before = run.progress.reads
    const after = withGiven(before, reading, parts)
    if (parts.some(({ noteId }) => !isDeepStrictEqual(before[noteId], after[noteId]))) {
      await this.#sql.transaction().execute(async (sql) => {
        const present = await lockRun(sql, run.id)
        present.progress.reads = withGiven(present.progress.reads, reading, parts)
        await saveProgress(sql, present)
      })
    }
    await this.#expose(run, marker, known)
    return { ...rest, text }
  }

  /** What each of the calls on a run's card came to. */
  async outcome(run: RunRecord, card: StoredCard, calls: number): Promise<CallResult[]> {
    const marker = new Marker(await this.#reading(run), run.id)
    const results = await resultsOf(marker, card, calls)
    await this.#expose(run, marker)
    return results
  }

  get #sql(): Sql {
    return this.#authority.ledger.database.sql
  }

  #reading({ userId, projectId, branchId }: RunRecord, known?: Known): Promise<Reading> {
    const { projects } = this.#authority
    return known
      ? projects.readWith(known.access, projectId, branchId)
      : projects.read(userId, projectId, branchId)
  }

  async #expose({ id, chatId, place }: RunRecord, { found, sources }: Marker, known?: Known): Promise<void> {
    // An outside client keeps its own transcript.
    if (place !== 'outside') await recordSources(this.#sql, id, sources)
    if (found.size === 0 || chatId === null) return
    const exposure = new Set(known ? known.chat.exposure : await exposureOf(this.#sql, chatId))
    if ([...found].every((item) => exposure.has(item))) return
    await this.#sql.transaction().execute((sql) => expose(sql, chatId, found))
  }

  async #write(
    run: RunRecord,
    calls: readonly { tool: string; arguments: JsonObject }[],
    key: string | undefined,
  ): Promise<CallResult[]> {
    try {
      const card = await this.#authority.cards.propose(
        run,
        calls.map((call) => this.#plan(run.mode, call.tool, call.arguments)),
        key === undefined ? undefined : { key, content: calls },
      )
      return await this.outcome(run, card, calls.length)
    } catch (error) {
      if (!(error instanceof CallRefused)) throw error
      const refusal = await this.#refusal(run, error, calls[error.call]?.arguments ?? {})
      const text = `Not done, because call ${error.call + 1} of the same turn failed. Correct that one and send them all again.`
      return calls.map((_, call) => (call === error.call ? refusal : { text, error: 'not_applied' }))
    }
  }

  /** A quotation that missed is answered with passages of the note, which is one of those that the call names. */
  async #refusal(run: RunRecord, error: CallRefused, given: JsonObject): Promise<CallResult> {
    const reading = await this.#reading(run)
    const marker = new Marker(reading, run.id)
    const sources = (error.code.startsWith('text_') ? Object.values(given) : [])
      .flatMap((value) => NoteName.safeParse(value).data ?? [])
      .flatMap((name) => notesNamed(reading.story, name).map(({ id }) => id))
    const result = failure(error)
    const text = await marker.mark(result.text, { sources })
    await this.#expose(run, marker)
    return { ...result, text }
  }

  #plan(mode: Mode, name: string, given: JsonObject): Plan {
    return (story, textOf) => {
      const tool = this.catalogue.find(mode, name)
      if ('read' in tool) throw new InkwardenError('bad_request', `${name} only reads, so call it by itself.`)
      return tool.write(argumentsFor(tool, given, { strict: true }), story, textOf)
    }
  }
}
