import { callMarkers, firstOf, isQuoted } from '../calls/written-calls.js'
import type { StreamEvent } from '../model.js'

const opener = '<think>'
const closer = '</think>'
/** How a reply starts when all of it may be a call. */
const bareCalls = ['{', '[{', '```json', '```\n{']
const longestMarker = 20

/** How much of the end of `text` could be the start of a marker. */
function unsure(text: string, markers: readonly string[]): number {
  for (let start = Math.max(0, text.length - longestMarker); start < text.length; start++) {
    if (text[start] !== '<' && text[start] !== '[') continue
    const tail = text.slice(start)
    if (markers.some((marker) => marker.startsWith(tail))) return tail.length
  }
  return 0
}

/**
 * Sorts a reply's content, as it streams, into reasoning and prose. From anything that may open a call written as
 * text it shows nothing more, until `settle` says what the prose really was.
 */
export class Prose {
  #state: 'start' | 'thinking' | 'prose' | 'held' = 'start'
  #shown = ''
  #pending = ''
  #thought = false
  /** A template may put the opening tag in the prompt, so that only the closing one arrives. */
  #mayClose: boolean
  readonly #markers: readonly string[]
  readonly #emit: (event: StreamEvent) => void

  constructor(emit: (event: StreamEvent) => void, expected: 'prose' | 'calls' | 'json') {
    this.#emit = emit
    this.#markers = expected === 'calls' ? callMarkers : []
    this.#mayClose = expected !== 'json'
  }

  /** The server separates reasoning itself, so a closing tag in the content is only text. */
  reasoning(text: string): void {
    this.#mayClose = false
    if (text) this.#emit({ type: 'reasoning', text })
  }

  add(content: string): void {
    this.#pending += content
    if (this.#state === 'start') this.#start()
    if (this.#state === 'thinking') this.#think()
    if (this.#state === 'prose') this.#write()
  }

  /** All the content that is not reasoning. Call it once, when the stream has ended. */
  end(): string {
    if (this.#state === 'thinking') this.reasoning(this.#take(Infinity))
    const text = this.#shown + this.#pending
    const close = this.#mayClose ? text.indexOf(closer) : -1
    if (close < 0 || !this.#closes(text.slice(0, close), text[close + closer.length])) return text
    this.reasoning(text.slice(0, close))
    return text.slice(close + closer.length).trimStart()
  }

  /** Makes what was shown equal to `text`. */
  settle(text: string): void {
    if (!text.startsWith(this.#shown)) this.#retract()
    this.#show(text.slice(this.#shown.length))
  }

  #start(): void {
    const text = this.#pending.trimStart()
    if (this.#thought) this.#pending = text
    const holds = this.#markers.length > 0 ? bareCalls : []
    if (text.startsWith(opener)) {
      this.#pending = text.slice(opener.length)
      this.#state = 'thinking'
    } else if (holds.some((start) => text.startsWith(start))) this.#state = 'held'
    else if (![opener, ...holds].some((start) => start.startsWith(text))) this.#state = 'prose'
  }

  #think(): void {
    const close = this.#pending.indexOf(closer)
    this.reasoning(this.#take(close < 0 ? this.#pending.length - unsure(this.#pending, [closer]) : close))
    if (close >= 0) this.#answer()
  }

  /** Goes on after the closing tag, with which the pending text starts. */
  #answer(): void {
    this.#take(closer.length)
    this.#thought = true
    this.#state = 'start'
    this.add('')
  }

  #write(): void {
    const markers = this.#mayClose ? [closer, ...this.#markers] : this.#markers
    const found = firstOf(markers, this.#pending)
    this.#show(this.#take(found < 0 ? this.#pending.length - unsure(this.#pending, markers) : found))
    if (found < 0 || this.#pending === closer) return
    if (!this.#pending.startsWith(closer)) this.#state = 'held'
    else if (this.#closes(this.#shown, this.#pending[closer.length])) {
      const thought = this.#shown
      this.#retract()
      this.reasoning(thought)
      this.#answer()
    } else {
      this.#mayClose = false
      this.#write()
    }
  }

  /** A closing tag that is quoted, or stands as a word in a sentence, is being talked about. */
  #closes(before: string, next: string | undefined): boolean {
    return !isQuoted(before) && !before.includes(opener) && (!before.endsWith(' ') || next === '\n')
  }

  #take(length: number): string {
    const taken = this.#pending.slice(0, length)
    this.#pending = this.#pending.slice(length)
    return taken
  }

  #show(text: string): void {
    this.#shown += text
    if (text) this.#emit({ type: 'text', text })
  }

  #retract(): void {
    if (this.#shown) this.#emit({ type: 'retract' })
    this.#shown = ''
  }
}
