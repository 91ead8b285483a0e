import type { BlockJson, BlockStyle, InlineJson } from '@inkwarden/protocol/document'
import type Token from 'markdown-it/lib/token.mjs'
import { endsSentence } from './markdown-lines.js'
import { readInline } from './markdown-read-inline.js'
import { syntax, type Environment } from './markdown-syntax.js'

export interface ReadOptions {
  /** The id of the note that `[[title]]` names, if there is one. */
  resolveLink?: (title: string) => string | undefined
}

export interface SourceBlock {
  block: BlockJson
  /** The text that it was read from. */
  source: string
  /** 1 to 6 for a heading; the schema itself has three. */
  level?: number
}

export function paragraphOf(content: InlineJson[], style: BlockStyle = 'body', indent = 0): BlockJson {
  return { type: 'paragraph', attrs: { style, indent }, content }
}

export function headingStyle(level: number): BlockStyle {
  return level <= 1 ? 'heading1' : level === 2 ? 'heading2' : 'heading3'
}

export function withLineBreaks(text: string): InlineJson[] {
  return text
    .split('\n')
    .flatMap((line): InlineJson[] => [{ type: 'hardBreak' }, { type: 'text', text: line }])
    .slice(1)
    .filter((inline) => inline.text !== '')
}

/** Blocks without ids. No word of `text` is lost: what the schema cannot hold is kept as it was written. */
export function fromMarkdown(text: string, options: ReadOptions = {}): BlockJson[] {
  return readMarkdown(text, options).map(({ block }) => block)
}

export function readMarkdown(text: string, { resolveLink }: ReadOptions = {}): SourceBlock[] {
  const environment: Environment = { resolveLink }
  const { body, definitions } = takeFootnotes(syntax.parse(text, environment))
  const reader = new BlockReader((ref) => {
    const { id, label } = ref.meta as { id: number; label?: string }
    return (label === undefined ? environment.footnotes?.list?.[id]?.content : definitions.get(label)) ?? ''
  })
  body.forEach((_, index) => reader.read(body, index))
  return reader.blocks
}

/** The tokens from an opening one up to its partner. */
function within(tokens: readonly Token[], index: number): Token[] {
  let end = index + 1
  while (end < tokens.length && tokens[end]!.level > tokens[index]!.level) end++
  return tokens.slice(index + 1, end)
}

/** Takes out the footnote definitions that the text refers to. Any other stays where it is, as a paragraph. */
function takeFootnotes(tokens: Token[]): { body: Token[]; definitions: Map<string, string> } {
  const labelOf = (token: Token): string | undefined => (token.meta as { label?: string } | null)?.label
  const wanted = new Set<string | undefined>()
  let depth = 0
  for (const token of tokens) {
    if (token.type.startsWith('footnote_reference')) depth += token.nesting
    if (depth === 0) token.children?.forEach((child) => wanted.add(labelOf(child)))
  }

  const body: Token[] = []
  const definitions = new Map<string, string>()
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index]!
    const label = token.type === 'footnote_reference_open' ? labelOf(token) : undefined
    if (label === undefined || !wanted.has(label) || definitions.has(label)) {
      body.push(token)
      continue
    }
    const inner = within(tokens, index)
    const words = inner.flatMap((each) => each.content.split('\n')).filter(Boolean)
    definitions.set(label, words.join(' '))
    index += inner.length + 1
  }
  return { body, definitions }
}

/** Many languages open speech with a dash, and keyboards offer a hyphen. */
export const soundsSpoken = (text: string): boolean => /[?!…]|\.\.\.|, [-–—] |\p{L}-(?:il|elle)\b/u.test(text)

function isDialogue(list: Token, inner: readonly Token[]): boolean {
  const lines = inner.filter((token) => token.type === 'inline').map((token) => token.content)
  const flat = inner.every((token) => !token.type.endsWith('list_open'))
  return (
    list.markup === '-' && list.level === 0 && flat && lines.every(endsSentence) && lines.some(soundsSpoken)
  )
}

interface List {
  style: 'bullet' | 'number'
  items: number
  dialogue: boolean
}

/** Flattens nested tokens into styled paragraphs. */
class BlockReader {
  readonly blocks: SourceBlock[] = []
  readonly #lists: List[] = []
  #quotes = 0
  /** The style of the next paragraph, when it opens a list item. */
  #item: List['style'] | undefined
  /** A marker that turned out to be text, waiting for the paragraph that it opens. */
  #prefix = ''

  constructor(private readonly footnoteText: (ref: Token) => string) {}

  read(tokens: readonly Token[], index: number): void {
    const token = tokens[index]!
    switch (token.type) {
      case 'blockquote_open':
      case 'blockquote_close':
        this.#quotes += token.nesting
        break
      case 'bullet_list_open':
        this.#lists.push({ style: 'bullet', items: 0, dialogue: isDialogue(token, within(tokens, index)) })
        break
      case 'ordered_list_open':
        this.#lists.push({ style: 'number', items: 0, dialogue: false })
        break
      case 'bullet_list_close':
      case 'ordered_list_close':
        this.#lists.pop()
        break
      case 'list_item_open':
        this.#openItem(token, tokens[index + 1]?.type === 'list_item_close')
        break
      case 'footnote_reference_open':
        this.#prefix += `[^${(token.meta as { label: string }).label}]: `
        break
      case 'list_item_close':
      case 'footnote_reference_close':
        if (this.#prefix) this.#add([], this.#prefix.trim())
        this.#item = undefined
        break
      case 'hr':
        this.#addBreak()
        break
      case 'fence':
        this.#addFence(token)
        break
      case 'inline':
        this.#addInline(token, tokens[index - 1]!)
    }
  }

  /** A number that counting would not give back ("1889. That year…") is part of the text. */
  #openItem(token: Token, empty: boolean): void {
    const list = this.#lists.at(-1)!
    const counted = list.style === 'bullet' || token.info === '1' || token.info === String(list.items + 1)
    if (empty || list.dialogue || !counted) this.#prefix += `${token.info}${token.markup} `
    else {
      this.#item = list.style
      list.items++
    }
  }

  #addInline(token: Token, opener: Token): void {
    const level = opener.type === 'heading_open' ? Number(opener.tag.slice(1)) : undefined
    // In a typescript, a lone `#` marks a scene break.
    if (level && !token.content) return this.#addBreak()
    for (const content of readInline(token.children ?? [], this.footnoteText)) {
      this.#add(content, token.content, level)
    }
  }

  #addFence({ info, content }: Token): void {
    const isLanguage = /^[a-z\d+#-]*$/.test(info.trim())
    for (const part of (isLanguage ? content : `${info}\n${content}`).split(/\n[ \t]*\n/)) {
      if (part.trim()) this.#add(withLineBreaks(part.trim()), part)
    }
  }

  #addBreak(): void {
    this.blocks.push({ block: { type: 'sceneBreak' }, source: '' })
  }

  #add(content: InlineJson[], source: string, level?: number): void {
    if (this.#prefix) {
      const [first] = content
      if (first?.type === 'text' && !first.marks) first.text = this.#prefix + first.text
      else content.unshift({ type: 'text', text: first ? this.#prefix : this.#prefix.trim() })
    }
    let block = paragraphOf(content)
    if (level) block = paragraphOf(content, headingStyle(level))
    else if (this.#item) block = paragraphOf(content, this.#item, this.#lists.length - 1)
    else if (this.#quotes > 0) block = paragraphOf(content, 'quote', this.#quotes - 1)
    this.blocks.push({ block, source, level })
    this.#item = undefined
    this.#prefix = ''
  }
}
