import type { BlockSuggestion } from '@inkwarden/protocol/document'
import { DOMSerializer, Fragment, Slice, type Node, type Schema } from '@tiptap/pm/model'
import { Plugin } from '@tiptap/pm/state'
import { untracked } from './authorship'
import { isFootnote, proseBetween } from './footnotes'

const isStruck = ({ marks, attrs }: Node): boolean =>
  marks.some(({ type }) => type.name === 'deletion') ||
  Boolean(attrs.deletion && !(attrs.deletion as BlockSuggestion).joins)

/** The text without tracking, and without whatever `drop` picks. A block stays while anything in it does. */
function plain(fragment: Fragment, drop: (node: Node) => boolean): Fragment {
  const nodes = fragment.content.flatMap((node) => {
    const content = plain(node.content, drop)
    if (drop(node) && (node.isInline || content.size === 0)) return []
    if (node.isText) return node.mark(untracked(node.marks))
    const { style, indent, reveal } = node.attrs
    return node.type.create({ style, indent, reveal }, content)
  })
  return Fragment.fromArray(nodes)
}

/** A passage as it reads with its suggestions accepted. */
export const asProposed = (fragment: Fragment): Fragment => plain(fragment, isStruck)

/** The same as plain text, with a blank line between paragraphs and no footnotes. */
export function proposedText(fragment: Fragment): string {
  const content = asProposed(fragment)
  return proseBetween(content, 0, content.size, '\n\n', (leaf) => (isFootnote(leaf) ? '' : leafText(leaf)))
}

/** Other programs get real lists, and a footnote's words. */
class PortableSerializer extends DOMSerializer {
  override serializeFragment(...[fragment, options, target]: Parameters<DOMSerializer['serializeFragment']>) {
    const output = super.serializeFragment(fragment, options, target)
    if (target) return output
    for (const footnote of output.querySelectorAll<HTMLElement>('[data-footnote]')) {
      footnote.textContent = `[${footnote.dataset.footnote}]`
    }
    let lists: HTMLElement[] = []
    for (const block of [...output.children] as HTMLElement[]) {
      const { list, depth, reveal } = block.dataset
      const tag = list === 'number' ? 'OL' : 'UL'
      const level = Number(depth)
      lists = list ? lists.slice(0, lists[level]?.tagName === tag ? level + 1 : level) : []
      if (!list) continue
      while (lists.length <= level) {
        const inner = block.ownerDocument.createElement(tag)
        if (lists.length === 0) block.before(inner)
        else lists.at(-1)?.append(inner)
        lists.push(inner)
      }
      const item = block.ownerDocument.createElement('li')
      if (reveal) item.dataset.reveal = reveal
      lists[level]?.appendChild(item).append(...block.childNodes)
      block.remove()
    }
    return output
  }
}

function leafText({ type, textContent }: Node): string {
  if (type.name === 'footnote') return `[${textContent}]`
  return type.name === 'sceneBreak' ? '* * *' : '\n'
}

/** Copies a passage as it reads with its suggestions accepted. Struck words are copied when nothing else is selected. */
export function copying(schema: Schema): Plugin {
  const { nodes, marks } = DOMSerializer.fromSchema(schema)
  return new Plugin({
    props: {
      transformCopied({ content, openStart, openEnd }) {
        const proposed = asProposed(content)
        const kept = proseBetween(proposed, 0, proposed.size) ? proposed : plain(content, () => false)
        const most = Slice.maxOpen(kept, false)
        return new Slice(kept, Math.min(openStart, most.openStart), Math.min(openEnd, most.openEnd))
      },
      clipboardSerializer: new PortableSerializer(nodes, marks),
      clipboardTextSerializer: ({ content }) => proseBetween(content, 0, content.size, '\n\n', leafText),
    },
  })
}
