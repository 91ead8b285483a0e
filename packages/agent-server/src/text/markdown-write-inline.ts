import { isWebAddress, type InlineJson, type MarkJson } from '@inkwarden/protocol/document'
import { syntax } from './markdown-syntax.js'

export interface WriteOptions {
  /** A link whose note has no title here is written as its words alone. */
  titleOf?: (noteId: string) => string | undefined
  /** Escapes nothing, so that what a model quotes is what the note holds. It may not read back the same. */
  forModel?: boolean
}

/** A stretch of output: the writer's own words, a mark's delimiter, or other syntax. */
interface Piece {
  text: string
  role: 'words' | 'open' | 'close' | 'syntax'
}

interface Span {
  key: string
  open: Piece
  close: Piece
}

/** Outermost first. */
const delimiters: [MarkJson['type'], string, string][] = [
  ['underline', '<u>', '</u>'],
  ['highlight', '==', '=='],
  ['strike', '~~', '~~'],
  ['bold', '**', '**'],
  ['italic', '*', '*'],
]

const entity = (character: string): string => `&#${character.codePointAt(0)};`
const markOf = (inline: InlineJson, type: MarkJson['type']): MarkJson | undefined =>
  inline.marks?.find((mark) => mark.type === type)

function span(open: string, close: string): Span {
  const flanks = /^[*~=]/.test(open)
  return {
    key: close,
    open: { text: open, role: flanks ? 'open' : 'syntax' },
    close: { text: close, role: flanks ? 'close' : 'syntax' },
  }
}

function spansOf(inline: InlineJson, linked: boolean): Span[] {
  const spans = delimiters
    .filter(([type]) => markOf(inline, type))
    .map(([, open, close]) => span(open, close))
  const href = String(markOf(inline, 'link')?.attrs?.href ?? '')
  if (linked || !isWebAddress(href)) return spans
  const address = href.replace(/[\\()<>]|&(?=#?\w+;)/g, '\\$&').replace(/\s/g, encodeURIComponent)
  return [span('[', `](${address})`), ...spans]
}

/** Escapes what would be syntax, alone or with whatever comes next to it. */
function escapeWords(text: string, inLink: boolean): string {
  const escaped = text.replace(
    /[\\`*_]|<(?=\S|$)|&(?=#?\w+;)|\[(?=[[^]|$)|\](?=\()|\^(?=\[|$)|^[~=]|[~=]$|(?<=~)~|~(?=~)|(?<==)=|=(?==)/g,
    '\\$&',
  )
  return inLink
    ? escaped.replace(/\\.|[[\]]/gs, (found) => (found.length > 1 ? found : `\\${found}`))
    : escaped
}

function noteLinkText(title: string, words: string, forModel: boolean | undefined): string {
  const escape = (text: string): string => (forModel ? text : text.replace(/[\\[\]|`]|&(?=#?\w+;)/g, '\\$&'))
  return words === title ? `[[${escape(title)}]]` : `[[${escape(title)}|${escape(words)}]]`
}

/** One line of a paragraph. `footnote` gives the syntax that stands for a footnote's text. */
export function writeLine(
  line: readonly InlineJson[],
  { titleOf, forModel }: WriteOptions,
  footnote: (text: string) => string,
): string {
  const pieces: Piece[] = []
  const open: Span[] = []
  const italics: Span[] = []
  // A delimiter cannot have a space on its inner side, so spaces wait until the marks around them are known.
  let space = ''

  const add = (text: string, role: Piece['role']): void => {
    const last = pieces.at(-1)
    if (role === 'words' && last?.role === 'words') last.text += text
    else if (text) pieces.push({ text, role })
  }
  const closeAllBut = (wanted: readonly Span[]): void => {
    const stale = open.findIndex((each) => !wanted.some(({ key }) => key === each.key))
    if (stale >= 0) for (const each of open.splice(stale).reverse()) pieces.push(each.close)
  }

  for (const inline of line) {
    const isFootnote = inline.type === 'footnote'
    const text = isFootnote ? footnote(String(inline.attrs?.text ?? '')) : (inline.text ?? '')
    const note = markOf(inline, 'noteLink')?.attrs?.note
    const title = isFootnote || note === undefined ? undefined : titleOf?.(String(note))
    const wanted = isFootnote ? [] : spansOf(inline, title !== undefined)
    const words = text.trim()
    closeAllBut(wanted)
    space += text.slice(0, text.length - text.trimStart().length)
    if (!words) continue
    if (pieces.length > 0) add(space, 'words')
    for (const each of wanted.filter(({ key }) => !open.some((other) => other.key === key))) {
      open.push(each)
      pieces.push(each.open)
      if (each.key === '*') italics.push(each)
    }
    if (title !== undefined) add(noteLinkText(title, words, forModel), 'syntax')
    else add(words, isFootnote ? 'syntax' : 'words')
    space = text.slice(text.trimEnd().length)
  }
  closeAllBut([])

  separateItalics(pieces, italics)
  if (!forModel) protect(pieces)
  return pieces.map(({ text }) => text).join('')
}

/** An italic's asterisk would merge with those of a bold that it touches. */
function separateItalics(pieces: readonly Piece[], italics: readonly Span[]): void {
  const isBold = (piece?: Piece): boolean => piece?.role !== 'words' && piece?.text === '**'
  const touching = new Set(pieces.filter((_, at) => isBold(pieces[at - 1]) || isBold(pieces[at + 1])))
  for (const { open, close } of italics) {
    if (touching.has(open) || touching.has(close)) open.text = close.text = '_'
  }
}

const isLetter = (character = ' '): boolean =>
  !syntax.utils.isWhiteSpace(character.codePointAt(0)!) && !/[\p{P}\p{S}]/u.test(character)
const firstOf = (piece?: Piece): string | undefined => piece && Array.from(piece.text.slice(0, 2))[0]
const lastOf = (piece?: Piece): string | undefined => piece && Array.from(piece.text.slice(-2)).at(-1)

/**
 * Makes the pieces read back as they are meant. CommonMark ignores a delimiter with a letter outside it and
 * punctuation inside (`said*“no”*`), unless that letter is written as an entity. Doing so puts punctuation
 * inside the next delimiter out, hence the direction of each pass.
 */
function protect(pieces: readonly Piece[]): void {
  let inLink = false
  pieces.forEach((piece, at) => {
    if (piece.role === 'syntax' && /^(?:\[$|\]\()/.test(piece.text)) inLink = piece.text === '['
    if (piece.role !== 'words') return
    piece.text = escapeWords(piece.text, inLink)
    if (lastOf(pieces[at - 1]) === ']') piece.text = piece.text.replace(/^[(:]/, '\\$&')
    if (firstOf(pieces[at + 1]) === '[') piece.text = piece.text.replace(/!$/, '\\!')
  })
  for (let at = pieces.length - 1; at > 0; at--) {
    const [outer, piece] = [pieces[at - 1]!, pieces[at]!]
    const letter = lastOf(outer)!
    if (piece.role !== 'open' || !isLetter(letter)) continue
    if (piece.text === '_' || !isLetter(firstOf(pieces[at + 1]))) {
      outer.text = outer.text.slice(0, -letter.length) + entity(letter)
    }
  }
  for (let at = 1; at < pieces.length - 1; at++) {
    const [piece, outer] = [pieces[at]!, pieces[at + 1]!]
    const letter = firstOf(outer)!
    if (piece.role !== 'close' || !isLetter(letter)) continue
    if (piece.text === '_' || !isLetter(lastOf(pieces[at - 1]))) {
      outer.text = entity(letter) + outer.text.slice(letter.length)
    }
  }
}
