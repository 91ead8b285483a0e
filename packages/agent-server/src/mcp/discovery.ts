import { Router, type RequestHandler } from 'express'
import { baseOf, resourceMetadataPath } from './addresses.js'

const serverMetadataPath = '/.well-known/oauth-authorization-server'
const openIdPath = '/.well-known/openid-configuration'

/** OpenID's is left out, because at the root it may be an embedding application's own. */
export const discoveryPaths = [resourceMetadataPath, serverMetadataPath]

const clientAuthentication = ['none', 'client_secret_post']

/** RFC 8414. */
function serverMetadata(base: string): object {
  return {
    issuer: base,
    authorization_endpoint: `${base}/mcp/authorize`,
    token_endpoint: `${base}/mcp/token`,
    registration_endpoint: `${base}/mcp/register`,
    revocation_endpoint: `${base}/mcp/revoke`,
    response_types_supported: ['code'],
    grant_types_supported: ['authorization_code', 'refresh_token'],
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: clientAuthentication,
    revocation_endpoint_auth_methods_supported: clientAuthentication,
    client_id_metadata_document_supported: true,
  }
}

const serve =
  (document: (base: string) => object): RequestHandler =>
  (_request, response) =>
    void response.json(document(baseOf(response)))

/**
 * The documents from which a client learns how to sign in. The SDK's own are fixed at start and sit at the root of
 * a host, but this server's address can depend on the request and have a prefix.
 */
export function discoveryRoutes(): Router {
  const router = Router()
  router.get(
    `${resourceMetadataPath}{/*resource}`,
    serve((base) => ({
      resource: `${base}/mcp`,
      resource_name: 'Inkwarden',
      authorization_servers: [base],
      bearer_methods_supported: ['header'],
    })),
  )
  router.get(`${serverMetadataPath}{/*prefix}`, serve(serverMetadata))
  // Of the places where a client looks, only OpenID's lies under a prefix. Its extra fields are required there,
  // though no ID token is ever issued.
  router.get(
    openIdPath,
    (_request, response, next) => next(new URL(baseOf(response)).pathname === '/' ? 'route' : undefined),
    serve((base) => ({
      ...serverMetadata(base),
      jwks_uri: `${base}/mcp/keys`,
      subject_types_supported: ['public'],
      id_token_signing_alg_values_supported: [],
    })),
  )
  router.get(
    '/mcp/keys',
    serve(() => ({ keys: [] })),
  )
  return router
}
