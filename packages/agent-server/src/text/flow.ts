import {
  markSpecs,
  trackingNames,
  type Authored,
  type BlockJson,
  type BlockSuggestion,
  type InlineJson,
  type MarkJson,
  type Suggestion,
} from '@inkwarden/protocol/document'

/*
 * A flow is a note as one string. Each UTF-16 unit is a cell with a format, and each node takes one cell: a block
 * is its opener followed by its text. Inserting an opener splits a block and removing one joins two, so that one
 * diff, one kind of suggestion and one undo serve words and paragraphs alike.
 */

export interface Deletion extends Suggestion, Pick<BlockSuggestion, 'joins'> {
  text?: string
  part?: number
}

/** A text cell's marks by name, or a node's attributes. Tracking has the same names in both. */
export interface Attrs {
  authored?: Authored
  insertion?: BlockSuggestion
  deletion?: Deletion
  [name: string]: unknown
}

/** Attributes to set; null removes one. */
export type AttrChanges = Record<string, unknown>

const nodeCharacters = { paragraph: '\n', sceneBreak: '\f', hardBreak: '\v', footnote: '\ufffc' }
export type NodeName = keyof typeof nodeCharacters

/** Shared between cells, so never changed in place. */
export interface Format {
  readonly node?: NodeName
  readonly attrs: Readonly<Attrs>
}

/** Text of one format, or one node. */
export interface Run {
  text: string
  format: Format
}

export interface Flow {
  text: string
  formats: Format[]
}

export interface Span {
  from: number
  to: number
}

export const isOpener = (format: Format | undefined): boolean =>
  format?.node === 'paragraph' || format?.node === 'sceneBreak'

export const atBlockEnd = (flow: Flow, at: number): boolean =>
  at >= flow.text.length || isOpener(flow.formats[at])

export const nodeRun = (node: NodeName, attrs: Attrs = {}): Run => ({
  text: nodeCharacters[node],
  format: { node, attrs: node === 'paragraph' ? { style: 'body', indent: 0, ...attrs } : attrs },
})

/** Equality of JSON values. ProseMirror's attribute objects have no prototype, which `isDeepStrictEqual` minds. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return (a ?? null) === (b ?? null)
  return Object.keys({ ...a, ...b }).every((key) => same((a as Attrs)[key], (b as Attrs)[key]))
}

export function changeAttrs(format: Format, changes: AttrChanges): Format {
  const [all, attrs]: [Attrs, Attrs] = [{ ...format.attrs, ...changes }, {}]
  // Several times quicker than `Object.fromEntries`, but this one name would set the prototype.
  for (const name in all) if ((all[name] ?? null) !== null && name !== '__proto__') attrs[name] = all[name]
  return { ...format, attrs }
}

export function attrChanges(from: Attrs, to: Attrs): AttrChanges {
  const names = Object.keys({ ...from, ...to }).filter((name) => !same(from[name], to[name]))
  return Object.fromEntries(names.map((name) => [name, to[name] ?? null]))
}

const noTracking = Object.fromEntries(trackingNames.map((name) => [name, null]))
export function untracked(format: Format): Format {
  const { attrs } = format
  const isClean = Object.keys(attrs).every((name) => !(name in noTracking) && (attrs[name] ?? null) !== null)
  return isClean ? format : changeAttrs(format, noTracking)
}

export const suggestionNames = ['insertion', 'deletion'] as const

export function suggestionIds({ formats }: Flow): Set<string> {
  const ids = new Set<string>()
  for (let at = 0; at < formats.length; at++) {
    if (formats[at] === formats[at - 1]) continue
    const { insertion, deletion } = formats[at]!.attrs
    if (deletion) ids.add(deletion.id)
    if (insertion) ids.add(insertion.id)
  }
  return ids
}

export function flowOfRuns(runs: Run[]): Flow {
  const text = runs.map((run) => run.text).join('')
  const formats = new Array<Format>(text.length)
  let at = 0
  for (const run of runs) formats.fill(run.format, at, (at += run.text.length))
  return { text, formats }
}

export const sliceFlow = (flow: Flow, from: number, to?: number): Flow => ({
  text: flow.text.slice(from, to),
  formats: flow.formats.slice(from, to),
})

/** Each node, and each longest stretch of text in one format. */
export function stretchesOf({ formats }: Flow, from = 0, to = formats.length): (Span & { format: Format })[] {
  const stretches = []
  for (let at = from; at < to;) {
    const start = at
    const format = formats[at++]!
    let last = format
    while (!format.node && at < to && (formats[at] === last || same(formats[at], format)))
      last = formats[at++]!
    stretches.push({ from: start, to: at, format })
  }
  return stretches
}

export const runsOf = (flow: Flow, from?: number, to?: number): Run[] =>
  stretchesOf(flow, from, to).map(({ from, to, format }) => ({ text: flow.text.slice(from, to), format }))

/** Each block, opener included. */
export function blockSpans({ text, formats }: Flow): Span[] {
  const starts = [...text.matchAll(/[\n\f]/g)].map(({ index }) => index).filter((at) => isOpener(formats[at]))
  return starts.map((from, index) => ({ from, to: starts[index + 1] ?? text.length }))
}

function runsOfBlocks(blocks: BlockJson[]): Run[] {
  const inline = ({ type, text = '', marks = [], attrs }: InlineJson): Run => {
    if (type !== 'text') return nodeRun(type, attrs)
    return { text, format: { attrs: Object.fromEntries(marks.map((mark) => [mark.type, mark.attrs ?? {}])) } }
  }
  return blocks.flatMap((block) => [nodeRun(block.type, block.attrs), ...(block.content ?? []).map(inline)])
}

const reformatted = (blocks: BlockJson[], change: (format: Format) => Format): Flow =>
  flowOfRuns(runsOfBlocks(blocks).map(({ text, format }) => ({ text, format: change(format) })))

/** Without tracking. */
export const flowOfBlocks = (blocks: BlockJson[]): Flow => reformatted(blocks, untracked)

/** With the blocks' authorship and suggestions. */
export const trackedFlow = (blocks: BlockJson[]): Flow =>
  reformatted(blocks, (format) => changeAttrs(format, {}))

const markNames = Object.keys(markSpecs) as MarkJson['type'][]

/** ProseMirror JSON, without tracking. */
export const blocksOf = (flow: Flow): BlockJson[] => blocksOfRuns(runsOf(flow))

export function blocksOfRuns(runs: Run[]): BlockJson[] {
  const blocks: BlockJson[] = []
  let previous: Format | undefined
  for (const run of runs) {
    const format = untracked(run.format)
    const { node, attrs } = format
    if (node === 'paragraph' || node === 'sceneBreak')
      blocks.push({ type: node, attrs: { id: null, ...attrs } })
    else {
      const content = (blocks.at(-1)!.content ??= [])
      if (node) content.push(node === 'footnote' ? { type: node, attrs } : { type: node })
      else if (same(previous, format)) content.at(-1)!.text += run.text
      else {
        const marks = markNames
          .filter((type) => attrs[type])
          .map((type) =>
            'attrs' in markSpecs[type] ? { type, attrs: { ...(attrs[type] as Attrs) } } : { type },
          )
        content.push({ type: 'text', ...(marks.length > 0 && { marks }), text: run.text })
      }
    }
    previous = format
  }
  return blocks
}
