import type { InkwardenError, JsonObject } from '@inkwarden/protocol/run'
import { parseJson } from '../json.js'
import type { Draft, DraftCall } from './dialect.js'

interface CallDelta {
  index?: number
  id?: string | null
  function?: { name?: string | null; arguments?: JsonObject | string | null }
  /** Gemini's thought signature, which it needs back. */
  extra_content?: unknown
}

interface Delta {
  content?: string | { text?: string }[] | null
  refusal?: string | null
  reasoning?: string | null
  reasoning_content?: string | null
  reasoning_details?: JsonObject[] | null
  tool_calls?: CallDelta[] | null
}

export interface ChatFrame {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[] | null
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null
}

interface OpenCall extends DraftCall {
  index?: number
}

function isWhole({ arguments: given }: OpenCall): boolean {
  return typeof given !== 'string' || (given.trimEnd().endsWith('}') && parseJson(given) !== undefined)
}

/**
 * The call that a delta continues, or undefined if it opens one. Servers leave out the index, give every call
 * index 0, leave out the id, share one id, or repeat the name, so no one field can be trusted.
 */
function continued(calls: OpenCall[], { index, id, function: part }: CallDelta): OpenCall | undefined {
  const atIndex = (call: OpenCall): boolean => typeof index !== 'number' || call.index === index
  const call = calls.findLast((one) => atIndex(one) && (!id || !one.id || one.id === id))
  // Without a name it can only be more of a call, even if a server numbers or names each delta anew.
  if (!part?.name) return call ?? (part?.arguments ? (calls.findLast(atIndex) ?? calls.at(-1)) : undefined)
  if (!call?.name) return call
  const repeatsName = part.name === call.name && (!isWhole(call) || (Boolean(id) && !part.arguments))
  return repeatsName ? call : undefined
}

/** OpenRouter streams one detail in pieces and wants it back whole. */
function addDetails(details: JsonObject[], pieces: JsonObject[]): void {
  for (const piece of pieces) {
    const last = details.at(-1)
    const field = piece.type === 'reasoning.text' ? 'text' : piece.type === 'reasoning.summary' && 'summary'
    if (!field || !last || last.type !== piece.type || last.index !== piece.index) details.push({ ...piece })
    else {
      const given = Object.entries(piece).filter(([, value]) => value)
      Object.assign(last, Object.fromEntries(given), { [field]: `${last[field] ?? ''}${piece[field] ?? ''}` })
    }
  }
}

/** Returns what adds chat-completion chunks to a draft. */
export function chatReader(
  draft: Draft,
  failure: (body: unknown) => InkwardenError,
): (frame: ChatFrame) => void {
  const calls: OpenCall[] = draft.calls
  const { replay } = draft

  function addCall(delta: CallDelta): void {
    let call = continued(calls, delta)
    if (!call) calls.push((call = { name: '', arguments: '', index: delta.index }))
    call.id ||= delta.id ?? undefined
    call.name ||= delta.function?.name ?? ''
    const more = delta.function?.arguments
    if (more) call.arguments = typeof more === 'string' ? `${call.arguments}${more}` : more
    if (delta.extra_content) ((replay.extras ??= {}) as JsonObject)[calls.indexOf(call)] = delta.extra_content
  }

  return ({ usage, choices }) => {
    if (usage?.prompt_tokens)
      draft.usage = { input: usage.prompt_tokens, output: usage.completion_tokens ?? 0 }
    const choice = choices?.[0]
    if (!choice) return
    // Servers add reasons of their own, and a later chunk may call a reply that was cut short a normal stop.
    const reason = choice.finish_reason ?? ''
    if (choice.error || /error|abort|insufficient/i.test(reason))
      throw failure({ error: choice.error ?? reason })
    if (/length|max_tokens/i.test(reason)) draft.finish = 'length'
    else if (reason === 'content_filter') draft.finish = 'declined'
    else if (reason) draft.finish ??= 'stop'
    const delta = choice.delta ?? choice.message
    if (!delta) return
    const content = delta.content || delta.refusal
    if (content)
      draft.content += typeof content === 'string' ? content : content.map((part) => part.text).join('')
    const thought = delta.reasoning_content || delta.reasoning
    if (thought) {
      const field = delta.reasoning_content ? 'reasoning_content' : 'reasoning'
      draft.reasoning += thought
      replay[field] = `${replay[field] ?? ''}${thought}`
    }
    if (delta.reasoning_details?.length) {
      addDetails((replay.reasoning_details ??= []) as JsonObject[], delta.reasoning_details)
    }
    delta.tool_calls?.forEach(addCall)
  }
}
