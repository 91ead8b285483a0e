import type { AssistantMessage, JsonObject, Message, Usage } from '@inkwarden/protocol/run'
import type { ModelFacts, ModelRequest, ProposedCall } from '../model.js'
import type { EndpointOptions } from './endpoint.js'

export interface ModelOptions extends EndpointOptions {
  model: string
  /** On Ollama, the context to run with. Elsewhere, the context that the server gives, which is then not asked. */
  contextTokens?: number
  /** Ask the model to think before it answers. */
  thinking?: boolean
  /** The most times that one request is sent again. */
  retries?: number
  /** How long a reply may make no progress. By default 1,800 for a local server and 300 for a hosted one. */
  idleSeconds?: number
}

export interface ListedModel extends Partial<ModelFacts> {
  id: string
}

export interface DraftCall extends ProposedCall {
  /** The server's own id, if it gave one. */
  id?: string
}

/** A reply so far. A dialect adds each frame to it. */
export interface Draft {
  /** What has arrived since the last read from the network. */
  content: string
  reasoning: string
  calls: DraftCall[]
  finish?: 'stop' | 'length' | 'declined'
  /** Nothing more will come, even if the connection stays open. */
  closed?: boolean
  usage?: Usage
  replay: JsonObject
}

/** What differs between one API and another. */
export interface Dialect<Frame> {
  url: string
  framing: 'events' | 'lines'
  /** The request's JSON. */
  body(request: ModelRequest, facts: () => Promise<ModelFacts>): string | Promise<string>
  /** Returns what adds one reply's frames to its draft. */
  reader(draft: Draft): (frame: Frame) => void
  describe(signal?: AbortSignal): Promise<ModelFacts>
  /** Given the words of a refusal, changes what later requests send. False if there is nothing to change. */
  adapt?(refusal: string): boolean
}

/** Marks replay data, which means something only to the model that made it. */
export function sourceOf({ provider, model }: ModelOptions): string {
  return `${provider}/${model}`
}

export function replayOf(message: AssistantMessage, options: ModelOptions): JsonObject {
  return message.replay?.source === sourceOf(options) ? message.replay : {}
}

/** An assistant message must say something: servers refuse an empty one, and templates refuse its absence. */
export const noAnswer = '(no answer)'

export function spoken(message: AssistantMessage): string {
  if (message.text.trim()) return message.text
  return message.calls.length > 0 ? '' : noAnswer
}

/** Many chat templates refuse two user messages in a row. */
export function alternating(messages: readonly Message[]): Message[] {
  const merged: Message[] = []
  for (const message of messages) {
    const last = merged.at(-1)
    if (last?.role !== 'user' || message.role !== 'user') merged.push(message)
    else merged[merged.length - 1] = { role: 'user', text: `${last.text}\n\n${message.text}` }
  }
  return merged
}

/** Half of a surrogate pair, as cutting a string can leave, is a 400 on strict servers. It is sent as U+FFFD. */
export function encode(value: unknown): string {
  const json = JSON.stringify(value)
  return json.includes('\\ud')
    ? json.replace(/\\\\|\\ud[89a-f]../g, (escape) => (escape === '\\\\' ? escape : '\ufffd'))
    : json
}

/** Joins a request from its fields and from parts that were encoded earlier. An empty tool list is left out. */
export function requestJson(fields: JsonObject, tools: string | undefined, messages: string[]): string {
  const offered = tools && tools !== '[]' ? `,"tools":${tools}` : ''
  const parts = messages.length > 0 ? [...messages] : ['']
  // The ends go onto the first and last parts, so that a long history is copied once.
  parts[0] = `${encode(fields).slice(0, -1)}${offered},"messages":[${parts[0]}`
  parts[parts.length - 1] += ']}'
  return parts.join(',')
}
