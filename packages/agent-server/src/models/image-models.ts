import type { ImageOptions } from '@inkwarden/agent-client/images'
import {
  assetRules,
  type ImageChoice,
  type ImageOverview,
  type ImageSettingsInput,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Sql } from '../db/tables.js'
import type { Settings } from '../settings.js'
import { requireCredits } from './credits.js'
import type { Outbound } from './outbound.js'
import { OwnModels } from './own-models.js'
import { supplierOf, termsOf } from './standing.js'

export interface OpenImageModel {
  choice: ImageChoice
  /** Present when the server calls it. */
  options?: ImageOptions
}

/** Which images API a person uses, in the same order as for their model. The AI switches are the caller's to check. */
export class ImageModels {
  readonly own: OwnModels<ImageChoice>
  readonly #sql: Sql
  readonly #ai: Settings['ai']
  readonly #ways: Record<'guarded' | 'trusted', Outbound>

  constructor(sql: Sql, ai: Settings['ai'], ways: Record<'guarded' | 'trusted', Outbound>) {
    this.own = new OwnModels(sql, ai, 'image')
    this.#sql = sql
    this.#ai = ai
    this.#ways = ways
  }

  save(userId: string, input: ImageSettingsInput): Promise<ImageChoice> {
    return this.own.save(userId, { ...input, provider: 'compatible' })
  }

  async overview(userId: string, projectId?: string): Promise<ImageOverview> {
    const { image, plans } = this.#ai
    const source = termsOf(await supplierOf(this.#sql, userId, projectId), plans)
    const fallback: ImageChoice | null =
      image && source
        ? { source, calledBy: 'server', provider: 'compatible', model: image.model, size: image.size }
        : null
    return { choice: (await this.own.find(userId))?.choice ?? fallback, fallback }
  }

  /** Only the operator's own origin is exempt from the guard: a picture that it leaves elsewhere is not. */
  async open(userId: string, projectId: string, workspaceId: string): Promise<OpenImageModel> {
    const { choice } = await this.overview(userId, projectId)
    if (!choice) {
      const remedy = 'Add one in the AI settings, under Image model, or upload a picture.'
      throw new InkwardenError('no_model', 'No image model is set up yet.', { remedy })
    }
    if (choice.calledBy === 'browser') return { choice }
    if (choice.source === 'credits') await requireCredits(this.#sql, workspaceId)
    const { guarded, trusted } = this.#ways
    const way =
      choice.source === 'own'
        ? { apiKey: await this.own.keyFor(userId, choice), fetch: guarded.fetch }
        : { ...this.#ai.image, fetch: trusted.fetch }
    return {
      choice,
      options: { ...choice, ...way, limit: assetRules.image.bytes, fetchElsewhere: guarded.fetch },
    }
  }
}
