import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import { isPublicAddress } from '../models/addresses.js'
import { Outbound } from '../models/outbound.js'
import { describeClient, type ClientDescription } from './client-metadata.js'
import { OAuthRefusal } from './refusal.js'

const mostBytes = 64 * 1024
const fetchSeconds = 5
const keptMinutes = 5

const Identified = z.object({ client_id: z.string() })

/** Whether a client id is the address of a client ID metadata document. */
export function isDocumentUrl(id: string): boolean {
  const url = URL.parse(id)
  if (url?.protocol !== 'https:' || url.href !== id) return false
  return url.pathname !== '/' && !id.includes('#') && !url.username && !url.password
}

/** Descriptions that clients publish at an address of their own, which is also their id. */
export class ClientDocuments {
  /** Anyone can name a document without signing in, so no setting opens private addresses to this. */
  readonly outbound = new Outbound(isPublicAddress)
  readonly #known = new LRUCache<string, ClientDescription>({
    max: 200,
    ttl: keptMinutes * 60_000,
    fetchMethod: (url) => this.#fetch(url),
  })

  describe(url: string): Promise<ClientDescription> {
    return this.#known.forceFetch(url)
  }

  async #fetch(url: string): Promise<ClientDescription> {
    const document = await this.#json(url).catch((error: unknown) => {
      if (error instanceof OAuthRefusal) throw error
      if (error instanceof SyntaxError) throw unusable('is not JSON')
      // Telling the other failures apart would tell a stranger which names exist on the server's network.
      throw unusable('could not be fetched from a public address without a redirect')
    })
    if (Identified.safeParse(document).data?.client_id !== url)
      throw unusable('must give its own address as client_id')
    return describeClient(document)
  }

  async #json(url: string): Promise<unknown> {
    const response = await this.outbound.fetch(url, {
      headers: { accept: 'application/json' },
      signal: AbortSignal.timeout(fetchSeconds * 1_000),
    })
    if (response.status !== 200) {
      await response.body?.cancel()
      throw unusable(`was answered with status ${response.status}`)
    }
    let bytes = 0
    const bounded = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        if ((bytes += chunk.length) > mostBytes) throw unusable(`is larger than ${mostBytes} bytes`)
        controller.enqueue(chunk)
      },
    })
    return new Response(response.body?.pipeThrough(bounded)).json()
  }
}

function unusable(problem: string): OAuthRefusal {
  return new OAuthRefusal('invalid_client', `The client's metadata document ${problem}.`)
}
