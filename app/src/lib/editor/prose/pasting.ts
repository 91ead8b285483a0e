import { RecordId } from '@inkwarden/protocol'
import { Fragment, Slice, type Attrs } from '@tiptap/pm/model'
import { Plugin } from '@tiptap/pm/state'
import { untracked } from './authorship'
import { deepestIndent } from './blocks'

/** Each of these becomes a paragraph, so the cells of a table and the like never run together. */
export const blockTags =
  'p, div, li, td, th, dt, dd, h1, h2, h3, h4, h5, h6, blockquote, pre, caption, figcaption, address, summary, legend'

/** The paragraph that a pasted element stands for, or false if it only wraps others. */
export function paragraphAttrs(element: HTMLElement): Attrs | false {
  if (startsWithBlock(element)) return false
  const { reveal } = element.dataset
  const held = reveal === 'never' || RecordId.safeParse(reveal).success
  return { ...styleOf(element), ...(held && { reveal }) }
}

function styleOf(element: HTMLElement): Attrs {
  const heading = element.closest('h1, h2, h3, h4, h5, h6')
  if (heading) return { style: `heading${Math.min(Number(heading.tagName[1]), 3)}` }

  const { list, depth } = element.dataset
  if (list === 'bullet' || list === 'number') return listItem(list, Number(depth))
  const item = element.closest('li')
  if (item) {
    let lists = 0
    for (let at: Element | null | undefined = item; (at = at?.parentElement?.closest('ul, ol'));) lists++
    const level = Number(item.getAttribute('aria-level')) || lists
    return listItem(item.closest('ul, ol')?.tagName === 'OL' ? 'number' : 'bullet', level - 1)
  }
  return element.closest('blockquote') ? { style: 'quote' } : {}
}

function listItem(style: 'bullet' | 'number', depth: number): Attrs {
  return { style, indent: Math.min(Math.max(Math.trunc(depth) || 0, 0), deepestIndent) }
}

function startsWithBlock(element: HTMLElement): boolean {
  const walker = element.ownerDocument.createTreeWalker(
    element,
    NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT,
  )
  for (let node; (node = walker.nextNode());) {
    if (node instanceof Element ? node.matches(`${blockTags}, hr`) : node.textContent?.trim()) {
      return node instanceof Element
    }
  }
  return false
}

/** Word writes a list item as a paragraph that starts with its own bullet or number. */
function readWordLists(page: Document): void {
  for (const paragraph of page.querySelectorAll<HTMLElement>('p[style*="mso-list"]')) {
    const level = /mso-list:\s*l\d+\s+level(\d+)/.exec(paragraph.getAttribute('style') ?? '')?.[1]
    const marker = paragraph.querySelector('[style*="mso-list"][style*="ignore" i]')
    if (!level || !marker) continue
    paragraph.dataset.list = /^\(?[\p{L}\p{N}.]+[.)]/u.test(marker.textContent.trim()) ? 'number' : 'bullet'
    paragraph.dataset.depth = String(Number(level) - 1)
    marker.remove()
  }
}

function keepPreformattedLines(page: Document): void {
  for (const block of page.querySelectorAll('pre')) {
    for (const parent of [block, ...block.querySelectorAll('*')]) {
      for (const text of [...parent.childNodes].filter((node) => node instanceof Text)) {
        text.replaceWith(
          ...text.data
            .split('\n')
            .flatMap((line) => [page.createElement('br'), line])
            .slice(1),
        )
      }
    }
  }
}

/** Flattens what is pasted or dropped into the schema's blocks. */
export function pasting(): Plugin {
  return new Plugin({
    props: {
      transformPastedHTML(html) {
        // A parsed document runs no script and fetches nothing.
        const page = new DOMParser().parseFromString(html, 'text/html')
        readWordLists(page)
        keepPreformattedLines(page)
        for (const extra of page.querySelectorAll('br.Apple-interchange-newline')) extra.remove()
        return page.documentElement.outerHTML
      },

      /** Each line is a paragraph, which goes on with the list or quote that it lands in. */
      clipboardTextParser(text, $at, _plain, { state: { schema } }) {
        const { style = 'body', indent = 0, reveal = null } = $at.parent.attrs
        const attrs = style.startsWith('heading') ? { reveal } : { style, indent, reveal }
        const paragraphs = text
          .split(/(?:\r\n?|\n)+/)
          .map((line) =>
            schema.node('paragraph', attrs, line ? schema.text(line, untracked($at.marks())) : []),
          )
        return new Slice(Fragment.from(paragraphs), 1, 1)
      },

      /** On an empty line, the first pasted paragraph keeps its style instead of taking the line's. */
      handlePaste({ state, dispatch }, _event, slice) {
        const { $from, empty } = state.selection
        const style = slice.content.firstChild?.attrs.style ?? 'body'
        const blank = empty && $from.parent.attrs.style === 'body' && $from.parent.content.size === 0
        if (!blank || style === 'body' || slice.openStart === 0) return false
        const { tr } = state
        tr.setNodeAttribute($from.before(), 'style', style)
        tr.setNodeAttribute($from.before(), 'indent', slice.content.firstChild?.attrs.indent)
        dispatch(tr.replaceSelection(slice).scrollIntoView().setMeta('uiEvent', 'paste'))
        return true
      },
    },
  })
}
