import type { Node } from '@tiptap/pm/model'
import { Plugin, PluginKey, type EditorState, type Transaction } from '@tiptap/pm/state'
import { Decoration, DecorationSet } from '@tiptap/pm/view'
import type { Passage } from '../../project/project.svelte'
import { redecorate, type Block } from './changes'
import { lettersOf, proseBetween } from './footnotes'

export interface Query {
  text: string
  matchCase?: boolean
  wholeWords?: boolean
}

export interface Span {
  from: number
  to: number
}

/** Spellings that a person looking for one of them means as well. */
const variants = [`['‘’‚ʼ]`, `["“”„«»]`, '(?:[—–]|--)', String.raw`(?:…|\.\.\.)`, String.raw`\s+`]
const pieces = new RegExp(`${variants.map((variant) => `(${variant})`).join('|')}|[^]`, 'gu')
const wordCharacter = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{N}\p{M}]`

function literal(character: string): string {
  const forms = new Set([character, character.normalize('NFD')])
  return `(?:${[...forms].map((form) => form.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|')})`
}

export function patternOf({ text, matchCase, wholeWords }: Query): RegExp | undefined {
  if (!text) return undefined
  const source = [...text.normalize().matchAll(pieces)]
    .map(([piece, ...groups]) => variants[groups.findIndex(Boolean)] ?? literal(piece))
    .join('')
  const bounded = wholeWords ? `(?<!${wordCharacter})${source}(?!${wordCharacter})` : source
  return new RegExp(bounded, matchCase ? 'gu' : 'giu')
}

function matchesIn({ node, pos }: Block, pattern: RegExp | undefined): Span[] {
  if (!pattern) return []
  return [...lettersOf(node).matchAll(pattern)].map(({ index, 0: found }) => ({
    from: pos + 1 + index,
    to: pos + 1 + index + found.length,
  }))
}

interface Search {
  pattern?: RegExp
  marked: DecorationSet
}

const key = new PluginKey<Search>('matches')

export const searchFor = (tr: Transaction, query: Query): Transaction => tr.setMeta(key, query)

/** In reading order. */
export function matchesOf(state: EditorState): Span[] {
  return (key.getState(state)?.marked.find() ?? []).map(({ from, to }) => ({ from, to }))
}

/** Marks every match of the query last given to `searchFor`. */
export function matches(): Plugin {
  return new Plugin<Search>({
    key,
    state: {
      init: () => ({ marked: DecorationSet.empty }),
      apply(tr, search) {
        const query: Query | undefined = tr.getMeta(key)
        const pattern = query ? patternOf(query) : search.pattern
        if (!pattern) return { marked: DecorationSet.empty }
        const mark = (block: Block): Decoration[] =>
          matchesIn(block, pattern).map(({ from, to }) => Decoration.inline(from, to, { class: 'match' }))
        if (query) return { pattern, marked: redecorate(DecorationSet.empty, undefined, tr.doc, mark) }
        return tr.docChanged
          ? { pattern, marked: redecorate(search.marked, tr.before, tr.doc, mark) }
          : search
      },
    },
    props: {
      // The browser draws no selection while the focus is in the find field.
      decorations(state) {
        const { from, to } = state.selection
        const marked = key.getState(state)?.marked
        const selected = marked?.find(from, to).some((match) => match.from === from && match.to === to)
        return selected ? marked?.add(state.doc, [Decoration.inline(from, to, { class: 'current' })]) : marked
      },
    },
  })
}

/** How many letters two texts have in common from their starts. */
function agreement(a: string[], b: string[]): number {
  const differs = a.findIndex((letter, index) => letter !== b[index])
  return differs < 0 ? a.length : differs
}

const letters = (text: string): string[] => text.match(/[\p{L}\p{N}]/gu) ?? []

/**
 * A passage by its block, its words or both. Words are looked for in that block, or anywhere if it is gone. Of
 * several places, it takes the one whose surroundings agree longest with `around`.
 */
export function locate(doc: Node, { block, text, around }: Passage): Span | undefined {
  const blocks: Block[] = []
  doc.forEach((node, pos) => blocks.push({ node, pos }))
  const named = blocks.find(({ node }) => node.attrs.id === block)
  // An excerpt may be cut short with an ellipsis, or run over several paragraphs.
  const [line = ''] = text?.trim().split('\n') ?? []
  const pattern = patternOf({ text: line.replace(/^…|…$/g, '').trim().slice(0, 500).toWellFormed() })
  const found = (named ? [named] : blocks).flatMap((candidate) => matchesIn(candidate, pattern))
  if (found.length === 0) return named && { from: named.pos + 1, to: named.pos + named.node.nodeSize - 1 }
  if (!around) return found[0]

  const [before, after] = [letters(around.before).reverse(), letters(around.after)]
  const read = (from: number, to: number): string[] =>
    letters(proseBetween(doc, Math.max(0, from), Math.min(to, doc.content.size)))
  const fits = found.map(
    ({ from, to }) =>
      agreement(before, read(from - around.before.length, from).reverse()) +
      agreement(after, read(to, to + around.after.length)),
  )
  return found[fits.indexOf(fits.reduce((best, fit) => Math.max(best, fit)))]
}
