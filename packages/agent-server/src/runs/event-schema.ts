import { errorCatalogue, type ErrorCode, type RunEvent } from '@inkwarden/protocol/run'
import { z } from 'zod'

const Code = z.enum(Object.keys(errorCatalogue) as ErrorCode[])
const Id = z.string().max(200)
const JsonObject = z.record(z.string(), z.unknown())
const Tokens = z.int().min(0).max(20_000_000)

const AssistantMessage = z.object({
  role: z.literal('assistant'),
  text: z.string(),
  calls: z.array(z.object({ id: Id, name: z.string(), arguments: JsonObject })),
  replay: JsonObject.optional(),
})

const Message = z.discriminatedUnion('role', [
  z.object({ role: z.literal('user'), text: z.string(), aside: z.literal(true).optional() }),
  AssistantMessage,
  z.object({
    role: z.literal('tool'),
    callId: Id,
    name: z.string(),
    text: z.string(),
    failed: z.boolean().optional(),
  }),
])

/** A tab's events are checked before they are stored, because the server and other tabs read them back. */
export const Event: z.ZodType<RunEvent> = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('activity'),
    activity: z.enum(['loading', 'reading', 'thinking', 'writing', 'working', 'retrying', 'compacting']),
  }),
  z.object({ type: z.enum(['text', 'reasoning', 'nudge']), text: z.string() }),
  z.object({ type: z.literal('retract') }),
  z.object({
    type: z.literal('reply'),
    message: AssistantMessage,
    usage: z.object({ input: Tokens, output: Tokens }),
  }),
  z.object({
    type: z.literal('result'),
    result: z.object({
      callId: Id,
      text: z.string(),
      error: Code.optional(),
      summary: z.string().optional(),
      waitingOn: Id.optional(),
    }),
  }),
  z.object({ type: z.literal('compaction'), messages: z.array(Message) }),
  z.object({
    type: z.literal('finish'),
    outcome: z.enum(['done', 'waiting', 'stopped', 'capped', 'failed']),
    error: z
      .object({ code: Code, message: z.string(), remedy: z.string(), retryAfter: z.number().optional() })
      .optional(),
  }),
])
