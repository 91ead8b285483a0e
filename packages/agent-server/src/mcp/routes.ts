import { InkwardenError } from '@inkwarden/protocol/run'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js'
import { Router, type ErrorRequestHandler, type Request, type Response } from 'express'
import { jsonBody } from '../json-body.js'
import type { Caller } from '../runs/calls.js'
import type { Services } from '../services.js'
import { baseOf, resourceMetadataPath } from './addresses.js'
import type { Links } from './links.js'
import { discoveryRoutes } from './discovery.js'
import { oauthRoutes } from './oauth-routes.js'
import { serverMaker } from './server.js'

/** A body up to this size is read before anyone knows who sent it. */
const strangersBytes = 64 * 1024
/** Older clients may send a list, and all of it is answered at once. */
const mostRequests = 16

/** `POST /mcp`, which is stateless Streamable HTTP, and the OAuth endpoints that lead to it. */
export function mcpRoutes(services: Services, links: Links): Router {
  const serverFor = serverMaker(services)

  async function identify({ headers: { authorization } }: Request, response: Response): Promise<Caller> {
    const base = baseOf(response)
    try {
      return await services.calls.identify(authorization, `${base}/mcp`)
    } catch (error) {
      if (error instanceof InkwardenError && error.code === 'unauthenticated') {
        const reason = authorization ? 'error="invalid_token", ' : ''
        response.set(
          'WWW-Authenticate',
          `Bearer ${reason}resource_metadata="${base}${resourceMetadataPath}/mcp"`,
        )
      }
      throw error
    }
  }

  const router = Router()
  router.post(
    '/mcp',
    async (request, response, next) => {
      const { authorization, 'content-length': length } = request.headers
      if (!authorization || !(Number(length) <= strangersBytes)) await identify(request, response)
      next()
    },
    jsonBody('4mb'),
    // The check that counts comes after the body, which a sender could hold back until its token was revoked.
    async (request, response) => {
      if (Array.isArray(request.body) && request.body.length > mostRequests)
        throw new InkwardenError('too_large', `One body holds at most ${mostRequests} requests.`)
      const linkTo = (projectId: string, cardId: string): string =>
        links.card(baseOf(response), projectId, cardId)
      const server = serverFor(await identify(request, response), linkTo)
      const transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: undefined,
        enableJsonResponse: true,
      })
      response.on('close', () => void server.close())
      await server.connect(transport)
      await transport.handleRequest(request, response, request.body)
    },
  )
  router.all('/mcp', async (request, response) => {
    await identify(request, response)
    response
      .status(405)
      .set('Allow', 'POST')
      .json(rpcError(ErrorCode.InvalidRequest, 'This server is stateless: use POST.'))
  })
  router.use('/mcp', ((error: { type?: string; message: string }, _request, response, next) => {
    if (error.type !== 'entity.parse.failed') return next(error)
    response.status(400).json(rpcError(ErrorCode.ParseError, `The body is not valid JSON: ${error.message}.`))
  }) satisfies ErrorRequestHandler)
  return router.use(discoveryRoutes(), oauthRoutes(services, links))
}

function rpcError(code: ErrorCode, message: string): object {
  return { jsonrpc: '2.0', id: null, error: { code, message } }
}
