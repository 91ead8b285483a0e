import type * as Y from 'yjs'
import { common } from './align.js'
import { applyStep, type Stamp, type TextChange } from './change.js'
import { sweep } from './commit.js'
import { readFlow } from './document.js'
import { stretchesOf, suggestionIds, type Flow, type Span } from './flow.js'
import { holdBack } from './reveal.js'
import { Revision, unrevised, type Revised } from './revision.js'

export type Decision = 'accept' | 'reject'

/** `settled`: as if every suggestion were rejected. `proposed`: as if every one were accepted. */
export type View = 'settled' | 'proposed'

export const suggestionId = (op: string, number: number): string => `${op}.${number}`
export const originOf = (id: string): string => id.replace(/\.\d+$/, '')

const views = new WeakMap<Flow, Partial<Record<View, Revised>>>()

/** The result is shared, so it must not be changed. Without suggestions, both views are the same object. */
export function viewOf(flow: Flow, view: View): Revised {
  let known = views.get(flow)
  if (!known) {
    const plain = suggestionIds(flow).size === 0 ? unrevised(flow) : undefined
    views.set(flow, (known = { settled: plain, proposed: plain }))
  }
  return (known[view] ??= holdBack(
    flow,
    decide(flow, view === 'proposed' ? 'accept' : 'reject', () => true),
  ))
}

/** The cells of the note from the first to the last that a span of its view shows. */
export const inNote = ({ origin }: Revised, { from, to }: Span): Span => ({
  from: origin[from]!,
  to: origin[to - 1]! + 1,
})

function decide(flow: Flow, decision: Decision, isChosen: (id: string) => boolean): Revised {
  const revision = new Revision(flow)
  const struck = new Map<string, { text: string; spans: Span[] }>()
  for (const { from, to, format } of stretchesOf(flow)) {
    const { authored, insertion, deletion } = format.attrs
    if (insertion && isChosen(insertion.id)) {
      revision.reformat(from, to, { insertion: null, ...(decision === 'reject' && insertion.was) })
      // A keystroke that races the mark can inherit it, but is not `authored`.
      if (decision === 'reject' && !insertion.was && authored)
        revision.remove(from, to, insertion.joins === true)
    }
    if (deletion && isChosen(deletion.id)) {
      revision.reformat(from, to, { deletion: null })
      if (decision === 'reject') continue
      if (format.node) revision.remove(from, to, deletion.joins === true)
      else {
        const key = `${deletion.id} ${deletion.part}`
        if (!struck.has(key)) struck.set(key, { text: deletion.text ?? '', spans: [] })
        struck.get(key)!.spans.push({ from, to })
      }
    }
  }
  for (const { text, spans } of struck.values()) {
    for (const { from, to } of recordedCells(flow, spans, text)) revision.remove(from, to, false)
  }
  return revision.result()
}

/** Of the text that carries one deletion mark, the characters that it was put on. The rest was typed. */
function recordedCells(flow: Flow, spans: Span[], recorded: string): Span[] {
  const textOf = ({ from, to }: Span): string => flow.text.slice(from, to)
  if (spans.map(textOf).join('') === recorded) return spans
  const characters = spans.flatMap((span) => {
    let at = span.from
    return Array.from(textOf(span), (character) => ({ from: at, to: (at += character.length) }))
  })
  return common(characters.map(textOf), [...recorded]).map(([index]) => characters[index]!)
}

/**
 * Accepts or rejects the suggestions with these ids, or all of them. An id that is no longer pending is skipped.
 * There is one change for each operation that made suggestions, so that its run can still be undone.
 */
export function resolveSuggestions(
  doc: Y.Doc,
  decision: Decision,
  ids: string[] | undefined,
  stamp: Stamp,
): { origin: string; change: TextChange }[] {
  const leftovers = sweep(doc)
  let flow = readFlow(doc)
  const wanted = ids && new Set(ids)
  const isWanted = (id: string): boolean => wanted?.has(id) ?? true
  const origins = new Set([...leftovers, ...[...suggestionIds(flow)].filter(isWanted)].map(originOf))
  return [...origins].map((origin) => {
    const before = flow
    const after = decide(before, decision, (id) => originOf(id) === origin && isWanted(id))
    const step = applyStep(doc, before, after, stamp)
    flow = after
    return { origin, change: { op: stamp.op, steps: step ? [step] : [] } }
  })
}
