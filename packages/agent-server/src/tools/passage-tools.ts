import {
  CommentText,
  limits,
  newId,
  ReplaceAll,
  splitNote,
  type Command,
  type Story,
} from '@inkwarden/protocol'
import { InkwardenError } from '@inkwarden/protocol/run'
import { z } from 'zod'
import { noteNamed } from '../story/naming.js'
import { blocksQuoted } from '../text/index.js'
import { defineTool, NoteName, type Tool } from './tool.js'

/** Small models send an empty string for what they mean to leave out. */
const Optional = z.string().max(limits.writeCharacters).optional()
const given = (text: string | undefined): string | undefined => text?.trim() || undefined

const comment = defineTool({
  name: 'comment',
  description: 'Leave a comment on a note, without changing its text.',
  input: z.object({
    note: NoteName,
    text: CommentText,
    quote: Optional.describe('Exact words it is about'),
    reply_to: Optional.describe('Comment #id'),
  }),
  write({ note, text, quote, reply_to }, story) {
    const { id, title } = noteNamed(story, note)
    const replyTo = given(reply_to)?.replace(/^#/, '')
    if (replyTo !== undefined && !story.find('comment', replyTo)) {
      const threads = story.referringTo(id, 'comment').filter((each) => !each.replyTo && !each.resolved)
      const ids = threads.slice(0, 12).map((each) => `#${each.id}`)
      const advice =
        ids.length > 0 ? `Those on “${title}” are ${ids.join(', ')}.` : `“${title}” has none open.`
      throw new InkwardenError(
        'bad_request',
        `No comment has that id. ${advice} Leave reply_to out for a new comment.`,
      )
    }
    return [
      {
        type: 'comment.add',
        note: id,
        comment: newId(),
        text,
        quote: replyTo ? undefined : given(quote),
        replyTo,
      },
    ]
  },
})

const replaceAll = defineTool({
  name: 'replace_all',
  description: 'Replace a name or whole words in the text of every note, keeping case.',
  destructive: true,
  input: z.object({
    find: ReplaceAll.shape.find,
    replace: ReplaceAll.shape.replace,
    match_case: z.boolean().describe('For a name that is also a word, like Will').optional(),
    within: Optional.describe('Only this note or folder'),
  }),
  write: ({ find, replace, match_case, within }, story) => [
    {
      type: 'text.replaceAll',
      find,
      replace,
      matchCase: match_case,
      within: given(within) && noteNamed(story, within!).id,
    },
  ],
})

const moveText = defineTool({
  name: 'move_text',
  description:
    'Move paragraphs without retyping. Split: give first and new_note. Join: give only to, then trash_note.',
  destructive: true,
  input: z.object({
    note: NoteName,
    first: Optional.describe('Words of the first paragraph to move'),
    last: Optional.describe('Words of the last one; without it, all the rest moves'),
    to: Optional.describe('Existing note'),
    new_note: Optional.describe('Or a new note’s title'),
    where: z.enum(['end', 'start']).optional(),
  }),
  async write(input, story, textOf): Promise<Command[]> {
    const note = noteNamed(story, input.note).id
    const [to, title] = [given(input.to), given(input.new_note)]
    if (to === undefined ? title === undefined : title !== undefined && title !== to)
      throw new InkwardenError(
        'bad_request',
        'Give one of to (an existing note) and new_note (the title of a new one).',
      )
    const blocks = blocksQuoted(await textOf(note), given(input.first), given(input.last))
    if (title !== undefined) return splitNote(story, note, { ...blocks, title })
    return [
      { type: 'text.move', note, ...blocks, to: destinationNamed(story, to!), where: input.where ?? 'end' },
    ]
  },
})

function destinationNamed(story: Story, name: string): string {
  try {
    return noteNamed(story, name).id
  } catch (error) {
    if (!(error instanceof InkwardenError) || error.code !== 'unknown_note') throw error
    throw new InkwardenError(error.code, `${error.message} To make it, give new_note instead of to.`)
  }
}

export const passageTools: Tool[] = [comment, replaceAll, moveText]
