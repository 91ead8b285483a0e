import { InkwardenError } from '@inkwarden/protocol/run'
import type { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js'
import type { ConnectionCaller } from '../runs/connection-callers.js'
import type { Services } from '../services.js'

const mimeType = 'text/markdown'
const pageSize = 500
/** The specification's code for it. */
const resourceNotFound = -32002

const uriOf = (projectId: string, noteId: string | undefined): string =>
  `inkwarden://${projectId}/${noteId ? `notes/${noteId}` : 'brief'}`
const uriPattern = /^inkwarden:\/\/([\w-]+)\/(?:brief|notes\/(\w+))$/

/** Notes and the story brief. */
export function serveResources(server: Server, caller: ConnectionCaller, { outside, log }: Services): void {
  /** The SDK sends any error's message on, so an unexpected one is replaced. */
  function refuse(err: unknown): never {
    if (err instanceof InkwardenError) {
      const code = err.code === 'not_found' ? resourceNotFound : ErrorCode.InvalidRequest
      throw new McpError(code, `${err.message} ${err.remedy}`)
    }
    log.error({ err }, 'A resource could not be read')
    throw new McpError(ErrorCode.InternalError, 'The server failed while handling this.')
  }

  server.setRequestHandler(ListResourcesRequestSchema, async ({ params }) => {
    const cursor = params?.cursor ?? '0'
    if (!/^\d{1,9}$/.test(cursor))
      throw new McpError(ErrorCode.InvalidParams, 'That cursor is not from this list.')
    const end = Number(cursor) + pageSize
    const notes = await outside.notes(caller).catch(refuse)
    return {
      resources: notes
        .slice(Number(cursor), end)
        .map(({ projectId, noteId, ...shown }) => ({ uri: uriOf(projectId, noteId), ...shown, mimeType })),
      ...(end < notes.length && { nextCursor: String(end) }),
    }
  })
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }))
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
    const [, projectId, noteId] = uriPattern.exec(uri) ?? []
    if (!projectId) throw new McpError(resourceNotFound, 'There is no such resource.')
    return {
      contents: [{ uri, mimeType, text: await outside.note(caller, projectId, noteId).catch(refuse) }],
    }
  })
}
