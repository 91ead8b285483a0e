import { InkwardenError } from '@inkwarden/protocol/run'
import { parseJson } from '../json.js'
import { failureOf, networkFailure, retryAfterOf, type Refusal } from './failures.js'

/** `compatible` is any server that speaks OpenAI's chat completions; its usual address is LM Studio's. */
export const defaultBaseUrls = {
  ollama: 'http://127.0.0.1:11434',
  compatible: 'http://127.0.0.1:1234/v1',
  openai: 'https://api.openai.com/v1',
  openrouter: 'https://openrouter.ai/api/v1',
  anthropic: 'https://api.anthropic.com/v1',
}
export type Provider = keyof typeof defaultBaseUrls

export interface EndpointOptions {
  provider: Provider
  /** With or without `/v1` or a trailing slash. The whole address of the chat route is taken as it is. */
  baseUrl?: string
  apiKey?: string
  fetch?: (url: string, init: RequestInit) => Promise<Response>
}

/** A list or a description is a small answer, and a server that cannot give one in this time is as good as down. */
const lookUpSeconds = 30

function addressOf({ provider, baseUrl }: EndpointOptions): URL {
  if (!Object.hasOwn(defaultBaseUrls, provider)) {
    const known = Object.keys(defaultBaseUrls).join(', ')
    throw new InkwardenError(
      'model_bad_address',
      `There is no provider named ${provider}. Use one of: ${known}.`,
    )
  }
  const text = baseUrl?.trim() || defaultBaseUrls[provider]
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new InkwardenError('model_bad_address', 'The base URL must start with http:// or https://.')
  }
  const url = new URL(text)
  if (url.username || url.password) {
    throw new InkwardenError('model_bad_address', 'The base URL must not hold a user name or a password.')
  }
  return url
}

/** Cancelling a body costs its connection, so one that is about to end by itself gets a moment to. */
async function letGo(reader: ReadableStreamDefaultReader): Promise<void> {
  const cancel = (): Promise<void> => reader.cancel().catch(() => {})
  const timer = setTimeout(cancel, 250)
  const next = await reader.read().catch(() => undefined)
  clearTimeout(timer)
  if (next?.done === false) await cancel()
}

/** One model server. Its requests carry no cookie and follow no redirect, so a key goes to this address only. */
export class Endpoint {
  readonly provider: Provider
  readonly host: string
  /** Whether it may be a server on someone's own machine, with that kind's limits. */
  readonly local: boolean
  /** The address without its version, where a server's native routes start. */
  readonly root: string
  /** The address with its version. */
  readonly base: string
  readonly #query: string
  readonly #apiKey: string | undefined
  readonly #headers: Record<string, string> = {}
  readonly #fetch: EndpointOptions['fetch']

  constructor(options: EndpointOptions) {
    const url = addressOf(options)
    const { provider } = options
    const route = provider === 'ollama' ? /\/api(\/chat)?$/ : /\/(chat\/completions|messages)$/
    const given = url.pathname.replace(/\/+$/, '')
    const path = given.replace(route, '')
    this.provider = provider
    this.host = url.host
    this.local = provider === 'ollama' || provider === 'compatible'
    this.root = url.origin + path.replace(/\/v1$/, '')
    this.base = url.origin + (path !== given || /\/v\d/.test(path) ? path : `${path}/v1`)
    this.#query = url.search
    this.#fetch = options.fetch

    const key = (this.#apiKey = options.apiKey?.trim())
    // Left to fetch, this would be an error that quotes the key.
    if (key && /[^ -~]/.test(key)) {
      throw new InkwardenError('model_key_refused', 'The API key holds a character that no key has.')
    }
    // Headers are by provider, because a local server's preflight refuses those it does not know.
    if (provider === 'anthropic') {
      this.#headers['anthropic-version'] = '2023-06-01'
      this.#headers['anthropic-dangerous-direct-browser-access'] = 'true'
      if (key) this.#headers['x-api-key'] = key
    } else if (key) this.#headers.authorization = `Bearer ${key}`
  }

  failure(refusal: Refusal): InkwardenError {
    return failureOf(refusal, this.host, this.#apiKey)
  }

  notAModelServer(): InkwardenError {
    return new InkwardenError('model_bad_address', `${this.host} answered, but not as a model server does.`)
  }

  /** A POST of JSON if there is a body, otherwise a GET. Resolves only for a successful status. */
  async send(url: string, body: BodyInit | undefined, signal?: AbortSignal): Promise<Response> {
    const send = this.#fetch ?? fetch
    let response: Response
    try {
      response = await send(url + (url.includes('?') ? '' : this.#query), {
        method: body ? 'POST' : 'GET',
        headers: body ? { ...this.#headers, 'content-type': 'application/json' } : this.#headers,
        body,
        signal,
        credentials: 'omit',
        redirect: 'manual',
      })
    } catch (error) {
      signal?.throwIfAborted()
      throw networkFailure(error, 'model_unreachable', `No answer from the model server at ${this.host}`)
    }
    if (response.ok) return response
    const { status, headers } = response
    const text = await this.textOf(response, signal)
    // A page sees a redirect as status 0.
    if (status < 400) {
      throw new InkwardenError(
        'model_bad_address',
        `${this.host} redirects to another address, which is not followed.`,
      )
    }
    throw this.failure({
      body: parseJson(text) ?? text,
      status,
      retryAfter: retryAfterOf(headers.get('retry-after')),
    })
  }

  /** Hands over a body as it arrives, until it ends or `onText` returns true. */
  async read(response: Response, onText: (text: string) => boolean, signal?: AbortSignal): Promise<void> {
    const reader = response.body?.getReader()
    if (!reader) return
    const decoder = new TextDecoder()
    let done = false
    try {
      while (!done) {
        const piece = await reader.read().catch((error: unknown) => {
          signal?.throwIfAborted()
          throw networkFailure(
            error,
            'model_interrupted',
            `The connection to ${this.host} broke during its answer`,
          )
        })
        done = piece.done
        if (piece.value && onText(decoder.decode(piece.value, { stream: true }))) return
      }
    } finally {
      if (!done) void letGo(reader)
    }
  }

  /** A body's text, of which no more than 16 million characters are read. */
  async textOf(response: Response, signal?: AbortSignal): Promise<string> {
    let text = ''
    await this.read(response, (more) => (text += more).length > 16_000_000, signal)
    return text
  }

  async json<Answer>(
    url: string,
    body?: object,
    signal?: AbortSignal,
    seconds = lookUpSeconds,
  ): Promise<Answer> {
    const limit = AbortSignal.timeout(seconds * 1000)
    const either = signal ? AbortSignal.any([signal, limit]) : limit
    try {
      const response = await this.send(url, body && JSON.stringify(body), either)
      const answer = parseJson(await this.textOf(response, either))
      if (typeof answer !== 'object' || answer === null) throw this.notAModelServer()
      return answer as Answer
    } catch (error) {
      if (!limit.aborted) throw error
      throw new InkwardenError('model_unreachable', `No answer from ${this.host} in ${seconds} seconds.`)
    }
  }

  /** Asks for something that only some servers offer. */
  async probe<Answer>(
    url: string,
    body?: object,
    signal?: AbortSignal,
    seconds?: number,
  ): Promise<Answer | undefined> {
    try {
      return await this.json<Answer>(url, body, signal, seconds)
    } catch {
      signal?.throwIfAborted()
      return undefined
    }
  }
}
