import type * as Y from 'yjs'
import { spanOf } from '../../text/anchors.js'
import { readFlow } from '../../text/document.js'
import { blockSpans, runsOf, suggestionNames, type Attrs, type Flow, type Span } from '../../text/flow.js'
import type { Division } from '../manuscript.js'
import { xml, type Content, type Markup } from '../markup.js'
import { titleFrom } from '../sections.js'
import { threadEnd, threadStart, type Thread } from './write-comments.js'
import { bulletList, levels } from './write-layout.js'
import { changesOf, words, type Changes, type RunWriter } from './write-runs.js'

interface Paragraph {
  /** The elements of its properties that give its style. */
  look: Content
  /** The tracked change to that. */
  restyled?: Markup
  content: Content[]
  /** The changes to its start, and whether they take all of its text along. */
  start?: Changes & { whole: boolean }
}

const styled = (id: string): Markup => xml`<w:pStyle w:val="${id}"/>`
const plain = (style: string, text: string): Paragraph => ({
  look: styled(style),
  content: [xml`<w:r>${words(text)}</w:r>`],
})
const sceneBreak = (): Paragraph => plain('SceneBreak', '* * *')
const headingLook = (level: number): Markup => styled(`Heading${Math.min(Math.max(level, 1), levels.length)}`)

/** The paragraphs of a manuscript, note by note. */
export class BodyWriter {
  numberedLists = 0
  readonly #paragraphs: Paragraph[]
  #previous: unknown

  constructor(
    private readonly title: string,
    private readonly runs: RunWriter,
  ) {
    this.#paragraphs = [plain('Title', title)]
  }

  add({ note, level, headed, afterBreak }: Division, doc: Y.Doc, threads: readonly Thread[]): void {
    const flow = readFlow(doc)
    const marks = new Map<number, Content[]>()
    const mark = (at: number, content: Content): unknown =>
      marks.get(at)?.push(content) ?? marks.set(at, [content])
    const general = threads.filter((thread) => {
      const { anchor } = thread[0]!.comment
      const span = anchor && spanOf(doc, anchor)
      if (!span || span.from === span.to) return true
      mark(Math.max(1, span.from), threadStart(thread))
      mark(span.to, threadEnd(thread))
    })

    if (afterBreak) this.#paragraphs.push(sceneBreak())
    const first = this.#paragraphs.length
    const spans = blockSpans(flow)
    // An import keeps a heading that has a footnote or a tracked change as the first block of its chapter.
    const repeats = spans[0] && repeatsTitle(flow, spans[0], headed ? note.title : this.title)
    const isOwnHeading = headed && repeats && String(flow.formats[0]!.attrs.style).startsWith('heading')
    const isBookTitle =
      !headed &&
      repeats &&
      first === 1 &&
      marks.size === 0 &&
      runsOf(flow, 1, spans[0]!.to).every(({ format }) => Object.keys(format.attrs).length === 0)
    if (headed && !isOwnHeading) this.#paragraphs.push({ ...plain('', note.title), look: headingLook(level) })
    this.#previous = undefined
    const cuts = [...marks.keys()].sort((a, b) => b - a)
    for (const span of spans.slice(isBookTitle ? 1 : 0)) {
      const inside = cuts.splice(cuts.findLastIndex((at) => at > span.to) + 1).reverse()
      this.#addBlock(flow, span, new Map(inside.map((at) => [at, marks.get(at)])), level)
    }
    if (isOwnHeading) this.#paragraphs[first]!.look = headingLook(level)

    // A comment on the whole note, or on words that are gone, goes on its first paragraph.
    const opening = this.#paragraphs[first] ?? this.#paragraphs[first - 1]!
    opening.content = [general.map(threadStart), opening.content, general.map(threadEnd)]
  }

  /** `marks` holds what to write before some of the block's cells, or at its end, in order. */
  #addBlock(flow: Flow, { from, to }: Span, marks: ReadonlyMap<number, Content>, level: number): void {
    const { node, attrs } = flow.formats[from]!
    const changes = changesOf(attrs)
    if (
      node === 'paragraph' &&
      to === from + 1 &&
      marks.size === 0 &&
      !changes.insertion &&
      !changes.deletion
    )
      return
    const content: Content[] = []
    if (node === 'sceneBreak')
      content.push(this.runs.write({ text: '* * *', format: { attrs: { ...attrs, id: undefined } } }))
    let at = from + 1
    for (const cut of new Set([...marks.keys(), to])) {
      content.push(
        runsOf(flow, at, cut).map((run) => this.runs.write(run)),
        marks.get(cut),
      )
      at = Math.max(at, cut)
    }
    const whole = runsOf(flow, from + 1, to).every(({ format }) =>
      suggestionNames.every((name) => !changes[name] || changesOf(format.attrs)[name]),
    )
    const joins = attrs.insertion?.joins ?? attrs.deletion?.joins
    const was = attrs.insertion?.was
    const restyled =
      was &&
      xml`<w:pPrChange ${this.runs.stamp(attrs.insertion!)}><w:pPr>${this.#look(was, level)}</w:pPr></w:pPrChange>`
    const look = node === 'sceneBreak' ? styled('SceneBreak') : this.#look(attrs, level)
    this.#previous = attrs.style
    this.#paragraphs.push({ look, restyled, content, start: { ...changes, whole: whole && !joins } })
  }

  #look({ style, indent }: Attrs, level: number): Content {
    const depth = Math.min(Number(indent) || 0, levels.length - 1)
    const inList = this.#previous === 'bullet' || this.#previous === 'number'
    switch (style) {
      case 'heading1':
      case 'heading2':
      case 'heading3':
        return headingLook(level + Number(style.at(-1)))
      case 'bullet':
      case 'number': {
        if (style === 'number' && (!inList || this.numberedLists === 0)) this.numberedLists++
        const list = bulletList + (style === 'number' ? this.numberedLists : 0)
        return [
          styled('ListParagraph'),
          xml`<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`,
        ]
      }
      case 'quote':
        return [styled('Quote'), depth > 0 && xml`<w:ind w:left="${720 * (depth + 1)}"/>`]
      default:
        return styled(this.#previous === 'body' ? 'BodyText' : 'FirstParagraph')
    }
  }

  /**
   * Word tracks the end of a paragraph where a note tracks the start of a block. A whole block takes its own end,
   * unless the next needs that; a split or a join takes the end of the paragraph before.
   */
  finish(): Markup[] {
    const ends: (Changes | undefined)[] = []
    for (let at = this.#paragraphs.length - 1; at > 0; at--) {
      const { start } = this.#paragraphs[at]!
      if (start?.insertion ?? start?.deletion) ends[start.whole && !ends[at] ? at : at - 1] = start
    }
    return this.#paragraphs.map(({ look, restyled, content }, at) => {
      const { insertion, deletion } = ends[at] ?? {}
      const end =
        ends[at] &&
        xml`<w:rPr>${insertion && xml`<w:ins ${this.runs.stamp(insertion)}/>`}${deletion && xml`<w:del ${this.runs.stamp(deletion)}/>`}</w:rPr>`
      return xml`<w:p><w:pPr>${look}${end}${restyled}</w:pPr>${content}</w:p>`
    })
  }
}

function repeatsTitle(flow: Flow, { from, to }: Span, title: string): boolean {
  const runs = runsOf(flow, from + 1, to).filter(({ format }) => format.node !== 'footnote')
  const settled = runs.filter(({ format }) => !format.attrs.insertion)
  return (
    runs.length > 0 &&
    titleFrom((settled.length > 0 ? settled : runs).map(({ text }) => text).join('')) === title
  )
}
