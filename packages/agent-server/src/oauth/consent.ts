import type { ConnectionScope, ConsentRequest } from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { issueToken, type Connections } from '../accounts/connections.js'
import { hashToken } from '../accounts/credentials.js'
import type { Sql } from '../db/tables.js'
import { recipientOf } from './client-metadata.js'
import type { OAuthClient } from './clients.js'
import { isDocumentUrl } from './documents.js'
import { checkResource } from './grants.js'
import { OAuthRefusal } from './refusal.js'
import type { Seals } from './seals.js'

/** Long enough to find a password. */
const requestLifetime = '1h'
const codeMinutes = 5
const stateCharacters = 2_000

export interface Authorization {
  /** One that the client has registered. */
  redirectUri: string
  codeChallenge: string
  state?: string
  resource?: URL
}

interface Pending extends Pick<ConsentRequest, 'name' | 'publisher'> {
  clientHash: string
  redirectUri: string
  challenge: string
  state?: string
  issuer: string
}

/** A client's request for access, from its arrival to a person's answer. */
export class Consent {
  readonly #sql: Sql
  readonly #connections: Connections
  readonly #seals: Seals

  constructor(sql: Sql, connections: Connections, seals: Seals) {
    this.#sql = sql
    this.#connections = connections
    this.#seals = seals
  }

  /** Returns the request, sealed. It travels in the consent page's address, so it outlasts signing in. */
  ask(client: OAuthClient, wanted: Authorization, issuer: string): Promise<string> {
    const { redirectUri, codeChallenge: challenge, state, resource } = wanted
    checkResource(resource, `${issuer}/mcp`)
    if (!/^[\w-]{43}$/.test(challenge))
      throw new OAuthRefusal('invalid_request', 'code_challenge must be a SHA-256 hash in base64url.')
    if (state && state.length > stateCharacters)
      throw new OAuthRefusal('invalid_request', `state is over ${stateCharacters} characters.`)
    const pending: Pending = {
      name: client.name,
      publisher: isDocumentUrl(client.id) ? new URL(client.id).host : undefined,
      clientHash: hashToken(client.id),
      redirectUri: new URL(redirectUri).href,
      challenge,
      state,
      issuer,
    }
    return this.#seals.seal('consent', pending, requestLifetime)
  }

  async describe(request: string): Promise<ConsentRequest> {
    const { name, publisher, redirectUri } = await this.#open(request)
    return { name, publisher, returnsTo: recipientOf(redirectUri) }
  }

  /** Returns the address that takes the answer to the client. Without `allow`, the answer is no. */
  async answer(userId: string, request: string, allow: ConnectionScope | undefined): Promise<string> {
    const pending = await this.#open(request)
    const back = new URL(pending.redirectUri)
    if (allow) back.searchParams.set('code', await this.#connect(userId, pending, allow))
    else back.searchParams.set('error', 'access_denied')
    if (pending.state !== undefined) back.searchParams.set('state', pending.state)
    back.searchParams.set('iss', pending.issuer)
    return back.href
  }

  #connect(userId: string, pending: Pending, scope: ConnectionScope): Promise<string> {
    const { name, clientHash, issuer, challenge, redirectUri } = pending
    return this.#sql.transaction().execute(async (sql) => {
      const oauth = { clientHash, resource: `${issuer}/mcp` }
      const connectionId = await this.#connections.insert(sql, userId, { ...scope, name }, oauth)
      const expiresAt = new Date(Date.now() + codeMinutes * 60_000)
      return issueToken(sql, { connectionId, kind: 'code', expiresAt, challenge, redirectUri })
    })
  }

  async #open(request: string): Promise<Pending> {
    const pending = await this.#seals.open<Pending>('consent', request)
    if (pending) return pending
    throw new InkwardenError('not_found', 'This request to connect has expired, or its link is incomplete.', {
      remedy: 'Connect again from your client.',
    })
  }
}
