import { spaceBetween } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import type * as Y from 'yjs'
import { spanOf, type Ends } from './anchors.js'
import { applyStep, changeOf, type Stamp, type TextChange } from './change.js'
import { readFlow } from './document.js'
import {
  atBlockEnd,
  flowOfBlocks,
  flowOfRuns,
  isOpener,
  nodeRun,
  runsOf,
  type Flow,
  type Run,
  type Span,
} from './flow.js'
import { hunksBetween, type Hunk } from './hunks.js'
import { fromMarkdown, type ReadOptions } from './markdown.js'
import { propose } from './propose.js'
import { literalFlow } from './quotation.js'
import { keepOneParagraph } from './removal.js'
import { Replacement } from './replacement.js'
import { suggestionId, viewOf } from './suggestions.js'
import { lookBack, typesetFlow, typographyOf } from './typography.js'

/** Markdown for a passage that read as `was`. An empty passage is a place to go on from. */
export interface Offer {
  span: Ends
  was: string
  text: string
}

const bare = (text: string): string => text.replace(/[\s\ufffc]+/g, '')
const space: Run = { text: ' ', format: { attrs: {} } }

/** Puts new words in place of a passage, changing only those that differ. Throws `stale` if it has changed. */
export function offerText(
  doc: Y.Doc,
  offer: Offer,
  stamp: Stamp,
  options?: ReadOptions,
): TextChange | undefined {
  const note = readFlow(doc)
  const view = viewOf(note, 'proposed')
  const held = spanOf(doc, offer.span)
  const inView = (at: number): number => view.origin.findLastIndex((cell) => cell >= 0 && cell < at) + 1
  const span = held && { from: inView(held.from), to: inView(held.to) }
  const readings =
    held && span ? [view.text.slice(span.from, span.to), note.text.slice(held.from, held.to)] : []
  if (!span || !readings.some((text) => bare(text) === bare(offer.was))) {
    throw new InkwardenError('stale', 'The passage has changed since these words were written for it.', {
      remedy: 'Select it and try again.',
    })
  }
  const hunks = bare(readings[0]!)
    ? rewrite(view, span, offer.text, options)
    : continuation(view, Math.max(span.to, Math.min(1, view.text.length)), offer.text, options)
  if (hunks.length === 0) return undefined
  keepOneParagraph(view, [hunks])
  const after = propose(note, view, [{ id: suggestionId(stamp.op, 1), hunks }], stamp)
  return changeOf(stamp, [applyStep(doc, note, after, stamp)])
}

function rewrite(view: Flow, { from, to }: Span, text: string, options?: ReadOptions): Hunk[] {
  while (!bare(view.text[from]!)) from++
  while (!bare(view.text[to - 1]!)) to--
  const find = view.text
    .slice(from, to)
    .replaceAll('\ufffc', '')
    .replace(/[\n\f]+/g, '\n\n')
    .replaceAll('\v', '\n')
  const quotation = { matches: [], flow: literalFlow(find), form: 'markdown' as const }
  const edit = { find, replace: text.trim() }
  return new Replacement(view, quotation, edit, { ...options, typography: typographyOf(view.text) }).hunksAt({
    from,
    to,
  })
}

/** The words run on in the same paragraph, unless they start with a blank line or with another kind of block. */
function continuation(view: Flow, at: number, text: string, options?: ReadOptions): Hunk[] {
  const runs = runsOf(flowOfBlocks(fromMarkdown(text.trim(), options)))
  if (runs.length === 0) return []
  const [before = '\f', after = '\n'] = [view.text[at - 1], view.text[at]]
  const apart = before !== '\n' && /^[^\S\n]*\n/.test(text)
  if (!apart && before !== '\f' && runs[0]!.format.attrs.style === 'body') {
    runs.shift()
    const asked = /\S/.test(before) && /^\s/.test(text)
    if (asked || spaceBetween(view.text.slice(Math.max(0, at - 2), at), runs[0]?.text ?? ''))
      runs.unshift(space)
  }
  const last = runs.at(-1)
  if (!last) return []
  if (!atBlockEnd(view, at) && isOpener(last.format)) runs.push(nodeRun('paragraph'))
  else if (spaceBetween(last.text, after)) runs.push(space)
  const next = typesetFlow(
    flowOfRuns(runs),
    typographyOf(view.text),
    view.text.slice(Math.max(0, at - lookBack), at),
    after,
  )
  return hunksBetween([view, { from: at, to: at }], [next, { from: 0, to: next.text.length }], [], new Set())
}
