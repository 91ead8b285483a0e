import { isDeepStrictEqual } from 'node:util'
import type { Mode } from '@inkwarden/protocol/rules'
import { InkwardenError, type JsonObject } from '@inkwarden/protocol/run'
import type { z } from 'zod'
import type { Authority } from '../authority/authority.js'
import { CallRefused, type Plan } from '../authority/cards.js'
import { mayUseAi } from '../authority/permission.js'
import type { Reading } from '../authority/reading.js'
import { lockRun, saveProgress, type Progress, type RunRecord } from '../authority/run-record.js'
import { parse } from '../story/parse.js'
import { batch, Catalogue, Keyed } from './catalogue.js'
import { failure, resultsOf, type CallResult } from './results.js'
import type { Given, ReadTool, Tool } from './tool.js'

/** Adds what a model has just been given to what it had been given of the same text. */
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
    next[noteId] = { revision, length, through: start <= through ? Math.max(through, end) : through }
  }
  return next
}

/** Models often send null for an argument that they mean to leave out. A misspelt one must not be dropped in silence. */
function argumentsFor(tool: Pick<Tool, 'name' | 'input'>, given: JsonObject): z.output<z.ZodObject> {
  const present = Object.entries(given).filter(([, value]) => value !== null)
  const names = Object.keys(tool.input.shape)
  const usage = `${tool.name} takes: ${names.join(', ')}.`
  const unknown = present.find(([name]) => !names.includes(name) && !Object.hasOwn(Keyed.shape, name))
  if (unknown && !('read' in tool))
    throw new InkwardenError('bad_request', `There is no argument “${unknown[0].slice(0, 60)}”. ${usage}`)
  try {
    return parse(tool.input, Object.fromEntries(present))
  } catch (error) {
    throw error instanceof InkwardenError
      ? new InkwardenError(error.code, `${error.message} ${usage}`)
      : error
  }
}

/** Runs tool calls for a run. */
export class Toolbox {
  readonly catalogue: Catalogue
  readonly #authority: Authority

  constructor(authority: Authority, extra?: readonly Tool[]) {
    this.#authority = authority
    this.catalogue = new Catalogue(extra)
  }

  /** One result, or for a well-formed `batch` one for each call in it. Throws a refusal of the whole request. */
  async call(run: RunRecord, pageTokens: number, name: string, given: JsonObject): Promise<CallResult[]> {
    if (name === batch.name && run.mode !== 'ask') {
      const { calls, idempotency_key } = argumentsFor(batch, given) as z.output<typeof batch.input>
      return this.#write(run, calls, idempotency_key)
    }
    const tool = this.catalogue.find(run.mode, name)
    if ('read' in tool) return [await this.#read(run, pageTokens, tool, given)]
    const { idempotency_key, ...rest } = given
    const keyed = parse(Keyed, { idempotency_key: idempotency_key ?? undefined })
    return this.#write(run, [{ tool: name, arguments: rest }], keyed.idempotency_key)
  }

  async #read(run: RunRecord, pageTokens: number, tool: ReadTool, given: JsonObject): Promise<CallResult> {
    const reading = await this.#authority.projects.read(run.userId, run.projectId, run.branchId)
    mayUseAi(reading.access)
    const { given: parts = [], ...result } = await tool.read(argumentsFor(tool, given), {
      reading,
      pageTokens,
    })
    const before = run.progress.reads
    const after = withGiven(before, reading, parts)
    if (parts.some(({ noteId }) => !isDeepStrictEqual(before[noteId], after[noteId]))) {
      await this.#authority.ledger.database.sql.transaction().execute(async (sql) => {
        const present = await lockRun(sql, run.id)
        present.progress.reads = withGiven(present.progress.reads, reading, parts)
        await saveProgress(sql, present)
      })
    }
    return result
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
      return resultsOf(card, calls.length)
    } catch (error) {
      if (!(error instanceof CallRefused)) throw error
      const text = `Not done, because call ${error.call + 1} of the same turn failed. Correct that one and send them all again.`
      return calls.map((_, call) => (call === error.call ? failure(error) : { text, error: 'not_applied' }))
    }
  }

  #plan(mode: Mode, name: string, given: JsonObject): Plan {
    return (story, textOf) => {
      const tool = this.catalogue.find(mode, name)
      if ('read' in tool) throw new InkwardenError('bad_request', `${name} only reads, so call it by itself.`)
      return tool.write(argumentsFor(tool, given), story, textOf)
    }
  }
}
