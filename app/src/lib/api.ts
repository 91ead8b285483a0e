import { apiClient } from '@inkwarden/agent-client/api'
import { InkwardenError, type ErrorBody } from '@inkwarden/protocol/run'

export const api = apiClient('')

/** Any failure in the form that the app shows: a cause and a remedy. */
export function errorBody(error: unknown): ErrorBody {
  if (error instanceof InkwardenError) return error.toJSON()
  console.error(error)
  const message = error instanceof Error ? error.message : String(error)
  return { code: 'internal', message, remedy: 'Reload the page and try again.' }
}
