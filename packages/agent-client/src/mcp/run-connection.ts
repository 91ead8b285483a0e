import {
  errorCatalogue,
  InkwardenError,
  type ErrorBody,
  type JsonObject,
  type RunEvent,
} from '@inkwarden/protocol/run'
import { isObject, parseJson } from '../json.js'
import type { CallResult } from '../loop/tools.js'
import type { EndpointOptions } from '../providers/endpoint.js'
import { backoff, pause } from '../waiting.js'

interface ToolAnswer {
  result?: { _meta?: { 'inkwarden/results'?: CallResult[] } }
  error?: { message?: string }
}

const retries = 4
const attemptSeconds = 60

function isErrorBody(value: unknown): value is ErrorBody {
  return isObject(value) && typeof value.code === 'string' && Object.hasOwn(errorCatalogue, value.code)
}

/**
 * A tab's line to the server for one run. It carries the run's token and never a cookie.
 * Everything on it is safe to send twice: reads, batches with a key, and events with a position.
 */
export class RunConnection {
  readonly #url: string
  readonly #token: string
  readonly #fetch: EndpointOptions['fetch']
  #lastId = 0

  constructor(url: string, token: string, fetch?: EndpointOptions['fetch']) {
    this.#url = url.replace(/\/+$/, '')
    this.#token = token
    this.#fetch = fetch
  }

  async callTool(name: string, args: JsonObject, signal: AbortSignal): Promise<CallResult[]> {
    const call = {
      jsonrpc: '2.0',
      id: ++this.#lastId,
      method: 'tools/call',
      params: { name, arguments: args },
    }
    const answer: ToolAnswer = await this.#post('/mcp', call, signal)
    const results = answer.result?._meta?.['inkwarden/results']
    if (results) return results
    throw new InkwardenError(
      'internal',
      `The server could not run ${name}: ${answer.error?.message ?? 'no result'}`,
    )
  }

  /** Once `hurry` has aborted, a failure is not retried. */
  append(from: number, events: RunEvent[], hurry?: AbortSignal): Promise<unknown> {
    return this.#post('/transcript', { from, events }, undefined, hurry)
  }

  async #post(path: string, message: object, signal?: AbortSignal, hurry = signal): Promise<JsonObject> {
    const body = JSON.stringify(message)
    for (let attempt = 0; ; attempt++) {
      const answer = await this.#attempt(path, body, signal)
      if (answer) return answer
      signal?.throwIfAborted()
      if (attempt === retries || hurry?.aborted) {
        throw new InkwardenError('server_unreachable', 'The Inkwarden server did not answer.')
      }
      await pause(backoff(attempt), hurry).catch(() => signal?.throwIfAborted())
    }
  }

  /** Undefined if no answer came from the server itself. */
  async #attempt(path: string, body: string, signal?: AbortSignal): Promise<JsonObject | undefined> {
    const send = this.#fetch ?? fetch
    const limit = AbortSignal.timeout(attemptSeconds * 1000)
    let status: number
    let answer: unknown
    try {
      const response = await send(this.#url + path, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${this.#token}`,
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
        },
        body,
        credentials: 'omit',
        redirect: 'error',
        signal: signal ? AbortSignal.any([signal, limit]) : limit,
      })
      status = response.status
      answer = parseJson(await response.text())
    } catch {
      return undefined
    }
    if (isObject(answer) && isErrorBody(answer.error)) {
      throw new InkwardenError(answer.error.code, answer.error.message, answer.error)
    }
    if (status >= 500) return undefined
    if (isObject(answer) && (status < 300 || answer.jsonrpc)) return answer
    throw new InkwardenError('server_unreachable', `${path} answered ${status}, and not as Inkwarden does.`)
  }
}
