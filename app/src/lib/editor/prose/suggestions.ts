import type { DiffPart } from '@inkwarden/protocol'
import type { BlockSuggestion, Suggestion } from '@inkwarden/protocol/document'
import type { Node } from '@tiptap/pm/model'
import type { Block } from './changes'
import { isFootnote, proseBetween } from './footnotes'
import { nodesOf } from './survey'

const contextCharacters = 40

export interface PendingSuggestion extends Suggestion {
  /** Each stretch of the document that it covers, in order. */
  spans: Span[]
}

interface Span {
  from: number
  to: number
  part: DiffPart
}

const kinds = [
  ['deletion', 'removed'],
  ['insertion', 'added'],
] as const

const styleNames: Record<string, string> = {
  body: 'body text',
  heading1: 'heading',
  heading2: 'subheading',
  heading3: 'minor heading',
  quote: 'quote',
  bullet: 'bulleted item',
  number: 'numbered item',
}

function describe(node: Node, { was, joins }: BlockSuggestion): string {
  if (node.isText) return node.text ?? ''
  if (was) return `[${styleNames[node.attrs.style]}] `
  if (isFootnote(node)) return `[${node.textContent}]`
  if (node.type.name === 'sceneBreak') return '* * *\n'
  if (node.type.name === 'hardBreak') return '↵'
  return joins || node.content.size === 0 ? '¶' : ''
}

/** The suggestions in these blocks, in reading order. */
export function findSuggestions(blocks: readonly Block[]): PendingSuggestion[] {
  const found = new Map<string, PendingSuggestion>()
  for (const { node, pos: from } of nodesOf(blocks)) {
    for (const [name, kind] of kinds) {
      const mark = node.isText ? node.marks.find(({ type }) => type.name === name) : undefined
      const suggestion = (mark?.attrs ?? node.attrs[name]) as BlockSuggestion | null | undefined
      if (!suggestion) continue
      const { id, by } = suggestion
      const pending = found.get(id) ?? { id, by, spans: [] }
      found.set(id, pending)
      // A paragraph's own suggestion is about its start. Its text is marked separately.
      const to = from + (node.isTextblock ? 1 : node.nodeSize)
      pending.spans.push({ from, to, part: { kind, text: describe(node, suggestion) } })
    }
  }
  return [...found.values()]
}

/** The suggestion that touches a position. One inside a suggested paragraph comes before the paragraph's own. */
export function suggestionAt(
  suggestions: PendingSuggestion[],
  doc: Node,
  pos: number,
): PendingSuggestion | undefined {
  const touching = (at: number) =>
    suggestions.find(({ spans }) => spans.some(({ from, to }) => from <= at && at <= to))
  return touching(pos) ?? touching(doc.resolve(pos).start() || pos)
}

/** What a suggestion changes, with a few words on either side. */
export function previewOf({ spans }: PendingSuggestion, doc: Node): DiffPart[] {
  const parts: DiffPart[] = []
  const add = ({ kind, text }: DiffPart) => {
    const last = parts.at(-1)
    if (last?.kind === kind) last.text += text
    else if (text) parts.push({ kind, text })
  }
  const same = (text: string) => add({ kind: 'same', text })
  const blockAround = (pos: number) => {
    const $pos = doc.resolve(pos)
    return $pos.depth > 0 ? { start: $pos.start(), end: $pos.end() } : { start: pos, end: pos }
  }

  let reached: number | undefined
  for (const { from, to, part } of spans) {
    if (reached === undefined) same(tail(proseBetween(doc, blockAround(from).start, from)))
    else if (from > reached) {
      const between = proseBetween(doc, reached, from, '\n')
      same(between.length > 3 * contextCharacters ? `${head(between)} ${tail(between)}` : between)
      if (blockAround(reached).end < from && !between.endsWith('\n')) same('\n')
    }
    if (reached === undefined || from >= reached) add(part)
    reached = Math.max(to, reached ?? 0)
  }
  if (reached !== undefined) same(head(proseBetween(doc, reached, blockAround(reached).end)))
  return parts
}

function head(text: string): string {
  const characters = [...text]
  if (characters.length <= contextCharacters) return text
  return `${characters
    .slice(0, contextCharacters)
    .join('')
    .replace(/(?<=\S)\s+\S*$/, '')}…`
}

function tail(text: string): string {
  const characters = [...text]
  if (characters.length <= contextCharacters) return text
  return `…${characters
    .slice(-contextCharacters)
    .join('')
    .replace(/^\S*\s+(?=\S)/, '')}`
}
