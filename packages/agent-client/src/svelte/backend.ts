import type { ErrorBody, Outcome, RunEvent } from '@inkwarden/protocol/run'

/** `answered`: what it waited on has an answer. `interrupted`: its loop fell silent. Both can resume. */
export type TurnState = 'running' | 'answered' | 'interrupted' | Outcome

/** What a backend knows of one run. It may add fields of its own, which the view reads from `turn.run`. */
export interface RunRecord {
  id: string
  /** What the person typed. */
  message: string
  state: TurnState
  error?: ErrorBody
  /** The last events of the transcript: all of them, unless `read` asked for fewer. */
  events: RunEvent[]
  /** The number of events in the whole transcript. */
  length: number
}

/** Runs the agent in this page, reporting each event up to `finish`. */
export type Loop = (control: { signal: AbortSignal; onEvent: (event: RunEvent) => void }) => Promise<unknown>

export interface Started<Run extends RunRecord> {
  run: Run
  /** Absent when the run goes on elsewhere. Call `chat.refresh` whenever such a run has news. */
  loop?: Loop
}

/** Where a chat's runs are made and kept. A rejection becomes `chat.error`. */
export interface ChatBackend<Run extends RunRecord = RunRecord, Options = void> {
  /** `signal` aborts when the person presses Stop before the run has begun. */
  start(message: string, options: Options, signal: AbortSignal): Promise<Started<Run>>
  resume(run: Run, signal: AbortSignal): Promise<Started<Run>>
  /** The run as it stands, with its events from position `after`. */
  read(id: string, after: number): Promise<Run>
  /** Stops a run that goes on elsewhere. */
  stop?(id: string): Promise<unknown>
}
