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
export type Api = <R extends Route>(
  route: R,
  ...input: Record<never, never> extends Input<R> ? [Input<R>?] : [Input<R>]
) => Promise<Routes[R]['reply']>

/**
 * `url` is where the server is mounted, or empty for the root of the page's own origin. Outside a browser, give a
 * `fetch` that carries the person's credentials.
 */
export function apiClient(url: string, options: { fetch?: typeof fetch } = {}): Api {
  return async (route, ...[input]) => {
    const { params = {}, query = {}, body, signal, keepalive } = (input ?? {}) as AnyInput
    const [method, pattern] = route.split(' ') as [string, string]
    const path = pattern.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''))
    const search = new URLSearchParams()
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) search.set(name, String(value))
    }
    const address = under(url, path) + (String(search) && `?${search}`)
    const json = { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body ?? {}) }
    const send = options.fetch ?? fetch

    let error: ErrorBody
    try {
      const response = await send(address, { method, signal, keepalive, ...(method === 'GET' ? {} : json) })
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
}

/** The address of one of the server's paths, whether or not `url` ends with a slash. */
export function under(url: string, path: string): string {
  return url.replace(/\/+$/, '') + path
}
