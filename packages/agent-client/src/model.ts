import type { JsonObject, Message, RunEvent, ToolDefinition, Usage } from '@inkwarden/protocol/run'

/** What a model reports while it replies. Since the last `retract`, `text` events add up to the reply's text. */
export type StreamEvent = Extract<RunEvent, { type: 'activity' | 'text' | 'reasoning' | 'retract' }>

export interface ModelRequest {
  instructions?: string
  /** Messages and the tool list are encoded once and remembered by identity, so they must not be mutated. */
  messages: readonly Message[]
  tools?: readonly ToolDefinition[]
  /** A JSON Schema that the reply's text must fit. It cannot be combined with `tools`. */
  schema?: JsonObject
  temperature?: number
  /** The most tokens that the reply may take. */
  maxTokens?: number
  signal?: AbortSignal
  onEvent?: (event: StreamEvent) => void
}

/** A call as the model made it. The loop repairs it, checks it and gives it an id. */
export interface ProposedCall {
  name: string
  /** An object, or JSON text that may be broken. */
  arguments: JsonObject | string
}

export interface ModelReply {
  text: string
  calls: ProposedCall[]
  /** It ran out of room, so its last call or its text is unfinished. */
  cutOff?: boolean
  /** As the server counted. Without it the loop estimates. */
  usage?: Usage
  /** Stored with the reply, for the provider to read in later requests. */
  replay?: JsonObject
}

export interface ModelFacts {
  /** The context that requests really get. */
  contextTokens: number
  /** The server did not say, so `contextTokens` is a guess. */
  assumed?: true
  /** Whether it can call tools, if the server says. */
  tools?: boolean
  /** Its number of parameters, if the server says. */
  parameters?: number
}

/**
 * A plain object whose functions need no `this`, so `{ ...model, reply }` wraps one.
 * Both functions reject with an `InkwardenError`, or with the signal's reason.
 */
export interface Model {
  name: string
  describe: (signal?: AbortSignal) => Promise<ModelFacts>
  reply: (request: ModelRequest) => Promise<ModelReply>
}
