import type { JsonObject, Message } from '@inkwarden/protocol/run'
import { memo } from '../memo.js'
import type { ModelRequest } from '../model.js'
import {
  alternating,
  encode,
  replayOf,
  requestJson,
  spoken,
  type Dialect,
  type ListedModel,
  type ModelOptions,
} from './dialect.js'
import type { Endpoint } from './endpoint.js'
import { lacksRoute } from './failures.js'
import { functionTools } from './function-tools.js'
import { plainSchema } from './plain-schema.js'

/** The context that a local model is run with, unless it was trained for less or the caller chooses. */
export const localContext = 16_384
/** Ollama keeps a model for five minutes by default, so one that was asked for this recently is still loaded. */
const warmMilliseconds = 60_000

interface Frame {
  message?: {
    content?: string
    thinking?: string
    tool_calls?: { function?: { name?: string; arguments?: JsonObject | string } }[]
  }
  done?: boolean
  done_reason?: string
  prompt_eval_count?: number
  eval_count?: number
}

export interface OllamaModels {
  models?: { name: string; context_length?: number; details?: { parameter_size?: string } }[] | null
}

interface Shown {
  capabilities?: string[]
  model_info?: JsonObject
}

export function isNamed(listed: string, model: string): boolean {
  return listed === model || listed === `${model}:latest`
}

/** "1.7B" as a number. */
function countOf(size = ''): number | undefined {
  return Math.round(parseFloat(size) * 1000 ** ('KMBT'.indexOf(size.slice(-1)) + 1)) || undefined
}

export async function listOllama(endpoint: Endpoint, signal?: AbortSignal): Promise<ListedModel[]> {
  const { models } = await endpoint.json<OllamaModels>(`${endpoint.root}/api/tags`, undefined, signal)
  if (models !== null && !Array.isArray(models)) throw endpoint.notAModelServer()
  return (models ?? []).map(({ name, details }) => ({
    id: name,
    parameters: countOf(details?.parameter_size),
  }))
}

/** Ollama's native API, the only one of its two that takes a context size and can be told not to truncate. */
export function ollama(endpoint: Endpoint, options: ModelOptions): Dialect<Frame> {
  const { model } = options
  const encodeTools = functionTools(true)
  let lastUsed = 0

  const encodeMessage = memo((message: Message) => {
    if (message.role === 'user') return encode({ role: 'user', content: message.text })
    if (message.role === 'tool') {
      return encode({
        role: 'tool',
        content: message.text,
        tool_name: message.name,
        tool_call_id: message.callId,
      })
    }
    const calls = message.calls.map(({ id, name, arguments: given }) => ({
      id,
      function: { name, arguments: given },
    }))
    return encode({
      role: 'assistant',
      content: spoken(message),
      thinking: replayOf(message, options).thinking,
      tool_calls: calls.length > 0 ? calls : undefined,
    })
  })

  /** Loading and reading are both silent, so the model is loaded first, to tell a person which it is. */
  async function load(settings: JsonObject, { signal, onEvent }: ModelRequest): Promise<void> {
    const cold = Date.now() - lastUsed > warmMilliseconds
    lastUsed = Date.now()
    const running = cold && (await endpoint.probe<OllamaModels>(`${endpoint.root}/api/ps`, undefined, signal))
    if (!running || !Array.isArray(running.models) || running.models.some(({ name }) => isNamed(name, model)))
      return
    onEvent?.({ type: 'activity', activity: 'loading' })
    await endpoint.probe(`${endpoint.root}/api/generate`, { ...settings, stream: false }, signal, 600)
    onEvent?.({ type: 'activity', activity: 'reading' })
  }

  return {
    url: `${endpoint.root}/api/chat`,
    framing: 'lines',

    async body(request, facts) {
      const { instructions, tools, schema, temperature, maxTokens } = request
      // Any difference in these between two requests reloads the model.
      const settings = {
        model,
        truncate: false,
        shift: false,
        options: { num_ctx: (await facts()).contextTokens },
      }
      await load(settings, request)
      const fields = {
        ...settings,
        options: { ...settings.options, temperature, num_predict: maxTokens },
        stream: true,
        think: options.thinking ?? false,
        format: schema && plainSchema(schema),
      }
      const system = instructions ? [encode({ role: 'system', content: instructions })] : []
      const messages = alternating(request.messages).map(encodeMessage)
      return requestJson(fields, tools && encodeTools(tools), [...system, ...messages])
    },

    reader: (draft) => (frame) => {
      const { content, thinking, tool_calls: calls } = frame.message ?? {}
      if (content) draft.content += content
      if (thinking) {
        draft.reasoning += thinking
        draft.replay.thinking = `${draft.replay.thinking ?? ''}${thinking}`
      }
      for (const { function: call } of calls ?? []) {
        draft.calls.push({ name: call?.name ?? '', arguments: call?.arguments ?? {} })
      }
      if (!frame.done) return
      draft.closed = true
      draft.finish = frame.done_reason === 'length' ? 'length' : 'stop'
      if (frame.prompt_eval_count)
        draft.usage = { input: frame.prompt_eval_count, output: frame.eval_count ?? 0 }
    },

    async describe(signal) {
      const shown = await endpoint
        .json<Shown>(`${endpoint.root}/api/show`, { model }, signal)
        .catch((error: unknown) => {
          if (lacksRoute(error) && error.code !== 'model_not_found') return {} as Shown
          throw error
        })
      const info = shown.model_info ?? {}
      const trained = Number(info[`${info['general.architecture']}.context_length`]) || Infinity
      return {
        contextTokens: Math.min(options.contextTokens ?? localContext, trained),
        tools: shown.capabilities?.includes('tools'),
        parameters: Number(info['general.parameter_count']) || undefined,
      }
    },
  }
}
