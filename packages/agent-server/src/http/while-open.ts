import type { ServerResponse } from 'node:http'
import { InkwardenError } from '@inkwarden/protocol/run'

const controllers = new WeakMap<ServerResponse, AbortController>()

/**
 * Aborts when the client stops waiting (`run_over`), so that Stop reaches the model, or when the server can wait
 * no longer (`server_unreachable`). A coded reason is not logged as a fault.
 */
export function whileOpen(response: ServerResponse): AbortSignal {
  const controller = new AbortController()
  controllers.set(response, controller)
  response.once('close', () => controller.abort(new InkwardenError('run_over', 'The request was given up.')))
  return controller.signal
}

/** Ends the work behind a response while its client can still be told why. */
export function cutShort(response: ServerResponse): void {
  const remedy = 'Try again in a moment.'
  const reason = new InkwardenError('server_unreachable', 'The server stopped before this was finished.', {
    remedy,
  })
  controllers.get(response)?.abort(reason)
}
