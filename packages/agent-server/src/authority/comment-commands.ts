import type { Anchor, Command, Comment, Story } from '@inkwarden/protocol'
import type { Target } from '@inkwarden/protocol/rules'
import { InkwardenError } from '@inkwarden/protocol/run'
import type { Draft } from '../ledger/draft.js'
import { counted } from '../story/counted.js'
import { labelOf } from '../story/describe.js'
import { notFound } from '../story/parse.js'
import { anchorOn, decodePosition, isIntact, matchedSpans, mended, quote } from '../text/index.js'
import { claimId, executed, put, type Handlers } from './handler.js'
import { noteTarget } from './targets.js'

function commentIn(story: Story, id: string): Comment {
  const comment = story.find('comment', id)
  if (!comment) throw notFound('comment')
  return comment
}

const threadOf = (story: Story, id: string): Comment => commentIn(story, commentIn(story, id).replyTo ?? id)
const withReplies = (story: Story, id: string): Comment[] => [
  commentIn(story, id),
  ...story.referringTo(id, 'comment'),
]
const on = (story: Story, { note }: Pick<Comment, 'note'>): string => `on “${labelOf(story, note)}”`

function targetOf(story: Story, comments: Comment[], userId: string): Target {
  const othersWords = comments.some(({ authorId }) => authorId !== userId)
  return { ...noteTarget(story.note(comments[0]!.note)), othersWords }
}

async function anchorFor(
  draft: Draft,
  command: Extract<Command, { type: 'comment.add' }>,
): Promise<Anchor | undefined> {
  const { note, anchor, quote } = command
  if (!anchor && quote === undefined) return undefined
  const doc = draft.changedText(note) ? await draft.text(note) : (await draft.committed(note)).doc
  if (!anchor) return anchorOn(doc, quote!)
  if (!decodePosition(anchor.start) || !decodePosition(anchor.end))
    throw new InkwardenError('bad_request', 'The ends of that anchor are not positions in a text.')
  // The passage can be split or deleted while the comment on it is being written.
  return isIntact(doc, anchor) ? anchor : mended(doc, anchor)
}

export const commentCommands: Handlers<`comment.${'add' | 'edit' | 'resolve' | 'remove'}`> = {
  'comment.add': {
    target: (story, { note, replyTo }) =>
      noteTarget(story.note(replyTo ? commentIn(story, replyTo).note : note)),
    basis: async (draft, { note, quote }) =>
      quote && matchedSpans((await draft.committed(note)).doc, [{ find: quote, replace: '' }]),
    async execute({ draft, stamp, author, trusted }, command) {
      claimId(draft, command.comment)
      const thread = command.replyTo ? threadOf(draft.story, command.replyTo) : undefined
      const anchor = thread ? undefined : await anchorFor(draft, command)
      const comment: Comment = {
        type: 'comment',
        id: command.comment,
        origin: stamp.ai ? 'agent' : 'person',
        trusted,
        note: thread?.note ?? command.note,
        ...(thread && { replyTo: thread.id }),
        ...(anchor && { anchor }),
        text: command.text,
        authorId: author.id,
        author: author.name,
        createdAt: new Date().toISOString(),
        resolved: false,
      }
      const about = anchor
        ? `on ${quote(anchor.quote, 40)} in “${labelOf(draft.story, comment.note)}”`
        : on(draft.story, comment)
      const summary = `${thread ? 'Reply to a comment' : 'Comment'} ${about}`
      return executed({ summary, diff: [{ kind: 'added', text: comment.text }] }, put(draft, [comment]))
    },
  },

  'comment.edit': {
    target: (story, { comment }, userId) => targetOf(story, [commentIn(story, comment)], userId),
    execute({ draft, trusted }, { comment: id, text }) {
      const comment = commentIn(draft.story, id)
      const edited =
        text === comment.text ? comment : { ...comment, text, trusted: comment.trusted && trusted }
      return executed({ summary: `Edit a comment ${on(draft.story, comment)}` }, put(draft, [edited]))
    },
  },

  'comment.resolve': {
    target: (story, { comment }, userId) => targetOf(story, [threadOf(story, comment)], userId),
    execute({ draft }, { comment: id, resolved }) {
      const thread = threadOf(draft.story, id)
      const summary = `${resolved ? 'Resolve' : 'Reopen'} a comment ${on(draft.story, thread)}`
      return executed({ summary }, put(draft, [{ ...thread, resolved }]))
    },
  },

  'comment.remove': {
    target: (story, { comment }, userId) => targetOf(story, withReplies(story, comment), userId),
    execute({ draft }, { comment: id }) {
      const going = withReplies(draft.story, id)
      const replies = going.length - 1
      const impact = replies > 0 ? [`${counted(replies, 'comment')} in reply`] : undefined
      const summary = `Delete a comment ${on(draft.story, going[0]!)}`
      return executed(
        { summary, impact },
        put(
          draft,
          [],
          going.map(({ id }) => id),
        ),
      )
    },
  },
}
