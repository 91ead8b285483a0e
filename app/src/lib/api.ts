import type { Route, RouteParams, Routes } from '@inkwarden/protocol'
import { InkwardenError, type ErrorBody } from '@inkwarden/protocol/run'

type FetchOptions = Pick<RequestInit, 'signal' | 'keepalive'>

type Input<R extends Route> = Omit<Routes[R], 'reply'> &
  (unknown extends RouteParams<R> ? unknown : { params: RouteParams<R> }) &
  FetchOptions

interface AnyInput extends FetchOptions {
  params?: Record<string, string>
  query?: Record<string, string | number | boolean | undefined>
  body?: unknown
}

/** Calls the server as the signed-in person. Rejects with an `InkwardenError`, or with the reason for an abort. */
export async function api<R extends Route>(
  route: R,
  ...[input]: Record<never, never> extends Input<R> ? [Input<R>?] : [Input<R>]
): Promise<Routes[R]['reply']> {
  const { params = {}, query = {}, body, signal, keepalive } = (input ?? {}) as AnyInput
  const [method, pattern] = route.split(' ') as [string, string]
  const path = pattern.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''))
  const url = new URL(path, location.origin)
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) url.searchParams.set(name, String(value))
  }
  const json = { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body ?? {}) }

  let error: ErrorBody
  try {
    const response = await fetch(url, { method, signal, keepalive, ...(method === 'GET' ? {} : json) })
    const reply = await response.json()
    if (response.ok) return reply
    // A proxy's own refusal has no `error` of ours.
    if (!reply.error?.code) throw new Error(`Status ${response.status}`)
    error = reply.error
  } catch (cause) {
    signal?.throwIfAborted()
    throw new InkwardenError('server_unreachable', 'The Inkwarden server did not answer.', { cause })
  }
  throw new InkwardenError(error.code, error.message, error)
}

/** Any failure in the form that the app shows: a cause and a remedy. */
export function errorBody(error: unknown): ErrorBody {
  if (error instanceof InkwardenError) return error.toJSON()
  console.error(error)
  const message = error instanceof Error ? error.message : String(error)
  return { code: 'internal', message, remedy: 'Reload the page and try again.' }
}
