import type { Pair } from './align.js'
import {
  atBlockEnd,
  attrChanges,
  changeAttrs,
  isOpener,
  runsOf,
  same,
  untracked,
  type Attrs,
  type Flow,
  type Format,
  type Run,
  type Span,
} from './flow.js'
import { hasWord } from './words.js'

/** Replaces a span of a flow. */
export interface Hunk extends Span {
  insert: Run[]
  /** The text is the same; only its format differs. */
  reformat?: true
}

/**
 * The marks, and `style`, for which the new text is the authority even where it lacks them. Markdown from a model
 * is silent about the rest, which the note keeps. With `everything`, the new text is taken as it is.
 */
export type Spoken = ReadonlySet<string> | 'everything'

const listStyles: unknown[] = ['bullet', 'number']

/** The format of a kept cell. */
function carried(old: Format, next: Format, spoken: Spoken): Format {
  if (old.node !== next.node) return old
  if (spoken === 'everything') {
    return changeAttrs(next, {
      id: next.attrs.id ?? old.attrs.id,
      authored: next.attrs.authored ?? old.attrs.authored,
    })
  }
  if (old.node === 'paragraph') {
    const { style, indent } = next.attrs
    if (!spoken.has('style') && (style === 'body' || style === old.attrs.style)) return old
    return changeAttrs(old, style === old.attrs.style && !listStyles.includes(style) ? {} : { style, indent })
  }
  if (old.node) return old
  return changeAttrs(old, { ...Object.fromEntries([...spoken].map((name) => [name, null])), ...next.attrs })
}

/** The marks that text put in this span takes from what it replaces, or else from both sides. */
function surroundingMarks(old: Flow, { from, to }: Span): Attrs {
  const replaced = runsOf(old, from, to).filter((run) => !run.format.node && hasWord(run.text))
  let sources = replaced.map((run) => run.format)
  if (sources.length === 0) {
    // At the edge of a block, its far end stands in for the missing side.
    const left = isOpener(old.formats[from - 1]) ? lastCell(old, to) : from - 1
    const right = atBlockEnd(old, to) ? old.text.lastIndexOf('\n', from - 1) + 1 : to
    const inside = from < to && !old.formats[from]!.node
    sources = (inside ? [from, to - 1] : [left, right]).map((at) => old.formats[at] ?? { attrs: {} })
    if (!inside && (left !== from - 1 || right !== to))
      sources.push(changeAttrs(sources[0]!, { link: null, noteLink: null }))
  }
  if (sources.some((format) => format.node)) return {}
  const marks = Object.entries(untracked(sources[0]!).attrs)
  return Object.fromEntries(
    marks.filter(([name, value]) => sources.every(({ attrs }) => same(attrs[name], value))),
  )
}

function lastCell(flow: Flow, from: number): number {
  while (!atBlockEnd(flow, from)) from++
  return from - 1
}

/** New blocks start afresh; only what continues a block takes its marks. */
function inherit(old: Flow, span: Span, runs: Run[], spoken: Spoken): Run[] {
  if (spoken === 'everything' || runs.length === 0 || isOpener(runs[0]!.format)) return runs
  const around = { attrs: surroundingMarks(old, span) }
  let continues = true
  return runs.map(({ text, format }) => {
    continues &&= !isOpener(format)
    return { text, format: continues && !format.node ? carried(around, format, spoken) : format }
  })
}

/** Lets two changes meet across a space, and two long ones across a word as slight as "the", so that they read as one. */
function withoutIslands(old: Flow, kept: Pair<Span>[], starts: Pair, ends: Pair): Pair<Span>[] {
  const islands: Pair<Span>[][] = []
  for (const pair of kept) {
    const last = islands.at(-1)?.at(-1)
    if (last?.[0].to === pair[0].from && last[1].to === pair[1].from) islands.at(-1)!.push(pair)
    else islands.push([pair])
  }
  return islands.flatMap((island, index) => {
    const [first, last] = [island[0]!, island.at(-1)!]
    const { from } = first[0]
    const { to } = last[0]
    if (to - from > 5) return island
    const before = ([0, 1] as const).map(
      (side) => first[side].from - (islands[index - 1]?.at(-1)![side].to ?? starts[side]),
    )
    const after = ([0, 1] as const).map(
      (side) => (islands[index + 1]?.[0]![side].from ?? ends[side]) - last[side].to,
    )
    const change = Math.min(Math.max(...before), Math.max(...after))
    const text = old.text.slice(from, to)
    const slight = text === ' ' ? change > 0 : change >= 30 && /^[ a-z,.]+$/.test(text)
    const around = slight ? old.formats.slice(Math.max(0, from - 1), to + 1).map(untracked) : []
    return slight && around.every((format) => same(format, around[0])) ? [] : island
  })
}

/** The hunks that turn `oldSpan` of one flow into `nextSpan` of another, given what is kept between them. */
export function hunksBetween(
  [old, oldSpan]: [Flow, Span],
  [next, nextSpan]: [Flow, Span],
  kept: Pair<Span>[],
  spoken: Spoken,
): Hunk[] {
  const hunks: Hunk[] = []
  let oldAt = oldSpan.from
  let nextAt = nextSpan.from
  const replaceUpTo = (to: number, nextTo: number): void => {
    if (oldAt === to && nextAt === nextTo) return
    const span = { from: oldAt, to }
    hunks.push({ ...span, insert: inherit(old, span, runsOf(next, nextAt, nextTo), spoken) })
  }

  let compared: Partial<Pair<Format>> = []
  let changed: Format | undefined
  for (const [left, right] of withoutIslands(old, kept, [oldAt, nextAt], [oldSpan.to, nextSpan.to])) {
    replaceUpTo(left.from, right.from)
    for (let at = left.from; at < left.to; at++) {
      const format = old.formats[at]!
      // Another typographic form of a token may be shorter.
      const counterpart = next.formats[Math.min(right.from + at - left.from, right.to - 1)]!
      if (compared[0] !== format || compared[1] !== counterpart) {
        compared = [format, counterpart]
        changed = carried(format, counterpart, spoken)
        if (Object.keys(attrChanges(format.attrs, changed.attrs)).length === 0) changed = undefined
      }
      if (!changed) continue
      const last = hunks.at(-1)
      if (last?.reformat && last.to === at && last.insert[0]!.format === changed && !changed.node) {
        last.insert[0]!.text += old.text[last.to++]
      } else
        hunks.push({
          from: at,
          to: at + 1,
          insert: [{ text: old.text[at]!, format: changed }],
          reformat: true,
        })
    }
    oldAt = left.to
    nextAt = right.to
  }
  replaceUpTo(oldSpan.to, nextSpan.to)

  // Markdown cannot mark a space at the edge of emphasis, so it has no say about one.
  const loneSpace = (hunk: Hunk, index: number): boolean =>
    hunk.reformat === true &&
    /^ +$/.test(hunk.insert[0]!.text) &&
    hunks[index - 1]?.to !== hunk.from &&
    hunks[index + 1]?.from !== hunk.to
  return spoken === 'everything' ? hunks : hunks.filter((hunk, index) => !loneSpace(hunk, index))
}
