import { InkwardenError } from '@inkwarden/protocol/run'
import { createParser } from 'eventsource-parser'
import { writtenCalls } from '../calls/written-calls.js'
import { isObject, parseJson } from '../json.js'
import type { ModelReply, ModelRequest } from '../model.js'
import { sourceOf, type Dialect, type Draft, type ModelOptions } from './dialect.js'
import type { Endpoint } from './endpoint.js'
import { Prose } from './prose.js'

/** Characters on the wire for one reply: many times what any model writes. */
const longestStream = 200_000_000
/** A request shorter than this, in characters, fits any context. */
const shortRequest = 8_000

/** Returns what splits a body into frames. Feeding it two line breaks flushes the last. */
function framer(framing: 'events' | 'lines', onFrame: (data: string) => void): (text: string) => void {
  if (framing === 'events') {
    const onError = (data: string): void => onFrame(JSON.stringify({ error: parseJson(data) ?? data }))
    return createParser({
      onEvent: ({ event, data }) => (event === 'error' ? onError : onFrame)(data),
      // Older llama.cpp reports an error in a field of that name.
      onError: ({ field, value = '' }) => field === 'error' && onError(value),
    }).feed
  }
  let partial = ''
  return (text) => {
    const lines = text.split('\n')
    lines[0] = partial + lines[0]
    partial = lines.pop() ?? ''
    lines.forEach(onFrame)
  }
}

/** One request and its streamed reply. Deltas that arrive in one read from the network make one event. */
export async function exchange<Frame>(
  endpoint: Endpoint,
  dialect: Dialect<Frame>,
  options: ModelOptions,
  request: ModelRequest,
  body: string,
): Promise<ModelReply> {
  request.signal?.throwIfAborted()
  const emit = request.onEvent ?? (() => {})
  const prose = new Prose(emit, request.schema ? 'json' : request.tools?.length ? 'calls' : 'prose')
  const draft: Draft = { content: '', reasoning: '', calls: [], replay: {} }
  const read = dialect.reader(draft)
  // A timer that is set for longer than 24 days fires at once.
  const idleSeconds = Math.min(options.idleSeconds ?? (endpoint.local ? 1_800 : 300), 2e6)
  const controller = new AbortController()
  const { signal } = controller
  const stop = (): void => controller.abort(request.signal?.reason)
  const giveUp = (): void =>
    controller.abort(
      new InkwardenError('model_silent', `${endpoint.host} sent nothing for ${idleSeconds} seconds.`),
    )
  let idle = setTimeout(giveUp, idleSeconds * 1000)
  request.signal?.addEventListener('abort', stop)
  let calls = 0
  let frames = 0
  let damaged = false

  function onFrame(data: string): void {
    if (draft.closed) return
    const frame = data.startsWith('[DONE]') ? 'done' : parseJson(data)
    if (frame === 'done') {
      draft.closed = true
      draft.finish ??= 'stop'
    } else if (!isObject(frame)) damaged ||= data.trim() !== ''
    else if (frame.error) throw endpoint.failure({ body: frame })
    else read(frame as Frame)
    frames += data ? 1 : 0
  }

  function show(): void {
    if (draft.reasoning) prose.reasoning(draft.reasoning)
    if (draft.content) prose.add(draft.content)
    if (draft.calls.length > calls) emit({ type: 'activity', activity: 'writing' })
    calls = draft.calls.length
    draft.reasoning = draft.content = ''
  }

  try {
    const response = await endpoint.send(dialect.url, body, signal)
    const type = response.headers.get('content-type') ?? ''
    if (type.includes('html')) {
      await response.body?.cancel()
      throw endpoint.notAModelServer()
    }
    // Some servers ignore `stream`, and some send an error as a plain 200.
    if (dialect.framing === 'events' && type.includes('json'))
      onFrame(await endpoint.textOf(response, signal))
    else {
      const feed = framer(dialect.framing, onFrame)
      let length = 0
      const onText = (text: string): boolean => {
        const before = frames
        feed(text)
        // A keep-alive comment is no frame: it shows that the server is there, not that it is getting on.
        if (frames > before) {
          clearTimeout(idle)
          idle = setTimeout(giveUp, idleSeconds * 1000)
        }
        show()
        return draft.closed || (length += text.length) > longestStream
      }
      await endpoint.read(response, onText, signal)
      feed('\n\n')
    }
    show()
  } finally {
    clearTimeout(idle)
    request.signal?.removeEventListener('abort', stop)
  }

  if (frames === 0 && body.length > shortRequest) {
    const message = `${endpoint.host} sent nothing, as some servers do when a request does not fit.`
    throw new InkwardenError('context_overflow', message)
  }
  // A frame that cannot be read may have held part of a call.
  if (!draft.finish || damaged) {
    throw new InkwardenError(
      'model_interrupted',
      `The answer from ${endpoint.host} broke off before its end.`,
    )
  }
  if (draft.finish === 'declined') {
    throw new InkwardenError(
      'model_declined',
      `${options.model} or its provider’s filter declined to answer.`,
    )
  }
  return finished(draft, prose, request, sourceOf(options))
}

function finished(
  draft: Draft,
  prose: Prose,
  { tools, maxTokens }: ModelRequest,
  source: string,
): ModelReply {
  const { usage } = draft
  const content = prose.end()
  const written = tools?.length && draft.calls.length === 0 ? writtenCalls(content, tools) : undefined
  const text = written?.text ?? content
  prose.settle(text)

  const ids = draft.calls.map((call) => call.id)
  if (ids.length > 0 && ids.every(Boolean) && new Set(ids).size === ids.length) draft.replay.ids = ids
  return {
    text,
    calls: written?.calls ?? draft.calls.map((call) => ({ name: call.name, arguments: call.arguments })),
    cutOff: draft.finish === 'length' || (usage !== undefined && usage.output === maxTokens),
    usage,
    replay: Object.keys(draft.replay).length > 0 ? { ...draft.replay, source } : undefined,
  }
}
