import type { ErrorBody } from '../run/errors.js'

/** Since the revision `after`, only the text of these notes has changed, on main. They now have these many words. */
export interface Typed {
  after: number
  words: Record<string, number>
}

/** Sent as JSON on the WebSocket at `/ws/projects/:project`. Each says what to fetch again. */
export type ProjectSignal =
  /** Records or word counts have changed. With `typed`, a tab that is up to date needs no fetch. */
  | { type: 'revision'; revision: number; typed?: Typed }
  /** A role, a switch, the title or the epoch has changed. Also sent on connecting. */
  | { type: 'access' }
  /** One of this person's own runs has new events, cards or state. `streaming`: only more of a reply. */
  | { type: 'run'; chatId: string; runId: string; streaming?: true }
  /** A job of this person's, or a session on a branch, has changed. A new plan, or news of a step's run, has no id. */
  | { type: 'job'; jobId?: string }

/** One life of one note's text. */
export interface NoteAddress {
  projectId: string
  branchId: string
  noteId: string
  epoch: string
}

/** Where a y-websocket client connects, with `?schema=` set to its `schemaVersion`. */
export function noteSocketPath({ projectId, branchId, noteId, epoch }: NoteAddress): string {
  const parts = ['ws', 'projects', projectId, 'branches', branchId, 'notes', noteId, 'epochs', epoch]
  return `/${parts.map(encodeURIComponent).join('/')}`
}

/** The number that starts each message on a note socket. The first two are y-websocket's. */
export const noteMessages = {
  sync: 0,
  awareness: 1,
  /** From the server: a `NoteSignal`, as a JSON string. */
  signal: 100,
  /** From a client that has synced: a number, which comes back in `saved` once all it sent before is committed. */
  checkpoint: 101,
} as const

/** The largest message that a note socket takes. A larger one closes it with code 1009. */
export const noteMessageBytes = 8 * 1024 * 1024

export type NoteSignal =
  /** Why this person cannot type here, or null if they can. Sent before any text, and whenever it changes. */
  | { type: 'access'; readOnly: ErrorBody | null }
  | { type: 'saved'; checkpoint: number }
  /** Typing was refused, and the socket closes. The client's document has left the server's and must be replaced. */
  | { type: 'refused'; error: ErrorBody }
  /** The socket closes for another reason. Unsaved typing may be sent again. */
  | { type: 'closed'; error: ErrorBody }

/** The `user` field of an awareness state. The server sets it, whatever a client sends. */
export interface Collaborator {
  /** A person's id, or a run's. */
  id: string
  name: string
  agent: boolean
}
