import {
  InkwardenError,
  unmarked,
  type Guide,
  type GuideForm,
  type JsonObject,
  type Message,
  type ToolMessage,
} from '@inkwarden/protocol/run'
import type { Model, ModelReply, ModelRequest, ProposedCall } from '../model.js'
import { anchored, keepsMost, rewriteSchema, turnedRound } from './anchor.js'

const mostTokens = { sort: 40, answer: 500, form: 1_500 }
/** The chat's history is never sent, so the loop need not fit it to the real context. */
const unlimitedContext = 10_000_000

type Reply = Pick<ModelReply, 'text' | 'calls' | 'cutOff'>

const notUnderstood = 'I could not tell what to change. Select the words, or quote them in your message.'

/** A weak model pads what it writes with sentences that it has just been shown. */
function withoutCopies(text: string, shown: string, request: string): string {
  const copied = (sentence: string): boolean =>
    /\S\s+\S|\S{8}/.test(sentence) && shown.includes(sentence) && !request.includes(sentence)
  const sentences = Array.from(
    new Intl.Segmenter(undefined, { granularity: 'sentence' }).segment(text),
    ({ segment }) => segment,
  )
  return sentences
    .filter((sentence) => !copied(sentence.trim()))
    .join('')
    .trim()
}

const say = (text: string): Reply => ({ text: unmarked(text), calls: [] })

/** One turn of the loop, made of a few narrow calls to the real model. */
class Turn {
  readonly usage = { input: 0, output: 0 }
  readonly #model: Model
  readonly #guide: Guide
  readonly #request: ModelRequest

  constructor(model: Model, guide: Guide, request: ModelRequest) {
    this.#model = model
    this.#guide = guide
    this.#request = request
  }

  async take(): Promise<Reply> {
    const { messages } = this.#request
    const since = messages.slice(
      messages.findLastIndex((message) => message.role === 'user' && !message.aside) + 1,
    )
    const results = since.filter((message): message is ToolMessage => message.role === 'tool')
    const last = results.at(-1)
    // What happened is the server's to say, so a success ends the run with no further model call.
    if (last && !last.failed) return say(last.text)
    if (last && results.length > 1) return say(`Nothing was changed. ${last.text}`)

    const change = await this.#sort()
    if (change === undefined) return this.#answer()
    const call = await this.#fill(change, last?.text)
    if (typeof call === 'string') return say(call)
    const tried = since.some(
      (message) =>
        message.role === 'assistant' &&
        message.calls.some((made) => JSON.stringify(made.arguments) === JSON.stringify(call.arguments)),
    )
    return tried ? say(`Nothing was changed. ${last?.text}`) : { text: '', calls: [call] }
  }

  /** Undefined for a question. Anything unclear is a question, because a question changes nothing. */
  async #sort(): Promise<GuideForm | string | undefined> {
    const { sort, changes } = this.#guide
    if (sort === undefined) return undefined
    const properties = {
      kind: { type: 'string', enum: ['question', 'change'] },
      action: { type: 'string', enum: ['answer', ...Object.keys(changes)] },
    }
    const { kind, action } = await this.#json(
      sort,
      { type: 'object', properties, required: ['kind', 'action'] },
      mostTokens.sort,
    )
    return kind === 'change' && typeof action === 'string' && Object.hasOwn(changes, action)
      ? changes[action]
      : undefined
  }

  async #answer(): Promise<Reply> {
    const { question, otherwise } = this.#guide
    if (question === undefined) return say(otherwise)
    const { text, cutOff } = await this.#ask(question, {
      maxTokens: mostTokens.answer,
      onEvent: this.#request.onEvent,
    })
    return { ...say(text.trim() || otherwise), cutOff }
  }

  /** The call that a form comes to, or why there is none. */
  async #fill(form: GuideForm | string, refusal: string | undefined): Promise<ProposedCall | string> {
    if (typeof form === 'string') return form
    const { request, examples, changes } = this.#guide
    const { passages, prose, dictated } = form
    const prompt = refusal === undefined ? form.prompt : `The last try failed: ${refusal}\n\n${form.prompt}`
    let given: JsonObject | undefined = await this.#json(prompt, form.schema, mostTokens.form)
    if (dictated && !request.toLowerCase().includes(String(given[dictated.argument]).toLowerCase())) {
      return this.#fill(changes[dictated.otherwise] ?? notUnderstood, refusal)
    }
    if (prose) {
      const shown = [...examples.map(({ text }) => text), prompt].join('\n')
      given[prose] = withoutCopies(String(given[prose] ?? ''), shown, request)
    }
    if (passages) {
      given = anchored(given, form) ?? turnedRound(given, form, request)
      // A model that cannot quote can still say the likeliest passage again with the change made.
      if (!given) {
        const rewritten = await this.#json(prompt, rewriteSchema(passages.slice(0, 1)), mostTokens.form)
        given = keepsMost(rewritten) ? anchored(rewritten, form) : undefined
      }
    }
    return given ? { name: form.tool, arguments: { ...given, ...form.fixed } } : notUnderstood
  }

  async #json(prompt: string, schema: JsonObject, maxTokens: number): Promise<JsonObject> {
    if (Object.keys(schema.properties as JsonObject).length === 0) return {}
    const onEvent: ModelRequest['onEvent'] = (event) =>
      event.type === 'activity' && this.#request.onEvent?.(event)
    const { text, cutOff } = await this.#ask(prompt, { schema, maxTokens, onEvent })
    if (cutOff)
      throw new InkwardenError('cut_off', 'The model ran out of room before it had finished the change.')
    try {
      const given = JSON.parse(text) as JsonObject
      return Object.fromEntries(
        Object.keys(schema.properties as JsonObject).flatMap((name) =>
          name in given ? [[name, given[name]]] : [],
        ),
      )
    } catch (cause) {
      throw new InkwardenError(
        'model_confused',
        'Guided turns need a server that keeps a reply to a JSON Schema, and this one did not.',
        { cause },
      )
    }
  }

  async #ask(
    prompt: string,
    options: Pick<ModelRequest, 'schema' | 'maxTokens' | 'onEvent'>,
  ): Promise<ModelReply> {
    const { instructions, examples } = this.#guide
    const messages: Message[] = [...examples, { role: 'user', text: prompt }]
    const reply = await this.#model.reply({
      ...options,
      instructions,
      messages,
      temperature: 0,
      signal: this.#request.signal,
    })
    this.usage.input += reply.usage?.input ?? 0
    this.usage.output += reply.usage?.output ?? 0
    return reply
  }
}

/**
 * Lets a weak model, or one without tool calling, handle the one request that `guide` was made for. It sorts the
 * request, then either answers from passages with no tools in reach, or fills in the form for one kind of change.
 * To the loop it is an ordinary model that makes ordinary calls.
 */
export function guided(model: Model, guide: Guide): Model {
  return {
    name: model.name,
    describe: async (signal) => ({ ...(await model.describe(signal)), contextTokens: unlimitedContext }),
    async reply(request) {
      const turn = new Turn(model, guide, request)
      return { ...(await turn.take()), usage: turn.usage }
    },
  }
}
