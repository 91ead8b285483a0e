import type { AssistantMessage, JsonObject, Message, ToolDefinition } from '@inkwarden/protocol/run'
import { memo } from '../memo.js'
import {
  encode,
  replayOf,
  requestJson,
  spoken,
  type Dialect,
  type Draft,
  type DraftCall,
  type ModelOptions,
} from './dialect.js'
import type { Endpoint } from './endpoint.js'
import { plainSchema } from './plain-schema.js'
import { describeVersioned } from './openai-models.js'

/** The API demands a cap, and every current model accepts this one. */
const defaultCap = 8_192
/** The API refuses a thinking budget that is not under the cap, so it comes on top. */
const thinkingBudget = 2_048
const cacheHere = { cache_control: { type: 'ephemeral' } }

interface Block {
  type: string
  text?: string
  thinking?: string
  signature?: string
  name?: string
}

interface Counts {
  input_tokens?: number | null
  cache_creation_input_tokens?: number | null
  cache_read_input_tokens?: number | null
  output_tokens?: number | null
}

interface Frame {
  type: string
  index?: number
  message?: { usage?: Counts }
  usage?: Counts
  content_block?: Block
  delta?: {
    text?: string
    thinking?: string
    signature?: string
    partial_json?: string
    stop_reason?: string | null
  }
}

const finishes: Record<string, Draft['finish']> = {
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'declined',
}

function messageReader(draft: Draft): (frame: Frame) => void {
  const blocks: Block[] = []
  const open = new Map<number | undefined, { block: Block; call?: DraftCall }>()

  return ({ type, index, message, usage = message?.usage, content_block: started, delta }) => {
    if (usage) {
      const input =
        (usage.input_tokens ?? 0) +
        (usage.cache_creation_input_tokens ?? 0) +
        (usage.cache_read_input_tokens ?? 0)
      draft.usage = { input: Math.max(input, draft.usage?.input ?? 0), output: usage.output_tokens ?? 0 }
    }
    if (type === 'message_stop') draft.closed = true
    if (started) {
      const call = started.type === 'tool_use' ? { name: started.name ?? '', arguments: '' } : undefined
      // A call's place among the blocks is kept; its content is the loop's checked copy.
      const block = call ? { type: started.type } : { ...started }
      if (call) draft.calls.push(call)
      if (block.type.endsWith('thinking')) draft.replay.blocks = blocks
      blocks.push(block)
      open.set(index, { block, call })
    }
    if (delta?.stop_reason) draft.finish = finishes[delta.stop_reason] ?? 'stop'
    const { block, call } = open.get(index) ?? {}
    if (!delta || !block) return
    for (const field of ['text', 'thinking', 'signature'] as const) {
      if (delta[field]) block[field] = (block[field] ?? '') + delta[field]
    }
    draft.content += delta.text ?? ''
    draft.reasoning += delta.thinking ?? ''
    if (call) call.arguments = `${call.arguments}${delta.partial_json ?? ''}`
  }
}

/** Anthropic's Messages API. The instructions with the tools, and the history so far, are each marked for its cache. */
export function anthropic(endpoint: Endpoint, options: ModelOptions): Dialect<Frame> {
  /** Newer models take only adaptive thinking and older ones only a budget. */
  let thinking: JsonObject | undefined = options.thinking ? { type: 'adaptive' } : undefined
  let takesTemperature = !thinking

  const encodeTools = memo((tools: readonly ToolDefinition[]) =>
    encode(
      tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: { ...parameters, type: 'object' },
      })),
    ),
  )

  /** Signed thinking goes back unchanged and in its place. */
  function assistantBlocks(message: AssistantMessage): object[] {
    const calls = message.calls.map(({ id, name, arguments: input }) => ({
      type: 'tool_use',
      id,
      name,
      input,
    }))
    const signed = replayOf(message, options).blocks as Block[] | undefined
    const blocks =
      signed && (message.text.trim() || calls.length > 0) ? signed : [{ type: 'text', text: spoken(message) }]
    const placed = blocks.flatMap((block): object[] => {
      if (block.type === 'tool_use') return calls.splice(0, 1)
      return block.type === 'text' && !block.text?.trim() ? [] : [block]
    })
    return [...placed, ...calls]
  }

  const encodeBlocks = memo((message: Message) => {
    if (message.role === 'assistant') return assistantBlocks(message).map(encode)
    if (message.role === 'user') return [encode({ type: 'text', text: message.text })]
    return [
      encode({
        type: 'tool_result',
        tool_use_id: message.callId,
        content: message.text,
        is_error: message.failed,
      }),
    ]
  })

  function encodeHistory(messages: readonly Message[]): string[] {
    const turns: { role: string; blocks: string[] }[] = []
    for (const message of messages) {
      const role = message.role === 'assistant' ? 'assistant' : 'user'
      if (turns.at(-1)?.role !== role) turns.push({ role, blocks: [] })
      turns.at(-1)?.blocks.push(...encodeBlocks(message))
    }
    const last = turns.at(-1)?.blocks
    last?.push(`${last.pop()?.slice(0, -1)},${encode(cacheHere).slice(1)}`)
    return turns.map(({ role, blocks }) => `{"role":"${role}","content":[${blocks.join(',')}]}`)
  }

  return {
    url: `${endpoint.base}/messages`,
    framing: 'events',

    body({ instructions, messages, tools, schema, temperature, maxTokens }) {
      const fields = {
        model: options.model,
        stream: true,
        max_tokens: (maxTokens ?? defaultCap) + (thinking?.budget_tokens ? thinkingBudget : 0),
        temperature: takesTemperature ? temperature : undefined,
        thinking,
        output_config: schema && { format: { type: 'json_schema', schema: plainSchema(schema, true) } },
        system: instructions ? [{ type: 'text', text: instructions, ...cacheHere }] : undefined,
      }
      return requestJson(fields, tools && encodeTools(tools), encodeHistory(messages))
    },

    reader: messageReader,
    describe: (signal) => describeVersioned(endpoint, options, signal),

    adapt(refusal) {
      if (thinking?.type === 'adaptive' && /adaptive/.test(refusal))
        thinking = { type: 'enabled', budget_tokens: thinkingBudget }
      else if (takesTemperature && /temperature/.test(refusal)) takesTemperature = false
      else return false
      return true
    },
  }
}
