import type { OAuthRegisteredClientsStore } from '@modelcontextprotocol/sdk/server/auth/clients.js'
import { CustomOAuthError, InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js'
import { authorizationHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/authorize.js'
import { clientRegistrationHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/register.js'
import { revocationHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/revoke.js'
import { tokenHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/token.js'
import type { OAuthServerProvider } from '@modelcontextprotocol/sdk/server/auth/provider.js'
import type { OAuthClientInformationFull } from '@modelcontextprotocol/sdk/shared/auth.js'
import { Router, type RequestHandler } from 'express'
import { isSite } from '../oauth/client-metadata.js'
import type { OAuthClient } from '../oauth/clients.js'
import { OAuthRefusal } from '../oauth/refusal.js'
import type { Services } from '../services.js'
import { baseOf } from './addresses.js'
import type { Links } from './links.js'

function onTheWire({ id, name, redirectUris, secret }: OAuthClient): OAuthClientInformationFull {
  return {
    client_id: id,
    client_name: name,
    redirect_uris: redirectUris,
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: secret ? 'client_secret_post' : 'none',
    ...(secret && { client_secret: secret, client_secret_expires_at: 0 }),
  }
}

function offTheWire(client: OAuthClientInformationFull): OAuthClient {
  return { id: client.client_id, name: client.client_name ?? '', redirectUris: client.redirect_uris }
}

/**
 * The SDK redirects a faulty authorization's error to the client, before the person has seen anything. Anyone may
 * register, so a link to this server could then lead to any site (RFC 9700, 4.11.2). A site's error is shown here.
 */
const keepingErrorsHere: RequestHandler = (_request, response, next) => {
  const redirect = response.redirect.bind(response)
  response.redirect = (...given: unknown[]) => {
    const address = String(given.at(-1))
    const { error, error_description } = Object.fromEntries(new URL(address).searchParams)
    if (error && isSite(address)) response.status(400).json({ error, error_description })
    else redirect(address)
  }
  next()
}

/** The routers that make up the SDK's `mcpAuthRouter`, mounted under `/mcp` so that they work beneath any prefix. */
export function oauthRoutes({ oauth, log }: Services, links: Links): Router {
  const { clients, consent, grants } = oauth

  /** The SDK reports its own errors, and turns any other into a silent 500. */
  async function reported<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work()
    } catch (err) {
      if (err instanceof OAuthRefusal) {
        const { code: outcome, replayedOn: connectionId } = err
        if (connectionId) log.warn({ security: 'token-replay', outcome, connectionId }, 'security')
        else log.info({ security: 'oauth-refusal', outcome }, 'security')
        throw new CustomOAuthError(err.code, err.message)
      }
      log.error({ err }, 'An OAuth request failed')
      throw err
    }
  }

  const storeOf = (find: (id: string) => Promise<OAuthClient | undefined>): OAuthRegisteredClientsStore => ({
    getClient: (id) => reported(() => find(id)).then((client) => client && onTheWire(client)),
    registerClient: (metadata) =>
      reported(() => clients.register(metadata, metadata.client_secret !== undefined)).then(onTheWire),
  })

  const provider: OAuthServerProvider = {
    clientsStore: storeOf((id) => clients.credentials(id)),
    async authorize(client, wanted, response) {
      const base = baseOf(response)
      const request = await reported(() => consent.ask(offTheWire(client), wanted, base))
      response.redirect(links.consent(base, request))
    },
    challengeForAuthorizationCode: ({ client_id }, code) =>
      reported(() => grants.challengeOf(client_id, code)),
    exchangeAuthorizationCode: ({ client_id }, code, _verifier, redirectUri, resource) =>
      reported(() => grants.exchange(client_id, 'code', code, { redirectUri, resource })),
    exchangeRefreshToken: ({ client_id }, token, _scopes, resource) =>
      reported(() => grants.exchange(client_id, 'refresh', token, { resource })),
    revokeToken: ({ client_id }, { token }) => reported(() => grants.revoke(client_id, token)),
    // None of these routers takes an access token. `/mcp` checks them itself, along with the other kinds.
    verifyAccessToken: () => Promise.reject(new InvalidTokenError('Present it at /mcp.')),
  }

  // The SDK's limiter counts per process, so http/app.ts limits authorizing instead.
  const authorizing = { ...provider, clientsStore: storeOf((id) => clients.find(id)) }
  const { clientsStore } = provider
  return Router()
    .use(
      '/mcp/authorize',
      keepingErrorsHere,
      authorizationHandler({ provider: authorizing, rateLimit: false }),
    )
    .use('/mcp/token', tokenHandler({ provider, rateLimit: false }))
    .use('/mcp/revoke', revocationHandler({ provider, rateLimit: false }))
    .use('/mcp/register', clientRegistrationHandler({ clientsStore, rateLimit: false }))
}
