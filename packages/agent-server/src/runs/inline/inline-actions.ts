import { randomUUID } from 'node:crypto'
import { estimateTokens, type Model } from '@inkwarden/agent-client'
import type {
  InlineAnswer,
  InlineDraft,
  InlineEvent,
  InlinePrompt,
  InlineRequest,
  Note,
} from '@inkwarden/protocol'
import { gate } from '@inkwarden/protocol/rules'
import { InkwardenError, type Usage } from '@inkwarden/protocol/run'
import type { Rates } from '../../accounts/rates.js'
import type { Authority } from '../../authority/authority.js'
import { enforce, mayUseAi } from '../../authority/permission.js'
import type { Reading } from '../../authority/reading.js'
import { noteTarget } from '../../authority/targets.js'
import type { Database } from '../../db/database.js'
import type { Address } from '../../ledger/ledger.js'
import { correctOwnUsage } from '../../models/credits.js'
import type { Models } from '../../models/models.js'
import { Marker } from '../../tools/marker.js'
import { engineFor } from '../engine.js'
import { draftOf } from './draft.js'
import { inlinePrompt, tokensOf, type Sources } from './prompt.js'

export interface InlineParts {
  database: Database
  authority: Authority
  models: Models
  rates: Rates
}

/** Who asks, and about which note. */
export interface InlinePlace extends Address {
  userId: string
  noteId: string
}

/** What to ask about a note. `build` fits it to the model's context, and says what it had to cut. */
export interface Question {
  /** As the tab found it, for a model that the tab calls. */
  contextTokens?: number
  build(sources: Sources): Promise<{ prompt: InlinePrompt; shortened: string[] }>
}

/** Refuses unless the person may use AI on the note, which must not be locked. */
export async function admit(
  { projects }: Authority,
  { userId, projectId, noteId, branchId }: InlinePlace,
): Promise<{ reading: Reading; note: Note }> {
  const reading = await projects.at(userId, { projectId, branchId })
  mayUseAi(reading.access)
  const note = reading.story.note(noteId)
  enforce(gate(reading.access, 'text.offer', noteTarget(note)))
  return { reading, note }
}

/** Whether the person has stopped waiting. A call that a stopping server cuts short has failed instead. */
export function givenUp({ aborted, reason }: AbortSignal): boolean {
  return aborted && reason?.code !== 'server_unreachable'
}

/** One call to the fast model about one note. It has no tools and changes nothing: the person places the answer. */
export class InlineActions {
  readonly #parts: InlineParts

  constructor(parts: InlineParts) {
    this.#parts = parts
  }

  write(
    place: InlinePlace,
    request: InlineRequest,
    signal: AbortSignal,
    report: (event: InlineEvent) => void,
  ): Promise<void> {
    const { contextTokens } = request
    return this.ask(
      place,
      { contextTokens, build: (sources) => inlinePrompt(sources, request) },
      signal,
      report,
    )
  }

  /** Rejects with any refusal before the first event. A failure of the model is an event. */
  async ask(
    place: InlinePlace,
    question: Question,
    signal: AbortSignal,
    report: (event: InlineEvent) => void,
  ): Promise<void> {
    const { database, authority, models, rates } = this.#parts
    const { userId, projectId } = place
    const { reading, note } = await admit(authority, place)
    await rates.consume('inline', userId)
    const choice = await models.choice(userId, projectId)
    const opened =
      choice?.calledBy === 'server' ? await models.open(userId, projectId, { fast: true }) : undefined
    const engine = await engineFor(models, userId, projectId, question, opened)
    const call = randomUUID()
    const sources = { reading, note, marker: new Marker(reading, call), contextTokens: engine.contextTokens }
    const { prompt, shortened } = await question.build(sources)
    signal.throwIfAborted()

    const record = (usage: Usage): Promise<void> =>
      models.record(database.sql, {
        userId,
        workspaceId: reading.access.workspaceId,
        runId: call,
        model: choice?.fastModel ?? engine.name,
        source: engine.source ?? 'own',
        usage,
      })
    // Before the call, so that it is on record whatever becomes of the tab or of this process.
    await record({ input: tokensOf(prompt), output: 0 })
    report({ type: 'start', shortened })
    if (!engine.model) return report({ type: 'prompt', call, prompt })
    const { usage, ending } = await stream(engine.model, prompt, signal, report)
    await record(usage)
    if (ending) report(ending)
  }

  async draft(place: InlinePlace, { request, text, used }: InlineAnswer): Promise<InlineDraft> {
    if (used) await correctOwnUsage(this.#parts.database.sql, place.userId, used)
    const { reading } = await admit(this.#parts.authority, place)
    return draftOf(reading.story, request, text)
  }
}

/** A call that is stopped or fails reports no usage, so that is estimated. One that the model refused costs nothing. */
async function stream(
  model: Model,
  prompt: InlinePrompt,
  signal: AbortSignal,
  report: (event: InlineEvent) => void,
): Promise<{ usage: Usage; ending?: InlineEvent }> {
  let written = ''
  const estimate = (): Usage => ({ input: tokensOf(prompt), output: estimateTokens(written) })
  try {
    const { usage, cutOff = false } = await model.reply({
      ...prompt,
      signal,
      onEvent(event) {
        if ('text' in event) written += event.text
        if (event.type !== 'reasoning') report(event)
      },
    })
    return { usage: usage ?? estimate(), ending: { type: 'done', cutOff } }
  } catch (error) {
    if (givenUp(signal)) return { usage: estimate() }
    if (!(error instanceof InkwardenError)) throw error
    return {
      usage: written ? estimate() : { input: 0, output: 0 },
      ending: { type: 'failed', error: error.toJSON() },
    }
  }
}
