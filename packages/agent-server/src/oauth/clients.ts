import { newId } from '@inkwarden/protocol'
import { describeClient, type ClientDescription } from './client-metadata.js'
import { ClientDocuments, isDocumentUrl } from './documents.js'
import type { Seals } from './seals.js'

export interface OAuthClient extends ClientDescription {
  id: string
  /** Absent for a public client. */
  secret?: string
}

type Registration = ClientDescription & { confidential: boolean }

/** The programs that may ask a person for access: any that has registered, or publishes a metadata document. */
export class OAuthClients {
  readonly documents = new ClientDocuments()
  readonly #seals: Seals

  constructor(seals: Seals) {
    this.#seals = seals
  }

  /** The id is the registration itself, sealed. */
  async register(metadata: unknown, confidential: boolean): Promise<OAuthClient> {
    const registration = { ...describeClient(metadata), confidential }
    return this.#registered(
      await this.#seals.seal('client', { ...registration, jti: newId(16) }),
      registration,
    )
  }

  async find(id: string): Promise<OAuthClient | undefined> {
    if (isDocumentUrl(id)) return { id, ...(await this.documents.describe(id)) }
    const registration = await this.#seals.open<Registration>('client', id)
    return registration && this.#registered(id, registration)
  }

  /**
   * Enough of a client to check its secret. One with a document has none, so nothing is fetched, and its tokens
   * can be renewed while its site is down.
   */
  async credentials(id: string): Promise<OAuthClient | undefined> {
    return isDocumentUrl(id) ? { id, name: id, redirectUris: [] } : this.find(id)
  }

  #registered(id: string, { name, redirectUris, confidential }: Registration): OAuthClient {
    return { id, name, redirectUris, secret: confidential ? this.#seals.secretOf(id) : undefined }
  }
}
