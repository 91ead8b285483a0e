import { markSpecs, type InlineJson, type MarkJson } from '@inkwarden/protocol/document'
import type Token from 'markdown-it/lib/token.mjs'

const markOfToken: Record<string, MarkJson['type']> = {
  em: 'italic',
  strong: 'bold',
  s: 'strike',
  mark: 'highlight',
  underline: 'underline',
  link: 'link',
}
const markOrder = Object.keys(markSpecs) as MarkJson['type'][]

/** What the schema has no place for stays as it was written. */
function textOf(token: Token): string {
  if (token.type === 'code_inline') return token.markup + token.content + token.markup
  if (token.type !== 'image') return token.content
  const title = token.attrGet('title')
  return `![${token.content}](${token.attrGet('src')}${title ? ` "${title}"` : ''})`
}

/** The content of one Markdown paragraph: of several, where it held a paragraph on each line. */
export function readInline(tokens: readonly Token[], footnoteText: (ref: Token) => string): InlineJson[][] {
  let content: InlineJson[] = []
  const paragraphs = [content]
  const open = new Map<MarkJson['type'], MarkJson[]>()
  let linkTitle: string | null = null

  const addText = (text: string, noteLink?: MarkJson): void => {
    if (!text) return
    const marks = markOrder.flatMap((type) => (type === 'noteLink' ? noteLink : open.get(type)?.at(-1)) ?? [])
    const last = content.at(-1)
    if (last?.type === 'text' && JSON.stringify(last.marks ?? []) === JSON.stringify(marks)) last.text += text
    else content.push({ type: 'text', text, ...(marks.length > 0 && { marks }) })
  }

  tokens.forEach((token, index) => {
    const [name = '', edge] = token.type.split('_')
    const type = markOfToken[name]
    if (type && edge === 'open') {
      const href = token.attrGet('href')
      if (href) linkTitle = token.attrGet('title')
      if (!open.has(type)) open.set(type, [])
      open.get(type)!.push(href ? { type, attrs: { href } } : { type })
    } else if (type && edge === 'close') {
      const closed = open.get(type)?.pop()
      if (closed?.attrs && tokens[index - 1]?.type === 'link_open') addText(String(closed.attrs.href))
      if (closed?.attrs && linkTitle) addText(` (${linkTitle})`)
    } else if (token.type === 'softbreak' && tokens[index - 1]?.type === 'softbreak') {
      content.pop()
      paragraphs.push((content = []))
    } else if (token.type === 'softbreak' || token.type === 'hardbreak') content.push({ type: 'hardBreak' })
    else if (token.type === 'footnote_ref')
      content.push({ type: 'footnote', attrs: { text: footnoteText(token) } })
    else if (token.type === 'note_link')
      addText(token.content, { type: 'noteLink', attrs: { note: token.info } })
    else addText(textOf(token))
  })
  return paragraphs.filter((each) => each.length > 0)
}
