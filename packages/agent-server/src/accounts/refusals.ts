import type { ErrorCode } from '@inkwarden/protocol/run'
import type { Log } from '../log.js'

/** What is forbidden often looks missing. */
const refusals: readonly ErrorCode[] = [
  'unauthenticated',
  'forbidden',
  'not_found',
  'bad_origin',
  'rate_limited',
  'address_refused',
]

/** Who tried what. It must hold nothing that they typed. */
export interface Attempt {
  route: string
  ids?: string[]
  userId?: string
  ip?: string
}

/** Logs a failure if it kept someone out, and not if the request was merely faulty. */
export function logRefusal(log: Log, outcome: ErrorCode, attempt: Attempt): void {
  if (refusals.includes(outcome)) log.info({ security: 'refusal', outcome, ...attempt }, 'security')
}
