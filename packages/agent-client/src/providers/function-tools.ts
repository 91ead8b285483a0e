import type { ToolDefinition } from '@inkwarden/protocol/run'
import { memo } from '../memo.js'
import { encode } from './dialect.js'
import { plainSchema } from './plain-schema.js'

/** Returns what encodes a tool list in the form that OpenAI and Ollama share. */
export function functionTools(local: boolean): (tools: readonly ToolDefinition[]) => string {
  return memo((tools) =>
    encode(
      tools.map(({ name, description, parameters }) => ({
        type: 'function',
        function: {
          name,
          description,
          parameters: { properties: {}, ...(local ? plainSchema(parameters) : parameters), type: 'object' },
        },
      })),
    ),
  )
}
