import { atBlockEnd, isOpener, nodeRun, type Flow, type Span } from './flow.js'
import type { Hunk } from './hunks.js'
import { isSpace } from './words.js'

/** Takes out a match with the space that it would leave over, or with its blocks if nothing else is in them. */
export function removal(note: Flow, match: Span, tidy: boolean): Hunk[] {
  const { text, formats } = note
  const cut = (from: number, to: number): Hunk[] => (from < to ? [{ from, to, insert: [] }] : [])
  let { from, to } = match
  while (tidy && isSpace(text[from - 1])) from--
  while (tidy && isSpace(text[to])) to++
  const opener = [from, from - 1].find((at) => isOpener(formats[at]))
  const endsBlock = atBlockEnd(note, to)
  if (opener !== undefined) {
    if (endsBlock) return cut(opener, to)
    let last = to - 1
    while (!isOpener(formats[last])) last--
    return [...cut(opener, last), ...cut(last + 1, text[to] === '\v' ? to + 1 : to)]
  }
  if (text[from - 1] === '\v' && (endsBlock || text[to] === '\v')) return cut(from - 1, to)
  const closes =
    endsBlock || /^(?:[,.;:!?…)\]”»\v\ufffc]|["'’](?![\p{L}\p{N}]))/u.test(text.slice(to, to + 2))
  const opens = /(?:[([“‘«„\v]|\s["'])$/.test(text.slice(Math.max(0, from - 2), from))
  if (closes || opens) return cut(from, to)
  // Deleting the end of one paragraph and the start of the next leaves two paragraphs.
  const next = match.from + text.slice(match.from, to).lastIndexOf('\n')
  if (next >= match.from && /[.!?…。！？"”]/.test(text[from - 1]!))
    return [...cut(from, next), ...cut(next + 1, to)]
  if (from < match.from && to > match.to) return cut(match.from, to)
  return cut(/[—–]/.test(text[to]!) ? from : match.from, /[—–]/.test(text[from - 1]!) ? to : match.to)
}

/** Words that are deleted side by side are one deletion, with one space to tidy. */
export function joinNeighbours(view: Flow, spans: Span[]): Span[] {
  const joined: Span[] = []
  for (const span of spans) {
    const last = joined.at(-1)
    if (last && /^[^\S\n\f]*$/.test(view.text.slice(last.to, span.from)) && view.text[span.from] !== '\f')
      last.to = span.to
    else joined.push({ ...span })
  }
  return joined
}

/** Where the hunks would take out everything, changes them to leave an empty paragraph. */
export function keepOneParagraph(view: Flow, groups: Hunk[][]): Hunk[][] {
  const hunks = groups.flat()
  const removed = hunks.reduce(
    (sum, { from, to, insert }) => sum + (insert.length > 0 ? -Infinity : to - from),
    0,
  )
  if (removed < view.text.length) return groups
  const first = hunks.find(({ from }) => from === 0)!
  if (view.formats[0]!.node === 'paragraph') first.from = 1
  else first.insert = [nodeRun('paragraph')]
  return groups
}
