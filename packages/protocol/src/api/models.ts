import { z } from 'zod'
import type { Usage } from '../run/messages.js'
import type { GuidedCause, ModelTest } from '../run/model-test.js'
import type { Empty } from './routes.js'

export const providers = ['ollama', 'compatible', 'openai', 'openrouter', 'anthropic'] as const
export type Provider = (typeof providers)[number]

/** A model server's address, in one spelling, so that two of them can be compared. */
export const ModelAddress = z
  .string()
  .max(2_000, 'is too long')
  .pipe(z.url({ protocol: /^https?$/, error: 'must be a full address that starts with http:// or https://' }))
  .transform((text) => new URL(text))
  .refine((url) => !url.username && !url.password, 'cannot hold a name or password; use the API key field')
  .refine((url) => !url.search && !url.hash, 'cannot have a part after ? or #')
  .transform((url) => url.origin + url.pathname.replace(/\/+$/, ''))

/** Keys travel in a header, so they are printable ASCII. */
const ApiKey = z
  .string()
  .trim()
  .max(1_000, 'is too long')
  .regex(/^[\x21-\x7e]*$/, 'can hold only ASCII letters, digits and punctuation; copy it again')

const ModelName = z
  .string()
  .trim()
  .min(1, 'cannot be empty')
  .max(200, 'has too long a name')
  .regex(/^\P{C}*$/u, 'cannot hold control characters')

export const ModelSettings = z.object({
  provider: z.enum(providers),
  /** Absent: the provider's usual address. */
  baseUrl: ModelAddress.optional(),
  model: ModelName,
  fastModel: ModelName.optional(),
  contextTokens: z
    .int('must be a whole number')
    .min(1_024, 'must be at least 1,024')
    .max(10_000_000, 'can be at most 10,000,000')
    .optional(),
  guided: z.boolean().optional(),
  /** Why `guided` is as it is. `chosen`: the person set it, so a test leaves it alone. */
  guidedReason: z.enum(['no-tools', 'failed-call', 'small', 'chosen']).optional(),
})
export type ModelSettings = z.infer<typeof ModelSettings>

/**
 * `apiKey` is sent only for a model that the server calls. Absent means the saved key, if the address is the one
 * that it was saved for. Empty means no key.
 */
export const ModelSettingsInput = ModelSettings.extend({ apiKey: ApiKey.optional() })
export type ModelSettingsInput = z.infer<typeof ModelSettingsInput>

export const ModelEndpointInput = ModelSettingsInput.pick({ provider: true, baseUrl: true, apiKey: true })
export type ModelEndpointInput = z.infer<typeof ModelEndpointInput>

export type Caller = 'browser' | 'server'

/** The model that a person's runs use. The address and key of the operator's model are left out. */
export interface ModelChoice extends ModelSettings {
  source: 'own' | 'credits' | 'instance'
  calledBy: Caller
  /** The last four characters of a key that the server holds. */
  keyEnding?: string
}

/** The choice with its fast model, if it has one, in place of the agent's. */
export function fastest(choice: ModelChoice): ModelChoice {
  return { ...choice, model: choice.fastModel ?? choice.model }
}

/** What may be shown of a key. A short one would be given away by its ending. */
export function keyEnding(key: string): string {
  return key.length < 12 ? '' : key.slice(-4)
}

/** A model server that first-run set-up looks for. */
export interface LocalServer {
  name: 'Ollama' | 'LM Studio'
  provider: Provider
  baseUrl: string
}

export interface ModelOverview {
  choice: ModelChoice | null
  /** What the person's runs use when they have no model of their own. */
  fallback: ModelChoice | null
  /** Whose settings these are. A browser files its key under this. */
  personId: string
  localServers: LocalServer[]
}

/** A workspace's credits for this calendar month (UTC). */
export interface Credits {
  allowance: number
  left: number
  returnsAt: string
}

export interface UsageEntry {
  id: number
  model: string
  source: ModelChoice['source']
  usage: Usage
  /** Present for a call to an image model: how many pictures came of it. */
  images?: number
  credits: number
  createdAt: string
}

export interface UsageHistory {
  /** Newest first. */
  entries: UsageEntry[]
  /** There are older entries: ask again with `before` set to the last id. */
  more: boolean
  /** Present where the person can spend credits. */
  credits?: Credits
}

/** These refuse a person who can use AI in no project. With `project`, they answer for that project. */
export interface ModelRoutes {
  'GET /api/model': { query: { project?: string }; reply: ModelOverview }
  'PUT /api/model': { body: z.input<typeof ModelSettingsInput>; reply: { choice: ModelChoice } }
  'DELETE /api/model': { reply: Empty }
  'GET /api/model/usage': { query: { project?: string; before?: number }; reply: UsageHistory }
  /** Who would call this address. */
  'GET /api/model/caller': { query: { url: string }; reply: { calledBy: Caller } }
  /** This and the next two are for an address that the server calls. A tab does the same itself for the others. */
  'POST /api/model/list': { body: z.input<typeof ModelEndpointInput>; reply: { models: string[] } }
  /** Whether the model needs guided turns, by what its server says of it. No tokens are spent. */
  'POST /api/model/guidance': {
    body: z.input<typeof ModelSettingsInput>
    reply: { guided: GuidedCause | false }
  }
  'POST /api/model/test': { body: z.input<typeof ModelSettingsInput>; reply: ModelTest }
}
