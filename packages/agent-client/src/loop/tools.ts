import {
  InkwardenError,
  type JsonObject,
  type ToolCall,
  type ToolDefinition,
  type ToolResult,
} from '@inkwarden/protocol/run'

export type CallResult = Omit<ToolResult, 'callId'>

export interface Tool extends ToolDefinition {
  /**
   * Runs the call here, with arguments that fit `parameters`. The model reads a returned string as it is, any other
   * value as JSON, and the message of a thrown error. A tool without `execute` is run by the host.
   */
  execute?(args: JsonObject, context: { signal: AbortSignal; callId: string }): unknown
}

/** Runs the tools that live elsewhere. A refusal is a result; a rejection ends the run. */
export interface ToolHost {
  /** The most calls that `write` takes at once. */
  cardSize: number
  read(call: ToolCall, signal: AbortSignal): Promise<CallResult>
  /** Applies all of the calls or none, and gives one result for each, in order. */
  write(calls: ToolCall[], signal: AbortSignal): Promise<CallResult[]>
}

/** Calls that are run in one go. */
export interface Errand {
  calls: ToolCall[]
  writes: boolean
  run(signal: AbortSignal): Promise<CallResult[]>
}

async function execute(tool: Tool, call: ToolCall, signal: AbortSignal): Promise<CallResult> {
  try {
    const value = await tool.execute?.(call.arguments, { signal, callId: call.id })
    // A model that is told nothing tends to call again.
    return {
      text: (typeof value === 'string' ? value : JSON.stringify(value)) || 'Done, with nothing to report.',
    }
  } catch (error) {
    const text = (error instanceof Error ? error.message : String(error)) || 'The tool failed.'
    return { text, error: error instanceof InkwardenError ? error.code : 'tool_failed' }
  }
}

/** A turn's calls in the order they run: as they were made, except that the host's writes join the first of their card. */
export function errandsOf(calls: ToolCall[], tools: readonly Tool[], host: ToolHost | undefined): Errand[] {
  const errands: Errand[] = []
  let card: ToolCall[] | undefined
  for (const call of calls) {
    const tool = tools.find(({ name }) => name === call.name) as Tool
    const writes = tool.writes ?? false
    if (tool.execute || !host) {
      errands.push({ calls: [call], writes, run: async (signal) => [await execute(tool, call, signal)] })
    } else if (!writes) {
      errands.push({ calls: [call], writes, run: async (signal) => [await host.read(call, signal)] })
    } else if (card && card.length < host.cardSize) card.push(call)
    else {
      const together = (card = [call])
      errands.push({ calls: together, writes, run: (signal) => host.write(together, signal) })
    }
  }
  return errands
}

/** Throws if the model could be offered a tool that cannot be run. */
export function checkTools(tools: readonly Tool[], host: ToolHost | undefined): void {
  const names = new Set<string>()
  for (const tool of tools) {
    if (names.has(tool.name)) throw new InkwardenError('bad_request', `Two tools are named ${tool.name}.`)
    if (!tool.execute && !host) {
      throw new InkwardenError(
        'bad_request',
        `The tool ${tool.name} has no execute function, and the run has no host.`,
      )
    }
    names.add(tool.name)
  }
}
