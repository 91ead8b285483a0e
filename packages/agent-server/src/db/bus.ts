import type { Sql } from './tables.js'

/** What one process tells all the others, and itself. A message is under 8,000 bytes and holds no story text. */
export type BusMessage =
  | {
      type: 'commit'
      projectId: string
      branchId: string
      revision: number
      recordsChanged: boolean
      /** By note, if all that changed is the text of a few notes on main. */
      words?: Record<string, number>
    }
  /** A role, switch, title, epoch or session has changed. Whichever ids are given narrow whom it concerns. */
  | { type: 'access'; workspaceId?: string; projectId?: string; userId?: string }
  | { type: 'run'; projectId: string; userId: string; chatId: string; runId: string; streaming?: true }
  /** Without `userId`, the job belongs to the project. */
  | { type: 'job'; projectId: string; jobId?: string; userId?: string }
  | { type: 'stop'; runId: string }
  /** Where a run last wrote: an encoded Yjs relative position, in base64. A null `cursor` withdraws it. */
  | {
      type: 'agent-cursor'
      projectId: string
      branchId: string
      runId: string
      name: string
      cursor: { noteId: string; position: string } | null
    }
  /** A y-protocols awareness update, in base64. An empty one asks the other processes for theirs. */
  | { type: 'presence'; room: string; sender: string; update: string }
  /** A server is stopping, and has let go of its runs. */
  | { type: 'left' }
  /** Raised locally after the connection was lost: messages may have been missed. */
  | { type: 'gap' }

export interface Bus {
  /** Given a transaction, the message is delivered only if and when that commits. */
  publish(sql: Sql, ...messages: BusMessage[]): Promise<void>
  /** Returns the function that unsubscribes. */
  subscribe(listener: (message: BusMessage) => void): () => void
}
