import {
  dashPattern,
  ellipsisPattern,
  ideographs,
  lineSpace,
  type BlockJson,
} from '@inkwarden/protocol/document'
import type { Span } from './flow.js'

export { countWords } from '@inkwarden/protocol/document'

/*
 * Words are found by regular expression: Intl.Segmenter is many times slower, and its dictionaries can divide
 * the same Chinese phrase differently in two sentences. In scripts without spaces each grapheme is a word.
 */

/** Korean has spaces, but attaches particles to names. */
const unspaced = String.raw`${ideographs}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`
const letter = String.raw`(?:[a-zA-Z0-9]|(?![\0-\x7f${unspaced}])[\p{L}\p{N}])`
/** What continues a grapheme. */
const tail = String.raw`[\p{M}\p{Emoji_Modifier}\u200c\u{e0020}-\u{e007f}\uff9e\uff9f\u0e33\u0eb3\u1160-\u11ff]|\u200d\p{Extended_Pictographic}?`
/** A possessive is not part of its word, so that "Ann" is found in "Ann's" and "don" is not in "don't". */
const word = String.raw`${letter}(?:${letter}|${tail}|['’](?![sS](?!${letter}))(?=${letter}))*`
const grapheme = String.raw`(?:\p{RI}{2}|[^\s\ufffc])(?:${tail})*|[^]`

const units = new RegExp(`${word}|${grapheme}`, 'gu')
const tokens = new RegExp(
  String.raw`${word}|(?:${dashPattern}|${ellipsisPattern}|«[\u00a0\u202f]|[\u00a0\u202f]»|${lineSpace}+)(?:${tail})*|${grapheme}`,
  'gu',
)
const spacedLetter = new RegExp(String.raw`${letter}|\p{M}`, 'u')

/** A space within a line. */
export const isSpace = (character = ''): boolean => /^[^\S\n\f\v]$/.test(character)

export const hasWord = (text: string): boolean => /[\p{L}\p{N}]/u.test(text)

/** Whether a space beside this character is what separates two words. */
export const needsSpace = (character: string): boolean => spacedLetter.test(character)

/** Words, spaces, dashes with their spaces, ellipses and single graphemes, covering the whole text. */
export function tokenSpans(text: string): Span[] {
  let at = 0
  return (text.match(tokens) ?? []).map((token) => ({ from: at, to: (at += token.length) }))
}

/** Whether cutting here leaves every word and grapheme whole. */
export function isBoundary(text: string, at: number): boolean {
  let position = wholeCharacter(text, Math.max(0, at - 64))
  for (const unit of text.slice(position, at + 4).match(units) ?? []) {
    if (position >= at) break
    position += unit.length
  }
  return position === at
}

/** The position, moved back if it is inside a surrogate pair. */
export const wholeCharacter = (text: string, at: number): number =>
  (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at

/** The text alone, with a blank line between blocks. Footnotes and scene breaks are left out. */
export const plainText = (blocks: BlockJson[]): string =>
  blocks
    .filter((block) => block.type === 'paragraph')
    .map(({ content = [] }) => content.map((part) => (part.type === 'hardBreak' ? '\n' : part.text)).join(''))
    .join('\n\n')

/** Part of a flow on one line and in quotation marks, for a message. */
export function quote(text: string, longest = 80): string {
  const line = text.replaceAll('\ufffc', '').replace(/\s+/g, ' ').trim()
  return `“${line.length > longest ? `${line.slice(0, wholeCharacter(line, longest))}…` : line}”`
}
