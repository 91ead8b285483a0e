import type { Note } from '@inkwarden/protocol'
import { z } from 'zod'
import { counted } from '../story/counted.js'
import { nameOf, noteNamed } from '../story/naming.js'
import { pageFooter, pageOf, paginate } from './pages.js'
import { defineTool, NoteName, PageNumber, type ReadContext, type ReadResult } from './tool.js'

const mostChildren = 40

/** Such as `scene, 1,200 words, locked`. */
export function factsOf(note: Note, words?: number): string {
  return [note.kind, words !== undefined && counted(words, 'word'), note.locked && 'locked']
    .filter(Boolean)
    .join(', ')
}

function recordLines({ reading: { story } }: ReadContext, note: Note): string[] {
  const children = story.children(note.id)
  const named = children.slice(0, mostChildren).map((child) => nameOf(story, child))
  const more = children.length > mostChildren ? `, and ${children.length - mostChildren} more` : ''
  const fields = {
    Synopsis: note.synopsis,
    Status: note.status === 'draft' ? '' : note.status,
    Aliases: note.aliases.join(', '),
    Tags: note.tags.join(', '),
    Contains: named.join('; ') + more,
  }
  return [...Object.entries(fields), ...Object.entries(note.properties)]
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${value}`)
}

/** One page of a note's details and text, as `read` gives it and as a mentioned note arrives with a message. */
export async function readPage(context: ReadContext, note: Note, number: number): Promise<ReadResult> {
  const { reading, pageTokens } = context
  const markdown = await reading.markdown(note.id)
  const details = [...recordLines(context, note), '', ''].join('\n')
  const whole = details + (markdown || '[No text yet.]')
  const pages = paginate(whole, pageTokens)
  const { start, end } = pageOf(pages, number, `“${note.title}”`)
  const inText = (at: number): number => Math.min(Math.max(0, at - details.length), markdown.length)
  const heading = `[[${nameOf(reading.story, note)}]] (${factsOf(note, await reading.proposedWords(note.id))})`
  return {
    text: `${heading}\n${number > 1 ? '\n' : ''}${whole.slice(start, end).trimEnd()}${pageFooter(number, pages.length)}`,
    summary: `Read “${note.title}”${pages.length > 1 ? `, page ${number} of ${pages.length}` : ''}`,
    given: [{ noteId: note.id, start: inText(start), end: inText(end), length: markdown.length }],
  }
}

export const read = defineTool({
  name: 'read',
  description: 'Read a note.',
  input: z.object({ note: NoteName, page: PageNumber }),
  read: ({ note, page = 1 }, context) => readPage(context, noteNamed(context.reading.story, note), page),
})
