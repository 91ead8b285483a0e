import type { BlockJson, InlineJson } from '@inkwarden/protocol/document'
import { footnoteContent } from './manuscript.js'
import { Markup, uriOf, xml, type Content } from './markup.js'

const elements = { bold: 'strong', italic: 'em', underline: 'u', strike: 's', highlight: 'mark' } as const

/** The XHTML of one file of an EPUB. Its footnotes are numbered from one, and follow its text. */
export class Page {
  readonly #body: Content[] = []
  readonly #footnotes: Markup[] = []
  /** The lists and quotations that are open, outermost first. */
  readonly #open: string[] = []

  /** `content` is a title, or a block's. */
  heading(level: number, content: string | readonly InlineJson[]): void {
    const tag = `h${Math.min(Math.max(level, 1), 6)}`
    this.#add(xml`<${tag}>${typeof content === 'string' ? content : this.#inlines(content)}</${tag}>`)
  }

  /** `level` is that of the heading that the block is under. */
  block({ type, attrs: { style = 'body', indent = 0 } = {}, content = [] }: BlockJson, level: number): void {
    if (type === 'sceneBreak') return this.#add(xml`<hr/>`)
    if (!content.some((inline) => inline.type === 'footnote' || inline.text?.trim())) return
    if (style.startsWith('heading')) return this.heading(level + Number(style.at(-1)), content)
    const inlines = this.#inlines(content)
    if (style === 'body') return this.#add(xml`<p dir="auto">${inlines}</p>`)

    const tag = style === 'quote' ? 'blockquote' : style === 'bullet' ? 'ul' : 'ol'
    const sameFamily = (this.#open[0] === 'blockquote') === (tag === 'blockquote')
    const depth = sameFamily ? Math.min(indent, this.#open.length) : 0
    const continues = this.#open[depth] === tag
    this.#closeTo(continues ? depth + 1 : depth)
    if (!continues) this.#open.push(tag)
    const opening = !continues && xml`<${tag} dir="auto">`
    if (tag === 'blockquote') this.#body.push(opening, xml`<p>${inlines}</p>`)
    else this.#body.push(opening || xml`</li>`, xml`<li>${inlines}`)
  }

  finish(): Content {
    this.#closeTo(0)
    return [this.#body, this.#footnotes]
  }

  #add(markup: Markup): void {
    this.#closeTo(0)
    this.#body.push(markup, new Markup('\n'))
  }

  #closeTo(depth: number): void {
    for (const tag of this.#open.splice(depth).reverse())
      this.#body.push(tag !== 'blockquote' && xml`</li>`, xml`</${tag}>`)
  }

  #inlines(content: readonly InlineJson[]): Content {
    return content.map(({ type, text, marks = [], attrs }) => {
      if (type !== 'text') return type === 'hardBreak' ? xml`<br/>` : this.#footnote(attrs?.text)
      return marks.reduce<Content>((inner, mark) => {
        const address = mark.type === 'link' && uriOf(mark.attrs?.href)
        const tag = elements[mark.type as keyof typeof elements]
        return address ? xml`<a href="${address}">${inner}</a>` : tag ? xml`<${tag}>${inner}</${tag}>` : inner
      }, text)
    })
  }

  #footnote(markdown: unknown): Markup {
    const number = this.#footnotes.length + 1
    this.#footnotes.push(xml`<aside epub:type="footnote" role="doc-footnote" id="note-${number}">
      <p dir="auto"><a href="#ref-${number}" role="doc-backlink">${number}.</a> ${this.#inlines(footnoteContent(markdown))}</p>
    </aside>`)
    return xml`<a epub:type="noteref" role="doc-noteref" id="ref-${number}" href="#note-${number}"><sup>${number}</sup></a>`
  }
}
