/** What the loop says to a model. */
import type { ToolDefinition } from '@inkwarden/protocol/run'
import { listNames } from '../calls/check-call.js'

export const goOn = 'Go on from where you stopped.'
export const repeated = '\n\n[You have had this result before. Use it, or do something else.]'
export const enclosed = 'That came with the request, so you have it already. Now do what the request asks.'
export const afterFailure = 'Not run, because another call failed. Correct that one and send them again.'
export const afterWaiting =
  'Not run, because another call had to wait for approval. Make the call again if it is still needed.'
export const afterEnd = 'Not run, because the run ended first.'

/** `tokens` is the room that a reply is sure to have. */
export function cutOff(tokens: number): string {
  const words = Math.max(50, Math.round(tokens / 150) * 50)
  return `Your reply ran out of room, and the unfinished call was not run. Think less, and send long text in parts of at most ${words} words, one call a turn, each adding to the last.`
}

/** For a reply with nothing in it: the server swallowed a call that it could not parse, or the model only reasoned. */
export function empty(tools: readonly ToolDefinition[]): string {
  if (tools.length === 0) return 'Your reply held no answer. Give your answer now, without more reasoning.'
  return `Your reply held no answer and no readable tool call. Answer in plain words, or make the call outside your reasoning, with valid JSON arguments. ${listNames(tools)}`
}
