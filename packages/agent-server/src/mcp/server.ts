import { briefTitle } from '@inkwarden/protocol'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import type { Caller } from '../runs/calls.js'
import type { ConnectionCaller } from '../runs/connection-callers.js'
import type { OutsideRequest } from '../runs/connection-calls.js'
import { projectChoices } from '../runs/connection-projects.js'
import { waitForApproval } from '../runs/connection-waiting.js'
import { instructions } from '../runs/instructions.js'
import type { Services } from '../services.js'
import type { CallResult } from '../tools/results.js'
import { capabilities, serverInfo } from './identity.js'
import { servePrompts } from './prompts.js'
import { serveResources } from './resources.js'
import { ToolLists } from './tool-list.js'

/** A server is made for each request, so all that is costly to make is made here, once. */
export function serverMaker(
  services: Services,
): (caller: Caller, linkTo: OutsideRequest['linkTo']) => Server {
  const jsonSchemaValidator = new AjvJsonSchemaValidator()
  const lists = new ToolLists(services.catalogue)

  return (caller, linkTo) => {
    const connection = 'connection' in caller ? caller.connection : undefined
    const server = new Server(serverInfo, {
      capabilities: connection ? capabilities : { tools: {} },
      instructions: connection ? instructionsFor(connection) : instructions[caller.mode],
      jsonSchemaValidator,
    })
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: lists.for(caller) }))
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) =>
      toolResult(
        caller,
        await services.calls.call(caller, params.name, params.arguments ?? {}, { linkTo, signal }),
      ),
    )
    if (connection) {
      serveResources(server, connection, services)
      servePrompts(server, connection)
    }
    return server
  }
}

const asking = `- Some changes wait for the writer. Give them the link in the result, then call ${waitForApproval.name}. Only they can approve, in Inkwarden.
- Give each change a new idempotency_key, and the same one if you send it again. Use batch for changes that belong together.`

function instructionsFor(connection: ConnectionCaller): string {
  const { mode, seats } = connection
  return [
    instructions[mode],
    `- Start with outline. If it has a note called “${briefTitle}”, read that.`,
    ...(mode === 'ask' ? [] : [asking]),
    ...(seats.length > 1 ? [`- Every call names its project: ${projectChoices(connection)}.`] : []),
  ].join('\n')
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
