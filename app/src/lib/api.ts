import { apiClient, type Api } from '@inkwarden/agent-client/api'
import { mainBranch } from '@inkwarden/protocol'
import { InkwardenError, type ErrorBody } from '@inkwarden/protocol/run'

/** The branch that the room on screen shows. */
let openBranch = mainBranch

export function setOpenBranch(branchId: string): void {
  openBranch = branchId
}

/** An address in a project, made to mean the branch that is open. */
export function onOpenBranch(address: string, branchId = openBranch): string {
  if (branchId === mainBranch || !address.startsWith('/api/projects/')) return address
  return `${address}${address.includes('?') ? '&' : '?'}branch=${encodeURIComponent(branchId)}`
}

/** A client that sends its requests in a way of its own. With `branchId`, it keeps to that branch whichever is open. */
export function apiThrough(send: typeof fetch, branchId?: string): Api {
  return apiClient('', { fetch: (address, init) => send(onOpenBranch(String(address), branchId), init) })
}

export const api = apiThrough(fetch)

/** Any failure in the form that the app shows: a cause and a remedy. */
export function errorBody(error: unknown): ErrorBody {
  if (error instanceof InkwardenError) return error.toJSON()
  console.error(error)
  const message = error instanceof Error ? error.message : String(error)
  return { code: 'internal', message, remedy: 'Reload the page and try again.' }
}
