import { createInterface } from 'node:readline'
import { Readable, type Writable } from 'node:stream'
import type { ErrorBody } from '@inkwarden/protocol/run'
import { capabilities, serverInfo } from './identity.js'

// This file loads no SDK, which would take longer than all the rest. The server is stateless and answers in JSON,
// so carrying a message is one POST.

/** How often to look for a server that was not there when the tools were listed. */
const retrySeconds = 3

interface Message {
  id?: string | number | null
  method?: string
  params?: { name?: string; protocolVersion?: string; requestId?: string | number }
  result?: { protocolVersion?: string; capabilities?: object; content?: object[] }
  error?: { code: number | string; message: string }
}

export interface BridgeOptions {
  /** The server's MCP endpoint. */
  endpoint: string
  token: string | undefined
  input: Readable
  output: Writable
}

/** The server gave no MCP answer. The message is for whoever is using the client. */
class Unavailable extends Error {}

const changing = { listChanged: true }
const bridgeCapabilities = { ...capabilities, tools: changing, resources: changing, prompts: changing }

const statusTool = 'status'

/** What a request is answered with while the server cannot answer, so that the client starts and can say why. */
function standIn({ method, params }: Message, problem: string): object {
  const status = {
    name: statusTool,
    description: `Check whether the writer’s story can be reached. Its tools are missing because: ${problem}`,
    inputSchema: { type: 'object', properties: {} },
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  }
  // A client that knows newer revisions falls back to the one that it is offered.
  const protocolVersion = [params?.protocolVersion ?? '2025-06-18', '2025-11-25'].sort()[0]
  const results = new Map<string | undefined, object>([
    ['initialize', { protocolVersion, capabilities: bridgeCapabilities, serverInfo }],
    ['ping', {}],
    ['logging/setLevel', {}],
    ['tools/list', { tools: [status] }],
    ['tools/call', { content: [{ type: 'text', text: problem }], isError: true }],
    ['resources/list', { resources: [] }],
    ['resources/templates/list', { resourceTemplates: [] }],
    ['prompts/list', { prompts: [] }],
  ])
  return results.has(method) ? { result: results.get(method) } : { error: { code: -32603, message: problem } }
}

/** The most that the server takes. */
const longestLine = 4 * 2 ** 20

/** Drops the rest of a line that is too long, so that it is refused without being held. */
async function* cutShort(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let length = 0
  for await (const chunk of input) {
    const end = chunk.indexOf('\n')
    if (length <= longestLine) yield chunk
    else if (end >= 0) yield chunk.subarray(end)
    length = end < 0 ? length + chunk.length : chunk.length - chunk.lastIndexOf('\n')
  }
}

/** Carries MCP between a client on standard streams and a running server. */
export class Bridge {
  readonly #options: BridgeOptions
  readonly #underWay = new Map<Message['id'], AbortController>()
  #protocolVersion: string | undefined
  /** Set while the client holds lists that the bridge made up. */
  #watch: NodeJS.Timeout | undefined

  constructor(options: BridgeOptions) {
    this.#options = options
  }

  /** Resolves when the input ends. Requests that are under way are still answered. */
  async run(): Promise<void> {
    for await (const line of createInterface({
      input: Readable.from(cutShort(this.#options.input)),
      crlfDelay: Infinity,
    })) {
      if (line.trim()) void this.#take(line)
    }
    clearInterval(this.#watch)
  }

  async #take(line: string): Promise<void> {
    const message = parseMessage(line)
    if (!message)
      return this.#send({
        id: null,
        error: { code: -32700, message: 'That is not one JSON-RPC message of up to 4 MB.' },
      })
    const { id, method, params } = message
    if (method === 'notifications/cancelled') this.#underWay.get(params?.requestId)?.abort()
    // A stateless server has no use for notifications, and asks nothing that a client could answer.
    if (id === undefined || method === undefined) return

    const cancel = new AbortController()
    this.#underWay.set(id, cancel)
    const answer = await this.#answer(message, cancel.signal).catch((error: Error) => {
      if (method.endsWith('/list')) this.#awaitServer()
      return standIn(message, error.message)
    })
    this.#underWay.delete(id)
    if (!cancel.signal.aborted) this.#send({ ...answer, id })
  }

  async #answer(message: Message, signal: AbortSignal): Promise<Message> {
    if (this.#watch && message.method === 'tools/call' && message.params?.name === statusTool) {
      await this.#probe()
      return { result: { content: [{ type: 'text', text: 'Inkwarden is running. List its tools again.' }] } }
    }
    const answer = await this.#post(message, signal)
    if (message.method !== 'initialize' || !answer.result) return answer
    this.#protocolVersion = answer.result.protocolVersion
    return { result: { ...answer.result, capabilities: bridgeCapabilities } }
  }

  async #post(message: Message, signal?: AbortSignal): Promise<Message> {
    const { endpoint, token } = this.#options
    if (!token)
      throw new Unavailable('INKWARDEN_TOKEN is not set. Make a token on Inkwarden’s Connections page.')
    const response = await fetch(endpoint, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        ...(this.#protocolVersion && { 'mcp-protocol-version': this.#protocolVersion }),
      },
      body: JSON.stringify({ jsonrpc: '2.0', ...message }),
      redirect: 'manual',
      signal,
    }).catch(() => {
      throw new Unavailable(
        `Inkwarden is not running at ${endpoint}, or stopped before it answered. Start it with “inkwarden serve” (in a checkout, “npm start”), or correct INKWARDEN_URL, then try again.`,
      )
    })
    const answer = parseMessage(await response.text())
    if (answer?.result || typeof answer?.error?.code === 'number') return answer
    const refusal = answer?.error as Partial<ErrorBody> | undefined
    throw new Unavailable(
      refusal?.remedy
        ? `Inkwarden refused: ${refusal.message} ${refusal.remedy}`
        : `${endpoint} answered with status ${response.status}, and not as Inkwarden does. Check INKWARDEN_URL.`,
    )
  }

  #awaitServer(): void {
    this.#watch ??= setInterval(() => this.#probe().catch(() => undefined), retrySeconds * 1_000).unref()
  }

  /** Rejects unless the server answers. If it does, the client is told to fetch the real lists. */
  async #probe(): Promise<void> {
    await this.#post({ id: 0, method: 'ping' })
    if (!this.#watch) return
    clearInterval(this.#watch)
    this.#watch = undefined
    for (const list of ['tools', 'resources', 'prompts'])
      this.#send({ method: `notifications/${list}/list_changed` })
  }

  #send(message: object): void {
    this.#options.output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  }
}

function parseMessage(text: string): Message | undefined {
  try {
    const value = JSON.parse(text) as Message | null
    const wellFormed = value?.constructor === Object && typeof (value.method ?? '') === 'string'
    return wellFormed ? { ...value, method: value.method ?? undefined } : undefined
  } catch {
    return undefined
  }
}
