import { createHash } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import * as Y from 'yjs'
import type { BusMessage } from '../db/bus.js'
import { roomOf, type Presence, type PresenceState } from './presence.js'

export interface AgentTimings {
  /** How long a cursor stays once withdrawn, so that a quick run is seen at all. */
  agentLinger: number
  /** How long it stays after its last move if it is never withdrawn, as when a tab is closed mid-run. */
  agentExpiry: number
}

/** Shows each writing run as a collaborator, in the note where it last wrote. */
export class AgentCursors {
  readonly #shown: LRUCache<string, { room: string; state: PresenceState }>

  constructor(
    private readonly presence: Presence,
    private readonly timings: AgentTimings,
  ) {
    this.#shown = new LRUCache({ max: 10_000, ttl: timings.agentExpiry })
  }

  hear({ projectId, branchId, runId, name, cursor }: Extract<BusMessage, { type: 'agent-cursor' }>): void {
    // Above every Yjs client id, which has 32 bits, and the same in every process.
    const client = 2 ** 32 + createHash('sha256').update(runId).digest().readUInt32BE()
    const last = this.#shown.get(runId)
    this.#shown.delete(runId)
    if (last) this.presence.place(last.room, { client, state: last.state }, this.timings.agentLinger)
    if (!cursor) return

    const room = roomOf({ projectId, branchId, noteId: cursor.noteId })
    const head: unknown = Y.relativePositionToJSON(
      Y.decodeRelativePosition(Buffer.from(cursor.position, 'base64')),
    )
    const state = { user: { id: runId, name, agent: true }, cursor: { anchor: head, head } }
    this.#shown.set(runId, { room, state })
    this.presence.place(room, { client, state }, this.timings.agentExpiry)
  }
}
