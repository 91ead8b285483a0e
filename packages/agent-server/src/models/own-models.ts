import { defaultBaseUrls } from '@inkwarden/agent-client'
import {
  keyEnding,
  type Caller,
  type ModelChoice,
  type ModelEndpointInput,
  type ModelSettingsInput,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Sql } from '../db/tables.js'
import type { Settings } from '../settings.js'
import { callerOf, systemResolver } from './addresses.js'
import { KeySeal } from './keys.js'

/** `calledBy` is settled on saving, since it decides where the key is kept. */
type StoredSettings = Omit<ModelChoice, 'source'>

export interface OwnModel<Choice> {
  choice: Choice
  sealedKey: string | null
}

const hostedProviders = { openai: 'OpenAI', openrouter: 'OpenRouter', anthropic: 'Anthropic' }
const hostedName = (address: string): string | undefined =>
  Object.entries(hostedProviders).find(
    ([id]) => defaultBaseUrls[id as keyof typeof hostedProviders] === address,
  )?.[1]

export function addressOf({ provider, baseUrl }: ModelEndpointInput): string {
  return baseUrl ?? defaultBaseUrls[provider]
}

/** The model that each person has set up for themselves, for writing or for pictures. */
export class OwnModels<Choice extends ModelChoice = ModelChoice> {
  readonly #sql: Sql
  readonly #purpose: 'text' | 'image'
  readonly #seal: KeySeal
  readonly #allowPrivateUrls: boolean

  constructor(sql: Sql, { keySecret, allowPrivateUrls }: Settings['ai'], purpose: 'text' | 'image' = 'text') {
    this.#sql = sql
    this.#purpose = purpose
    this.#seal = new KeySeal(keySecret)
    this.#allowPrivateUrls = allowPrivateUrls
  }

  async caller(address: string): Promise<Caller> {
    return this.#allowPrivateUrls || hostedName(address) ? 'server' : callerOf(address, systemResolver)
  }

  async find(userId: string): Promise<OwnModel<Choice> | undefined> {
    const row = await this.#sql
      .selectFrom('modelSettings')
      .selectAll()
      .where((row) => row.and({ userId, purpose: this.#purpose }))
      .executeTakeFirst()
    return row && { choice: { ...(row.settings as Choice), source: 'own' }, sealedKey: row.sealedKey }
  }

  /** The key to send to an endpoint: the one given with it, or else the one saved for that very address. */
  async keyFor(userId: string, endpoint: ModelEndpointInput): Promise<string | undefined> {
    if (endpoint.apiKey !== undefined) return endpoint.apiKey || undefined
    const address = addressOf(endpoint)
    const saved = await this.find(userId)
    if (!saved?.sealedKey || addressOf(saved.choice) !== address) return undefined
    return this.#seal.open(saved.sealedKey, { userId, address })
  }

  async save(userId: string, input: ModelSettingsInput): Promise<Choice> {
    const { apiKey, ...settings } = input
    const address = addressOf(input)
    const calledBy = await this.caller(address)
    if (calledBy === 'browser' && apiKey) {
      const message = `Your browser calls ${address}, so its key stays in the browser and the server takes none.`
      throw new InkwardenError('bad_request', message)
    }
    const key = calledBy === 'server' ? await this.keyFor(userId, input) : undefined
    if (!key && hostedName(address)) {
      const remedy = 'Paste a key from your account there.'
      throw new InkwardenError('bad_request', `${hostedName(address)} needs an API key.`, { remedy })
    }
    const stored: StoredSettings = { ...settings, calledBy, keyEnding: key && keyEnding(key) }
    const row = {
      provider: settings.provider,
      settings: JSON.stringify(stored),
      sealedKey: key ? this.#seal.seal(key, { userId, address }) : null,
    }
    await this.#sql
      .insertInto('modelSettings')
      .values({ userId, purpose: this.#purpose, ...row })
      .onConflict((conflict) => conflict.columns(['userId', 'purpose']).doUpdateSet(row))
      .execute()
    return { ...stored, source: 'own' } as Choice
  }

  async remove(userId: string): Promise<void> {
    await this.#sql
      .deleteFrom('modelSettings')
      .where((row) => row.and({ userId, purpose: this.#purpose }))
      .execute()
  }
}
