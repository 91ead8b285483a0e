import { newId } from '@inkwarden/protocol'
import type {
  BlockJson,
  BlockSuggestion,
  InlineJson,
  MarkJson,
  Suggestion,
} from '@inkwarden/protocol/document'
import { same, suggestionNames } from '../../text/flow.js'
import { suggestionId } from '../../text/suggestions.js'
import { isEdge } from '../comment-edges.js'
import { isOrnament } from '../import-text.js'
import { wordsOf } from '../sections.js'
import { lookOf, type Paragraph, type Piece, type Tracked } from './read-body.js'

/** A paragraph as a block, with what its style says about its place in the book. */
export interface WordBlock extends Pick<Paragraph, 'level' | 'purpose' | 'centred' | 'opensPage'> {
  block: BlockJson
  /** False for what is never a chapter's heading, whatever it says: a cell, an item, a line of a contents list. */
  mayHead: boolean
}

/** Beyond this, it is prose that was given a heading's style by mistake. */
const longestHeading = 600

const holdsSomething = ({ inline }: Piece): boolean =>
  inline.type === 'footnote' || Boolean(inline.text?.trim())
const isTracked = (tracked: Tracked): boolean => Boolean(tracked.insertion ?? tracked.deletion)

/** Names tracked changes. One author's changes with nothing between them are one suggestion, as in a replacement. */
class Suggester {
  readonly #op = newId(12)
  #count = 0
  #parts = 0
  readonly #open = new Map<string, Suggestion>()

  /** The tracking for the next thing in the text, as marks. */
  next({ insertion, deletion }: Tracked): MarkJson[] {
    for (const author of this.#open.keys())
      if (author !== insertion && author !== deletion) this.#open.delete(author)
    const marks: MarkJson[] = []
    if (insertion)
      marks.push({ type: 'authored', attrs: { op: this.#op, ai: false } }, this.#mark('insertion', insertion))
    if (deletion) marks.push(this.#mark('deletion', deletion))
    return marks
  }

  inline({ inline, ...tracked }: Piece): InlineJson {
    if (isEdge(inline)) return inline
    const marks = this.next(tracked)
    if (marks.length === 0) return inline
    if (inline.type !== 'text') return { ...inline, attrs: { ...inline.attrs, ...asAttrs(marks) } }
    if (tracked.deletion) Object.assign(marks.at(-1)!.attrs!, { text: inline.text, part: ++this.#parts })
    return { ...inline, marks: [...(inline.marks ?? []), ...marks] }
  }

  restyle(change: NonNullable<Paragraph['restyled']>): BlockSuggestion {
    return { id: suggestionId(this.#op, this.#count++), ...change }
  }

  #mark(type: 'insertion' | 'deletion', author: string): MarkJson {
    if (!this.#open.has(author))
      this.#open.set(author, { id: suggestionId(this.#op, this.#count++), by: author })
    return { type, attrs: { ...this.#open.get(author) } }
  }
}

const asAttrs = (marks: readonly MarkJson[]): Record<string, object> =>
  Object.fromEntries(marks.map(({ type, attrs }) => [type, attrs!]))

/** Word breaks text into runs wherever it was once edited or checked for spelling. */
export function joined(pieces: readonly Piece[]): Piece[] {
  const result: Piece[] = []
  for (const piece of pieces) {
    const last = result.at(-1)
    const continues =
      last?.inline.text &&
      piece.inline.text &&
      last.insertion === piece.insertion &&
      last.deletion === piece.deletion &&
      same(last.inline.marks, piece.inline.marks)
    if (continues) last.inline.text += piece.inline.text!
    else result.push({ ...piece, inline: { ...piece.inline } })
  }
  return result
}

/** Without the tabs and spaces that indent it, or the page breaks at its ends. */
function trimmed(pieces: Piece[]): Piece[] {
  const matters = (piece: Piece): boolean =>
    holdsSomething(piece) || (isTracked(piece) && !!piece.inline.text)
  const [first, last] = [pieces.findIndex(matters), pieces.findLastIndex(matters)]
  const [opening, closing] = [pieces[first], pieces[last]]
  if (opening?.inline.text && !isTracked(opening)) opening.inline.text = opening.inline.text.trimStart()
  if (closing?.inline.text && !isTracked(closing)) closing.inline.text = closing.inline.text.trimEnd()
  return pieces.filter((piece, at) => (at >= first && at <= last) || isEdge(piece.inline))
}

/** An automatic number is part of a heading's words, and an automatic dash opens a line of dialogue. */
function withMarker(paragraph: Paragraph): Paragraph {
  const { list, level } = paragraph
  const pieces = trimmed(joined(paragraph.pieces))
  const isText =
    list &&
    (list.isBullet
      ? list.depth === 0 && /^[–—―]$/.test(list.label)
      : level || /\p{L}{3}.{0,200} |^[第제]/u.test(list.label))
  if (!isText) return { ...paragraph, pieces }
  const text = pieces.some(holdsSomething) ? `${list.label} ` : list.label
  return { ...paragraph, list: undefined, pieces: joined([{ inline: { type: 'text', text } }, ...pieces]) }
}

/**
 * Word tracks the end of a paragraph, and a note tracks the start of a block. So a tracked end splits or joins at
 * the next block, unless its whole paragraph is tracked with it.
 */
export function blocksOf(paragraphs: readonly Paragraph[]): WordBlock[] {
  const suggester = new Suggester()
  let carried: Tracked = {}
  const edges: InlineJson[] = []
  const blocks = paragraphs.map(withMarker).map((paragraph): WordBlock => {
    const { pieces, level, purpose, centred, opensPage, list, apart, end } = paragraph
    const written = pieces.filter(({ inline }) => !isEdge(inline))
    const isWhole = (tracked: Tracked): boolean =>
      suggestionNames.every(
        (name) => !tracked[name] || written.every((piece) => piece[name] === tracked[name]),
      )
    const standsAlone = !isTracked(carried) && isWhole(end)
    const start = standsAlone ? end : carried
    carried = standsAlone ? {} : end

    const tracking = asAttrs(suggester.next(start))
    if (!isWhole(start))
      for (const name of suggestionNames) if (tracking[name]) Object.assign(tracking[name], { joins: true })
    const isBreak =
      written.length === 0
        ? paragraph.ruled && !apart
        : !list &&
          written.every(
            (piece) => piece.inline.text && suggestionNames.every((name) => piece[name] === start[name]),
          ) &&
          isOrnament(written.map(({ inline }) => inline.text).join(''))
    const facts = { purpose, centred, opensPage, mayHead: !list && !apart && purpose !== 'contents' }
    if (isBreak || written.length === 0) {
      for (const { inline } of pieces) if (isEdge(inline)) edges.push(inline)
      return { ...facts, block: { type: isBreak ? 'sceneBreak' : 'paragraph', attrs: tracking } }
    }
    if (paragraph.restyled) tracking.insertion ??= suggester.restyle(paragraph.restyled)
    const content = edges.splice(0).concat(pieces.map((piece) => suggester.inline(piece)))
    const block: BlockJson = { type: 'paragraph', attrs: { ...lookOf(paragraph), ...tracking }, content }
    const heads = purpose !== 'contents' && level !== undefined && wordsOf(block).length <= longestHeading
    return { ...facts, block, level: heads ? level : undefined }
  })
  const last = blocks.findLast(({ block }) => block.content)?.block
  if (last) last.content = last.content!.concat(edges)
  return blocks
}
