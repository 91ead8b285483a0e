import type { Anchor } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import type * as Y from 'yjs'
import { anchorOver, spanOf } from './anchors.js'
import { readFlow } from './document.js'
import { Finder } from './find.js'
import { blockSpans, flowOfBlocks, isOpener, type Flow, type Span } from './flow.js'
import { findInFootnotes, findQuotation } from './quotation.js'
import { inNote, viewOf } from './suggestions.js'
import { quote } from './words.js'

const contextsShown = 4

export function notInNote({ text }: Flow, finder: Finder, words: string, label = ''): InkwardenError {
  const nearest = finder.nearest(words)
  const advice = !text.trim()
    ? 'The note is empty.'
    : nearest
      ? `The nearest passage is ${nearest}. Quote whole words exactly as the note has them.`
      : 'Read the note, and quote whole words exactly as it has them.'
  return new InkwardenError('text_not_found', `${label}${quote(words)} is not in the note. ${advice}`)
}

/** `otherwise` is a way out besides quoting more. */
export function inNoteOften(
  finder: Finder,
  words: string,
  matches: Span[],
  { label = '', otherwise = '' } = {},
): InkwardenError {
  const contexts = matches
    .slice(0, contextsShown)
    .map((match) => finder.around({ ...match, to: Math.min(match.to, match.from + 80) }))
  return new InkwardenError(
    'text_ambiguous',
    `${label}${quote(words)} is in the note ${matches.length} times: ${contexts.join('; ')}` +
      `${matches.length > contextsShown ? '; and more' : ''}. Quote more of the one you mean${otherwise}.`,
  )
}

/** The one place that a quotation means. `choose` may narrow several down. */
function placeQuoted(view: Flow, words: string, choose = (matches: Span[]) => matches): Span {
  const finder = new Finder(view.text)
  const inText = findQuotation(view, finder, words).matches
  const matches =
    inText.length > 0 ? inText : findInFootnotes(view, words).map(({ at }) => ({ from: at, to: at + 1 }))
  if (matches.length === 0) throw notInNote(view, finder, words)
  const [match, another] = choose(matches)
  if (!match || another) throw inNoteOften(finder, words, matches)
  return match
}

/** An anchor on the words that a model quotes. Throws unless they are in the note once. */
export function anchorOn(doc: Y.Doc, words: string): Anchor | undefined {
  const view = viewOf(readFlow(doc), 'proposed')
  return anchorOver(doc, inNote(view, placeQuoted(view, words)))
}

/**
 * The anchor on the whole of its quote, where it now holds only a part of it. If it holds nothing, on the one
 * place that reads as its quote. Otherwise the same anchor.
 */
export function mended(doc: Y.Doc, anchor: Anchor): Anchor {
  const held = spanOf(doc, anchor)
  const matches = new Finder(readFlow(doc).text).matches(anchor.quote)
  const [match, another] =
    held && held.from < held.to
      ? matches.filter(
          ({ from, to }) => from <= held.from && to >= held.to && to - from > held.to - held.from,
        )
      : matches
  return { ...((match && !another && anchorOver(doc, match)) || anchor), quote: anchor.quote }
}

/** The ids of the blocks in which one quotation starts and another ends. */
export function blocksQuoted(
  blocks: BlockJson[],
  first: string | undefined,
  last: string | undefined,
): { from?: string; through?: string } {
  const view = flowOfBlocks(blocks)
  const owners = new Array<Span>(view.text.length)
  for (const block of blockSpans(view)) owners.fill(block, block.from, block.to)
  const blockOf = (words: string, cellOf: (match: Span) => number, earliest: number): Span => {
    const choose = (all: Span[]): Span[] => {
      const later = all.filter((match) => cellOf(match) >= earliest)
      const distinct = [...new Map(later.map((match) => [owners[cellOf(match)], match])).values()]
      if (distinct.length === 0) return all.slice(0, 1)
      return distinct.length > 1 ? later.filter(({ from }) => isOpener(view.formats[from - 1])) : distinct
    }
    return owners[cellOf(placeQuoted(view, words, choose))]!
  }
  const from = first === undefined ? undefined : blockOf(first, ({ from }) => from, 0)
  const through = last === undefined ? undefined : blockOf(last, ({ to }) => to - 1, from?.from ?? 0)
  const idOf = (block: Span | undefined): string | undefined =>
    block && String(view.formats[block.from]!.attrs.id)
  return { from: idOf(from), through: idOf(through) }
}
