import { modes } from '@inkwarden/protocol/rules'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import express, { Router, type ErrorRequestHandler } from 'express'
import type { Caller } from '../runs/calls.js'
import { instructions } from '../runs/instructions.js'
import type { Services } from '../services.js'
import type { CallResult } from '../tools/results.js'
import { toolList } from './tool-list.js'

const info = { name: 'inkwarden', version: '0.1.0' }

/** `POST /mcp`: Streamable HTTP, stateless, with a personal token or a run token. */
export function mcpRoutes({ calls, catalogue, settings }: Services): Router {
  // A server is made for each request, so all that is costly to make is made here.
  const jsonSchemaValidator = new AjvJsonSchemaValidator()
  const lists = new Map(modes.map((mode) => [mode, { tools: toolList(catalogue, mode) }]))

  function serverFor(caller: Caller, origin: string): Server {
    const server = new Server(info, {
      capabilities: { tools: {} },
      instructions: instructions[caller.mode],
      jsonSchemaValidator,
    })
    server.setRequestHandler(ListToolsRequestSchema, () => lists.get(caller.mode) ?? { tools: [] })
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) =>
      toolResult(
        caller,
        await calls.call(caller, params.name, params.arguments ?? {}, {
          linkTo: (project, card) => `${origin}/p/${project}?inbox=${card}`,
          signal,
        }),
      ),
    )
    return server
  }

  const router = Router()
  router.all('/mcp', async (request, response, next) => {
    response.locals.caller = await calls.identify(request.headers.authorization).catch((error: unknown) => {
      response.set('WWW-Authenticate', 'Bearer realm="inkwarden"')
      throw error
    })
    if (request.method === 'POST') next()
    else
      response
        .status(405)
        .set('Allow', 'POST')
        .json(rpcError(ErrorCode.InvalidRequest, 'This server is stateless: use POST.'))
  })
  router.post('/mcp', express.json({ limit: '4mb' }), async (request, response) => {
    const origin =
      settings.publicUrl?.replace(/\/$/, '') ?? `${request.protocol}://${request.host}${request.baseUrl}`
    const server = serverFor(response.locals.caller as Caller, origin)
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse: true,
    })
    response.on('close', () => void server.close())
    await server.connect(transport)
    await transport.handleRequest(request, response, request.body)
  })
  router.use('/mcp', ((error: { type?: string; message: string }, _request, response, next) => {
    if (error.type !== 'entity.parse.failed') return next(error)
    response.status(400).json(rpcError(ErrorCode.ParseError, `The body is not valid JSON: ${error.message}.`))
  }) satisfies ErrorRequestHandler)
  return router
}

function rpcError(code: ErrorCode, message: string): object {
  return { jsonrpc: '2.0', id: null, error: { code, message } }
}

/** A loop reads each call's result from `_meta`. An outside client reads the text. */
function toolResult(caller: Caller, results: CallResult[]): CallToolResult {
  const text = results
    .map((result, index) => (results.length > 1 ? `${index + 1}. ${result.text}` : result.text))
    .join('\n')
  const isError = results.some(({ error }) => error !== undefined)
  return {
    content: [{ type: 'text', text }],
    isError,
    ...('run' in caller && { _meta: { 'inkwarden/results': results } }),
  }
}
