import { importLimits, limits } from '@inkwarden/protocol'
import { isWebAddress, type BlockStyle, type InlineJson, type MarkJson } from '@inkwarden/protocol/document'
import { InkwardenError } from '@inkwarden/protocol/run'
import { same } from '../../text/flow.js'
import { headingStyle } from '../../text/markdown-read.js'
import { commentEdge } from '../comment-edges.js'
import { checkTextSize, tooLarge } from '../refusals.js'
import { oneLine } from '../sections.js'
import { childOf, valueOf, within, type Element, type Part } from './parts.js'
import type { Marker, Numbering } from './read-numbering.js'
import type { ParagraphFormat, Styles } from './read-styles.js'

/** The authors of the tracked changes on something. */
export interface Tracked {
  insertion?: string
  deletion?: string
}

export interface Piece extends Tracked {
  inline: InlineJson
}

export interface Paragraph extends Omit<ParagraphFormat, 'list' | 'inherited' | 'breaksPage'> {
  pieces: Piece[]
  list?: Marker & { depth: number }
  /** Word tracks the mark that ends a paragraph. */
  end: Tracked
  /** A tracked change to its style. */
  restyled?: { by: string; was: BlockLook }
  opensPage?: boolean
  /** It holds a horizontal line. */
  ruled?: boolean
  /** It is in a table or a text box, or holds a picture. */
  apart?: boolean
}

export type Feature = 'table' | 'picture' | 'textBox' | 'equation' | 'formatChange' | 'trackedNote'

/** What the parts of one document share. */
export interface Surroundings {
  name: string
  styles: Styles
  numbering: Numbering
  /** The text of a `footnote` or an `endnote`, and the edges of the comments inside it. */
  note(type: string, id: string | undefined): InlineJson[]
  commentKey(id: string | undefined): string
  count(feature: Feature): void
}

interface Context extends Tracked {
  href?: string
  marks?: MarkJson[]
  inContents?: boolean
  apart?: boolean
}

const characters: Record<string, string> = { tab: '\t', ptab: '\t', noBreakHyphen: '\u2011' }
const changes: Record<string, keyof Tracked> = {
  ins: 'insertion',
  moveTo: 'insertion',
  del: 'deletion',
  moveFrom: 'deletion',
}

export const authorOf = ({ attributes: { author = '' } }: Element): string =>
  oneLine(author.slice(0, limits.title)) || 'Unknown author'

function trackedIn(elements: readonly Element[] = []): Tracked {
  const tracked: Tracked = {}
  for (const element of elements)
    if (Object.hasOwn(changes, element.name)) tracked[changes[element.name]!] = authorOf(element)
  return tracked
}

export interface BlockLook {
  style: BlockStyle
  indent: number
}

export function lookOf({
  level,
  list,
  purpose,
}: Pick<Paragraph, 'level' | 'purpose'> & { list?: { isBullet: boolean; depth: number } }): BlockLook {
  if (level) return { style: headingStyle(level), indent: 0 }
  if (list) return { style: list.isBullet ? 'bullet' : 'number', indent: list.depth }
  return { style: purpose === 'quote' ? 'quote' : 'body', indent: 0 }
}

/** The paragraphs under an element, in reading order. An element that it does not know is searched for text. */
export function readBody(root: Element | undefined, part: Part, surroundings: Surroundings): Paragraph[] {
  const reader = new BodyReader(part, surroundings)
  if (root) reader.inside(root, {})
  return reader.paragraphs
}

class BodyReader {
  readonly paragraphs: Paragraph[] = []
  #open: { paragraph: Paragraph; inherited: Element[] } | undefined
  /** Found between paragraphs, and waiting for the next. */
  #loose: Piece[] = []
  /** The instructions of the fields that are open. A field may run over many paragraphs. */
  readonly #fields: string[] = []
  #characters = 0
  /** No text has come since the page began. */
  #freshPage = true

  constructor(
    private readonly part: Part,
    private readonly document: Surroundings,
  ) {}

  inside(parent: Element, context: Context): void {
    for (const child of parent.children) this.#read(child, context)
  }

  #read(element: Element, context: Context): void {
    const { name, attributes } = element
    const { document } = this
    switch (name) {
      case 'p':
        return this.#paragraph(element, context)
      case 'r': {
        const properties = childOf(element, 'rPr')
        if (childOf(properties, 'rPrChange')) document.count('formatChange')
        const marks = document.styles.marks(properties, this.#open?.inherited ?? [])
        return this.inside(element, { ...context, marks })
      }
      case 't':
      case 'delText':
        return this.#text(element.text, context)
      case 'tab':
      case 'ptab':
      case 'noBreakHyphen':
        return this.#text(characters[name]!, context)
      case 'sym':
        return this.#text(symbolOf(attributes.char), context)
      case 'br':
      case 'cr':
        if (attributes.type === 'page') this.#freshPage = true
        return this.#add({ type: 'hardBreak' }, context)
      case 'ins':
      case 'del':
      case 'moveTo':
      case 'moveFrom':
        return this.inside(element, { ...context, ...trackedIn([element]) })
      case 'footnoteReference':
      case 'endnoteReference':
        for (const inline of document.note(name.replace('Reference', ''), attributes.id))
          this.#add(inline, context)
        return
      case 'commentRangeStart':
      case 'commentRangeEnd':
      case 'commentReference':
        return this.#add(commentEdge(document.commentKey(attributes.id)), {})
      case 'hyperlink': {
        const address = this.part.address(attributes.id)
        const href = address && attributes.anchor ? `${address}#${attributes.anchor}` : address
        return this.inside(element, { ...context, href })
      }
      case 'fldSimple':
        return this.inside(element, { ...context, href: linkIn(attributes.instr) ?? context.href })
      case 'fldChar':
        if (attributes.fldCharType === 'begin') this.#fields.push('')
        if (attributes.fldCharType === 'end') this.#fields.pop()
        return
      case 'instrText':
      case 'delInstrText':
        if (this.#fields.length > 0) this.#fields.push((this.#fields.pop() + element.text).slice(0, 4_000))
        return
      case 'sdt': {
        const gallery = valueOf(childOf(childOf(element, 'sdtPr'), 'docPartObj'), 'docPartGallery')
        return this.inside(element, {
          ...context,
          inContents: context.inContents || gallery === 'Table of Contents',
        })
      }
      case 'tbl':
        document.count('table')
        return this.inside(element, { ...context, apart: true })
      case 'txbxContent':
        document.count('textBox')
        return this.inside(element, { ...context, apart: true })
      case 'drawing':
      case 'pict':
      case 'object':
        return this.#drawing(element, context)
      case 'AlternateContent': {
        // Each choice, and the fallback, holds the same content.
        const [chosen] = element.children.filter((child) => within(child, 't').length > 0)
        const content = chosen ?? element.children[0]
        return content && this.inside(content, context)
      }
      case 'ruby':
        for (const base of within(element, 'rubyBase')) this.inside(base, context)
        return this.#text(
          `（${within(childOf(element, 'rt'), 't')
            .map(({ text }) => text)
            .join('')}）`,
          context,
        )
      case 'oMath':
        document.count('equation')
        return this.inside(element, context)
      case 'altChunk':
      case 'subDoc':
        throw new InkwardenError(
          'bad_file',
          `${document.name} holds other documents, which cannot be read.`,
          {
            remedy: 'Open it in Word, copy all of it into a new document, and import that.',
          },
        )
      default:
        // Properties hold no text, but do hold tab stops and earlier formatting.
        if (!name.endsWith('Pr')) this.inside(element, context)
    }
  }

  /** A text box's paragraphs follow the one that it is anchored in. */
  #paragraph(element: Element, context: Context): void {
    const { styles, numbering, name } = this.document
    const properties = childOf(element, 'pPr')
    const { list, inherited, breaksPage, ...format } = styles.paragraph(properties)
    const marker = list && numbering.next(list)
    const paragraph: Paragraph = {
      ...format,
      pieces: this.#loose.splice(0),
      list: marker && { ...marker, depth: list.depth },
      end: trackedIn(childOf(properties, 'rPr')?.children),
      ruled:
        /horizontal/i.test(valueOf(properties, 'pStyle') ?? '') ||
        !['nil', 'none', undefined].includes(valueOf(childOf(properties, 'pBdr'), 'bottom')),
      apart: context.apart,
    }
    if (context.inContents) paragraph.purpose = 'contents'
    const change = childOf(properties, 'pPrChange')
    if (change) this.#restyle(paragraph, change)
    if (this.paragraphs.push(paragraph) > importLimits.lines)
      throw tooLarge(`${name} has over ${importLimits.lines} paragraphs.`)
    if (breaksPage) this.#freshPage = true
    const outer = this.#open
    this.#open = { paragraph, inherited }
    this.inside(element, { ...context, marks: [] })
    this.#open = outer
    if (childOf(properties, 'sectPr')) this.#freshPage = true
  }

  #restyle(paragraph: Paragraph, change: Element): void {
    const { styles, numbering } = this.document
    const { list, ...format } = styles.paragraph(childOf(change, 'pPr'))
    const was = lookOf({ ...format, list: list && { ...list, isBullet: numbering.isBullet(list) } })
    if (same(was, lookOf(paragraph))) this.document.count('formatChange')
    else paragraph.restyled = { by: authorOf(change), was }
  }

  #drawing(element: Element, context: Context): void {
    const paragraph = this.#open?.paragraph
    // LibreOffice saves a horizontal line as a shape that is long and thin.
    const { cx, cy } = within(element, 'extent')[0]?.attributes ?? {}
    const isRule =
      Number(cx) > 50 * Number(cy) || within(element, 'rect').some(({ attributes }) => attributes.hr)
    const holdsPicture = within(element, 'blip').length + within(element, 'imagedata').length > 0
    if (!isRule && (holdsPicture || within(element, 'txbxContent').length === 0))
      this.document.count('picture')
    if (paragraph) paragraph[isRule ? 'ruled' : 'apart'] = true
    this.inside(element, context)
  }

  #text(written: string, context: Context): void {
    const text = written
      .replace(/[\r\n\x85\u2028\u2029]/g, ' ')
      .replace(/[^\P{Cc}\t]|[\xad\ufeff\ufffc]/gu, '')
    if (!text) return
    checkTextSize(this.document.name, (this.#characters += text.length))
    const fields = this.#fields.slice(-10)
    const href = context.href ?? fields.map(linkIn).findLast(Boolean)
    const own = context.marks ?? []
    const marks: MarkJson[] = isWebAddress(href)
      ? [{ type: 'link', attrs: { href } }, ...own.filter(({ type }) => type !== 'underline')]
      : own
    const paragraph = this.#open?.paragraph
    if (paragraph && text.trim()) {
      paragraph.opensPage ??= this.#freshPage
      this.#freshPage = false
    }
    // A contents list that was never closed must not swallow the book's headings.
    if (paragraph && !paragraph.level && fields.some((field) => /^\s*TOC\b/.test(field)))
      paragraph.purpose = 'contents'
    this.#add({ type: 'text', text, ...(marks.length > 0 && { marks }) }, context)
  }

  #add(inline: InlineJson, { insertion, deletion }: Context): void {
    ;(this.#open?.paragraph.pieces ?? this.#loose).push({ inline, insertion, deletion })
  }
}

function linkIn(instruction = ''): string | undefined {
  const [, quoted, bare] = /^\s*HYPERLINK\s+(?:"([^"]+)"|(\S+))/.exec(instruction) ?? []
  return quoted ?? bare
}

/** A symbol font's own code says nothing without that font. In a manuscript it is an ornament. */
function symbolOf(code = ''): string {
  const point = parseInt(code, 16)
  return point >= 0x20 && point < 0xd800 ? String.fromCodePoint(point) : '❦'
}
