import { InkwardenError } from '@inkwarden/protocol/run'

/**
 * The database cannot work for now, whatever it is asked. It says nothing of the request, so code that takes an
 * `InkwardenError` for a refusal must let this one through. A commit that it interrupts may have been stored.
 */
export class Outage extends InkwardenError {}

/** The system's codes for a full disk and a used-up quota, and PostgreSQL's. */
const noRoom = new Set<unknown>(['ENOSPC', 'EDQUOT', '53100'])

export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && 'code' in error && noRoom.has(error.code)
}

export function outageFrom(cause: unknown): Outage {
  if (isDiskFull(cause)) {
    const remedy = 'Free some space on it, then try again. Everything that was saved is safe.'
    return new Outage('storage_full', 'The disk that holds the database is full.', { remedy, cause })
  }
  const remedy = 'Try again in a moment. Everything that was saved is safe.'
  return new Outage('server_unreachable', 'The server has lost its database.', { remedy, cause })
}
