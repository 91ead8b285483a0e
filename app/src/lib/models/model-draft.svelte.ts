import { defaultBaseUrls } from '@inkwarden/agent-client'
import {
  keyEnding,
  ModelAddress,
  ModelEndpointInput,
  ModelSettingsInput,
  type ModelChoice,
  type ModelSettings,
  type Provider,
} from '@inkwarden/protocol'
import { InkwardenError, type ModelTest } from '@inkwarden/protocol/run'
import { browserKey } from './browser-key'
import { addressOf, modelState } from './model-state.svelte'

export const providerNames: Record<Provider, string> = {
  ollama: 'Ollama',
  compatible: 'LM Studio or another OpenAI-compatible server',
  openai: 'OpenAI',
  anthropic: 'Anthropic',
  openrouter: 'OpenRouter',
}

const fieldNames: Record<string, string> = {
  baseUrl: 'The address',
  apiKey: 'The API key',
  model: 'The model',
  fastModel: 'The fast model',
  contextTokens: 'The context size',
  size: 'The size',
}

const localAddress = (provider: Provider): string | undefined =>
  modelState.overview?.localServers.find((server) => server.provider === provider)?.baseUrl

/** The settings form's fields, before they are saved. */
export class ModelDraft {
  provider: Provider = $state('ollama')
  /** Undefined for a hosted provider at its usual address. */
  address: string | undefined = $state()
  /** Undefined keeps the saved key; empty drops it. */
  apiKey: string | undefined = $state()
  model = $state('')
  fastModel = $state('')
  contextTokens: number | null | undefined = $state()
  /** Undefined until Test, a save or the person settles it. */
  guided: boolean | undefined = $state()
  guidedReason: ModelSettings['guidedReason'] = $state()

  #filled = $state('')
  readonly unsaved = $derived(this.model !== '' && JSON.stringify(this.#fields()) !== this.#filled)

  readonly #parsedAddress = $derived(ModelAddress.safeParse(this.address ?? defaultBaseUrls[this.provider]))
  /** The address in its one spelling, once it is valid. */
  readonly validAddress = $derived(this.#parsedAddress.data)
  readonly addressProblem = $derived(this.#parsedAddress.error?.issues[0]?.message)

  /** The ending of the key that is saved for this address, if one is. */
  readonly savedKeyEnding = $derived.by(() => {
    const { choice, personId = '' } = modelState.overview ?? {}
    if (choice?.source !== 'own' || addressOf(choice) !== this.validAddress) return undefined
    if (choice.calledBy === 'server') return choice.keyEnding
    const key = browserKey(personId, this.validAddress)
    return key && keyEnding(key)
  })

  constructor(choice: ModelChoice | null | undefined) {
    this.fill(choice)
  }

  /** Shows the person's own saved settings, or an empty form. */
  fill(choice: ModelChoice | null | undefined): void {
    const own = choice?.source === 'own' ? choice : undefined
    this.chooseProvider(own?.provider ?? 'ollama')
    if (own) this.#show(own)
    this.#filled = JSON.stringify(this.#fields())
  }

  #show(own: ModelChoice): void {
    this.address = own.baseUrl ?? (this.address && addressOf(own))
    this.model = own.model
    this.fastModel = own.fastModel ?? ''
    this.contextTokens = own.contextTokens
    this.guided = own.guided
    this.guidedReason = own.guidedReason
  }

  /** Starts again, so that a key typed for one provider never goes to another. */
  chooseProvider(provider: Provider): void {
    this.provider = provider
    this.address = localAddress(provider)
    this.apiKey = this.contextTokens = undefined
    this.fastModel = ''
    this.chooseModel('')
  }

  chooseModel(model: string): void {
    this.model = model
    this.guided = this.guidedReason = undefined
  }

  chooseGuided(guided: boolean): void {
    this.guided = guided
    this.guidedReason = 'chosen'
  }

  /** Takes Test's advice on Guided, unless the person has chosen. */
  advise(cause: ModelTest['guided']): void {
    if (this.guidedReason === 'chosen') return
    this.guided = !!cause
    this.guidedReason = cause || undefined
  }

  endpoint(): ModelEndpointInput {
    return checked(ModelEndpointInput.safeParse(this.#fields()))
  }

  settings(): ModelSettingsInput {
    return checked(ModelSettingsInput.safeParse(this.#fields()))
  }

  #fields(): Record<keyof ModelSettingsInput, unknown> {
    const { provider, address: baseUrl, apiKey, model, guided, guidedReason } = this
    const optional = {
      fastModel: this.fastModel.trim() || undefined,
      contextTokens: this.contextTokens ?? undefined,
    }
    return { provider, baseUrl, apiKey, model, guided, guidedReason, ...optional }
  }
}

/** Throws `bad_request`, naming the field as the form does. */
export function checked<Value>(result: {
  data?: Value
  error?: { issues: { path: PropertyKey[]; message: string }[] }
}): Value {
  const issue = result.error?.issues[0]
  if (!issue) return result.data as Value
  const message = `${fieldNames[String(issue.path[0])]} ${issue.message}.`
  throw new InkwardenError('bad_request', message, { remedy: 'Correct it and try again.' })
}
