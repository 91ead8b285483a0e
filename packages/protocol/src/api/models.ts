import { z } from 'zod'
import type { Empty } from './routes.js'

export const providers = ['ollama', 'compatible', 'openai', 'openrouter', 'anthropic'] as const
export type Provider = (typeof providers)[number]

export const ModelSettings = z.object({
  provider: z.enum(providers),
  /** Absent: the provider's usual address. */
  baseUrl: z.string().max(2_000).optional(),
  model: z.string().trim().min(1).max(200),
  fastModel: z.string().trim().min(1).max(200).optional(),
  contextTokens: z.int().min(1_024).max(10_000_000).optional(),
  guided: z.boolean().optional(),
})
export type ModelSettings = z.infer<typeof ModelSettings>

/** `apiKey` is sent only for a model that the server calls. Absent keeps the saved key, if the address is the same. */
export const ModelSettingsInput = ModelSettings.extend({ apiKey: z.string().max(1_000).optional() })

/** The model that a person's runs use. */
export interface ModelChoice extends ModelSettings {
  source: 'own' | 'credits' | 'instance'
  calledBy: 'browser' | 'server'
  /** The last four characters of a key that the server holds. */
  keyEnding?: string
}

export interface ModelRoutes {
  /** With `project`, the choice for runs in that project. */
  'GET /api/model': { query: { project?: string }; reply: { choice: ModelChoice | null } }
  'PUT /api/model': { body: z.input<typeof ModelSettingsInput>; reply: { choice: ModelChoice } }
  'DELETE /api/model': { reply: Empty }
  /** Who would call this address. */
  'GET /api/model/caller': { query: { url: string }; reply: { calledBy: 'browser' | 'server' } }
}
