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
  readonly #catalogue: Catalogue
  readonly #listed: Map<Tool, ListedTool>
  readonly #batch = listed(batch, false, true)
  readonly #waiting = listed(waitForApproval, true, false)

  constructor(catalogue: Catalogue) {
    const tools = catalogue.offered('auto', { branching: true })
    const clash = tools.find(({ name, input }) => name === waitForApproval.name || 'project' in input.shape)
    if (clash) {
      const kept = `MCP keeps the tool name ${waitForApproval.name} and the argument name project`
      throw new InkwardenError('bad_setting', `The tool “${clash.name}” cannot be offered: ${kept}.`)
    }
    this.#catalogue = catalogue
    this.#listed = new Map(
      tools.map((tool) => [tool, listed(tool, 'read' in tool, 'write' in tool && Boolean(tool.destructive))]),
    )
  }

  for(caller: Caller): ListedTool[] {
    const modules =
      'run' in caller
        ? caller.modules
        : { branching: caller.connection.seats.some(({ access }) => access.switches.branching) }
    const tools = this.#catalogue
      .offered(caller.mode, modules)
      .flatMap((tool) => this.#listed.get(tool) ?? [])
    if (caller.mode !== 'ask') tools.push(this.#batch)
    if ('run' in caller) return tools
    const { connection } = caller
    const choices = connection.seats.length > 1 ? projectChoices(connection) : undefined
    const story = choices ? tools.map((tool) => withProject(tool, choices)) : tools
    return caller.mode === 'ask' ? story : [...story, this.#waiting]
  }
}
