import { Finder, foldsAlike } from './find.js'
import { blockSpans, flowOfBlocks, isOpener, type Flow, type Span } from './flow.js'
import { fromMarkdown } from './markdown.js'

/** A model's quotation, found in a note. */
export interface Quotation {
  matches: Span[]
  /** What it reads as. */
  flow: Flow
  /**
   * `markdown`: it is well-formed, or plain. `literal`: what looks like Markdown is in the note's own text.
   * `ragged`: it has markers without their partners, having been cut out of a longer passage.
   */
  form: 'markdown' | 'literal' | 'ragged'
}

/** Paragraphs at blank lines, and no other syntax. */
export function literalFlow(text: string): Flow {
  const paragraphs = text.split(/(?<!\s)\s*\n\s*/)
  return flowOfBlocks(paragraphs.map((text) => ({ type: 'paragraph', content: [{ type: 'text', text }] })))
}

/** An item cut out of its list would read as text: a number that is not the first, or a dash before speech. */
export const asListItems = (text: string): string =>
  text.replace(/^( *)\d+[.)] /gm, '$11. ').replace(/^( *)- /gm, '$1* ')

export const withoutMarkers = (text: string): string =>
  text.replace(/\[\[[^\]|\n]{0,400}\||\]\([^)\s]{0,2000}\)|\[\[|\]\]|<\/?u>|==|~~|[*_\\]/g, '')

const blockMarkers = /^[ >]*(?:#{1,6} |[-+*] |\d+[.)] )?/gm

export function findQuotation(note: Flow, finder: Finder, find: string): Quotation {
  const read = (text: string): Flow => flowOfBlocks(fromMarkdown(text, { resolveLink: (title) => title }))
  const parsed = read(find.trim())
  if (parsed.text === '\f') {
    const breaks = blockSpans(note).filter(({ from }) => note.text[from] === '\f')
    if (breaks.length > 0) return { matches: breaks, flow: parsed, form: 'markdown' }
  }

  const asWritten = finder.matches(find)
  if (asWritten.length > 0) {
    const isPlain = foldsAlike(parsed.text, find)
    return {
      matches: asWritten,
      flow: isPlain ? parsed : literalFlow(find),
      form: isPlain ? 'markdown' : 'literal',
    }
  }

  const bare = withoutMarkers(find.replace(blockMarkers, ''))
  const readings: [Flow, Quotation['form']][] = [
    [parsed, 'markdown'],
    [read(asListItems(find.trim())), 'markdown'],
    // A link to no note stays in the text with its brackets.
    [flowOfBlocks(fromMarkdown(find.trim())), 'markdown'],
    [literalFlow(bare.trim()), 'ragged'],
    [literalFlow(bare.replace(/[[\]]/g, '').trim()), 'ragged'],
  ]
  for (const [flow, form] of readings) {
    const matches = finder.matches(flow.text.trim())
    if (matches.length > 0)
      return { matches: matches.map((match) => withEdgeNodes(note, match, flow)), flow, form }
  }
  return { matches: [], flow: parsed, form: 'markdown' }
}

/** Matching passes over footnotes and scene breaks. One that is quoted at either end belongs to the match. */
function withEdgeNodes(note: Flow, { from, to }: Span, quoted: Flow): Span {
  if (quoted.text[0] === '\f' && isOpener(note.formats[from - 1]) && note.text[from - 2] === '\f') from -= 2
  else if (quoted.text[1] === '\ufffc')
    from -= /\ufffc\s?$/.exec(note.text.slice(Math.max(0, from - 2), from))?.[0].length ?? 0
  const last = quoted.text.at(-1)!
  if ('\f\ufffc'.includes(last))
    to += new RegExp(`^ ?${last}`).exec(note.text.slice(to, to + 2))?.[0].length ?? 0
  return { from, to }
}

/** Where words are quoted from inside footnotes: each footnote's position, and the matches in its own text. */
export function findInFootnotes(note: Flow, find: string): { at: number; text: string; matches: Span[] }[] {
  return [...note.text.matchAll(/\ufffc/g)].flatMap(({ index: at }) => {
    const text = note.formats[at]!.node === 'footnote' ? String(note.formats[at]!.attrs.text ?? '') : ''
    const matches = new Finder(text).matches(find.trim().replace(/^\^\[(.*)\]$/s, '$1'))
    return matches.length > 0 ? { at, text, matches } : []
  })
}
