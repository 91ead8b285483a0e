import { randomUUID } from 'node:crypto'
import type { RunRequest } from '@inkwarden/protocol'
import { InkwardenError, type Message } from '@inkwarden/protocol/run'
import { expose } from '../authority/exposure.js'
import type { Reading } from '../authority/reading.js'
import { noProgress, type StepProgress } from '../authority/run-record.js'
import type { Sql } from '../db/tables.js'
import { recordSources } from '../ledger/transcript-erasure.js'
import { notFound } from '../story/parse.js'
import { readingFor } from '../tools/as-of.js'
import { Marker } from '../tools/marker.js'
import { withGiven } from '../tools/toolbox.js'
import { brief, userMessage, withinHorizon, type Enclosure } from './briefing.js'
import { chatTitle, ownChat } from './chats.js'
import type { Engine } from './engine.js'
import { guideFor } from './guide/guide.js'
import { historyBefore } from './history.js'
import { storeRun, type Form, type StoredRun } from './stored-run.js'

/** What a request's chat may read: all of the project, or what its horizon reveals. */
export async function chatReading(
  sql: Sql,
  userId: string,
  whole: Reading,
  request: RunRequest,
): Promise<Reading> {
  const chat = request.chatId === undefined ? undefined : await ownChat(sql, userId, request.chatId)
  if (chat && chat.projectId !== whole.view.branch.projectId) throw notFound('chat')
  if (chat && request.horizon !== undefined && request.horizon !== chat.horizon) {
    throw new InkwardenError('bad_request', 'A chat’s horizon is fixed when it starts.', {
      remedy: 'Start a new chat for another one.',
    })
  }
  return readingFor(whole, chat ? chat.horizon : request.horizon)
}

/** Stores a run whose message is ready, and gives it back with the messages that its loop starts from. */
export type Opening = (
  sql: Sql,
  chat: { chatId: string; declined: string[]; stepId?: string },
) => Promise<{ run: StoredRun; messages: Message[] }>

/** What a step of a job adds to a run. */
export interface StepParts {
  /** With a form, only `context` goes along with the message. */
  form?: Form
  context?: (marker: Marker) => Promise<Enclosure[]>
  maxSteps?: number
  progress?: StepProgress
}

/** Does the reading for a new run ahead of the transaction that stores it, which holds the project's lock. */
export async function prepareRun(
  userId: string,
  reading: Reading,
  asked: RunRequest,
  engine: Engine,
  { form, context, maxSteps, progress: step }: StepParts = {},
): Promise<Opening> {
  const id = randomUUID()
  const horizon = reading.horizon?.release
  const mode = horizon === undefined ? asked.mode : 'ask'
  const { contextTokens, source } = engine
  const modules = { branching: reading.access.switches.branching }
  const marker = new Marker(reading, id)
  const { request, withheld } = await withinHorizon(reading, { ...asked, mode })
  const ofJob = (await context?.(marker)) ?? []
  const facts = step && { background: ofJob.map(({ text }) => text).join('\n\n'), written: step.written }
  const guide = engine.guided && !form ? await guideFor(reading, marker, request, facts) : undefined
  const { enclosures, given, shortened } =
    guide || form
      ? { enclosures: [], given: [], shortened: [] }
      : await brief(reading, marker, request, contextTokens)
  const along = guide ? [] : [...enclosures, ...ofJob]

  return async (sql, { chatId, declined, stepId }) => {
    const { message, mentions, openNote, selection, tour } = asked
    const history = await historyBefore(sql, chatId)
    const parts = userMessage(along, message, history, contextTokens)
    const sent = parts.map(({ text }) => text).join('')
    const run = await storeRun(sql, chatTitle(message), {
      id,
      projectId: reading.view.branch.projectId,
      branchId: reading.view.branch.id,
      stepId,
      chatId,
      userId,
      connectionId: null,
      mode,
      model: engine.name,
      place: engine.place,
      request: {
        ...{
          message,
          mentions,
          openNote,
          selection,
          tour,
          sent,
          guide,
          form,
          maxSteps,
          contextTokens,
          source,
        },
        parts: parts.map(({ text, ...part }) => ({ ...part, length: text.length })),
        shortened: [...withheld, ...shortened],
      },
      progress: { ...noProgress, reads: withGiven({}, reading, given), declined, horizon, step, modules },
    })
    await expose(sql, chatId, marker.found)
    await recordSources(sql, id, marker.sources)
    return { run, messages: [...history, { role: 'user', text: sent }] }
  }
}
