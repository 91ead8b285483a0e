import type { Model, ModelRequest } from '@inkwarden/agent-client'
import { scriptedModel, type Turn } from '@inkwarden/agent-client/testing'
import { tourStops } from './tour'

/** Long enough for a person to see each step arrive. */
const stepMilliseconds = 500

/** It finds its place from the request alone, so it can resume a run that another page began. */
function nextTurn({ messages }: ModelRequest): Turn {
  const start = messages.findLastIndex((message) => message.role === 'user' && !message.aside)
  const stop = tourStops.find(({ message }) => messages[start]?.text.endsWith(message))
  if (!stop) return { text: 'I only know the lines of the tour. Choose a model to ask your own questions.' }
  const results = messages.slice(start).filter((message) => message.role === 'tool')
  if (results.some(({ failed }) => failed))
    return { text: 'That was not done, so your notes are as they were.' }
  const call = stop.calls[results.length]
  return call ? { calls: [call] } : { text: stop.answer }
}

export function tourModel(): Model {
  return scriptedModel(async (request) => {
    await new Promise((resolve) => setTimeout(resolve, stepMilliseconds))
    return nextTurn(request)
  })
}
