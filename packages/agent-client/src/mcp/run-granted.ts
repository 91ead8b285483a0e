import type { RunSetup } from '@inkwarden/protocol/run'
import { runAgent, type RunOptions, type RunResult } from '../loop/run-agent.js'
import type { EndpointOptions } from '../providers/endpoint.js'
import { batchingHost } from './batching-host.js'
import { modelFor } from './model-for.js'
import { RunConnection } from './run-connection.js'
import { transcriptWriter } from './transcript-writer.js'

export interface GrantedRun extends Pick<RunOptions, 'model' | 'signal' | 'onEvent'> {
  /** Where the Inkwarden server is mounted. Empty for the page's own origin. */
  url: string
  /** From starting or resuming a run. */
  grant: { token: string; setup: RunSetup; from: number }
  /** For requests to the Inkwarden server. */
  fetch?: EndpointOptions['fetch']
}

/** Runs the loop here, with the server's tools over MCP, and stores its transcript there. It never rejects. */
export function runGranted({ url, grant, model, signal, onEvent, fetch }: GrantedRun): Promise<RunResult> {
  const connection = new RunConnection(url, grant.token, fetch)
  const transcript = transcriptWriter({
    from: grant.from,
    append: (from, events) => connection.append(from, events, stop),
  })
  const stop: AbortSignal = signal ? AbortSignal.any([signal, transcript.signal]) : transcript.signal
  return runAgent({
    ...grant.setup,
    model: modelFor(model, grant.setup),
    host: batchingHost((...call) => connection.callTool(...call)),
    signal: stop,
    async onEvent(event) {
      const stored = transcript.write(event)
      await Promise.all([stored, (async () => onEvent?.(event))()])
    },
  })
}
