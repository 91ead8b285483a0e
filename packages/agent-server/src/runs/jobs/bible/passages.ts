import { estimateTokens } from '@inkwarden/agent-client'
import { isBrief, type Note } from '@inkwarden/protocol'
import { factsOf } from '../../../story/continuity-facts.js'
import type { Paragraph, Prose } from '../../../story/links-prose.js'
import type { Links } from '../../../story/links.js'
import type { Range } from '../../../story/search-words.js'
import { paginate } from '../../../tools/pages.js'

/** With the instructions and the longest reply, this leaves a quarter of 8,192 tokens for a wrong estimate. */
export const passageTokens = 3_500

/** What one step reads. The range is in the note's paragraphs, joined by line breaks. */
export interface Passage extends Range {
  note: string
  /** From 1. */
  part: number
  parts: number
  tokens: number
}

type Stretch = Range & { tokens: number }

/** The chapters and scenes that are part of the story and hold words. A project without any is read by its plain notes. */
export function manuscriptOf({ story, texts }: Links): Note[] {
  const written = [...factsOf(story).notes.values()].filter(({ id }) =>
    texts.get(id)?.paragraphs.some(({ text }) => /\p{L}/u.test(text)),
  )
  const chapters = written.filter(({ kind }) => kind === 'chapter' || kind === 'scene')
  return chapters.length > 0 ? chapters : written.filter((note) => note.kind === 'note' && !isBrief(note))
}

export function passagesOf(links: Links): Passage[] {
  return manuscriptOf(links).flatMap(({ id }) =>
    split(links.texts.get(id)!).map((stretch, index, all) => ({
      ...stretch,
      note: id,
      part: index + 1,
      parts: all.length,
    })),
  )
}

/** Into as few stretches as fit, of about equal length. Only a paragraph that would not fit alone is cut. */
function split({ paragraphs }: Prose): Stretch[] {
  const pieces: Stretch[] = []
  let offset = 0
  for (const { text } of paragraphs) {
    // Pages are sized by the script that the paragraph opens in, and the densest takes over four times the tokens.
    const pages =
      estimateTokens(text) < passageTokens
        ? [{ start: 0, end: text.length }]
        : paginate(text, passageTokens / 5)
    for (const { start, end } of pages) {
      const tokens = estimateTokens(`${text.slice(start, end)}\n`)
      pieces.push({ start: offset + start, end: offset + end, tokens })
    }
    offset += text.length + 1
  }
  const total = pieces.reduce((sum, { tokens }) => sum + tokens, 0)
  const even = total / Math.ceil(total / passageTokens)
  const stretches: Stretch[] = []
  for (const piece of pieces) {
    const last = stretches.at(-1)
    if (!last || last.tokens >= even || last.tokens + piece.tokens > passageTokens) stretches.push(piece)
    else Object.assign(last, { end: piece.end, tokens: last.tokens + piece.tokens })
  }
  return stretches
}

export type Line = Pick<Paragraph, 'id' | 'text'>

export function linesOf(prose: Prose | undefined, { start, end }: Range): Line[] {
  const lines: Line[] = []
  let offset = 0
  for (const { id, text } of prose?.paragraphs ?? []) {
    if (offset >= end) break
    const inside = text.slice(Math.max(0, start - offset), end - offset)
    if (inside.trim()) lines.push({ id, text: inside })
    offset += text.length + 1
  }
  return lines
}
