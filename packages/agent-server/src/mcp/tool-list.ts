import { isDeepStrictEqual } from 'node:util'
import { InkwardenError, type JsonObject } from '@inkwarden/protocol/run'
import type { Tool as ListedTool } from '@modelcontextprotocol/sdk/types.js'
import type { Caller } from '../runs/calls.js'
import { projectChoices } from '../runs/connection-projects.js'
import { waitForApproval } from '../runs/connection-waiting.js'
import { batch, jsonSchemaOf, Keyed, type Catalogue } from '../tools/catalogue.js'
import type { Tool } from '../tools/tool.js'

/** The same schema without a list of types or an empty schema, which some clients cannot pass on to their model. */
function portable(schema: JsonObject): ListedTool['inputSchema'] {
  return JSON.parse(JSON.stringify(schema), (keyword, value: JsonObject | null) => {
    if (keyword === 'additionalProperties' && isDeepStrictEqual(value, {})) return true
    if (!Array.isArray(value?.type)) return value
    const { type: types, ...rest } = value
    return { ...rest, anyOf: types.map((type: unknown) => ({ type })) }
  })
}

function listed(
  tool: Pick<Tool, 'name' | 'description' | 'input'>,
  reads: boolean,
  destructive: boolean,
): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: portable(jsonSchemaOf(reads ? tool.input : tool.input.safeExtend(Keyed.shape))),
    annotations: {
      readOnlyHint: reads,
      destructiveHint: destructive,
      idempotentHint: reads,
      openWorldHint: false,
    },
  }
}

function withProject(tool: ListedTool, choices: string): ListedTool {
  const { properties, required = [], ...schema } = tool.inputSchema
  const project = { type: 'string', description: `One of: ${choices}` }
  return {
    ...tool,
    inputSchema: { ...schema, properties: { project, ...properties }, required: ['project', ...required] },
  }
}

/** The tools as MCP lists them. */
export class ToolLists {
  readonly #reading: ListedTool[]
  readonly #all: ListedTool[]
  readonly #waiting = listed(waitForApproval, true, false)

  constructor(catalogue: Catalogue) {
    const tools = catalogue.offered('auto')
    const clash = tools.find(({ name, input }) => name === waitForApproval.name || 'project' in input.shape)
    if (clash) {
      const kept = `MCP keeps the tool name ${waitForApproval.name} and the argument name project`
      throw new InkwardenError('bad_setting', `The tool “${clash.name}” cannot be offered: ${kept}.`)
    }
    this.#all = [
      ...tools.map((tool) => listed(tool, 'read' in tool, 'write' in tool && Boolean(tool.destructive))),
      listed(batch, false, true),
    ]
    this.#reading = this.#all.filter(({ annotations }) => annotations?.readOnlyHint)
  }

  for(caller: Caller): ListedTool[] {
    const tools = caller.mode === 'ask' ? this.#reading : this.#all
    if ('run' in caller) return tools
    const { connection } = caller
    const choices = connection.seats.length > 1 ? projectChoices(connection) : undefined
    const story = choices ? tools.map((tool) => withProject(tool, choices)) : tools
    return caller.mode === 'ask' ? story : [...story, this.#waiting]
  }
}
