import type * as Y from 'yjs'
import { applyStep, type Passage, type Piece, type Stamp, type Step, type TextChange } from './change.js'
import { readFlow } from './document.js'
import {
  atBlockEnd,
  changeAttrs,
  isOpener,
  runsOf,
  same,
  stretchesOf,
  type Deletion,
  type Flow,
  type Run,
} from './flow.js'
import { locate, type Located } from './locate.js'
import { blocksIn } from './move.js'
import { heldBack } from './reveal.js'
import { Revision, type Revised } from './revision.js'
import { hasWord, quote } from './words.js'

const mostRemarks = 10

/**
 * Undoes a change in a note that may have been edited since. `left` says what stays or could not be placed exactly.
 * Reverting the returned change is redo.
 */
export function revertText(
  doc: Y.Doc,
  change: TextChange,
  stamp: Stamp,
): { change: TextChange; left: string[] } {
  let flow = readFlow(doc)
  const remarks = new Set<string>()
  const steps: Step[] = []
  for (const step of change.steps.toReversed()) {
    const reverted = new Reversal(flow, stamp, remarks).of(step)
    // Words go back to being visible only from a paragraph that is exactly as the change left it.
    const untouched = Object.entries(heldBack(flow)).filter(([id, state]) => step.held?.[id] === state)
    const made = applyStep(doc, flow, reverted, stamp, new Set(untouched.map(([id]) => id)))
    if (made) steps.push(made)
    flow = reverted
  }
  for (const { text, format } of runsOf(flow)) {
    const { authored } = format.attrs
    if (authored?.op === change.op && authored.ai && hasWord(text)) {
      remarks.add(`${quote(text)} was left, because it has been accepted, moved or rewritten since.`)
    }
  }
  const left = [...remarks].slice(0, mostRemarks)
  if (remarks.size > left.length) left.push(`${remarks.size - left.length} more places were edited since.`)
  return { change: { op: stamp.op, steps }, left }
}

/** A passage in the present note, with the piece that each of its cells belongs to. */
interface Found extends Located {
  text: string
  cells: Piece[]
}

/** This many cells in a row are taken to be the stored ones, and not a chance likeness. */
const firmRun = 4

class Reversal {
  readonly #flow: Flow
  readonly #stamp: Stamp
  readonly #remarks: Set<string>
  readonly #revision: Revision
  #blocks: Set<string> | undefined

  constructor(flow: Flow, stamp: Stamp, remarks: Set<string>) {
    this.#flow = flow
    this.#stamp = stamp
    this.#remarks = remarks
    this.#revision = new Revision(flow)
  }

  of(step: Step): Revised {
    this.#unstrike(step.passages.flatMap((passage) => passage.pieces))
    locate(this.#flow, step).forEach((located, index) => this.#revert(step.passages[index]!, located))
    return this.#revision.result()
  }

  /** A deletion mark names its own stretch, so it is taken off wherever it has got to, racing keystrokes included. */
  #unstrike(pieces: Piece[]): void {
    const struck = new Map(pieces.map((piece) => [(piece.to?.deletion as Deletion | undefined)?.part, piece]))
    for (const { from, to, format } of stretchesOf(this.#flow)) {
      const { deletion } = format.attrs
      const piece = deletion?.part ? struck.get(deletion.part) : undefined
      if (piece && same(piece.to!.deletion, deletion))
        this.#revision.reformat(from, to, { deletion: piece.from!.deletion })
    }
  }

  #revert({ pieces, above }: Passage, located: Located): void {
    const text = pieces.map((piece) => piece.text).join('')
    const found = { ...located, text, cells: new Array<Piece>(text.length) }
    let at = 0
    for (const piece of pieces) found.cells.fill(piece, at, (at += piece.text.length))

    at = 0
    let block = above[0]
    for (const piece of pieces) {
      const places = located.places.subarray(at, at + piece.text.length)
      block = piece.block ?? block
      if (piece.added && hasWord(piece.text) && places.every((place) => place < 0) && !this.#hasBlock(block))
        this.#remarks.add(
          `${quote(piece.text)} was not taken out, because its paragraph has been moved or deleted since.`,
        )
      if (piece.removed) this.#restore(piece.removed, at, found)
      if (piece.added) this.#remove(piece, places)
      else if (piece.from) this.#reformat(piece, places)
      at += piece.text.length
    }
  }

  #remove(piece: Piece, places: Int32Array): void {
    const present = places.filter((place) => place >= 0)
    for (const at of present) {
      const { attrs } = this.#flow.formats[at]!
      // What an accepted suggestion replaced is gone, and only undoing the acceptance brings it back.
      if (piece.added === 'suggested' && !attrs.insertion) continue
      this.#revision.remove(at, at + 1, piece.joins === true)
      if (piece.block !== undefined) this.#revision.reformat(at, at + 1, { insertion: null })
    }
    if (present.length === 0 || piece.joins) return
    let end = present.at(-1)! + 1
    if (piece.block !== undefined) while (!atBlockEnd(this.#flow, end)) end++
    const typed = runsOf(this.#flow, present[0], end).filter(({ format }) => !format.attrs.authored)
    const text = typed.map((run) => run.text).join('')
    if (text.trim()) this.#remarks.add(`${quote(text)} was typed inside the change, and was kept.`)
  }

  #reformat(piece: Piece, places: Int32Array): void {
    const names = Object.keys(piece.from!).filter((name) => name !== 'deletion' || !piece.to!.deletion)
    let missed = false
    for (let index = 0; index < places.length;) {
      const from = places[index++]!
      const format = this.#flow.formats[from]
      let to = from + 1
      for (; format && places[index] === to && this.#flow.formats[to] === format; to++) index++
      const unchanged = names.filter((name) => format && same(format.attrs[name], piece.to![name]))
      missed ||= unchanged.length < names.length
      if (format)
        this.#revision.reformat(
          from,
          to,
          Object.fromEntries(unchanged.map((name) => [name, piece.from![name]])),
        )
    }
    if (missed && piece.text.trim()) {
      this.#remarks.add(`${quote(piece.text)} was edited since, so its marks were not all put back.`)
    }
  }

  /** Puts back what was removed in front of cell `hole` of the passage. */
  #restore(removed: Run[], hole: number, found: Found): void {
    const { places, cells } = found
    const text = removed.map((run) => run.text).join('')
    let end = hole
    while (cells[end]?.added) end++
    const hasBlocks = removed.some((run) => isOpener(run.format))
    const left = this.#firmCell(found, hole - 1, -1, hasBlocks)
    const right = this.#firmCell(found, end, 1, hasBlocks)
    const afterLeft = left === undefined ? undefined : places[left]! + 1
    const beforeRight = right === undefined ? undefined : places[right]!

    let at = places.subarray(hole, end).find((place) => place >= 0)
    const next = at ?? places[end] ?? this.#flow.text.length
    const isClosed = hole === 0 ? next === 0 : left === hole - 1 && afterLeft === next
    if (at === undefined) {
      const between =
        afterLeft === undefined
          ? ''
          : this.#flow.text.slice(afterLeft, beforeRight ?? this.#blockEnd(afterLeft))
      const rewritten = end > hole && hasWord(between)
      if (!hasBlocks && (rewritten || (left ?? right) === undefined)) {
        this.#remarks.add(
          `${quote(text)} was not put back, because its place has been rewritten or deleted since.`,
        )
        return
      }
      const leansRight = right === end && (left !== hole - 1 || /\s$/.test(text))
      at = (leansRight ? beforeRight : afterLeft) ?? beforeRight ?? found.near
    }
    const wholeBlocks =
      isOpener(removed[0]!.format) && (end === cells.length || cells[end]!.block !== undefined)
    if (wholeBlocks) at = this.#blockEnd(at)
    // If the block that followed has been joined on, its text now comes first.
    const isOvertaken = wholeBlocks && places[end] === -1
    if ((!isClosed || isOvertaken) && text.trim())
      this.#remarks.add(`${quote(text)} was put back among later edits. Check its place.`)

    // Text keeps its first mark for good, so that older changes still know it after any number of undos and redos.
    const mark = { op: this.#stamp.op, ai: false }
    const marked = ({ text, format }: Run): Run => ({
      text,
      format: changeAttrs(format, { authored: format.attrs.authored ?? mark }),
    })
    this.#revision.insert(at, removed.map(marked))
  }

  #hasBlock(id: string | undefined): boolean {
    this.#blocks ??= new Set(blocksIn(this.#flow).map((block) => block.id))
    return id === undefined || this.#blocks.has(id)
  }

  #blockEnd(at: number): number {
    while (!atBlockEnd(this.#flow, at)) at++
    return at
  }

  /** The nearest cell in one direction that was surely found, in the same block unless `anyBlock`. */
  #firmCell(
    { places, cells }: Found,
    start: number,
    direction: 1 | -1,
    anyBlock: boolean,
  ): number | undefined {
    for (let cell = start; cell >= 0 && cell < cells.length; cell += direction) {
      const isBlock = cells[cell]!.block !== undefined
      if (isBlock && direction === 1 && !anyBlock) return undefined
      if (places[cell]! >= 0) {
        let run = 1
        while (run < firmRun && places[cell + run * direction] === places[cell]! + run * direction) run++
        const beyond = cell + run * direction
        if (isBlock || run === firmRun || beyond < 0 || beyond >= cells.length) return cell
      }
      if (isBlock && !anyBlock) return undefined
    }
    return undefined
  }
}
