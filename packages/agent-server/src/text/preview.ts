import type { DiffPart } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import * as Y from 'yjs'
import type { TextChange } from './change.js'
import { childrenOf, fragmentOf, readFlow, widthOf } from './document.js'
import { blockSpans, flowOfBlocks, runsOf, same, type Flow, type Run } from './flow.js'
import { locate } from './locate.js'
import { hunksOfNote } from './write.js'
import { plainText, wholeCharacter } from './words.js'

const context = 80

function shown({ text, format: { node, attrs } }: Run): string {
  if (node === 'paragraph') return '\n\n'
  if (node === 'sceneBreak') return '\n\n* * *'
  if (node === 'footnote') return `[${attrs.text}]`
  return node ? '\n' : text
}

/** Blocks are compared by what they say, not by id. */
const anonymous = (blocks: BlockJson[]): Flow =>
  flowOfBlocks(blocks.map((block) => ({ ...block, attrs: { ...block.attrs, id: null } })))

/** Both texts without the blocks at either end that are the same and too far from a change to be shown. */
function changedPart(before: BlockJson[], after: BlockJson[]): [BlockJson[], BlockJson[]] {
  const spare = (a: BlockJson[], b: BlockJson[]): number => {
    let count = 0
    while (count < Math.min(a.length, b.length) && same(a[count], b[count])) count++
    for (let shown = 0; count > 0 && shown <= context;) shown += plainText([a[--count]!]).length
    return count
  }
  const head = spare(before, after)
  const [a, b] = [before.slice(head), after.slice(head)]
  const tail = spare(a.toReversed(), b.toReversed())
  return [a.slice(0, a.length - tail), b.slice(0, b.length - tail)]
}

/**
 * The changed passages word by word, with a little of the text around them and an ellipsis for the rest.
 * Text whose format changes is shown as removed and added.
 */
export function previewDiff(...versions: [before: BlockJson[], after: BlockJson[]]): DiffPart[] {
  const [before, after] = changedPart(...versions)
  const old = anonymous(before)
  const parts: DiffPart[] = []
  const add = (kind: DiffPart['kind'], runs: Run[]): void => {
    const text = runs.map(shown).join('')
    const last = parts.at(kind === 'removed' && parts.at(-1)?.kind === 'added' ? -2 : -1)
    if (last?.kind === kind) last.text += text
    else if (text) parts.push({ kind, text })
  }

  let at = 0
  const hunks = hunksOfNote(old, anonymous(after), 'everything')
  for (const [index, hunk] of hunks.entries()) {
    // A block's new style shows as a change to its first words.
    const restyles = hunk.reformat && hunk.insert[0]!.format.node === 'paragraph'
    add('same', runsOf(old, at, restyles ? hunk.to : hunk.from))
    at = hunk.to
    if (restyles) {
      const words = /^[^\n\f]{0,80}(?=\s|$)/u.exec(
        old.text.slice(at, Math.min(at + 82, hunks[index + 1]?.from ?? Infinity)),
      )
      const runs = runsOf(old, at, (at += words?.[0].length ?? 0))
      add('removed', runs)
      add('added', runs)
    } else {
      add('removed', runsOf(old, hunk.from, hunk.to))
      add('added', hunk.insert)
    }
  }
  add('same', runsOf(old, at))
  if (parts.every((part) => part.kind === 'same')) return []

  parts[0]!.text = parts[0]!.text.replace(/^\n\n/, '')
  return parts
    .map(({ kind, text }, index) => ({
      kind,
      text: kind === 'same' ? abridged(text, index > 0, index < parts.length - 1) : text,
    }))
    .filter((part) => part.text)
}

function abridged(text: string, keepStart: boolean, keepEnd: boolean): string {
  if (text.length <= context * (keepStart && keepEnd ? 3 : 1)) return text
  const start = keepStart ? text.slice(0, wholeCharacter(text, context)).replace(/\s+\S{0,20}$/, '') : ''
  const end = keepEnd
    ? text.slice(wholeCharacter(text, text.length - context)).replace(/^\S{0,20}\s+/, '')
    : ''
  return [start, '…', end].filter(Boolean).join(' ')
}

/** An encoded relative position at the end of what a change did, for showing the run's cursor. */
export function cursorAfter(doc: Y.Doc, change: TextChange): Uint8Array | undefined {
  const step = change.steps.at(-1)
  if (!step) return undefined
  const flow = readFlow(doc)
  const passage = step.passages.at(-1)!
  const { pieces } = passage
  const last = pieces.findLastIndex((piece) => piece.added ?? piece.from ?? piece.removed)
  const before = pieces.slice(0, pieces[last]!.added || pieces[last]!.from ? last + 1 : last)
  const length = before.reduce((sum, piece) => sum + piece.text.length, 0)
  const [{ places, near }] = locate(flow, { ...step, passages: [passage] }) as [ReturnType<typeof locate>[0]]
  const at = (places.subarray(0, length).findLast((place) => place >= 0) ?? near) + 1

  const blocks = blockSpans(flow)
  const index = blocks.findLastIndex((block) => block.from < at)
  if (index < 0) return undefined
  const element = childrenOf(fragmentOf(doc))[index] as Y.XmlElement
  let offset = at - blocks[index]!.from - 1
  for (const child of childrenOf(element)) {
    if (child instanceof Y.XmlText && offset <= child.length) {
      return Y.encodeRelativePosition(Y.createRelativePositionFromTypeIndex(child, Math.max(0, offset), -1))
    }
    offset -= widthOf(child)
  }
  return Y.encodeRelativePosition(Y.createRelativePositionFromTypeIndex(element, element.length))
}
