import {
  createModel,
  defaultBaseUrls,
  diagnoseConnection,
  localFetch,
  type Model,
} from '@inkwarden/agent-client'
import {
  fastest,
  type ModelChoice,
  type ModelEndpointInput,
  type ModelOverview,
  type ModelSettingsInput,
} from '@inkwarden/protocol'
import { InkwardenError, type ErrorBody } from '@inkwarden/protocol/run'
import { api } from '../api'
import { browserKey, forgetBrowserKey, saveWithKey } from './browser-key'

export function addressOf({ provider, baseUrl }: ModelEndpointInput): string {
  return baseUrl ?? defaultBaseUrls[provider]
}

/** The model that this person's runs use in the open project. */
class ModelState {
  /** Undefined until loaded. */
  overview: ModelOverview | undefined = $state.raw()
  #projectId: string | undefined
  #loads = 0

  /** Undefined while loading; null when there is no model. */
  get choice(): ModelChoice | null | undefined {
    return this.overview?.choice
  }

  async load(projectId: string): Promise<void> {
    if (projectId !== this.#projectId) this.overview = undefined
    this.#projectId = projectId
    const load = ++this.#loads
    const overview = await api('GET /api/model', { query: { project: projectId } })
    // An older answer fills a gap, so that its caller has something to read, but never replaces a newer one.
    if (projectId === this.#projectId && (load === this.#loads || !this.overview)) this.overview = overview
  }

  /** Saves settings. The key goes to the server only if the server is to call the model. */
  async save({ apiKey, ...settings }: ModelSettingsInput): Promise<void> {
    const holder = { personId: this.#loaded.personId, address: addressOf(settings) }
    this.#choose(
      await saveWithKey(holder, apiKey, (apiKey) => api('PUT /api/model', { body: { ...settings, apiKey } })),
    )
  }

  async remove(): Promise<void> {
    const { personId, fallback } = this.#loaded
    await api('DELETE /api/model')
    forgetBrowserKey(personId)
    this.#choose(fallback)
  }

  /** Settings as this tab would call them: with the key given, or else the one kept for their address. */
  browserEndpoint<Input extends ModelEndpointInput>(
    input: Input,
  ): Input & { baseUrl: string; fetch: typeof fetch } {
    const baseUrl = addressOf(input)
    const apiKey = (input.apiKey ?? browserKey(this.#loaded.personId, baseUrl)) || undefined
    return { ...input, baseUrl, apiKey, fetch: localFetch }
  }

  /** The chosen model, for a call from this tab. */
  browserModel({ fast = false } = {}): Model {
    const { choice } = this
    if (choice?.calledBy !== 'browser') {
      throw new InkwardenError('no_model', 'No model is set up for this browser to call.')
    }
    return createModel(this.browserEndpoint(fast ? fastest(choice) : choice))
  }

  /** Replaces a failure to reach the browser's model with its cause. The remedy's last line may be a command. */
  async explain(error: ErrorBody): Promise<ErrorBody> {
    const { choice } = this
    if (error.code !== 'model_unreachable' || choice?.calledBy !== 'browser') return error
    const diagnosis = await diagnoseConnection({ provider: choice.provider, baseUrl: addressOf(choice) })
    if (!diagnosis) return error
    const { command, ...body } = diagnosis
    return command ? { ...body, remedy: `${body.remedy}\n${command}` } : body
  }

  get #loaded(): ModelOverview {
    if (!this.overview) throw new InkwardenError('conflict', 'The AI settings have not loaded yet.')
    return this.overview
  }

  #choose(choice: ModelChoice | null): void {
    this.#loads++
    this.overview = { ...this.#loaded, choice }
  }
}

export const modelState = new ModelState()
