import { isWebAddress } from '@inkwarden/protocol/document'
import MarkdownIt from 'markdown-it'
import cjkEmphasis from 'markdown-it-cjk-friendly'
import footnotes from 'markdown-it-footnote'
import highlights from 'markdown-it-mark'
import type StateBlock from 'markdown-it/lib/rules_block/state_block.mjs'
import type StateCore from 'markdown-it/lib/rules_core/state_core.mjs'
import type StateInline from 'markdown-it/lib/rules_inline/state_inline.mjs'
import { endsSentence, unwrap, wrapWidth } from './markdown-lines.js'

export interface Environment {
  resolveLink?: (title: string) => string | undefined
  /** Filled in by the footnote plugin. An inline footnote has `content`. */
  footnotes?: { list?: { content?: string }[] }
}

/**
 * CommonMark for prose. Indented code, tables and link definitions are off, since each takes a paragraph's
 * words or shape away; what they would have matched is read as ordinary text.
 */
export const syntax = new MarkdownIt({ html: false })
  .use(footnotes)
  .use(highlights)
  .use(cjkEmphasis)
  .disable(['code', 'table', 'reference', 'footnote_tail'])

syntax.validateLink = isWebAddress
syntax.normalizeLink = (href) => href
syntax.normalizeLinkText = (text) => text

const paragraph = syntax.block.ruler.getRules('').at(-1)!

/** markdown-it drops whatever is nested 100 levels deep. */
const deepestLevel = 60

/** Writers draw ornaments with tildes; read as a fence, one would swallow the rest of the book. */
function prose(state: StateBlock, line: number, end: number): boolean {
  const isProse =
    state.level > deepestLevel || state.src.startsWith('~~~', state.bMarks[line]! + state.tShift[line]!)
  return isProse && paragraph(state, line, end, false)
}

/** `---` straight under a sentence is a scene break, not the underline of a heading. */
function ruledSentences(state: StateCore): void {
  state.tokens.forEach((token, index) => {
    if (token.type !== 'heading_open' || token.markup !== '-') return
    const { content } = state.tokens[index + 1]!
    if (!content.includes('\n') && !(endsSentence(content) && content.split(' ').length > 2)) return
    token.type = 'paragraph_open'
    state.tokens[index + 2]!.type = 'hr'
  })
}

/** Google Docs and Pandoc end a heading with `{#anchor}`, which is none of its words. */
function dropAnchors({ tokens }: StateCore): void {
  tokens.forEach((token, index) => {
    if (tokens[index - 1]?.type === 'heading_open') token.content = token.content.replace(/ \{#[^{}]*\}$/, '')
  })
}

function unwrapLines(state: StateCore): void {
  const inlines = state.tokens.filter((token) => token.type === 'inline' && token.content.includes('\n'))
  const runs = inlines.map((token) => token.content.split('\n'))
  const width = wrapWidth(runs)
  inlines.forEach((token, index) => {
    token.content = unwrap(runs[index]!, width, (line) => line.endsWith('\\') || line.endsWith('  '))
  })
}

const noteLinkPattern = /\[\[((?:\\.|[^\\[\]|\n]){1,400})(?:\|((?:\\.|[^\\[\]\n])+))?\]\]/y

/** A link to a note that does not exist is left exactly as it was written. */
function noteLink(state: StateInline, silent: boolean): boolean {
  noteLinkPattern.lastIndex = state.pos
  const match = noteLinkPattern.exec(state.src)
  if (!match || noteLinkPattern.lastIndex > state.posMax) return false
  const { resolveLink } = state.env as Environment
  const title = syntax.utils.unescapeAll(match[1]!).trim()
  const note = resolveLink?.(title) ?? (title.includes('#') ? resolveLink?.(title.split('#')[0]!) : undefined)
  if (note === undefined) return false
  if (!silent) {
    const token = state.push('note_link', '', 0)
    token.content = syntax.utils.unescapeAll(match[2] ?? '').trim() || title
    token.info = note
  }
  state.pos += match[0].length
  return true
}

/** Markdown has no underline, and `<u>` is how its editors write one. A tag without its partner is text. */
function underline(state: StateInline, silent: boolean): boolean {
  const tag = ['<u>', '</u>'].find((each) => state.src.startsWith(each, state.pos))
  if (!tag) return false
  if (!silent) state.push('underline_tag', '', 0).content = tag
  state.pos += tag.length
  return true
}

function pairUnderlines(state: StateCore): void {
  for (const { children } of state.tokens) {
    let opener
    for (const token of children ?? []) {
      if (token.type !== 'underline_tag') continue
      if (token.content === '<u>') opener = token
      else if (opener) {
        opener.type = 'underline_open'
        token.type = 'underline_close'
        opener = undefined
      }
    }
  }
}

syntax.block.ruler.before('table', 'prose', prose)
syntax.core.ruler.before('inline', 'ruled_sentences', ruledSentences)
syntax.core.ruler.before('inline', 'drop_anchors', dropAnchors)
syntax.core.ruler.before('inline', 'unwrap_lines', unwrapLines)
syntax.core.ruler.after('inline', 'pair_underlines', pairUnderlines)
syntax.inline.ruler.before('link', 'note_link', noteLink)
syntax.inline.ruler.before('autolink', 'underline', underline)
