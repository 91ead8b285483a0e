import type { BlockJson, InlineJson } from '@inkwarden/protocol/document'
import { soundsSpoken } from './markdown-read.js'
import { writeLine, type WriteOptions } from './markdown-write-inline.js'

/** A block to write, or a line of ready Markdown. `level` overrides a heading's own. */
export type Writable = { block: BlockJson; level?: number } | string

/**
 * Reads back as the same blocks, but for what Markdown cannot say: empty paragraphs, spaces and breaks at the
 * ends of a line, marks on those, and the indent of a body paragraph. Tracking marks are ignored.
 */
export function toMarkdown(blocks: readonly BlockJson[], options: WriteOptions = {}): string {
  return writeMarkdown(
    blocks.map((block) => ({ block })),
    options,
  )
}

export function writeMarkdown(parts: readonly Writable[], options: WriteOptions): string {
  const footnotes: string[] = []
  const footnote = (text: string): string => {
    const oneLine = text.replace(/\s+/g, ' ').trim()
    return options.forModel ? `^[${oneLine}]` : `[^${footnotes.push(escapeBlockStart(oneLine))}]`
  }
  const linesOf = (block: BlockJson): string[] => {
    const lines = splitLines(block.content ?? []).map((line) => writeLine(line, options, footnote))
    const kept = lines.slice(Math.max(0, lines.findIndex(Boolean)), lines.findLastIndex(Boolean) + 1)
    return options.forModel ? kept : kept.map(escapeBlockStart)
  }

  const written = parts.map((part) =>
    typeof part === 'string' ? part : { ...part, lines: linesOf(part.block) },
  )
  // Hyphens before questions and exclamations would read back as dialogue.
  const spoken = written.some(
    (part) =>
      typeof part !== 'string' && part.block.attrs?.style === 'bullet' && part.lines.some(soundsSpoken),
  )
  const page = new Page(spoken ? '*' : '-', options.forModel ? '\n' : '\\\n')
  for (const part of written) {
    if (typeof part === 'string') page.add(part)
    else page.addBlock(part.block, part.lines, part.level)
  }
  footnotes.forEach((text, index) => page.add(`[^${index + 1}]: ${text}`))
  return page.text
}

function splitLines(content: readonly InlineJson[]): InlineJson[][] {
  const lines: InlineJson[][] = [[]]
  for (const inline of content) {
    if (inline.type === 'hardBreak') lines.push([])
    else if (inline.type === 'footnote') lines.at(-1)!.push(inline)
    else {
      const [first, ...rest] = (inline.text ?? '').split(/\r\n?|\n/).map((text) => ({ ...inline, text }))
      lines.at(-1)!.push(first!)
      for (const each of rest) lines.push([each])
    }
  }
  return lines
}

function escapeBlockStart(line: string): string {
  return line
    .replace(/^(?:>|#(?=#*(?:\s|$))|[-+](?=[-\s]|$))/, '\\$&')
    .replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2')
}

/** Nests the flat blocks again as it lays them out. */
class Page {
  text = ''
  /** The latest item at each depth of the list being written. */
  #items: { style: string; number: number; margin: string }[] = []
  #quoteDepth = 0

  constructor(
    private readonly bullet: string,
    private readonly lineBreak: string,
  ) {}

  add(text: string, gap = '\n\n'): void {
    this.text += this.text ? gap + text : text
    this.#items = []
    this.#quoteDepth = 0
  }

  addBlock(block: BlockJson, lines: readonly string[], level?: number): void {
    const { style = 'body', indent = 0 } = block.attrs ?? {}
    const depth = Math.min(Math.max(0, Math.trunc(indent) || 0), 20)
    if (block.type === 'sceneBreak') this.add('* * *')
    else if (lines.length === 0) return
    else if (style === 'body') this.add(lines.join(this.lineBreak))
    else if (style === 'quote') this.#addQuote(lines, depth + 1)
    else if (style === 'bullet' || style === 'number') this.#addItem(lines, style, depth)
    else {
      const words = lines.filter(Boolean).join(' ')
      this.add(
        `${'#'.repeat(level ?? Number(style.at(-1)))} ${words.replace(/(?<=\s)(?:#+|\{#[^{}]*\})$/, '\\$&')}`,
      )
    }
  }

  #addQuote(lines: readonly string[], depth: number): void {
    const margin = '> '.repeat(depth)
    const between = '> '.repeat(Math.min(depth, this.#quoteDepth)).trimEnd()
    this.add(margin + lines.join(this.lineBreak + margin), `\n${between}\n`)
    this.#quoteDepth = depth
  }

  #addItem(lines: readonly string[], style: string, indent: number): void {
    const items = this.#items
    const depth = Math.min(indent, items.length)
    const number = items[depth]?.style === style ? items[depth].number + 1 : 1
    const marker = `${items[depth - 1]?.margin ?? ''}${style === 'bullet' ? this.bullet : `${number}.`} `
    const margin = ' '.repeat(marker.length)
    this.add(marker + lines.join(this.lineBreak + margin), items.length > 0 ? '\n' : '\n\n')
    this.#items = [...items.slice(0, depth), { style, number, margin }]
  }
}
