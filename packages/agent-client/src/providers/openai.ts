import type { AssistantMessage, JsonObject, Message } from '@inkwarden/protocol/run'
import { isObject } from '../json.js'
import { memo } from '../memo.js'
import {
  alternating,
  encode,
  noAnswer,
  replayOf,
  requestJson,
  spoken,
  type Dialect,
  type ModelOptions,
} from './dialect.js'
import type { Endpoint } from './endpoint.js'
import { functionTools } from './function-tools.js'
import { plainSchema } from './plain-schema.js'
import { describeVersioned } from './openai-models.js'
import { chatReader, type ChatFrame } from './openai-stream.js'

/** What a request sends, of the things that some servers need and others refuse. */
interface Habits {
  cap: 'max_tokens' | 'max_completion_tokens'
  effort?: string
  temperature: boolean
  usage: boolean
  /** `always`: DeepSeek wants the field on every call, also one that another model made. */
  reasoning: 'as it came' | 'always' | 'never'
}

/** A refusal that names one of these changes that habit, once. */
const adaptations: [RegExp, (habits: Habits, refusal: string) => Partial<Habits>][] = [
  [
    /max_(completion_)?tokens.{0,40}(not (supported|permitted)|unsupported)|(unsupported|unrecognized|unknown).{0,40}max_(completion_)?tokens/i,
    ({ cap }) => ({ cap: cap === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens' }),
  ],
  [/reasoning_effort/, (_, refusal) => ({ effort: /['"]none['"]/.test(refusal) ? 'none' : undefined })],
  [/temperature/, () => ({ temperature: false })],
  [/stream_options/, () => ({ usage: false })],
  [
    /reasoning(_content)?\b/,
    (_, refusal) => ({ reasoning: /missing|must be passed/i.test(refusal) ? 'always' : 'never' }),
  ],
]

/** OpenAI's chat completions, as OpenAI, OpenRouter, LM Studio, llama.cpp, vLLM and others speak it. */
export function openai(endpoint: Endpoint, options: ModelOptions): Dialect<ChatFrame> {
  const isOpenAi = endpoint.provider === 'openai' || endpoint.host === 'api.openai.com'
  const encodeTools = functionTools(endpoint.local)
  const untried = new Set(adaptations)
  const habits: Habits = {
    cap: isOpenAi ? 'max_completion_tokens' : 'max_tokens',
    effort: options.thinking ? 'medium' : undefined,
    temperature: true,
    usage: true,
    reasoning: 'as it came',
  }

  /** The ids that the server gave this message's calls, by ours. */
  const idsOf = memo((message: AssistantMessage) => {
    const { ids } = replayOf(message, options)
    const theirs: string[] = Array.isArray(ids) && ids.length === message.calls.length ? ids : []
    return new Map(message.calls.map(({ id }, index) => [id, theirs[index] ?? id]))
  })

  function assistant(message: AssistantMessage): JsonObject {
    const { reasoning, reasoning_content, reasoning_details, extras } = replayOf(message, options)
    const calls = message.calls.map((call, index) => ({
      id: idsOf(message).get(call.id),
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(call.arguments) },
      extra_content: isObject(extras) ? extras[index] : undefined,
    }))
    return {
      role: 'assistant',
      content: spoken(message),
      tool_calls: calls.length > 0 ? calls : undefined,
      reasoning_details,
      ...(habits.reasoning !== 'never' && {
        reasoning,
        reasoning_content: reasoning_content ?? (habits.reasoning === 'always' ? '' : undefined),
      }),
    }
  }

  let encoded = new WeakMap<Message, string>()

  function encodeHistory(history: readonly Message[]): string[] {
    const parts: string[] = []
    let asker: AssistantMessage | undefined
    let previous: Message | undefined
    for (const message of alternating(history)) {
      if (message.role === 'assistant') asker = message
      // Mistral's templates refuse a user message straight after a result.
      if (message.role === 'user' && previous?.role === 'tool')
        parts.push(encode({ role: 'assistant', content: noAnswer }))
      let json = encoded.get(message)
      if (!json) {
        const answers =
          message.role === 'tool'
            ? ((asker && idsOf(asker).get(message.callId)) ?? message.callId)
            : undefined
        json = encode(
          message.role === 'assistant'
            ? assistant(message)
            : { role: message.role, tool_call_id: answers, content: message.text },
        )
        encoded.set(message, json)
      }
      parts.push(json)
      previous = message
    }
    return parts
  }

  return {
    url: `${endpoint.base}/chat/completions`,
    framing: 'events',

    body({ instructions, messages, tools, schema, temperature, maxTokens }) {
      const fields = {
        model: options.model,
        stream: true,
        stream_options: habits.usage ? { include_usage: true } : undefined,
        store: isOpenAi ? false : undefined,
        temperature: habits.temperature ? temperature : undefined,
        [habits.cap]: maxTokens,
        reasoning_effort: habits.effort,
        response_format: schema && {
          type: 'json_schema',
          json_schema: { name: 'reply', schema: endpoint.local ? plainSchema(schema) : schema },
        },
      }
      const system = instructions ? [encode({ role: 'system', content: instructions })] : []
      return requestJson(fields, tools && encodeTools(tools), [...system, ...encodeHistory(messages)])
    },

    reader: (draft) => chatReader(draft, (body) => endpoint.failure({ body })),
    describe: (signal) => describeVersioned(endpoint, options, signal),

    adapt(refusal) {
      const found = [...untried].find(([wording]) => wording.test(refusal))
      if (!found) return false
      const [, change] = found
      Object.assign(habits, change(habits, refusal))
      encoded = new WeakMap()
      return untried.delete(found)
    },
  }
}
