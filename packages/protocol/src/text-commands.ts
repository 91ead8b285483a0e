import { z } from 'zod'
import { limits } from './limits.js'
import { Anchor, BlockId, CommentText, RecordId } from './records/index.js'

export const Text = z.string().max(limits.writeCharacters)

export const TextEdit = z.strictObject({
  find: Text.min(1),
  replace: Text,
  /** Change every match. Without it, `find` must match once. */
  all: z.boolean().optional(),
})
export type TextEdit = z.infer<typeof TextEdit>

/** The commands that change text, or that hold on to a passage of it. */
export const textCommands = [
  z.strictObject({
    type: z.literal('text.edit'),
    note: RecordId,
    edits: z.array(TextEdit).min(1).max(limits.editsPerCall),
  }),
  z.strictObject({
    type: z.literal('text.write'),
    note: RecordId,
    /** Markdown. */
    text: Text,
    where: z.enum(['end', 'start', 'replace']),
  }),
  z.strictObject({
    type: z.literal('text.resolve'),
    note: RecordId,
    decision: z.enum(['accept', 'reject']),
    /** Absent: every suggestion in the note. */
    suggestions: z.array(z.string().max(100)).min(1).max(10_000).optional(),
  }),
  z.strictObject({ type: z.literal('text.restore'), note: RecordId, version: z.uuid() }),
  z.strictObject({
    type: z.literal('text.replaceAll'),
    find: z.string().min(1).max(1_000),
    replace: z.string().max(1_000),
    /** Only in this note and those inside it. */
    within: RecordId.optional(),
  }),
  z.strictObject({
    type: z.literal('text.move'),
    note: RecordId,
    /** The first and last block to move. Absent: from the start, and to the end. */
    from: BlockId.optional(),
    through: BlockId.optional(),
    to: RecordId,
    where: z.enum(['end', 'start']),
  }),
  z.strictObject({
    type: z.literal('text.link'),
    note: RecordId,
    /** The note whose unlinked mentions become links. */
    target: RecordId,
    /** Absent: in every block. */
    block: BlockId.optional(),
  }),
  /** A person puts a model's words in as a suggestion, in place of a passage that must still read as `was`. */
  z.strictObject({
    type: z.literal('text.offer'),
    note: RecordId,
    span: Anchor.omit({ quote: true }),
    was: Text,
    /** Markdown. */
    text: Text,
  }),
  z.strictObject({
    type: z.literal('comment.add'),
    note: RecordId,
    /** The new comment's id, from `newId`. */
    comment: RecordId,
    text: CommentText,
    replyTo: RecordId.optional(),
    /** The passage that it is about, as an editor anchors it or as a model quotes it. */
    anchor: Anchor.optional(),
    quote: Text.min(1).optional(),
  }),
  z.strictObject({ type: z.literal('comment.edit'), comment: RecordId, text: CommentText }),
  z.strictObject({ type: z.literal('comment.resolve'), comment: RecordId, resolved: z.boolean() }),
  z.strictObject({ type: z.literal('comment.remove'), comment: RecordId }),
] as const
