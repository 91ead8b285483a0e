import { z } from 'zod'
import type { Card, UndoReport } from '../cards.js'
import { limits } from '../limits.js'
import { RecordId } from '../records/index.js'
import { modes, type Mode } from '../rules/roles.js'
import type { ErrorBody } from '../run/errors.js'
import type { Outcome, RunEvent, RunSetup } from '../run/events.js'
import type { Usage } from '../run/messages.js'
import type { Empty } from './routes.js'

export const RunRequest = z.object({
  /** Absent: start a new chat. */
  chatId: z.uuid().optional(),
  message: z.string().trim().min(1, 'cannot be empty').max(limits.message),
  mode: z.enum(modes).default('suggest'),
  mentions: z.array(RecordId).max(limits.mentions).default([]),
  openNote: RecordId.optional(),
  selection: z.string().max(limits.selection).optional(),
  /** The release that a new chat is fixed at. Such a chat is Ask only, and later messages need not repeat it. */
  horizon: RecordId.optional(),
  /** The context size that the tab found its model to have. What goes with the message shrinks to fit it. */
  contextTokens: z.int().min(512).optional(),
  /** The tab runs it on the tour's scripted model, so it needs no saved one. */
  tour: z.boolean().optional(),
})
export type RunRequest = z.infer<typeof RunRequest>

/** One answer for each line of the card. */
export const CardAnswer = z.object({ allow: z.array(z.boolean()).min(1).max(limits.operationsPerCard) })

/** `interrupted`: its loop fell silent, as when a tab closes. `answered`: its card has been answered, so it can resume. */
export type RunState = 'running' | 'answered' | 'interrupted' | Outcome

export interface Run {
  id: string
  chatId: string
  /** What the person typed. Empty for an outside client's run. */
  message: string
  /** What went along with the message. */
  request: Pick<RunRequest, 'mentions' | 'openNote' | 'selection'>
  tour: boolean
  mode: Mode
  /** The release that its chat is fixed at. */
  horizon?: string
  model: string
  /** Where its loop is. */
  place: 'browser' | 'server' | 'outside'
  state: RunState
  error?: ErrorBody
  usage: Usage
  /** The notes it read or changed. */
  noteIds: string[]
  /** What had to be shortened to fit the model's context, each a sentence. */
  shortened: string[]
  /** Its changes, from the ledger. */
  cards: Card[]
  /** The transcript, from position `after` (default 0) up to `length`. */
  events: RunEvent[]
  length: number
  createdAt: string
}

export interface Chat {
  id: string
  title: string
  /** Cards in it that wait for an answer. */
  waiting: number
  /** The release that it sees the story as of. */
  horizon?: string
  updatedAt: string
}

/** Untrusted text that a chat has been given. While there is any, its Auto runs are gated as Suggest. */
export interface Exposure {
  /**
   * Vouching lifts a `note`, `comment` or `record`, and accepting lifts a `suggestion`. Nothing lifts what is `gone`.
   * `elsewhere` is what a connection read in another project.
   */
  cause: 'note' | 'comment' | 'record' | 'suggestion' | 'gone' | 'elsewhere'
  /** The note that it is, or is in. */
  noteId?: string
}

export type SentKind =
  'instructions' | 'tools' | 'history' | 'brief' | 'notes' | 'selection' | 'request' | 'steps'

/** A stretch of a run's context. */
export interface SentPart {
  kind: SentKind
  label: string
  /** Exactly as the model was given it. */
  text: string
  /** An estimate. */
  tokens: number
}

export interface Sent {
  /** In order, as of the run's latest model call. With guided turns, the prompts that it had to choose from. */
  parts: SentPart[]
  guided: boolean
  /** Its model calls so far, and the tokens that the model's server counted in the latest. */
  calls: number
  counted?: number
  contextTokens: number
}

/** Lets a tab's loop work on one run. */
export interface RunGrant {
  /** The bearer token for `/mcp` and for `POST /transcript`. */
  token: string
  setup: RunSetup
  /** The position in the transcript of the next event. */
  from: number
}

export interface StartedRun {
  run: Run
  /** Present when the tab is to run the loop. Otherwise the server is running it. */
  grant?: RunGrant
}

export interface RunRoutes {
  'GET /api/projects/:project/chats': { reply: Chat[] }
  'GET /api/chats/:chat': { reply: Chat & { runs: Run[] } }
  'GET /api/chats/:chat/exposure': { reply: Exposure[] }
  'DELETE /api/chats/:chat': { reply: Empty }
  'POST /api/projects/:project/runs': { body: z.input<typeof RunRequest>; reply: StartedRun }
  'GET /api/runs/:run': { query: { after?: number }; reply: Run }
  'GET /api/runs/:run/sent': { reply: Sent }
  /** Goes on with a run that is `answered` or `interrupted`. */
  'POST /api/runs/:run/resume': { reply: StartedRun }
  'POST /api/runs/:run/stop': { reply: Empty }
  /** The tab that runs it is closing. */
  'POST /api/runs/:run/interrupt': { reply: Empty }
  'POST /api/runs/:run/undo': { reply: UndoReport }
  'POST /api/runs/:run/redo': { reply: UndoReport }
  /** The only way to approve anything. The card comes back applied, declined, stale or expired. */
  'POST /api/cards/:card/answer': { body: z.input<typeof CardAnswer>; reply: Card }
}
