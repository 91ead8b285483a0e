import { ImageSize, providers, type Provider } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'

export type Environment = Record<string, string | undefined>

const logLevels = ['silent', 'error', 'warn', 'info', 'debug'] as const

/** What the operator decides. docs/operations.md describes each. */
export interface Settings {
  /** Where people reach the server, with any path prefix and no closing slash. */
  publicUrl?: string
  /** Addresses and ranges, as Express's `trust proxy` takes them. */
  trustedProxies?: string[]
  rateLimitFactor: number
  metricsToken?: string
  shutdown: { noticeSeconds: number; drainSeconds: number }
  logLevel: (typeof logLevels)[number]
  ai: {
    provider?: Provider
    baseUrl?: string
    model?: string
    fastModel?: string
    /** Absent: decided by what the model's server says of it. */
    guided?: boolean
    /** How long a model that the server calls may send nothing. Absent: by where the model is. */
    idleSeconds?: number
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
const Secret = z.string().min(16, 'needs at least 16 characters').optional()
const Seconds = z.coerce
  .number('must be a number of seconds')
  .min(0, 'cannot be negative')
  .max(3600, 'must be 3600 at most')
const Proxy = z.union([z.enum(['loopback', 'uniquelocal']), z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()])
/** Express would also take `true` or a number of hops, which believe anyone who reaches the port. */
const Proxies = z
  .string()
  .transform((list) => list.split(/[\s,]+/).filter(Boolean))
  .refine(
    (list) => list.every((proxy) => Proxy.safeParse(proxy).success && !proxy.endsWith('/0')),
    'must name the proxies, and not everyone: addresses, ranges such as 10.0.0.0/24, loopback or uniquelocal',
  )

const Variables = z.object({
  TRUST_PROXY: Proxies.optional(),
  METRICS_TOKEN: Secret,
  SHUTDOWN_NOTICE_SECONDS: Seconds.default(0),
  SHUTDOWN_SECONDS: Seconds.default(5),
  PUBLIC_URL: WebAddress.refine((url) => !url.search && !url.hash, 'cannot hold a ? or a #')
    .transform((url) => url.origin + url.pathname.replace(/\/$/, ''))
    .optional(),
  RATE_LIMIT_FACTOR: z.coerce.number('must be a number').positive('must be above 0').default(1),
  LOG_LEVEL: oneOf(logLevels).default('warn'),
  AI_PROVIDER: oneOf(providers).optional(),
  AI_BASE_URL: Endpoint,
  AI_OLLAMA_URL: Endpoint,
  AI_LM_STUDIO_URL: Endpoint,
  AI_MODEL_AGENT: z.string().optional(),
  AI_MODEL_FAST: z.string().optional(),
  AI_GUIDED: Switch.unwrap().optional(),
  AI_IDLE_SECONDS: Seconds.min(1, 'must be 1 at least').max(1800, 'must be 1800 at most').optional(),
  AI_API_KEY: z.string().optional(),
  AI_KEY_SECRET: Secret,
  AI_ALLOW_PRIVATE_URLS: Switch,
  AI_PLANS: Switch,
  AI_IMAGE_BASE_URL: Endpoint,
  AI_IMAGE_MODEL: z.string().optional(),
  AI_IMAGE_API_KEY: z.string().optional(),
  AI_IMAGE_SIZE: ImageSize.optional(),
})

type Name = keyof typeof Variables.shape

export const settingNames: string[] = Object.keys(Variables.shape)

/** Each of these would do nothing without the other. */
const needs: [Name, Name][] = [
  ['AI_MODEL_AGENT', 'AI_PROVIDER'],
  ['AI_PROVIDER', 'AI_MODEL_AGENT'],
  ['AI_MODEL_FAST', 'AI_MODEL_AGENT'],
  ['AI_IMAGE_BASE_URL', 'AI_IMAGE_MODEL'],
  ['AI_IMAGE_MODEL', 'AI_IMAGE_BASE_URL'],
  ['AI_IMAGE_API_KEY', 'AI_IMAGE_BASE_URL'],
  ['AI_IMAGE_SIZE', 'AI_IMAGE_BASE_URL'],
]

/** An empty variable counts as unset. Throws `bad_setting`, naming the variable but never its value. */
export function readSettings(env: Environment): Settings {
  const given = settingNames.map((name) => [name, env[name]?.trim() || undefined])
  const { data, error } = Variables.safeParse(Object.fromEntries(given))
  const problems = error
    ? error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}.`)
    : lacks(data)
  if (error || problems.length > 0) throw new InkwardenError('bad_setting', problems.join(' '))
  const { AI_IMAGE_BASE_URL: baseUrl, AI_IMAGE_MODEL: model } = data
  return {
    publicUrl: data.PUBLIC_URL,
    trustedProxies: data.TRUST_PROXY,
    metricsToken: data.METRICS_TOKEN,
    shutdown: { noticeSeconds: data.SHUTDOWN_NOTICE_SECONDS, drainSeconds: data.SHUTDOWN_SECONDS },
    rateLimitFactor: data.RATE_LIMIT_FACTOR,
    logLevel: data.LOG_LEVEL,
    ai: {
      provider: data.AI_PROVIDER,
      baseUrl: data.AI_BASE_URL,
      model: data.AI_MODEL_AGENT,
      fastModel: data.AI_MODEL_FAST,
      guided: data.AI_GUIDED,
      idleSeconds: data.AI_IDLE_SECONDS,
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

function lacks(data: z.output<typeof Variables>): string[] {
  const found = needs
    .filter(([name, needed]) => data[name] && !data[needed])
    .map(([name, needed]) => `${name} needs ${needed}.`)
  if (data.AI_PROVIDER === 'compatible' && !data.AI_BASE_URL)
    found.push('AI_PROVIDER=compatible needs AI_BASE_URL.')
  return found
}
