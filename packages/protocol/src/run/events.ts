import type { ErrorBody } from './errors.js'
import type { Guide } from './guide.js'
import type { AssistantMessage, JsonObject, Message, ToolDefinition, ToolResult, Usage } from './messages.js'

export type Outcome = 'done' | 'waiting' | 'stopped' | 'capped' | 'failed'
export type Activity = 'loading' | 'reading' | 'thinking' | 'writing' | 'working' | 'retrying' | 'compacting'

/** What a loop reports, in order. A run's transcript is these events, stored. */
export type RunEvent =
  | { type: 'activity'; activity: Activity }
  /** More of the reply in progress. */
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  /** The text streamed since the last `reply` was not the answer after all. */
  | { type: 'retract' }
  /** One finished model call. Its text replaces what was streamed, and its calls are about to run. */
  | { type: 'reply'; message: AssistantMessage; usage: Usage }
  /** A later result for the same call replaces an earlier one: that is how a waiting call gets its answer. */
  | { type: 'result'; result: ToolResult }
  /** Words the loop itself sent to the model, to correct it. */
  | { type: 'nudge'; text: string }
  /** The history was cut to fit the context, and is these messages from here on. */
  | { type: 'compaction'; messages: Message[] }
  | { type: 'finish'; outcome: Outcome; error?: ErrorBody }

/** All that a loop needs from the server in order to start or resume a run. */
export interface RunSetup {
  /** Byte-identical for a given mode and set of modules, as is `tools`. */
  instructions: string
  tools: ToolDefinition[]
  /** The chat so far, ending with the request or, on resuming, with the answered calls. */
  messages: Message[]
  /** Model calls left. */
  maxSteps: number
  /** Present when the model is to be given guided turns. */
  guide?: Guide
  /** Present, in place of tools, when the reply is to be JSON of this shape. */
  schema?: JsonObject
  maxTokens?: number
}
