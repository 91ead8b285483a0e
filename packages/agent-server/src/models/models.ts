import { createModel, type Model } from '@inkwarden/agent-client'
import { fastest, type ModelChoice, type ModelEndpointInput, type UsageHistory } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Database } from '../db/database.js'
import type { Sql } from '../db/tables.js'
import type { Settings } from '../settings.js'
import { isPublicAddress } from './addresses.js'
import { creditsOf, recordUsage, requireCredits, usageOf, type RunUsage } from './credits.js'
import { ImageModels } from './image-models.js'
import { Outbound, privateAddressRefusal } from './outbound.js'
import { addressOf, OwnModels } from './own-models.js'
import { supplierOf, termsOf, type MemberWorkspace } from './standing.js'

export interface OpenModel {
  choice: ModelChoice
  model: Model
}

/** Which model a person's runs use, and the server's connection to it. The AI switches are the caller's to check. */
export class Models {
  readonly own: OwnModels
  readonly images: ImageModels
  readonly #sql: Sql
  readonly #ai: Settings['ai']
  /** For addresses that people type. */
  readonly #guarded: Outbound
  /** For the operator's own address. */
  readonly #trusted = new Outbound(() => true)

  constructor({ database, settings }: { database: Database; settings: Settings }) {
    this.#sql = database.sql
    this.#ai = settings.ai
    this.#guarded = settings.ai.allowPrivateUrls ? this.#trusted : new Outbound(isPublicAddress)
    this.own = new OwnModels(database.sql, settings.ai)
    this.images = new ImageModels(database.sql, settings.ai, {
      guarded: this.#guarded,
      trusted: this.#trusted,
    })
  }

  /** The person's own model, or else the fallback. */
  async choice(userId: string, projectId?: string): Promise<ModelChoice | null> {
    return (await this.own.find(userId))?.choice ?? this.fallback(userId, projectId)
  }

  /**
   * The operator's model, where this person may use it: on credits in a Pro workspace if the server has plans, and
   * freely if it has none. Spent credits do not hide it, so that `open` can say when they return.
   */
  async fallback(userId: string, projectId?: string): Promise<ModelChoice | null> {
    return this.#suppliedBy(await supplierOf(this.#sql, userId, projectId))
  }

  /**
   * A model for a run on the server. `instance` takes the operator's model at no charge, whatever else is set.
   * `fast` takes the fast model, where one is set.
   */
  async open(userId: string, projectId: string, { instance = false, fast = false } = {}): Promise<OpenModel> {
    if (instance) return this.#openInstance('instance', fast)
    const own = await this.own.find(userId)
    if (own) {
      const choice = fast ? fastest(own.choice) : own.choice
      if (choice.calledBy === 'browser') throw privateAddressRefusal(new URL(addressOf(choice)).host)
      return {
        choice,
        model: createModel({ ...(await this.endpoint(userId, choice)), idleSeconds: this.#ai.idleSeconds }),
      }
    }
    const workspace = await supplierOf(this.#sql, userId, projectId)
    if (!workspace)
      throw new InkwardenError('no_model', 'A guest uses their own model, and you have none yet.')
    const choice = this.#suppliedBy(workspace)
    if (!choice) throw new InkwardenError('no_model', 'No model is set up yet.')
    if (choice.source === 'credits') await requireCredits(this.#sql, workspace.id)
    return this.#openInstance(choice.source, fast)
  }

  /** A person's settings, with the key for their address and the guarded way there. */
  async endpoint<Input extends ModelEndpointInput>(
    userId: string,
    input: Input,
  ): Promise<Input & { fetch: typeof fetch }> {
    const apiKey = await this.own.keyFor(userId, input)
    return { ...input, baseUrl: addressOf(input), apiKey, fetch: this.#guarded.fetch }
  }

  /** Stores what a run has used so far. Call it as often as the totals change. */
  record(sql: Sql, run: RunUsage): Promise<void> {
    return recordUsage(sql, run)
  }

  async history(userId: string, projectId?: string, before?: number): Promise<UsageHistory> {
    const history = await usageOf(this.#sql, userId, before)
    const workspace = await supplierOf(this.#sql, userId, projectId)
    const offered = this.#ai.model ?? this.#ai.image
    if (!workspace || !offered || termsOf(workspace, this.#ai.plans) !== 'credits') return history
    return { ...history, credits: await creditsOf(this.#sql, workspace.id) }
  }

  async close(): Promise<void> {
    await Promise.all([this.#guarded.close(), this.#trusted.close()])
  }

  #suppliedBy(workspace: MemberWorkspace | undefined): ModelChoice | null {
    const terms = termsOf(workspace, this.#ai.plans)
    return terms ? this.#instance(terms) : null
  }

  #instance(source: ModelChoice['source']): ModelChoice | null {
    const { provider, model, fastModel, guided } = this.#ai
    return provider && model ? { source, calledBy: 'server', provider, model, fastModel, guided } : null
  }

  #openInstance(source: ModelChoice['source'], fast: boolean): OpenModel {
    const usual = this.#instance(source)
    if (!usual) {
      throw new InkwardenError('no_model', 'This server has no model of its own.', {
        remedy:
          'Set AI_PROVIDER and AI_MODEL_AGENT, with AI_BASE_URL or AI_API_KEY if the provider needs them.',
      })
    }
    const choice = fast ? fastest(usual) : usual
    const { baseUrl, apiKey, idleSeconds } = this.#ai
    return {
      choice,
      model: createModel({ ...choice, baseUrl, apiKey, idleSeconds, fetch: this.#trusted.fetch }),
    }
  }
}
