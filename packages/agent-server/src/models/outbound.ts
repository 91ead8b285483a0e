import { InkwardenError } from '@inkwarden/protocol/run'
import { isIP, type LookupFunction } from 'node:net'
import type { Agent, RequestInit } from 'undici'
import { systemResolver, type Resolver } from './addresses.js'

/** A local model is silent while it loads, reads a long prompt or writes a whole tool call. */
const longestSilence = 30 * 60_000

/** A stream spends some 250 bytes on each token, so this is a quarter of a million of them. */
const mostBytes = 64 * 2 ** 20

const redirects = new Set([301, 302, 303, 307, 308])

export function privateAddressRefusal(host: string): InkwardenError {
  return new InkwardenError(
    'address_refused',
    `${host} is not a public address, so the server will not call it.`,
    {
      remedy:
        'Save it again in the AI settings, so that your browser calls it, or set AI_ALLOW_PRIVATE_URLS=true.',
    },
  )
}

/**
 * The server's way out to model servers. The socket is opened to the very addresses that `allows` has passed, so a
 * name cannot answer one way for the check and another for the connection. Redirects are never followed: one would
 * carry the key and the story to an address that nobody chose.
 */
export class Outbound {
  readonly #allows: (address: string) => boolean
  readonly #resolve: Resolver
  /** Made by the first request, as undici is slow to load and most commands call no model. */
  #agent: Promise<Agent> | undefined

  constructor(allows: (address: string) => boolean, resolve: Resolver = systemResolver) {
    this.#allows = allows
    this.#resolve = resolve
  }

  async #open(): Promise<Agent> {
    const { Agent, buildConnector } = await import('undici')
    const [allows, resolve] = [this.#allows, this.#resolve]
    const lookup: LookupFunction = (hostname, _options, callback) => {
      resolve(hostname).then(
        (found) =>
          callback(found.every((ip) => allows(ip.address)) ? null : privateAddressRefusal(hostname), found),
        (error: Error) => callback(error, []),
      )
    }
    // With autoSelectFamily, Node always asks `lookup` for a list.
    const connect = buildConnector({ lookup, autoSelectFamily: true })
    return new Agent({
      headersTimeout: longestSilence,
      bodyTimeout: longestSilence,
      maxResponseSize: mostBytes,
      connect(target, callback) {
        // Node does not look up an IP literal.
        if (isIP(target.hostname) && !allows(target.hostname))
          callback(privateAddressRefusal(target.hostname), null)
        else connect(target, callback)
      },
    })
  }

  /** Takes a URL, not a `Request`. Rejects with `address_refused` for an address that is not allowed or that redirects. */
  readonly fetch: typeof globalThis.fetch = async (input, init) => {
    const url = new URL(input as string | URL)
    const [dispatcher, { fetch }] = await Promise.all([(this.#agent ??= this.#open()), import('undici')])
    const options: RequestInit = { ...(init as RequestInit), dispatcher, redirect: 'manual' }
    const response = await fetch(url, options).catch((error: Error) => {
      throw error.cause instanceof InkwardenError ? error.cause : error
    })
    if (redirects.has(response.status)) {
      await response.body?.cancel()
      const target = URL.parse(response.headers.get('location') ?? '', url.href)?.origin ?? 'another address'
      throw new InkwardenError(
        'address_refused',
        `${url.origin} redirects to ${target}, which was not followed.`,
        {
          remedy: 'Give the address that the model server really has.',
        },
      )
    }
    return response as unknown as Response
  }

  async close(): Promise<void> {
    await (await this.#agent)?.destroy()
  }
}
