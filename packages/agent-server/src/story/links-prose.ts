import type { Citation } from '@inkwarden/protocol'
import type { BlockJson } from '@inkwarden/protocol/document'
import type { Range } from './search-words.js'

export interface Paragraph {
  id: string | undefined
  /** The release that holds it back, or `never`. */
  reveal: string | undefined
  text: string
  /** In order. A web link has no target. */
  links: (Range & { target: string | undefined })[]
}

/** What links, mentions and the continuity rules need of a note's text. It depends on no record. */
export interface Prose {
  paragraphs: Paragraph[]
  /** The ids that it links to, whether or not those notes exist. */
  targets: ReadonlySet<string>
  /** Their words are not in `paragraphs`. */
  hasFootnotes: boolean
}

/** By note id. A note without text may be absent. */
export type Texts = ReadonlyMap<string, Prose>

export function proseOf(blocks: readonly BlockJson[]): Prose {
  const targets = new Set<string>()
  const paragraphs = blocks.map(({ attrs, content = [] }): Paragraph => {
    const links: Paragraph['links'] = []
    let text = ''
    for (const part of content) {
      const start = text.length
      text += part.type === 'hardBreak' ? '\n' : (part.text ?? '')
      const target = part.marks?.find(({ type }) => type === 'noteLink')?.attrs?.note as string | undefined
      if (target) targets.add(target)
      else if (!part.marks?.some(({ type }) => type === 'link')) continue
      // A link that is partly in italics comes in several parts.
      const last = links.at(-1)
      if (last?.end === start && last.target === target) last.end = text.length
      else links.push({ start, end: text.length, target })
    }
    return { id: attrs?.id ?? undefined, reveal: attrs?.reveal ?? undefined, text, links }
  })
  const hasFootnotes = blocks.some(({ content }) => content?.some(({ type }) => type === 'footnote'))
  return { paragraphs, targets, hasFootnotes }
}

/** Characters kept on each side of a name in a long sentence. */
const reach = 160
const sentenceEnd =
  /(?<!\b(?:Mrs?|Ms|Dr|St|Mme|Mlle|Capt|Col|Rev|Prof|[A-HJ-Z]))[.!?…]["'”’»)]*\s+(?![\s\p{Ll}])|[。！？][”」』]*|\n/gu

/** The sentence around a stretch of a paragraph. */
export function sentenceAt(
  { id, text }: Pick<Paragraph, 'id' | 'text'>,
  name: Range,
): Omit<Citation, 'from' | 'to'> {
  const offset = Math.max(0, name.start - reach)
  const near = text.slice(offset, name.end + reach)
  const [start, end] = [name.start - offset, name.end - offset]
  const breaks = [...near.matchAll(sentenceEnd)].map((match) => match.index + match[0].length)
  const from = breaks.findLast((at) => at <= start)
  const to = breaks.find((at) => at >= end)
  let before = near.slice(from, start).trimStart()
  let after = near.slice(end, to).trimEnd()
  if (from === undefined && offset > 0) before = before.replace(/^\S{0,30} |^[\udc00-\udfff]?/, '…')
  if (to === undefined && offset + near.length < text.length)
    after = after.replace(/ \S{0,30}$|[\ud800-\udbff]?$/, '…')
  const sentence = (before + near.slice(start, end) + after).replaceAll('\n', ' ')
  return { block: id, sentence, start: before.length, end: before.length + end - start }
}
