import { InkwardenError } from '@inkwarden/protocol/run'
import type { Endpoint } from '../providers/endpoint.js'
import { networkFailure } from '../providers/failures.js'
import type { ImageOptions } from './generate.js'

const askForBase64 = 'Choose an endpoint that answers with the picture itself, as b64_json.'

export function tooLarge(limit: number): InkwardenError {
  return new InkwardenError('too_large', `The generated picture is over ${limit / 1e6} MB.`, {
    remedy: 'Choose a smaller size for the image model.',
  })
}

/** Base64, alone or as a `data:` address. */
export function decoded(text: string, endpoint: Endpoint): Uint8Array<ArrayBuffer> {
  try {
    const characters = atob(text.slice(text.indexOf(',') + 1))
    return new Uint8Array(characters.length).map((_, at) => characters.charCodeAt(at))
  } catch {
    throw endpoint.notAModelServer()
  }
}

/** Fetches the address that `route` answered with. The request carries no key and follows no redirect. */
export async function downloaded(
  address: string,
  route: string,
  { limit, fetch: fetchHere = fetch, fetchElsewhere }: ImageOptions,
  signal?: AbortSignal,
): Promise<Uint8Array<ArrayBuffer>> {
  const url = URL.canParse(address, route) ? new URL(address, route) : undefined
  const isWeb = url && /^https?:$/.test(url.protocol) && !url.username && !url.password
  const send = isWeb && (url.origin === new URL(route).origin ? fetchHere : fetchElsewhere)
  const refusal = (): InkwardenError => {
    const message = `The picture was left at ${isWeb ? url.origin : 'an address'}, from where it will not be fetched.`
    return new InkwardenError('address_refused', message, { remedy: askForBase64 })
  }
  if (!send) throw refusal()

  try {
    const response = await send(url.href, { signal, credentials: 'omit', redirect: 'manual' })
    if (!response.ok) {
      await response.body?.cancel()
      throw new InkwardenError('model_failed', `${url.host} answered ${response.status} for the picture.`)
    }
    let length = 0
    const limited = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        if ((length += chunk.length) > limit) controller.terminate()
        else controller.enqueue(chunk)
      },
    })
    const data = await new Response(response.body?.pipeThrough(limited)).arrayBuffer()
    if (length > limit) throw tooLarge(limit)
    return new Uint8Array(data)
  } catch (error) {
    signal?.throwIfAborted()
    const failure = networkFailure(
      error,
      'model_interrupted',
      `The picture could not be fetched from ${url.host}`,
    )
    throw failure.code === 'address_refused' ? refusal() : failure
  }
}
