import type { Message, RunEvent, ToolCall, ToolMessage } from '@inkwarden/protocol/run'

export const interruptedText =
  'This call was interrupted. Check whether it took effect before making it again.'

/** A conversation, built from events. At every moment it is valid as the start of a next request. */
export class History {
  #messages: Message[] = []
  /** Where each call's result stands. */
  readonly #places = new Map<string, number>()
  #streamed = ''

  constructor(messages: readonly Message[]) {
    for (const message of messages) this.#add(message)
  }

  get messages(): Message[] {
    return this.#messages.slice()
  }

  /** The text of a reply that has not finished. */
  get streamed(): string {
    return this.#streamed
  }

  apply(event: RunEvent): void {
    switch (event.type) {
      case 'text':
        this.#streamed += event.text
        break
      case 'retract':
        this.#streamed = ''
        break
      case 'reply':
        this.#streamed = ''
        this.#add(event.message)
        break
      case 'result': {
        const { callId, text, error } = event.result
        this.#answer({ role: 'tool', callId, name: '', text, ...(error && { failed: true }) })
        break
      }
      case 'nudge':
        this.keepStreamed()
        this.#add({ role: 'user', text: event.text, aside: true })
        break
      case 'compaction':
        this.#messages = []
        this.#places.clear()
        for (const message of event.messages) this.#add(message)
    }
  }

  /** Takes the words of an unfinished reply as all that the model said. */
  keepStreamed(): void {
    if (this.#streamed.trim()) this.#add({ role: 'assistant', text: this.#streamed, calls: [] })
    this.#streamed = ''
  }

  #add(message: Message): void {
    if (message.role === 'tool') return this.#answer(message)
    this.#messages.push(message)
    if (message.role === 'assistant') message.calls.forEach((call) => this.#expect(call))
  }

  /** A call has a result from the moment it is made: that it was interrupted, until a real one replaces it. */
  #expect({ id, name }: ToolCall): void {
    this.#places.set(id, this.#messages.length)
    this.#messages.push({ role: 'tool', callId: id, name, text: interruptedText, failed: true })
  }

  /** A result whose call is gone is left out. */
  #answer(result: ToolMessage): void {
    const place = this.#places.get(result.callId)
    if (place === undefined) return
    const { name } = this.#messages[place] as ToolMessage
    this.#messages[place] = result.name === name ? result : { ...result, name }
  }
}

/**
 * The conversation after a run's events, however the run ended: each call is followed by exactly one result,
 * and the words of an unfinished reply are kept.
 */
export function historyOf(messages: readonly Message[], events: Iterable<RunEvent> = []): Message[] {
  const history = new History(messages)
  for (const event of events) history.apply(event)
  history.keepStreamed()
  return history.messages
}
