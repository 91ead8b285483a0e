import { estimateTokens, type Model, type StreamEvent } from '@inkwarden/agent-client'
import type { InlineAnswer, InlineEvent, InlinePrompt, InlineRequest } from '@inkwarden/protocol'
import { InkwardenError, type Activity, type ErrorBody } from '@inkwarden/protocol/run'
import { createParser } from 'eventsource-parser'
import { apiThrough, errorBody } from '../api'
import { tabModel } from '../chat/tab-model'
import { modelState } from '../models/model-state.svelte'

export interface NoteParams {
  project: string
  note: string
}

/** An answer as far as it has come. */
export interface Answering {
  text: string
  activity?: Activity
  /** What had to be cut to fit the model, each a sentence. */
  shortened: string[]
  /** The model came to its own end: it was not stopped, and neither failed nor ran out of room. */
  whole: boolean
  error?: ErrorBody
  used?: InlineAnswer['used']
}

/** The route's events. A refusal is read by the API client, as any other route's is. */
async function eventsOf(
  params: NoteParams,
  body: InlineRequest,
  signal: AbortSignal,
  onEvent: (event: InlineEvent) => void,
): Promise<void> {
  const parser = createParser({ onEvent: ({ data }) => onEvent(JSON.parse(data)) })
  const streaming = apiThrough(async (address, init) => {
    const response = await fetch(address, init)
    if (!response.ok || !response.body) return response
    await response.body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: parser.feed }))
    return Response.json(null)
  })
  await streaming('POST /api/projects/:project/notes/:note/inline', { params, body, signal })
}

/** Fills in `answer` from the server's model or this tab's. Never rejects, and keeps what came before a failure. */
export async function ask(
  params: NoteParams,
  request: InlineRequest,
  answer: Answering,
  signal: AbortSignal,
): Promise<void> {
  function hear(event: InlineEvent | StreamEvent): void {
    if (event.type === 'start') answer.shortened = event.shortened
    if (event.type === 'activity') answer.activity = event.activity
    if (event.type === 'text') answer.text += event.text
    if (event.type === 'retract') answer.text = ''
    if (event.type === 'done') answer.whole = !event.cutOff
    if (event.type === 'failed') answer.error = event.error
  }

  async function callHere(model: Model | undefined, call: string, prompt: InlinePrompt): Promise<void> {
    if (!model)
      throw new InkwardenError('conflict', 'The AI settings have just changed.', { remedy: 'Try again.' })
    try {
      const { text, usage, cutOff } = await model.reply({ ...prompt, signal, onEvent: hear })
      Object.assign(answer, { text, whole: !cutOff, used: usage && { call, ...usage } })
    } finally {
      answer.used ??= { call, output: estimateTokens(answer.text) }
    }
  }

  try {
    const model = await tabModel(params.project, false, signal, { fast: true })
    const contextTokens = (await model?.describe(signal))?.contextTokens
    const handed: Extract<InlineEvent, { type: 'prompt' }>[] = []
    await eventsOf(params, { ...request, contextTokens }, signal, (event) =>
      event.type === 'prompt' ? handed.push(event) : hear(event),
    )
    if (handed[0]) await callHere(model, handed[0].call, handed[0].prompt)
  } catch (cause) {
    if (!signal.aborted) answer.error = await modelState.explain(errorBody(cause))
  }
}
