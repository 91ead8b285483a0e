import type { BlockJson } from './schema.js'

/** A block as `schema.nodeFromJSON` takes it: each footnote's `attrs.text` becomes its content. */
export function editorJson({ content, ...block }: BlockJson): object {
  const inlines = content?.map((inline) => {
    if (inline.type !== 'footnote') return inline
    const { text, ...attrs } = inline.attrs ?? {}
    return { ...inline, attrs, content: text ? [{ type: 'text', text }] : [] }
  })
  return { ...block, content: inlines }
}
