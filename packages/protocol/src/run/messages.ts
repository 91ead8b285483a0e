import type { ErrorCode } from './errors.js'

export type JsonObject = Record<string, unknown>

/** A tool as a model sees it. */
export interface ToolDefinition {
  name: string
  description: string
  /** A JSON Schema of type `object`. */
  parameters: JsonObject
  /** It changes something. A turn's writing calls are submitted together. Never sent to the model. */
  writes?: boolean
}

export interface ToolCall {
  /** Unique within a conversation. */
  id: string
  name: string
  arguments: JsonObject
}

export interface ToolResult {
  callId: string
  /** What the model reads. */
  text: string
  /** Set when the call failed. The code's `fault` decides whether the model may try again. */
  error?: ErrorCode
  /** One line for a person, such as `Read “The Lamp Room”`. */
  summary?: string
  /** The card that holds this call until a person answers it. The run ends as `waiting`. */
  waitingOn?: string
}

export interface UserMessage {
  role: 'user'
  text: string
  /** The loop wrote this, not the person. The request is the last user message without it. */
  aside?: true
}

export interface AssistantMessage {
  role: 'assistant'
  text: string
  calls: ToolCall[]
  /** Whatever the provider needs back with this message: signed thinking, its own call ids. */
  replay?: JsonObject
}

export interface ToolMessage {
  role: 'tool'
  callId: string
  name: string
  text: string
  failed?: boolean
}

export type Message = UserMessage | AssistantMessage | ToolMessage

export interface Usage {
  input: number
  output: number
}
