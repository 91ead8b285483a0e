import { estimateTokens } from '@inkwarden/agent-client'
import { limits } from '@inkwarden/protocol'
import { z } from 'zod'
import { nameOf, noteNamed } from '../story/naming.js'
import { joined } from './lookup/listing.js'
import { cutAt, pageFooter, pageOf } from './pages.js'
import { factsOf, graphFact } from './read.js'
import { defineTool, NoteName, PageNumber } from './tool.js'

function shortSynopsis(synopsis: string): string {
  const line = synopsis.replace(/\s+/g, ' ').trim()
  const end = cutAt(line, 0, limits.outlineSynopsis)
  return line && `: ${line.slice(0, end).trim()}${end < line.length ? '…' : ''}`
}

export const outline = defineTool({
  name: 'outline',
  description: 'List the notes in reading order.',
  input: z.object({ note: NoteName.describe('Only those inside this note').optional(), page: PageNumber }),
  read({ note, page = 1 }, { reading, pageTokens }) {
    const { story } = reading
    const root = note === undefined ? undefined : noteNamed(story, note)
    const pages: { id: string; line: string }[][] = [[]]
    let tokens = 0
    for (const { note, depth } of root
      ? [{ note: root, depth: 0 }, ...story.below(root.id, 1)]
      : story.binder) {
      const facts = joined(', ', factsOf(note, reading.words(note.id) || undefined), graphFact(reading, note))
      const line = `${'  '.repeat(depth)}- ${nameOf(story, note)} (${facts})${shortSynopsis(note.synopsis)}`
      if (pages.at(-1)?.length === limits.outlineLines || tokens > pageTokens) {
        pages.push([])
        tokens = 0
      }
      pages.at(-1)?.push({ id: note.id, line })
      tokens += estimateTokens(line)
    }
    const rows = pageOf(pages, page, 'The outline')
    return {
      text:
        (rows.map(({ line }) => line).join('\n') || 'The binder is empty.') + pageFooter(page, pages.length),
      summary: 'Looked at the binder',
      sources: [],
      named: rows.map(({ id }) => id),
    }
  },
})
