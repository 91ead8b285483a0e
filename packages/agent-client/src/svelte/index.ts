import { Chat } from './chat.svelte.js'
import { LocalBackend, type AgentOptions } from './local-backend.js'

export type { ChatBackend, Loop, RunRecord, Started, TurnState } from './backend.js'
export type { MessageOptions, ServerChatOptions } from './server-backend.js'
export { ServerChat } from './server-chat.js'
export type { Part, Prose, Step, Transcript } from './transcript.svelte.js'
export type { Turn } from './turn.svelte.js'
export { Chat, type AgentOptions }

/** A chat whose agent runs in this page. Given a function, it reads its options afresh for each run. */
export function createChat(options: AgentOptions | (() => AgentOptions)): Chat {
  return new Chat(new LocalBackend(typeof options === 'function' ? options : () => options))
}
