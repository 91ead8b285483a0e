import type { Mode } from '@inkwarden/protocol/rules'
import type { Tool as ListedTool } from '@modelcontextprotocol/sdk/types.js'
import { batch, jsonSchemaOf, Keyed, type Catalogue } from '../tools/catalogue.js'
import type { Tool } from '../tools/tool.js'

function listed(
  tool: Pick<Tool, 'name' | 'description' | 'input'>,
  reads: boolean,
  destructive: boolean,
): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: jsonSchemaOf(
      reads ? tool.input : tool.input.safeExtend(Keyed.shape),
    ) as ListedTool['inputSchema'],
    annotations: {
      readOnlyHint: reads,
      destructiveHint: destructive,
      idempotentHint: reads,
      openWorldHint: false,
    },
  }
}

export function toolList(catalogue: Catalogue, mode: Mode): ListedTool[] {
  const tools = catalogue
    .offered(mode)
    .map((tool) => listed(tool, 'read' in tool, 'write' in tool && Boolean(tool.destructive)))
  return mode === 'ask' ? tools : [...tools, listed(batch, false, true)]
}
