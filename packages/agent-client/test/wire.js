import { createModel, runAgent } from '@inkwarden/agent-client'
import { modelServer } from '../../../test/support/model-server.js'

export const weather = {
  name: 'wx',
  description: 'The weather in a city',
  parameters: {
    type: 'object',
    properties: {
      city: { type: 'string' },
      days: { type: 'integer' },
      rows: { type: 'array', items: { type: 'object' } },
    },
    additionalProperties: false,
  },
}

export const answer = { text: 'Cold.' }
export const oslo = { city: 'Oslo' }
export const delta = (fields, finish_reason = null) => ({ choices: [{ delta: fields, finish_reason }] })
export const callDelta = (fields, name, given) =>
  delta({ tool_calls: [{ ...fields, function: { name, arguments: given } }] })
/** These frames, and a proper end. */
export const ended = (...frames) => ({ frames: [...frames, delta({}, 'stop'), '[DONE]'] })
export const saying = (...pieces) => ended(...pieces.map((content) => delta({ content })))
export const calling = (name, given) => ended(callDelta({ index: 0, id: 'a' }, name, given))
export const refusing = (status, error, headers) => ({ status, headers, body: { error } })
export const eventStream = (...body) => ({ headers: { 'content-type': 'text/event-stream' }, body })

/** The text that a screen would show at the end of these events. */
export function shown(events) {
  return events.reduce((text, event) => {
    if (event.type === 'retract') return ''
    return event.type === 'text' ? text + event.text : text
  }, '')
}

export const ofType = (events, type) => events.filter((event) => event.type === type)

/** A fetch whose bodies arrive a byte at a time, so that every frame, tag and character is split. */
export async function trickle(url, init) {
  const response = await fetch(url, init)
  const bytes = new Uint8Array(await response.arrayBuffer())
  return new Response(ReadableStream.from(Array.from(bytes, (byte) => Uint8Array.of(byte))), response)
}

/** One run against a scripted server, with the weather tool. `ran` holds the arguments that the tool was given. */
export async function runOnWire(script, { provider = 'compatible', model, server: served, ...options } = {}) {
  const server = await modelServer(script, served)
  const ran = []
  const events = []
  try {
    const result = await runAgent({
      model: createModel({ provider, baseUrl: server.url, model: 'scripted', retries: 0, ...model }),
      prompt: 'Weather?',
      tools: [{ ...weather, execute: (given) => `Report ${ran.push(given)}` }],
      onEvent: (event) => void events.push(event),
      ...options,
    })
    return { ...result, ran, events, requests: server.requests, seen: server.seen }
  } finally {
    await server.close()
  }
}
