import type { Note } from '@inkwarden/protocol'
import { z } from 'zod'
import { counted } from '../story/counted.js'
import { nameOf, noteNamed } from '../story/naming.js'
import { pageFooter, pageOf, paginate } from './pages.js'
import { defineTool, NoteName, PageNumber, type ReadContext, type ReadResult } from './tool.js'

const mostChildren = 40

function recordLines({ reading: { story } }: ReadContext, note: Note): string[] {
  const children = story.children(note.id).map((child) => nameOf(story, child))
  const more = children.length > mostChildren ? `, and ${children.length - mostChildren} more` : ''
  const fields = {
    Synopsis: note.synopsis,
    Status: note.status === 'draft' ? '' : note.status,
    Aliases: note.aliases.join(', '),
    Tags: note.tags.join(', '),
    Contains: children.slice(0, mostChildren).join('; ') + more,
  }
  return [...Object.entries(fields), ...Object.entries(note.properties)]
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${value}`)
}

/** One page of a note, as `read` gives it and as a mentioned note arrives with a message. */
export async function readPage(context: ReadContext, note: Note, number: number): Promise<ReadResult> {
  const { reading, pageTokens } = context
  const markdown = await reading.markdown(note.id)
  const pages = paginate(markdown, pageTokens)
  const { start, end } = pageOf(pages, number, `“${note.title}”`)
  const facts = [note.kind, counted(reading.words(note.id), 'word'), note.locked && 'locked']
    .filter(Boolean)
    .join(', ')
  const head = [
    `[[${nameOf(reading.story, note)}]] (${facts})`,
    ...(number === 1 ? recordLines(context, note) : []),
  ]
  return {
    text: `${head.join('\n')}\n\n${markdown.slice(start, end).trim() || '[No text yet.]'}${pageFooter(number, pages.length)}`,
    summary: `Read “${note.title}”${pages.length > 1 ? `, page ${number} of ${pages.length}` : ''}`,
    given: [{ noteId: note.id, start, end, length: markdown.length }],
  }
}

export const read = defineTool({
  name: 'read',
  description: 'Read a note.',
  input: z.object({ note: NoteName, page: PageNumber }),
  read: ({ note, page = 1 }, context) => readPage(context, noteNamed(context.reading.story, note), page),
})
