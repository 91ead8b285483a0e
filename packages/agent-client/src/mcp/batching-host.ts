import { InkwardenError, type JsonObject } from '@inkwarden/protocol/run'
import type { CallResult, ToolHost } from '../loop/tools.js'

/** Calls one of the server's tools. It gives one result, or for `batch` one for each call inside. */
export type CallTool = (name: string, args: JsonObject, signal: AbortSignal) => Promise<CallResult[]>

/** A host that submits a turn's writes through the server's `batch` tool, so that they make one card. */
export function batchingHost(callTool: CallTool): ToolHost {
  return {
    cardSize: 8,

    async read(call, signal) {
      const [result] = await callTool(call.name, call.arguments, signal)
      if (!result) throw new InkwardenError('internal', `The server gave no result for ${call.name}.`)
      return result
    },

    async write(calls, signal) {
      const batch = {
        calls: calls.map((call) => ({ tool: call.name, arguments: call.arguments })),
        // Call ids are random and stored, so the same card always has the same key and no other card has it.
        idempotency_key: calls
          .map((call) => call.id)
          .join('')
          .slice(0, 36),
      }
      const results = await callTool('batch', batch, signal)
      const [first] = results
      // A refusal of the batch as a whole is each call's result.
      return results.length === 1 && first?.error ? calls.map(() => first) : results
    },
  }
}
