import type { ModelFacts } from '../model.js'
import type { ListedModel, ModelOptions } from './dialect.js'
import type { Endpoint, Provider } from './endpoint.js'
import { lacksRoute } from './failures.js'
import { isNamed, localContext, type OllamaModels } from './ollama.js'

/** Each server has its own name for the context size. */
interface Entry {
  id: string
  context_length?: number
  context_window?: number
  max_model_len?: number
  max_input_tokens?: number
  supported_parameters?: string[]
  meta?: { n_ctx?: number; n_params?: number }
}

interface StudioModels {
  models?: {
    key?: string
    max_context_length?: number
    loaded_instances?: { id?: string; config?: { context_length?: number } }[]
    capabilities?: { trained_for_tool_use?: boolean }
  }[]
}

interface LlamaProps {
  default_generation_settings?: { n_ctx?: number }
}

/** Where a server does not say. If it is too large, the first overflow corrects it. */
const assumedContext = {
  ollama: 4_096,
  compatible: 32_768,
  openai: 128_000,
  openrouter: 128_000,
  anthropic: 200_000,
}

function assumed(provider: Provider): ModelFacts {
  return { contextTokens: assumedContext[provider], assumed: true }
}

async function entries(endpoint: Endpoint, signal?: AbortSignal): Promise<Entry[]> {
  const url = `${endpoint.base}/models${endpoint.provider === 'anthropic' ? '?limit=1000' : ''}`
  const answer = await endpoint.json<Entry[] | { data?: Entry[] | null }>(url, undefined, signal)
  const data = Array.isArray(answer) ? answer : answer.data
  if (data !== null && !Array.isArray(data)) throw endpoint.notAModelServer()
  return (data ?? []).filter((entry) => typeof entry?.id === 'string')
}

function listed(entry: Entry): ListedModel {
  const size =
    entry.meta?.n_ctx ??
    entry.max_model_len ??
    entry.context_length ??
    entry.context_window ??
    entry.max_input_tokens
  return {
    id: entry.id,
    contextTokens: Number(size) || undefined,
    tools: entry.supported_parameters?.includes('tools'),
    parameters: entry.meta?.n_params,
  }
}

/** `GET /v1/models`, which Anthropic offers in the same shape. */
export async function listVersioned(endpoint: Endpoint, signal?: AbortSignal): Promise<ListedModel[]> {
  return (await entries(endpoint, signal)).map(listed)
}

/** LM Studio would load a model on demand with a small context, so one that is not loaded is loaded here. */
async function askStudio(
  endpoint: Endpoint,
  model: string,
  signal?: AbortSignal,
): Promise<ModelFacts | undefined> {
  const url = `${endpoint.root}/api/v1/models`
  const { models } = (await endpoint.probe<StudioModels>(url, undefined, signal)) ?? {}
  const entry = models?.find(
    (one) => one.key === model || one.loaded_instances?.some(({ id }) => id === model),
  )
  if (!entry) return undefined
  const running = entry.loaded_instances?.[0]?.config?.context_length
  const contextTokens = running ?? Math.min(localContext, entry.max_context_length ?? Infinity)
  if (!running) await endpoint.probe(`${url}/load`, { model, context_length: contextTokens }, signal, 600)
  return { contextTokens, tools: entry.capabilities?.trained_for_tool_use }
}

async function askLlama(endpoint: Endpoint, signal?: AbortSignal): Promise<ModelFacts | undefined> {
  const props = await endpoint.probe<LlamaProps>(`${endpoint.root}/props`, undefined, signal)
  const contextTokens = props?.default_generation_settings?.n_ctx
  return contextTokens ? { contextTokens } : undefined
}

/**
 * Behind /v1, Ollama takes no context size and truncates in silence. It also reloads a model that another client
 * gave a size, so the size is read only after a load with its defaults. Unknown, it is taken to be the smallest.
 */
async function askOllama(
  endpoint: Endpoint,
  model: string,
  signal?: AbortSignal,
): Promise<ModelFacts | undefined> {
  const running = async (): Promise<OllamaModels['models']> =>
    (await endpoint.probe<OllamaModels>(`${endpoint.root}/api/ps`, undefined, signal))?.models
  if (!(await running())) return undefined
  await endpoint.probe(`${endpoint.root}/api/generate`, { model }, signal, 600)
  const contextTokens = (await running())?.find(({ name }) => isNamed(name, model))?.context_length
  return contextTokens ? { contextTokens } : assumed('ollama')
}

export async function describeVersioned(
  endpoint: Endpoint,
  { model, contextTokens }: ModelOptions,
  signal?: AbortSignal,
): Promise<ModelFacts> {
  if (contextTokens) return { contextTokens }
  const all = await entries(endpoint, signal).catch((error: unknown) => {
    if (lacksRoute(error)) return []
    throw error
  })
  // llama.cpp with one model answers to any name.
  const entry = all.find(({ id }) => id === model) ?? (all.length === 1 && all[0]?.meta ? all[0] : undefined)
  const { id: _id, ...facts } = listed(entry ?? { id: model })
  const native =
    facts.contextTokens || !endpoint.local
      ? undefined
      : ((await askStudio(endpoint, model, signal)) ??
        (await askLlama(endpoint, signal)) ??
        (await askOllama(endpoint, model, signal)))
  const size = facts.contextTokens ? { contextTokens: facts.contextTokens } : assumed(endpoint.provider)
  return { ...facts, ...(native ?? size) }
}
