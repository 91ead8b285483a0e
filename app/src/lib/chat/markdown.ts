import MarkdownIt from 'markdown-it'
import type { StateInline, Token } from 'markdown-it'

/** A piece of an answer. It is drawn with elements and text nodes, never as HTML, and no piece holds an address. */
export type Piece =
  | { type: 'text'; text: string }
  | { type: 'note'; name: string; text: string }
  | { type: 'empty'; tag: string }
  | { type: 'element'; tag: string; start?: number; children: Piece[] }

/** `[[Title]]` or `[[Title|other words]]`. */
function noteLink(state: StateInline, silent: boolean): boolean {
  const pattern = /\[\[([^[\]|\n]{1,220})(?:\|([^[\]\n]{1,220}))?\]\]/y
  pattern.lastIndex = state.pos
  const [whole, name = '', words] = pattern.exec(state.src) ?? []
  if (!whole || state.pos + whole.length > state.posMax) return false
  if (!silent) {
    const token = state.push('note', '', 0)
    token.info = name.trim()
    token.content = words ?? name.replace(/ #[a-z0-9]{8}$/, '')
  }
  state.pos += whole.length
  return true
}

// Web links and images stay as they were typed: an address that a model wrote can carry the story to whoever owns it.
const parser = new MarkdownIt({ html: false }).disable(['link', 'image', 'autolink', 'reference'])
parser.inline.ruler.before('link', 'note', noteLink)

export function parseAnswer(markdown: string): Piece[] {
  return nest(parser.parse(markdown, {}))
}

function nest(tokens: Token[]): Piece[] {
  const root: Piece[] = []
  const open = [root]
  for (const token of tokens) {
    const siblings = open.at(-1) ?? root
    // The paragraphs of a tight list are hidden.
    if (token.hidden) continue
    if (token.nesting === -1) open.pop()
    else if (token.nesting === 0) for (const piece of leaves(token)) siblings.push(piece)
    else {
      const children: Piece[] = []
      const start = token.attrGet('start')
      siblings.push({ type: 'element', tag: token.tag, children, ...(start && { start: Number(start) }) })
      open.push(children)
    }
  }
  return root
}

function leaves(token: Token): Piece[] {
  const text: Piece = { type: 'text', text: token.content }
  switch (token.type) {
    case 'inline':
      return nest(token.children ?? [])
    case 'note':
      return [{ type: 'note', name: token.info, text: token.content }]
    case 'softbreak':
    case 'hardbreak':
    case 'hr':
      return [{ type: 'empty', tag: token.tag }]
    case 'code_inline':
      return [{ type: 'element', tag: 'code', children: [text] }]
    case 'fence':
    case 'code_block':
      return [{ type: 'element', tag: 'pre', children: [text] }]
    default:
      return [text]
  }
}
