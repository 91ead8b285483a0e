import { z } from 'zod'
import { blockStyles, type BlockJson } from '../document/schema.js'
import { limits } from '../limits.js'
import type { ErrorBody } from '../run/errors.js'
import type { RunEvent } from '../run/events.js'
import type { UserMessage } from '../run/messages.js'
import { Text } from '../text-commands.js'

export const inlineActions = ['continue', 'rewrite', 'shorten', 'expand', 'tone'] as const
export type InlineActionName = (typeof inlineActions)[number]

export const tones = ['darker', 'lighter', 'tense', 'tender', 'lyrical', 'plain', 'formal', 'casual'] as const
export type Tone = (typeof tones)[number]

/** The most characters that are sent from either side of the passage. */
export const inlineContext = { before: 6_000, after: 1_500 } as const

const Mark = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['bold', 'italic', 'underline', 'strike', 'highlight']) }),
  z.object({ type: z.literal('link'), attrs: z.object({ href: z.string() }) }),
  z.object({ type: z.literal('noteLink'), attrs: z.object({ note: z.string() }) }),
])

const Inline = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string().min(1), marks: z.array(Mark).max(8).optional() }),
  z.object({ type: z.literal('hardBreak') }),
  z.object({ type: z.literal('footnote'), attrs: z.object({ text: z.string() }) }),
])

const Block = z.object({
  type: z.enum(['paragraph', 'sceneBreak']),
  attrs: z
    .object({ style: z.enum(blockStyles), indent: z.int().min(0).max(8) })
    .partial()
    .optional(),
  content: z.array(Inline).max(limits.selection).optional(),
})

export const InlineRequest = z
  .object({
    action: z.enum(inlineActions),
    tone: z.enum(tones).optional(),
    /** The passage, without tracking, as ProseMirror JSON. Empty for `continue`. */
    selection: z.array(Block).max(limits.selection).default([]),
    /** Plain text, with a blank line between paragraphs. */
    before: z.string().max(inlineContext.before).default(''),
    after: z.string().max(inlineContext.after).default(''),
    /** The context size that the tab found its model to have. */
    contextTokens: z.int().min(512).optional(),
  })
  .refine(({ action, tone }) => action !== 'tone' || tone, { path: ['tone'], error: 'is missing' })
export type InlineRequest = z.infer<typeof InlineRequest>

/** One request to a model, with no tools. */
export interface InlinePrompt {
  instructions: string
  messages: UserMessage[]
  maxTokens: number
}

export type InlineEvent =
  /** What had to be cut to fit the model's context, each a sentence. Always first. */
  | { type: 'start'; shortened: string[] }
  /** The tab is to call its own model with this, and report what that used under `call`. Nothing follows. */
  | { type: 'prompt'; call: string; prompt: InlinePrompt }
  | Extract<RunEvent, { type: 'activity' | 'text' | 'retract' }>
  | { type: 'done'; cutOff: boolean }
  | { type: 'failed'; error: ErrorBody }

const Tokens = z.int().min(0).max(100_000_000)

export const InlineAnswer = z.object({
  request: InlineRequest,
  /** What the model wrote, whole or as far as it got. */
  text: Text,
  /** From a tab that called the model itself. */
  used: z.object({ call: z.uuid(), input: Tokens.optional(), output: Tokens }).optional(),
})
export type InlineAnswer = z.infer<typeof InlineAnswer>

/** An answer as it would stand in the note: without the model's remarks, in the note's typography. */
export interface InlineDraft {
  /** The first block runs on from the text before the passage, and the last into the text after it. None: no answer. */
  blocks: BlockJson[]
  /** The same as Markdown, for `text.offer`. */
  markdown: string
}

export interface InlineRoutes {
  /** Answers with server-sent events, each an `InlineEvent`. Closing the connection stops the model. */
  'POST /api/projects/:project/notes/:note/inline': { body: z.input<typeof InlineRequest>; reply: void }
  'POST /api/projects/:project/notes/:note/inline/draft': {
    body: z.input<typeof InlineAnswer>
    reply: InlineDraft
  }
}
