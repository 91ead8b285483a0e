import { anchors, byKey, fillGaps, type Key, type Matcher, type Pair } from './align.js'
import { blockSpans, isOpener, type Flow, type Format, type Span } from './flow.js'
import { hasWord, tokenSpans } from './words.js'

/*
 * Which words of one text are kept in another. Phrases that occur once on each side say which blocks correspond,
 * also across a split or a join. The remaining blocks pair up by likeness, and within a pair the words are
 * matched before the spaces and punctuation between them.
 */

export interface Token extends Span {
  /** Tokens with the same key count as unchanged. */
  key: string
  kind: 'word' | 'opener' | 'other'
}

export type KeyOf = (text: string, from: number, to: number) => string
export const exactKey: KeyOf = (text, from, to) => text.slice(from, to)

/** Tells a node from the character that stands for it, and one footnote from another. */
const nodeKey = ({ node, attrs }: Format): string => (node ? `${node}(${attrs.text ?? ''})` : '')

export function tokensOf(flow: Flow, { from, to }: Span, keyOf: KeyOf): Token[] {
  return tokenSpans(flow.text.slice(from, to)).map((span) => {
    const start = from + span.from
    const format = flow.formats[start]!
    const key = keyOf(flow.text, start, from + span.to)
    return {
      from: start,
      to: from + span.to,
      key: key + nodeKey(format),
      kind: isOpener(format) ? 'opener' : hasWord(key) ? 'word' : 'other',
    }
  })
}

const matchInline: Matcher<Token> = byKey(
  (token) => (token.kind === 'word' ? token.key : undefined),
  byKey(
    (token) => (token.kind === 'other' && token.key !== ' ' ? token.key : undefined),
    byKey((token) => (token.kind === 'other' ? token.key : undefined)),
  ),
)

const matchBlock: Matcher<Token> = (a, b) =>
  a[0]!.key === b[0]!.key ? fillGaps(a, b, [[0, 0]], matchInline) : []

/** What comes before the first opener, then each block. */
function divide(tokens: Token[]): [Token[], ...Token[][]] {
  const parts: [Token[], ...Token[][]] = [[]]
  for (const token of tokens) {
    if (token.kind === 'opener') parts.push([token])
    else parts.at(-1)!.push(token)
  }
  return parts
}

const lookahead = 8

/** Gives each block of the shorter list the likest of the blocks that can be spared for it. */
function pairBlocks(a: Token[][], b: Token[][]): Pair<Token[]>[] {
  if (a.length > b.length) return pairBlocks(b, a).map(([right, left]) => [left, right])
  let next = 0
  return a.map((block, index) => {
    const candidates = b.slice(next, Math.min(next + lookahead, b.length - a.length + index + 1))
    if (candidates.length > 1) {
      const keys = new Set(block.filter((token) => token.kind !== 'other').map((token) => token.key))
      const likeness = candidates.map(
        (other) => other.filter((token) => keys.has(token.key)).length / (other.length + block.length),
      )
      next += likeness.indexOf(Math.max(...likeness))
    }
    return [block, b[next++]!]
  })
}

/** `runsOn`: both sides continue with the same text, so their last blocks correspond. */
function matchBlocks(a: Token[], b: Token[], runsOn: boolean): Pair<Token>[] {
  const [headA, ...blocksA] = divide(a)
  const [headB, ...blocksB] = divide(b)
  if (runsOn && (blocksA.length === 0 || blocksB.length === 0)) return matchInline(a, b)
  const last = runsOn ? matchBlock(blocksA.pop()!, blocksB.pop()!) : []
  const middle = pairBlocks(blocksA, blocksB).flatMap((pair) => matchBlock(...pair))
  return [...matchInline(headA, headB), ...middle, ...last]
}

/** The words of phrases that occur once on each side. A longer text needs longer phrases to rule out chance. */
function sharedPhrases(a: Token[], b: Token[]): Pair[] {
  const indexes = [a, b].map((tokens) =>
    tokens.flatMap((token, index) => (token.kind === 'other' ? [] : index)),
  )
  const [left, right] = indexes as Pair<number[]>
  const size = Math.max(left.length, right.length)
  const length = size < 12 ? 1 : size < 200 ? 3 : 5
  const phrases = (tokens: Token[], words: number[]): Key[] =>
    words.map((_, start) => {
      let phrase = ''
      for (let at = start; at < start + length; at++) {
        const token = tokens[words[at] ?? -1]
        if (token?.kind !== 'word') return undefined
        phrase += `${token.key} `
      }
      return phrase
    })
  const pairs: Pair[] = []
  for (const [startA, startB] of anchors(phrases(a, left), phrases(b, right))) {
    for (let step = 0; step < length; step++) {
      const pair: Pair = [left[startA + step]!, right[startB + step]!]
      const last = pairs.at(-1)
      if (!last || (pair[0] > last[0] && pair[1] > last[1])) pairs.push(pair)
    }
  }
  return pairs
}

/** The tokens that are kept. `runsOn`: the text goes on in the same block after both lists. */
export function matchTokens(a: Token[], b: Token[], runsOn: boolean): Pair<Token>[] {
  const severalBlocks = (tokens: Token[]): boolean =>
    tokens.some((token, at) => at > 0 && token.kind === 'opener')
  if (!severalBlocks(a) && !severalBlocks(b)) return matchBlocks(a, b, runsOn)
  return fillGaps(
    a,
    b,
    sharedPhrases(a, b),
    (a, b) => matchBlocks(a, b, true),
    (a, b) => matchBlocks(a, b, runsOn),
  )
}

/** What is kept between two whole notes: blocks with the same text, and words in the others. */
export function matchFlows(old: Flow, next: Flow, keyOf: KeyOf): Pair<Span>[] {
  const keyed = (flow: Flow): (Span & { key: string })[] =>
    blockSpans(flow).map(({ from, to }) => {
      const named = (found: string, offset: number): string => found + nodeKey(flow.formats[from + offset]!)
      return { from, to, key: flow.text.slice(from, to).replace(/[\n\f\v\ufffc]/g, named) }
    })
  const tokens = (flow: Flow, blocks: Span[]): Token[] =>
    tokensOf(flow, { from: blocks[0]!.from, to: blocks.at(-1)!.to }, keyOf)
  const match = byKey<Span & { key: string }>(
    (block) => block.key,
    (a, b) => matchTokens(tokens(old, a), tokens(next, b), false),
  )
  return match(keyed(old), keyed(next))
}
