import { ImageSize, providers, type Provider } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'

export type Environment = Record<string, string | undefined>

const logLevels = ['silent', 'error', 'warn', 'info', 'debug'] as const

/** What the operator decides. docs/operations.md describes each. */
export interface Settings {
  /** Where people reach the server, with any path prefix and no closing slash. */
  publicUrl?: string
  rateLimitFactor: number
  logLevel: (typeof logLevels)[number]
  ai: {
    provider?: Provider
    baseUrl?: string
    model?: string
    fastModel?: string
    /** Absent: decided by what the model's server says of it. */
    guided?: boolean
    apiKey?: string
    keySecret?: string
    /** Where first-run set-up looks for a local model, if not at the usual addresses. */
    ollamaUrl?: string
    lmStudioUrl?: string
    allowPrivateUrls: boolean
    plans: boolean
    /** The operator's images API. */
    image?: { baseUrl: string; model: string; apiKey?: string; size?: string }
  }
}

const oneOf = <const Choices extends readonly string[]>(choices: Choices) =>
  z.enum(choices, `must be one of ${choices.join(', ')}`)
const Switch = z.stringbool('must be true or false').default(false)
const WebAddress = z
  .url({
    protocol: /^https?$/,
    error: 'must be an address that starts with http:// or https://',
    abort: true,
  })
  .transform((text) => new URL(text))
  .refine((url) => !url.username && !url.password, 'cannot hold a user name or password')
const Endpoint = WebAddress.transform((url) => url.href.replace(/\/$/, '')).optional()

const Variables = z.object({
  PUBLIC_URL: WebAddress.transform((url) => url.origin + url.pathname.replace(/\/$/, '')).optional(),
  RATE_LIMIT_FACTOR: z.coerce.number('must be a number').positive('must be above 0').default(1),
  LOG_LEVEL: oneOf(logLevels).default('info'),
  AI_PROVIDER: oneOf(providers).optional(),
  AI_BASE_URL: Endpoint,
  AI_OLLAMA_URL: Endpoint,
  AI_LM_STUDIO_URL: Endpoint,
  AI_MODEL_AGENT: z.string().optional(),
  AI_MODEL_FAST: z.string().optional(),
  AI_GUIDED: Switch.unwrap().optional(),
  AI_API_KEY: z.string().optional(),
  AI_KEY_SECRET: z.string().min(16, 'needs at least 16 characters').optional(),
  AI_ALLOW_PRIVATE_URLS: Switch,
  AI_PLANS: Switch,
  AI_IMAGE_BASE_URL: Endpoint,
  AI_IMAGE_MODEL: z.string().optional(),
  AI_IMAGE_API_KEY: z.string().optional(),
  AI_IMAGE_SIZE: ImageSize.optional(),
})

/** An empty variable counts as unset. Throws `bad_setting`, naming the variable but never its value. */
export function readSettings(env: Environment): Settings {
  const given = Object.keys(Variables.shape).map((name) => [name, env[name]?.trim() || undefined])
  const { data, error } = Variables.safeParse(Object.fromEntries(given))
  if (error) {
    const problems = error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}.`)
    throw new InkwardenError('bad_setting', problems.join(' '))
  }
  if (data.AI_MODEL_AGENT && !data.AI_PROVIDER) {
    throw new InkwardenError('bad_setting', `AI_MODEL_AGENT needs AI_PROVIDER: ${providers.join(', ')}.`)
  }
  if (data.AI_PROVIDER === 'compatible' && !data.AI_BASE_URL) {
    throw new InkwardenError('bad_setting', 'AI_PROVIDER=compatible needs AI_BASE_URL.')
  }
  const { AI_IMAGE_BASE_URL: baseUrl, AI_IMAGE_MODEL: model } = data
  if (!baseUrl !== !model) {
    throw new InkwardenError('bad_setting', 'AI_IMAGE_BASE_URL and AI_IMAGE_MODEL need each other.')
  }
  return {
    publicUrl: data.PUBLIC_URL,
    rateLimitFactor: data.RATE_LIMIT_FACTOR,
    logLevel: data.LOG_LEVEL,
    ai: {
      provider: data.AI_PROVIDER,
      baseUrl: data.AI_BASE_URL,
      model: data.AI_MODEL_AGENT,
      fastModel: data.AI_MODEL_FAST,
      guided: data.AI_GUIDED,
      apiKey: data.AI_API_KEY,
      keySecret: data.AI_KEY_SECRET,
      ollamaUrl: data.AI_OLLAMA_URL,
      lmStudioUrl: data.AI_LM_STUDIO_URL,
      allowPrivateUrls: data.AI_ALLOW_PRIVATE_URLS,
      plans: data.AI_PLANS,
      image:
        baseUrl && model
          ? { baseUrl, model, apiKey: data.AI_IMAGE_API_KEY, size: data.AI_IMAGE_SIZE }
          : undefined,
    },
  }
}
