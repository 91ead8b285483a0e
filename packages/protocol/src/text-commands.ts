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

/** Whole words to replace in every note. */
export const ReplaceAll = z.strictObject({
  find: z.string().trim().min(1, 'cannot be empty').max(1_000),
  replace: z.string().max(1_000),
  /** Only where the capitals are as in `find`. Otherwise each place keeps its own. */
  matchCase: z.boolean().optional(),
  /** Only in this note and those inside it. */
  within: RecordId.optional(),
})
export type ReplaceAll = z.infer<typeof ReplaceAll>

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
  ReplaceAll.extend({
    type: z.literal('text.replaceAll'),
    /** Notes whose text stays as it is. */
    except: z.array(RecordId).max(10_000).optional(),
    /** Also in titles, synopses and the other details. These cannot be suggested, so it is for people only. */
    details: z.boolean().optional(),
  }),
  z.strictObject({
    type: z.literal('text.move'),
    note: RecordId,
    /** The first and last block to move. Absent: from the start, and to the end. */
    from: BlockId.optional(),
    through: BlockId.optional(),
    to: RecordId,
    where: z.enum(['end', 'start']),
    /** A block of `to` that they go after, whatever `where` says. */
    after: BlockId.optional(),
  }),
  z.strictObject({
    type: z.literal('text.link'),
    /** Absent: in every note that is not locked. */
    note: RecordId.optional(),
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
