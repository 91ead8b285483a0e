import { issueToken, lockConnection, type Connections } from '../accounts/connections.js'
import { daysFromNow, hashToken } from '../accounts/credentials.js'
import type { Sql, Tables } from '../db/tables.js'
import { OAuthRefusal } from './refusal.js'

/** Revoking does not wait for this. A shorter life would only make clients race each other to renew. */
const accessSeconds = 8 * 3_600
const refreshDays = 90
/** However often it is renewed, the person is then asked again. */
const consentDays = 365

/** RFC 6749, section 5.1. */
export interface TokenResponse {
  token_type: 'Bearer'
  access_token: string
  expires_in: number
  refresh_token: string
}

type Held = Pick<Tables['connectionTokens'], 'hash' | 'connectionId' | 'kind' | 'challenge' | 'redirectUri'> &
  Pick<Tables['connections'], 'userId' | 'resource'> & { createdAt: Date }

/** RFC 8707. A client may name the endpoint or the server that it is part of, with or without a closing slash. */
export function checkResource(given: URL | undefined, ours: string): void {
  const named = given?.href.replace(/\/$/, '') ?? ours
  if (named !== ours && `${named}/mcp` !== ours)
    throw new OAuthRefusal('invalid_target', `The resource must be ${ours}.`)
}

const unknownGrant = (): OAuthRefusal =>
  new OAuthRefusal('invalid_grant', 'That is not valid for this client, has expired or was revoked.')

/** Exchanges a code or a refresh token, each once, for the next pair of tokens. */
export class Grants {
  readonly #sql: Sql
  readonly #connections: Connections

  constructor(sql: Sql, connections: Connections) {
    this.#sql = sql
    this.#connections = connections
  }

  /** What the code's PKCE verifier must hash to. */
  async challengeOf(clientId: string, code: string): Promise<string> {
    const challenge = (await this.#held(clientId, code))?.challenge
    if (!challenge) throw unknownGrant()
    return challenge
  }

  /** The caller has checked a code's verifier. */
  async exchange(
    clientId: string,
    kind: 'code' | 'refresh',
    token: string,
    { redirectUri, resource }: { redirectUri?: string; resource?: URL },
  ): Promise<TokenResponse> {
    const held = await this.#held(clientId, token)
    if (held?.kind !== kind) throw unknownGrant()
    if (redirectUri !== undefined && URL.parse(redirectUri)?.href !== held.redirectUri)
      throw new OAuthRefusal('invalid_grant', 'redirect_uri is not the one that the code was sent to.')
    checkResource(resource, held.resource ?? '')
    const next = await this.#sql.transaction().execute((sql) => rotate(sql, held))
    if (next) return next
    // Two parties have held it, and nothing says which of them is the client.
    await this.#connections.revoke(held.userId, held.connectionId)
    throw new OAuthRefusal(
      'invalid_grant',
      'That was used before, so the connection has been revoked.',
      held.connectionId,
    )
  }

  /** RFC 7009. Any of a connection's tokens ends all of it, and an unknown one is no error. */
  async revoke(clientId: string, token: string): Promise<void> {
    const held = await this.#held(clientId, token)
    if (held) await this.#connections.revoke(held.userId, held.connectionId)
  }

  #held(clientId: string, token: string): Promise<Held | undefined> {
    return this.#sql
      .selectFrom('connectionTokens')
      .innerJoin('connections', 'id', 'connectionId')
      .select(['hash', 'connectionId', 'kind', 'challenge', 'redirectUri', 'userId', 'resource', 'createdAt'])
      .where((row) => row.and({ hash: hashToken(token), clientHash: hashToken(clientId) }))
      .where('expiresAt', '>', new Date())
      .executeTakeFirst()
  }
}

/** Gives nothing if the token has been spent. */
async function rotate(sql: Sql, { hash, connectionId, createdAt }: Held): Promise<TokenResponse | undefined> {
  if ((await lockConnection(sql, connectionId)).revoked) throw unknownGrant()
  const { numUpdatedRows } = await sql
    .updateTable('connectionTokens')
    .set({ spent: true })
    .where((row) => row.and({ hash, spent: false }))
    .executeTakeFirstOrThrow()
  if (numUpdatedRows === 0n) return undefined
  await sql
    .deleteFrom('connectionTokens')
    .where('connectionId', '=', connectionId)
    .where('expiresAt', '<', new Date())
    .execute()
  const expiresAt = new Date(Date.now() + accessSeconds * 1_000)
  const lapsesAt = createdAt.getTime() + consentDays * 86_400_000
  return {
    token_type: 'Bearer',
    access_token: await issueToken(sql, { connectionId, kind: 'bearer', expiresAt }),
    expires_in: accessSeconds,
    refresh_token: await issueToken(sql, {
      connectionId,
      kind: 'refresh',
      expiresAt: new Date(Math.min(daysFromNow(refreshDays).getTime(), lapsesAt)),
    }),
  }
}
