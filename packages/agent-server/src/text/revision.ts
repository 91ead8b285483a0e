import { newId } from '@inkwarden/protocol'
import {
  changeAttrs,
  isOpener,
  nodeRun,
  type AttrChanges,
  type Flow,
  type Format,
  type Run,
  type Span,
} from './flow.js'

/** A flow made from another. `origin` gives each cell's place in that one, or -1 if it is new. */
export interface Revised extends Flow {
  origin: Int32Array
}

export function unrevised(flow: Flow): Revised {
  const origin = new Int32Array(flow.text.length)
  for (let at = 0; at < origin.length; at++) origin[at] = at
  return { ...flow, origin }
}

const removed = 1
const joins = 2
const insertsHere = 4

/** Changes to a flow, given in any order and all at the flow's own positions. */
export class Revision {
  readonly #flow: Flow
  readonly #formats: Format[]
  readonly #flags: Uint8Array
  readonly #inserts = new Map<number, Run[]>()

  constructor(flow: Flow) {
    this.#flow = flow
    this.#formats = flow.formats.slice()
    this.#flags = new Uint8Array(flow.text.length + 1)
  }

  /** Without `join`, an opener goes only if nothing is left in its block. */
  remove(from: number, to: number, join: boolean): void {
    for (let at = from; at < to; at++) this.#flags[at]! |= join ? removed | joins : removed
  }

  insert(at: number, runs: Run[]): void {
    this.#flags[at]! |= insertsHere
    this.#inserts.set(at, (this.#inserts.get(at) ?? []).concat(runs))
  }

  reformat(from: number, to: number, changes: AttrChanges): void {
    let old: Format | undefined
    let changed!: Format
    for (let at = from; at < to; at++) {
      if (this.#formats[at] !== old) changed = changeAttrs((old = this.#formats[at]!), changes)
      this.#formats[at] = changed
    }
  }

  /** The changed flow. Whatever was asked, it keeps a block and all of its text is inside paragraphs. */
  result(): Revised {
    const flags = this.#flags
    const formats = this.#formats
    const length = formats.length
    const parts: (Span | Run)[] = []
    let inParagraph = false
    /** A removed opener that comes back if text follows it. */
    let reprieved: number | undefined

    const add = (part: Span | Run, first: Format): void => {
      if (!isOpener(first)) {
        if (reprieved !== undefined) parts.push({ from: reprieved, to: reprieved + 1 })
        else if (!inParagraph) parts.push(nodeRun('paragraph', { id: newId() }))
      }
      parts.push(part)
      reprieved = undefined
      inParagraph = ('text' in part ? part.format : formats[part.to - 1]!).node !== 'sceneBreak'
    }

    for (let at = 0; at <= length;) {
      if (flags[at]! & insertsHere) for (const run of this.#inserts.get(at)!) add(run, run.format)
      if (at === length) break
      const from = at++
      if (!(flags[from]! & removed)) {
        while (at < length && flags[at] === 0) at++
        add({ from, to: at }, formats[from]!)
      } else if (formats[from]!.node === 'paragraph') {
        reprieved = flags[from]! & joins && inParagraph ? undefined : from
      }
    }

    if (parts.length === 0 && length > 0) parts.push({ from: 0, to: 1 })

    const text = parts
      .map((part) => ('text' in part ? part.text : this.#flow.text.slice(part.from, part.to)))
      .join('')
    const revised = {
      text,
      formats: new Array<Format>(text.length),
      origin: new Int32Array(text.length).fill(-1),
    }
    let end = 0
    for (const part of parts) {
      if ('text' in part) revised.formats.fill(part.format, end, (end += part.text.length))
      else {
        for (let at = part.from; at < part.to; at++) {
          revised.formats[end] = formats[at]!
          revised.origin[end++] = at
        }
      }
    }
    return revised
  }
}
