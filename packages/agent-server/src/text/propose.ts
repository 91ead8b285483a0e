import { randomInt } from 'node:crypto'
import { newId } from '@inkwarden/protocol'
import type { Suggestion } from '@inkwarden/protocol/document'
import type { Stamp } from './change.js'
import {
  atBlockEnd,
  attrChanges,
  blockSpans,
  changeAttrs,
  isOpener,
  runsOf,
  stretchesOf,
  suggestionNames,
  type Flow,
  type Run,
  type Span,
} from './flow.js'
import type { Hunk } from './hunks.js'
import { Revision, type Revised } from './revision.js'

/*
 * Hunks are worked out on the proposed view and carried out here on the note itself, as edits or as suggestions.
 *
 * Two suggestions on the same words could be decided in ways that neither meant, so a change that touches a
 * pending suggestion takes it over: they become one suggestion, under the newer id. That holds for a direct edit
 * too, which therefore never settles what a person has yet to decide.
 */

/** Hunks that are accepted or rejected together, and the id that they get if they are suggested. */
export interface Proposal {
  id: string
  hunks: Hunk[]
}

/** A hunk's cells in the note, with where its new text goes. */
type Placed = Span & { at: number; wholeBlocks: boolean }

export function propose(note: Flow, view: Revised, proposals: Proposal[], stamp: Stamp): Revised {
  const successors = new Map<string, string>()
  const current = (id: string): string => {
    while (successors.has(id)) id = successors.get(id)!
    return id
  }
  const names = proposals.map(({ id, hunks }) => {
    const touching = hunks.filter((hunk) => stamp.suggestBy || !hunk.reformat)
    const touched = touching.flatMap((hunk) => touchedBy(note, place(note, view, hunk)))
    for (const other of touched) if (current(other.id) !== id) successors.set(current(other.id), id)
    return stamp.suggestBy ?? touched[0]?.by
  })
  const nameOf = new Map(proposals.map(({ id }, index) => [id, names[index]]))
  const suggestionFor = (id: string): Suggestion | undefined => {
    const by = nameOf.get(current(id))
    return by === undefined ? undefined : { id: current(id), by }
  }

  const revision = new Revision(note)
  for (const { from, to, format } of successors.size > 0 ? stretchesOf(note) : []) {
    for (const name of suggestionNames) {
      const mark = format.attrs[name]
      if (mark && successors.has(mark.id))
        revision.reformat(from, to, { [name]: { ...mark, ...suggestionFor(mark.id) } })
    }
  }

  const authored = { op: stamp.op, ai: stamp.ai }
  for (const { id, hunks } of proposals) {
    const suggestion = suggestionFor(id)
    const stamped = ({ text, format }: Run): Run => ({
      text,
      format: changeAttrs(format, {
        authored,
        insertion: suggestion,
        deletion: null,
        id: isOpener(format) ? newId() : null,
      }),
    })
    for (const hunk of suggestion ? asReplacements(hunks) : hunks) {
      const { from, to, at } = place(note, view, hunk)
      if (hunk.reformat) {
        const old = view.formats[hunk.from]!.attrs
        const changes = attrChanges(old, hunk.insert[0]!.format.attrs)
        const pending = note.formats[from]!.attrs.insertion
        if (suggestion && !pending)
          changes.insertion = { ...suggestion, was: { style: old.style, indent: old.indent } }
        for (const span of visible(view, hunk)) revision.reformat(span.from, span.to, changes)
        continue
      }
      if (hunk.insert.length > 0) revision.insert(at, hunk.insert.map(stamped))
      if (!suggestion) revision.remove(from, to, true)
      else for (const span of visible(view, hunk)) strike(revision, note, span, suggestion)
    }
  }
  return withJoins(revision.result(), (id) => nameOf.has(id))
}

/** A mark cannot be suggested, so the text is: once without it and once with it. A block's style can be. */
function asReplacements(hunks: Hunk[]): Hunk[] {
  const merged: Hunk[] = []
  for (const hunk of hunks) {
    const last = merged.at(-1)
    if (hunk.reformat && hunk.insert[0]!.format.node) merged.push(hunk)
    else if (last && !last.reformat && last.to === hunk.from) {
      last.to = hunk.to
      for (const run of hunk.insert) last.insert.push(run)
    } else merged.push({ from: hunk.from, to: hunk.to, insert: [...hunk.insert] })
  }
  return merged
}

function place(note: Flow, view: Revised, hunk: Hunk): Placed {
  const afterPrevious = (view.origin[hunk.from - 1] ?? -1) + 1
  const removes = hunk.from < hunk.to
  let from = removes ? view.origin[hunk.from]! : afterPrevious
  let to = removes ? view.origin[hunk.to - 1]! + 1 : afterPrevious
  if (hunk.reformat && hunk.insert[0]!.format.node) return { from, to, at: to, wholeBlocks: true }

  const first = hunk.insert[0]?.format
  const endsBlock = atBlockEnd(view, hunk.to)
  const wholeBlocks =
    endsBlock && (!removes || isOpener(view.formats[hunk.from])) && (!first || isOpener(first))
  // Struck text at the end of the block stays in that block.
  if (endsBlock && (wholeBlocks || hunk.insert.some((run) => isOpener(run.format)))) {
    const nextVisible = view.origin[hunk.to] ?? note.text.length
    while (to < nextVisible && (!isOpener(note.formats[to]) || note.formats[to]!.attrs.deletion?.joins)) to++
    if (!removes && wholeBlocks) from = to
  }
  let at = first && !isOpener(first) ? afterPrevious : to
  while (at < to && !isOpener(note.formats[at])) at++
  return { from: Math.min(from, at), to, at, wholeBlocks }
}

/** The suggestions in a hunk's cells, and those next to it that share a block with it. */
function touchedBy(note: Flow, { from, to, wholeBlocks }: Placed): Suggestion[] {
  const marksIn = (from: number, to: number): (Suggestion & { joins?: true; was?: unknown })[] =>
    runsOf(note, Math.max(0, from), Math.min(to, note.text.length))
      .flatMap(({ format: { attrs } }) => [attrs.insertion, attrs.deletion])
      .filter((mark) => mark !== undefined)
  const before = wholeBlocks ? [] : marksIn(from - 1, from).filter((mark) => !mark.was)
  const after = marksIn(to, to + 1).filter((mark) => (isOpener(note.formats[to]) ? mark.joins : !wholeBlocks))
  return [...before, ...marksIn(from, to), ...after]
}

/** The stretches of the note that a span of the view shows. */
function visible(view: Revised, { from, to }: Span): Span[] {
  const spans: Span[] = []
  for (const at of view.origin.subarray(from, to)) {
    const last = spans.at(-1)
    if (last?.to === at) last.to++
    else spans.push({ from: at, to: at + 1 })
  }
  return spans
}

/** Suggests deleting a span. What was only suggested in the first place simply goes. */
function strike(revision: Revision, note: Flow, span: Span, suggestion: Suggestion): void {
  for (const { from, to, format } of stretchesOf(note, span.from, span.to)) {
    const { insertion, authored } = format.attrs
    if (insertion && authored && !insertion.was) revision.remove(from, to, true)
    // Also on what goes: an opener after a scene break is spared while struck text follows it.
    const text = format.node ? {} : { text: note.text.slice(from, to) }
    revision.reformat(from, to, { deletion: { ...suggestion, ...text, part: randomInt(1, 2 ** 31) } })
  }
}

/** A suggested opener is a split or a join, not a whole block, if its block holds text that is not suggested with it. */
function withJoins(flow: Revised, isOurs: (id: string) => boolean): Revised {
  for (const { from, to } of blockSpans(flow)) {
    for (const name of suggestionNames) {
      const opener = flow.formats[from]!
      const mark = opener.attrs[name]
      if (!mark || 'was' in mark || !isOurs(mark.id)) continue
      const { joins, ...whole } = mark
      const holdsOtherText = flow.formats.slice(from + 1, to).some(({ attrs }) => attrs[name]?.id !== mark.id)
      flow.formats[from] = changeAttrs(opener, { [name]: holdsOtherText ? { ...whole, joins: true } : whole })
    }
  }
  return flow
}
