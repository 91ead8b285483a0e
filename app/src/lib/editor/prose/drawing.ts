import { RecordId } from '@inkwarden/protocol'
import {
  isWebAddress,
  markSpecs,
  nodeSpecs,
  type BlockStyle,
  type BlockSuggestion,
} from '@inkwarden/protocol/document'
import { Mark, Node, type AnyExtension } from '@tiptap/core'
import type {
  Attrs,
  DOMOutputSpec,
  NodeSpec,
  Node as ProseNode,
  ParseRule,
  SchemaSpec,
  TagParseRule,
} from '@tiptap/pm/model'
import { deepestIndent, indentOf, isListItem } from './blocks'
import { footnoteContent } from './footnotes'
import { blockTags, paragraphAttrs } from './pasting'

/*
 * How each node and mark of the shared schema is drawn, and what it is read from in pasted HTML. Ids and
 * tracking are drawn but never read, so nothing pasted has them.
 */

const styleTags: Partial<Record<BlockStyle, string>> = {
  heading1: 'h1',
  heading2: 'h2',
  heading3: 'h3',
  quote: 'blockquote',
}

/** What a suggestion on a node proposes, for the style sheet. */
function tracking({ authored, insertion, deletion }: Attrs): Attrs {
  const suggestion = (deletion ?? insertion) as BlockSuggestion | null
  const whole = deletion ? 'delete' : 'insert'
  const partial = suggestion?.was ? 'restyle' : suggestion?.joins && (deletion ? 'join' : 'split')
  return { 'data-suggests': suggestion && (partial || whole), 'data-ai': authored?.ai ? '' : null }
}

/** Items are not nested, so each depth has a counter, which restarts after anything shallower. */
function listStyle(node: ProseNode): string {
  const depth = indentOf(node)
  const numbered = node.attrs.style === 'number'
  const counters = Array.from({ length: deepestIndent + 1 }, (_, level) => `item${level} 0`)
  const restarted = counters.slice(numbered ? depth + 1 : depth).join(' ') || 'none'
  return `--depth: ${depth}; --counter: item${depth}; counter-set: ${restarted}`
}

const nodes: Record<
  keyof typeof nodeSpecs,
  { read?: TagParseRule[]; draw?: (node: ProseNode) => DOMOutputSpec }
> = {
  doc: {},
  text: {},
  paragraph: {
    read: [{ tag: blockTags, getAttrs: paragraphAttrs }],
    draw: (node) => [
      (Object.hasOwn(styleTags, node.attrs.style) && styleTags[node.attrs.style as BlockStyle]) || 'p',
      {
        dir: 'auto',
        'data-reveal': node.attrs.reveal,
        ...tracking(node.attrs),
        ...(isListItem(node) && {
          'data-list': node.attrs.style,
          'data-depth': indentOf(node),
          style: listStyle(node),
        }),
      },
      0,
    ],
  },
  sceneBreak: { read: [{ tag: 'hr' }], draw: ({ attrs }) => ['hr', tracking(attrs)] },
  hardBreak: {
    read: [{ tag: 'br' }],
    draw: ({ attrs }) => (attrs.insertion || attrs.deletion ? ['span', tracking(attrs), ['br']] : ['br']),
  },
  footnote: {
    read: [
      {
        tag: 'sup[data-footnote]',
        getContent: (element, schema) => footnoteContent(schema, (element as HTMLElement).dataset.footnote),
      },
    ],
    draw: ({ attrs, textContent }) => [
      'sup',
      { 'data-footnote': textContent, title: textContent, ...tracking(attrs) },
    ],
  },
}

const tags = (...names: string[]): ParseRule[] => names.map((tag) => ({ tag }))
const styled = (style: string, pattern: RegExp): ParseRule => ({
  style,
  consuming: false,
  getAttrs: (value) => pattern.test(value) && null,
})
const unstyled = (style: string, name: string): ParseRule => ({
  style,
  clearMark: ({ type }) => type.name === name,
})
const suggested =
  (tag: string, verb: string) =>
  ({ by }: Attrs): DOMOutputSpec => [tag, { title: `${verb} suggested by ${by}` }, 0]

const marks: Record<keyof typeof markSpecs, { read?: ParseRule[]; draw: (attrs: Attrs) => DOMOutputSpec }> = {
  link: {
    read: [
      {
        tag: 'a[href]',
        getAttrs: (anchor) =>
          isWebAddress(anchor.getAttribute('href')) && { href: anchor.getAttribute('href') },
      },
    ],
    draw: ({ href }) =>
      isWebAddress(href) ? ['a', { href, title: href, rel: 'noopener noreferrer' }, 0] : ['span', 0],
  },
  noteLink: {
    read: [
      {
        tag: 'a[data-note]',
        priority: 60,
        getAttrs: ({ dataset: { note } }) => RecordId.safeParse(note).success && { note },
      },
    ],
    draw: ({ note }) => ['a', { 'data-note': String(note), href: `?note=${encodeURIComponent(note)}` }, 0],
  },
  bold: {
    read: [
      // Google Docs wraps everything it copies in a <b> that is not bold.
      { tag: 'b, strong', getAttrs: ({ style }) => !/^(normal|[1-4]00)$/.test(style.fontWeight) && null },
      styled('font-weight', /^(bold(er)?|[6-9]\d\d)$/),
    ],
    draw: () => ['strong', 0],
  },
  italic: {
    read: [
      ...tags('em', 'i', 'cite'),
      styled('font-style', /^(italic|oblique)/),
      unstyled('font-style=normal', 'italic'),
    ],
    draw: () => ['em', 0],
  },
  underline: { read: [...tags('u'), styled('text-decoration', /underline/)], draw: () => ['u', 0] },
  strike: {
    read: [...tags('s', 'strike', 'del'), styled('text-decoration', /line-through/)],
    draw: () => ['s', 0],
  },
  highlight: { read: tags('mark'), draw: () => ['mark', 0] },
  authored: { draw: ({ ai }) => ['span', { 'data-ai': ai ? '' : null }, 0] },
  insertion: { draw: suggested('ins', 'Insertion') },
  deletion: { draw: suggested('del', 'Deletion') },
}

/** y-prosemirror throws when someone else deletes a node that is selected, so no node can be. */
const unselectable = ([name, spec]: [string, NodeSpec]): [string, NodeSpec] => [
  name,
  { ...spec, selectable: false },
]

export const schemaSpec: SchemaSpec = {
  nodes: Object.fromEntries(Object.entries(nodeSpecs).map(unselectable)),
  marks: markSpecs,
}

/** Tiptap would otherwise fill each attribute from the pasted element's attribute of that name. */
function unparsed({ attrs = {} }: { attrs?: object }) {
  return Object.fromEntries(
    Object.keys(attrs).map((name) => [name, { parseHTML: () => null, rendered: false }]),
  )
}

/** One extension for each type in `schemaSpec`. */
export const drawing: AnyExtension[] = [
  ...Object.entries(nodes).map(([name, { read, draw }]) =>
    Node.create({
      name,
      topNode: name === 'doc',
      addAttributes: () => unparsed(nodeSpecs[name as keyof typeof nodeSpecs] as NodeSpec),
      parseHTML: () => read,
      renderHTML: draw && (({ node }) => draw(node)),
    }),
  ),
  ...Object.entries(marks).map(([name, { read, draw }]) =>
    Mark.create({
      name,
      addAttributes: () => unparsed(markSpecs[name as keyof typeof markSpecs] as NodeSpec),
      parseHTML: () => read,
      renderHTML: ({ mark }) => draw(mark.attrs),
    }),
  ),
]
