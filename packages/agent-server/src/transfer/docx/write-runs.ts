import type { Suggestion } from '@inkwarden/protocol/document'
import { flowOfBlocks, runsOf, type Attrs, type Run } from '../../text/flow.js'
import { footnoteContent } from '../manuscript.js'
import { uriOf, xml, type Content, type Markup } from '../markup.js'

export interface Changes {
  insertion?: Suggestion
  deletion?: Suggestion
}

/** The changes to track. Text that only inherited an insertion mark was typed, and a restyled block is not new. */
export const changesOf = ({ authored, insertion, deletion }: Attrs): Changes => ({
  insertion: authored && !insertion?.was ? insertion : undefined,
  deletion,
})

const formatting = {
  bold: xml`<w:b/><w:bCs/>`,
  italic: xml`<w:i/><w:iCs/>`,
  strike: xml`<w:strike/>`,
  highlight: xml`<w:highlight w:val="yellow"/>`,
  underline: xml`<w:u w:val="single"/>`,
}

/** Writes runs of text, and collects the footnotes and the web addresses that they refer to. */
export class RunWriter {
  readonly footnotes: Markup[] = []
  /** The id of each address, in the document and in its footnotes. */
  readonly links = { document: new Map<string, string>(), footnotes: new Map<string, string>() }
  #lastId: number

  /** Tracked changes and comments share one series of ids. */
  constructor(idsTaken: number) {
    this.#lastId = idsTaken
  }

  /** The attributes of a tracked change. */
  stamp({ by }: Suggestion): Markup {
    return xml`w:id="${++this.#lastId}" w:author="${by}"`
  }

  write({ text, format: { node, attrs } }: Run, links = this.links.document): Markup {
    const { insertion, deletion } = changesOf(attrs)
    const address = node ? undefined : uriOf((attrs.link as { href?: unknown } | undefined)?.href)
    const style = node === 'footnote' ? 'FootnoteReference' : address && 'Hyperlink'
    const marks = Object.entries(formatting).flatMap(([name, markup]) => (attrs[name] ? markup : []))
    const properties =
      (!!style || marks.length > 0) &&
      xml`<w:rPr>${style && xml`<w:rStyle w:val="${style}"/>`}${marks}</w:rPr>`
    const content =
      node === 'footnote'
        ? this.#footnote(attrs.text)
        : node
          ? xml`<w:br/>`
          : words(text, deletion ? 'delText' : 't')

    let run = xml`<w:r>${properties}${content}</w:r>`
    if (deletion) run = xml`<w:del ${this.stamp(deletion)}>${run}</w:del>`
    if (insertion) run = xml`<w:ins ${this.stamp(insertion)}>${run}</w:ins>`
    if (!address) return run
    if (!links.has(address)) links.set(address, `link${links.size}`)
    return xml`<w:hyperlink r:id="${links.get(address)}">${run}</w:hyperlink>`
  }

  #footnote(markdown: unknown): Markup {
    const id = this.footnotes.length + 1
    const runs = runsOf(flowOfBlocks([{ type: 'paragraph', content: footnoteContent(markdown) }]), 1)
    this.footnotes.push(xml`<w:footnote w:id="${id}"><w:p>
      <w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>
      <w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteRef/></w:r>
      <w:r>${words(' ')}</w:r>
      ${runs.map((run) => this.write(run, this.links.footnotes))}
    </w:p></w:footnote>`)
    return xml`<w:footnoteReference w:id="${id}"/>`
  }
}

export function words(text: string, element: 't' | 'delText' = 't'): Content {
  return text.split(/([\t\n])/).map((part) => {
    if (part === '\t' || part === '\n') return part === '\t' ? xml`<w:tab/>` : xml`<w:br/>`
    return part && xml`<w:${element} xml:space="preserve">${part}</w:${element}>`
  })
}
