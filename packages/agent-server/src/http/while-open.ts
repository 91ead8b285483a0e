import { InkwardenError } from '@inkwarden/protocol/run'
import type { Response } from 'express'

/** Aborts when the client stops waiting, so that Stop reaches the model. A coded reason is not logged as a fault. */
export function whileOpen(response: Response): AbortSignal {
  const controller = new AbortController()
  response.once('close', () => controller.abort(new InkwardenError('run_over', 'The request was given up.')))
  return controller.signal
}
