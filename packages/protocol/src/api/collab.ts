/** Sent as JSON on the WebSocket at `/ws/projects/:project`. Each says what to fetch again. */
export type ProjectSignal =
  /** Records or word counts have changed. */
  | { type: 'revision'; revision: number }
  /** A role, a switch, the title or the epoch has changed. Also sent on connecting. */
  | { type: 'access' }
  /** One of this person's own runs has new events, cards or state. */
  | { type: 'run'; chatId: string; runId: string }
