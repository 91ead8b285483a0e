import { InkwardenError, type ErrorCode } from '@inkwarden/protocol/run'
import type { Model, ModelFacts, ModelReply, ModelRequest } from '../model.js'
import { backoff, pause } from '../waiting.js'
import { anthropic } from './anthropic.js'
import type { Dialect, ListedModel, ModelOptions } from './dialect.js'
import { Endpoint, type EndpointOptions, type Provider } from './endpoint.js'
import { exchange } from './exchange.js'
import { listOllama, ollama } from './ollama.js'
import { listVersioned } from './openai-models.js'
import { openai } from './openai.js'

/** How often each passing failure is retried. A dead server gets one quick try, in case only a kept socket was dead. */
const retriesFor: Partial<Record<ErrorCode, number>> = {
  model_busy: 4,
  model_failed: 2,
  model_interrupted: 2,
  model_unreachable: 1,
}
/** Asked to wait more seconds than this, the request fails and says how long. */
const longestWait = 60

function modelOf<Frame>(
  speak: (endpoint: Endpoint, options: ModelOptions) => Dialect<Frame>,
  options: ModelOptions,
): Model {
  const endpoint = new Endpoint(options)
  const dialect = speak(endpoint, options)
  let facts: ModelFacts | undefined
  const describe = async (signal?: AbortSignal): Promise<ModelFacts> =>
    (facts ??= await dialect.describe(signal))

  async function reply(request: ModelRequest): Promise<ModelReply> {
    const { signal, onEvent } = request
    if (request.schema && request.tools?.length) {
      throw new InkwardenError('bad_request', 'A request cannot have both a schema and tools.')
    }
    for (let attempt = 0; ;) {
      try {
        const body = await dialect.body(request, () => describe(signal))
        return await exchange(endpoint, dialect, options, request, body)
      } catch (error) {
        signal?.throwIfAborted()
        if (!(error instanceof InkwardenError)) throw error
        if (error.code === 'model_rejected' && dialect.adapt?.(error.message)) continue
        const wait = error.retryAfter ?? backoff(attempt)
        const allowed = Math.min(retriesFor[error.code] ?? 0, options.retries ?? Infinity)
        if (attempt++ >= allowed || wait > longestWait) throw error
        onEvent?.({ type: 'retract' })
        onEvent?.({ type: 'activity', activity: 'retrying' })
        await pause(wait, signal)
        onEvent?.({ type: 'activity', activity: 'reading' })
      }
    }
  }

  return { name: options.model, describe, reply }
}

/** The options of a function that is for one provider. A bundle that uses it leaves the other providers out. */
export type OneProviderOptions = Omit<ModelOptions, 'provider'>

export function ollamaModel(options: OneProviderOptions): Model {
  return modelOf(ollama, { ...options, provider: 'ollama' })
}

export function anthropicModel(options: OneProviderOptions): Model {
  return modelOf(anthropic, { ...options, provider: 'anthropic' })
}

/** For any server that speaks OpenAI's chat completions. `provider` is `compatible` unless given. */
export function compatibleModel(options: OneProviderOptions & { provider?: Provider }): Model {
  return modelOf(openai, { provider: 'compatible', ...options })
}

/** Makes no request. Throws an `InkwardenError` if the provider, the address or the key cannot be right. */
export function createModel(options: ModelOptions): Model {
  if (options.provider === 'ollama') return ollamaModel(options)
  return options.provider === 'anthropic' ? anthropicModel(options) : compatibleModel(options)
}

/** The models that a server offers, with whatever its list says about them. */
export async function listModels(options: EndpointOptions, signal?: AbortSignal): Promise<ListedModel[]> {
  const list = options.provider === 'ollama' ? listOllama : listVersioned
  return list(new Endpoint(options), signal)
}
