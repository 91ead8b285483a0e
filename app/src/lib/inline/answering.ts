import { estimateTokens, type Model, type StreamEvent } from '@inkwarden/agent-client'
import type { Api } from '@inkwarden/agent-client/api'
import type { InlineAnswer, InlineEvent, InlinePrompt, InlineRequest } from '@inkwarden/protocol'
import { InkwardenError, type Activity, type ErrorBody } from '@inkwarden/protocol/run'
import { errorBody } from '../api'
import { tabModel } from '../chat/tab-model'
import { modelState } from '../models/model-state.svelte'
import { streaming } from '../streaming'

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

/** An inline action's answer. */
export function ask(
  params: NoteParams,
  request: InlineRequest,
  answer: Answering,
  signal: AbortSignal,
): Promise<void> {
  return answerWith(params.project, answer, signal, (send, contextTokens) =>
    send('POST /api/projects/:project/notes/:note/inline', {
      params,
      body: { ...request, contextTokens },
      signal,
    }),
  )
}

/**
 * Fills in `answer` from the server's model or this tab's. `request` calls a route that sends `InlineEvent`s.
 * Never rejects, and keeps what came before a failure.
 */
export async function answerWith(
  projectId: string,
  answer: Answering,
  signal: AbortSignal,
  request: (send: Api, contextTokens: number | undefined) => Promise<void>,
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
    const model = await tabModel(projectId, false, signal, { fast: true })
    const contextTokens = (await model?.describe(signal))?.contextTokens
    const handed: Extract<InlineEvent, { type: 'prompt' }>[] = []
    const send = streaming<InlineEvent>((event) =>
      event.type === 'prompt' ? handed.push(event) : hear(event),
    )
    await request(send, contextTokens)
    if (handed[0]) await callHere(model, handed[0].call, handed[0].prompt)
  } catch (cause) {
    if (!signal.aborted) answer.error = await modelState.explain(errorBody(cause))
  }
}
