import type { Api } from '@inkwarden/agent-client/api'
import { createParser } from 'eventsource-parser'
import { apiThrough } from './api'

/** A client for routes that answer with server-sent events. A refusal is read as any other route's is. */
export function streaming<Event>(onEvent: (event: Event) => void, branchId?: string): Api {
  const parser = createParser({ onEvent: ({ data }) => onEvent(JSON.parse(data)) })
  return apiThrough(async (address, init) => {
    const response = await fetch(address, init)
    if (!response.ok || !response.body) return response
    await response.body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: parser.feed }))
    return Response.json(null)
  }, branchId)
}
