import { InkwardenError, type Guide, type JsonObject, type Message } from '@inkwarden/protocol/run'
import type { Model, ModelReply, ModelRequest } from '../model.js'

type Options = Pick<ModelRequest, 'schema' | 'maxTokens' | 'temperature' | 'onEvent'>

export const propertiesOf = (schema: JsonObject): string[] => Object.keys(schema.properties as JsonObject)

/** Puts prompts to the real model, each after the same prefix, and adds up what they cost. */
export class Asker {
  readonly usage = { input: 0, output: 0 }
  readonly #model: Model
  readonly #guide: Guide
  readonly #request: ModelRequest

  constructor(model: Model, guide: Guide, request: ModelRequest) {
    this.#model = model
    this.#guide = guide
    this.#request = request
  }

  /** All that the model has before it, with this prompt. */
  shownWith(prompt: string): string {
    return [...this.#guide.examples.map(({ text }) => text), prompt].join('\n')
  }

  /** A reply in words, which the person sees as it comes. */
  words(prompt: string, maxTokens: number, temperature = 0): Promise<ModelReply> {
    return this.#ask(prompt, { maxTokens, temperature, onEvent: this.#request.onEvent })
  }

  /** Takes back the words that the person has seen, since they are not the turn's reply. */
  retract(): void {
    this.#request.onEvent?.({ type: 'retract' })
  }

  /** The schema's properties, as far as the model gave them. Undefined if it ran out of room. */
  async json(prompt: string, schema: JsonObject, maxTokens: number): Promise<JsonObject | undefined> {
    const names = propertiesOf(schema)
    if (names.length === 0) return {}
    const onEvent: ModelRequest['onEvent'] = (event) =>
      event.type === 'activity' && this.#request.onEvent?.(event)
    const { text, cutOff } = await this.#ask(prompt, { schema, maxTokens, temperature: 0, onEvent })
    if (cutOff) return undefined
    try {
      const given = JSON.parse(text) as JsonObject
      return Object.fromEntries(names.flatMap((name) => (name in given ? [[name, given[name]]] : [])))
    } catch (cause) {
      throw new InkwardenError(
        'model_confused',
        'Guided turns need a server that keeps a reply to a JSON Schema, and this one did not.',
        { cause },
      )
    }
  }

  async #ask(prompt: string, options: Options): Promise<ModelReply> {
    const { instructions, examples } = this.#guide
    const messages: Message[] = [...examples, { role: 'user', text: prompt }]
    const reply = await this.#model.reply({
      ...options,
      instructions,
      messages,
      signal: this.#request.signal,
    })
    this.usage.input += reply.usage?.input ?? 0
    this.usage.output += reply.usage?.output ?? 0
    return reply
  }
}
