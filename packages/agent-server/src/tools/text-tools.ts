import { limits } from '@inkwarden/protocol'
import { z } from 'zod'
import { noteNamed } from '../story/naming.js'
import { defineTool, NoteName } from './tool.js'

const Text = z.string().max(limits.writeCharacters)

export const editText = defineTool({
  name: 'edit_text',
  description: 'Change words in a note’s text.',
  destructive: true,
  input: z.object({
    note: NoteName,
    find: Text.min(1).describe('Exact words now in the note'),
    replace: Text.describe('What they become'),
    all: z.boolean().describe('Change every match').optional(),
    more: z
      .array(z.object({ find: Text.min(1), replace: Text }))
      .max(limits.editsPerCall - 1)
      .describe('Further edits')
      .optional(),
  }),
  write: ({ note, find, replace, all, more = [] }, story) => [
    {
      type: 'text.edit',
      note: noteNamed(story, note).id,
      edits: [{ find, replace }, ...more].map((edit) => (all ? { ...edit, all } : edit)),
    },
  ],
})

export const writeText = defineTool({
  name: 'write_text',
  description: 'Add new paragraphs to the end of a note. Write a long draft in parts, one call each.',
  destructive: true,
  input: z.object({
    note: NoteName,
    text: Text.regex(/\S/, 'cannot be empty').describe('Markdown'),
    where: z.enum(['end', 'start', 'replace']).describe('replace overwrites the whole note').optional(),
  }),
  write: ({ note, text, where = 'end' }, story) => [
    { type: 'text.write', note: noteNamed(story, note).id, text, where },
  ],
})
